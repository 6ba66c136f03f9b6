"""Columns of text, held as each distinct text once and a number per row, and text as spreadsheets take it."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from crowddesk.methods.problem import Bools, Ints

_ALL = slice(None)
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_HARMLESS = re.compile(r"[+-]+|[+-](\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?")


def guarded(text: str) -> str:
    """With an apostrophe in front where a spreadsheet would run it as a formula. Numbers and "++" stay."""
    return f"'{text}" if _FORMULA.match(text) and not _HARMLESS.fullmatch(text) else text


def unguarded(text: str) -> str:
    """The inverse of `guarded`."""
    return text[1:] if text.startswith("'") and guarded(text[1:]) == text else text


@dataclass(frozen=True)
class Words:
    """Work on `words` happens once per distinct text, however many rows there are."""

    words: Sequence[str]
    codes: Ints
    """Per row, an index into `words`."""

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, row: int) -> str:
        return self.words[int(self.codes[row])]

    @classmethod
    def of(cls, texts: Iterable[str]) -> Self:
        places: dict[str, int] = {}
        codes = np.array([places.setdefault(text, len(places)) for text in texts], np.int32)
        return cls(list(places), codes)

    @classmethod
    def pick(cls, words: Sequence[str], codes: Ints) -> Self:
        """A negative code stands for an empty cell."""
        return cls([*words, ""], np.where(codes < 0, len(words), codes))

    def texts(self, rows: slice = _ALL) -> list[str]:
        return [self.words[code] for code in self.codes[rows].tolist()]

    def where(self, rows: Bools | Ints | slice) -> Self:
        """These rows, and only the words that they use."""
        codes = self.codes[rows]
        used = np.zeros(len(self.words), np.bool_)
        used[codes] = True
        words = [self.words[code] for code in np.flatnonzero(used).tolist()]
        return type(self)(words, (np.cumsum(used, dtype=np.int32) - 1)[codes])

    def each(self, convert: Callable[[str], Any], dtype: type[Any] = np.bool_) -> NDArray[Any]:
        """`convert` of each row's text."""
        return np.array([convert(word) for word in self.words], dtype)[self.codes]

    def joined(self, key: Callable[[str], str]) -> Self:
        """Texts with the same key become one, in its most common spelling."""
        keys = self.of(map(key, self.words))
        if len(keys.words) == len(self.words):
            return self
        counts = np.bincount(self.codes, minlength=len(self.words))
        spellings = {
            int(keys.codes[code]): self.words[code] for code in np.argsort(-counts, stable=True)[::-1]
        }
        return type(self)([spellings[code] for code in range(len(spellings))], keys.codes[self.codes])
