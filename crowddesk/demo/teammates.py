"""Simulated annotators, who judge the demo's pictures by their kind and their colours."""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from crowddesk.methods.problem import Floats
from crowddesk.project.questions import Abstention, Question

KIND_WEIGHT = 1.4
"""How much being of one kind counts for, beside having similar colours."""


def impressions(pictures: list[Image.Image], kinds: list[int]) -> Floats:
    """A point for each picture, such that near points look alike."""
    colours = np.array([np.asarray(picture.resize((3, 3)), float).ravel() for picture in pictures])
    colours -= colours.mean(axis=0)
    colours /= np.sqrt(2 * (colours**2).sum(axis=1).mean())
    return np.hstack([KIND_WEIGHT * np.eye(max(kinds) + 1)[kinds], colours])


@dataclass(frozen=True)
class Teammate:
    name: str
    careless: float
    """The share of answers given without looking."""
    seconds: float

    def choose(self, question: Question, points: Floats, rng: np.random.Generator) -> str | Abstention:
        """`points` has the impression of each image shown. Classes are in the order of the kinds."""
        if rng.random() < self.careless:
            return question.options[rng.integers(len(question.options))]
        if question.kind == "label":
            if rng.random() < 0.015:
                return Abstention.CANT_TELL
            appeal = 4.5 * points[0, : len(question.options)]
        elif question.kind == "assignment":
            appeal = -6 * np.linalg.norm(points[1:] - points[0], axis=1)
        else:
            appeal = -6 * np.linalg.norm(np.roll(points, 1, axis=0) - np.roll(points, 2, axis=0), axis=1)
        return question.options[int(np.argmax(appeal + rng.gumbel(size=len(appeal))))]


TEAM = (
    Teammate("Ana (simulated)", 0.02, 2.1),
    Teammate("Ben (simulated)", 0.06, 1.8),
    Teammate("Chloe (simulated)", 0.04, 2.4),
    Teammate("Dan (simulated)", 0.85, 0.6),
)
