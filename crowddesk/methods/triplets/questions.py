"""Triplets and assignments as rows of items: their identity, their order on screen and their cost."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from crowddesk.methods.hashing import mix
from crowddesk.methods.planning import Ask, Asker
from crowddesk.methods.problem import NONE, Bools, Ints, Kind, Problem

Keys = NDArray[np.uint64]


def question_keys(kind: Kind | Ints, shown: Ints) -> Keys:
    """One hash per row, equal for rows that are the same question with the options in another order."""
    hashes = np.where(shown == NONE, np.uint64(0), mix(shown))
    subject = np.where(np.asarray(kind) == Kind.ASSIGNMENT, mix(shown[:, 0], 1), np.uint64(0))
    keys: Keys = hashes.sum(axis=1, dtype=np.uint64) + subject
    return keys


def ask_keys(asks: Sequence[Ask]) -> Keys:
    """The `question_keys` of planned questions."""
    width = max((len(ask.items) for ask in asks), default=1)
    shown = np.array([[*ask.items, *[NONE] * (width - len(ask.items))] for ask in asks], np.int64)
    return question_keys(np.array([ask.kind for ask in asks], np.int8), shown.reshape(-1, width))


def barred_keys(problem: Problem, asker: Asker) -> Keys:
    """The questions that this person must not get: answered, abstained on or pending."""
    if asker.annotator is None:
        return ask_keys(asker.pending)
    own = problem.answers.where(problem.answers.annotator == asker.annotator)
    return np.concatenate([question_keys(own.kind, own.shown), ask_keys(asker.pending)])


def all_usable(problem: Problem, shown: Ints) -> Bools:
    """Per row, whether every item in it is usable."""
    return np.asarray((problem.usable[shown] | (shown == NONE)).all(axis=1))


def is_vote(problem: Problem) -> Bools:
    """Per answer, whether it counts: no abstention, and no unusable item in the question."""
    return (problem.answers.choice >= 0) & all_usable(problem, problem.answers.shown)


def to_asks(kind: Kind, shown: Ints, seed: int, targeted: bool = False) -> list[Ask]:
    """Rows of equal width as questions, with the options shuffled. An assignment's own item stays first."""
    places = mix(question_keys(kind, shown)[:, None] + shown.astype(np.uint64), seed)
    if kind == Kind.ASSIGNMENT:
        places[:, 0] = 0
    rows = np.take_along_axis(shown, np.argsort(places, axis=1), axis=1)
    return [Ask(kind, tuple(row), targeted) for row in rows.tolist()]


def quota_left(problem: Problem, asker: Asker) -> int | None:
    """How many more questions a person who works apart may be given; None for anyone else."""
    if asker.share is None:
        return None
    given = len(problem.answers) - asker.share.answers_before + len(asker.pending)
    return max(0, asker.share.quota - given)
