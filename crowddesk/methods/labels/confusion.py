"""Confusion matrices that are computed when asked for: 500 people and 500 classes would take 1 GB."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from crowddesk.methods.problem import Floats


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

    def dense(self) -> Floats:
        """All the matrices as one array."""
        stack = np.empty((self.annotators, self.classes, self.classes))
        for annotator in range(self.annotators):
            stack[annotator] = self[annotator]
        return stack
