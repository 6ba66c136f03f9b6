"""Confusion matrices that are computed when asked for: 500 people and 500 classes would take 1 GB."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from crowddesk.methods.problem import Floats, Ints


@dataclass(frozen=True)
class Confusion:
    """Annotators x true class x given class, each row summing to one. Index it by annotator."""

    annotators: int
    classes: int
    matrix_of: Callable[[int], Floats]

    def __len__(self) -> int:
        return self.annotators

    def __getitem__(self, annotator: int) -> Floats:
        return self.matrix_of(range(self.annotators)[annotator])

    def dense(self, annotators: Ints | None = None) -> Floats:
        """The matrices of the given annotators, or of all, as one array."""
        chosen = range(self.annotators) if annotators is None else annotators.tolist()
        stack = np.empty((len(chosen), self.classes, self.classes))
        for place, annotator in enumerate(chosen):
            stack[place] = self[annotator]
        return stack
