"""A question as an annotator meets it."""

from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

import numpy as np

from crowddesk.methods.problem import Kind
from crowddesk.project.answer_records import question_keys


class Abstention(Enum):
    """The answers that are no vote."""

    CANT_TELL = "can't tell"
    UNUSABLE = "unusable image"


class Planned(NamedTuple):
    """A question by its image ids, which mean the same on every copy."""

    kind: Kind
    images: tuple[int, ...]
    targeted: bool = False

    def key(self, job: int) -> int:
        """Equal for the same question with its images in another order."""
        return int(question_keys(job, self.kind, np.array([self.images], np.int64))[0])

    @classmethod
    def from_json(cls, value: list[object]) -> "Planned":
        kind, images, targeted = value
        assert isinstance(kind, int) and isinstance(images, list)
        return cls(Kind(kind), tuple(images), bool(targeted))


@dataclass(frozen=True)
class Question:
    """One screen."""

    job: str
    annotator: str
    kind: str
    """label, triplet or assignment."""
    text: str
    images: tuple[str, ...]
    """Relative paths, in the order shown; opaque names in a hand-out. An assignment's own image is first."""
    options: tuple[str, ...]
    """Class names for a label question, else the names of the images that can be picked."""
    option_ids: tuple[int, ...]
    """The class or image id behind each option."""
    job_id: int
    planned: Planned
