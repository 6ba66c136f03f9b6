"""The ways in which tables say which of three images is the odd one out."""

import numpy as np

from crowddesk.errors import InputError
from crowddesk.exchange.headings import plain
from crowddesk.exchange.layout import Layout
from crowddesk.exchange.matching import path_key
from crowddesk.exchange.words import Words
from crowddesk.methods.problem import NONE, Ints

_POSITIONS = (("left", "middle", "right"), ("a", "b", "c"), ("1", "2", "3"), ("0", "1", "2"))


def odd_places(layout: Layout, shown: Words, picks: Words) -> Ints:
    """Per row 0, 1, 2 or NONE, from the image's name, its column's heading or its position.

    `shown` holds three names for each row of `picks`.
    """
    keys = Words.of(map(path_key, [*shown.words, *picks.words])).codes
    same = keys[shown.codes].reshape(-1, 3) == keys[len(shown.words) + picks.codes][:, None]
    if not same.any(axis=1)[picks.each(bool)].all():
        words = {plain(word) for word in picks.words if word}
        if words <= {"1", "2"}:
            raise InputError(
                f"It is not clear whether the positions in “{layout.label}” count from 0 or from 1; "
                "put the odd image's name there."
            )
        for way in (tuple(map(plain, layout.columns)), *_POSITIONS):
            if words <= set(way):
                return np.array([way.index(plain(word)) if word else NONE for word in picks.words])[
                    picks.codes
                ]
    return np.where(same.any(axis=1), same.argmax(axis=1), NONE)
