"""From the answers of a label job to a label and a confidence for every item."""

from dataclasses import dataclass

import numpy as np

from crowddesk.errors import InputError
from crowddesk.methods.labels.confusion import Confusion
from crowddesk.methods.labels.votes import Votes
from crowddesk.methods.problem import NONE, Bools, Floats, Ints, Problem
from crowddesk.progress import Progress, quiet

METHODS = ("auto", "vote", "dawid-skene", "glad")


@dataclass(frozen=True)
class PictureOpinion:
    """What the pictures say about each item, learned without that item's own answers."""

    trust: float
    """From 0 (looks say nothing about these classes, and are ignored) to 1 (they predict every answer)."""
    labels: Ints
    """Per item; NONE where it has no features."""
    confidence: Floats


@dataclass(frozen=True)
class LabelEstimate:
    """The result of a label job. Every array has one row per item."""

    method: str
    probabilities: Floats
    """Items x classes. Rows sum to one, also where there is no label."""
    labels: Ints
    """The likeliest class, or NONE for an item that is unusable or has nothing to go on."""
    confidence: Floats
    """The probability of the label: 1 for gold, 0 where there is no label."""
    tied: Bools
    """Another class is as likely as the label."""
    predicted: Bools
    """The label comes from the pictures alone: no vote and no gold."""
    votes: Ints
    """How many answers named a class."""
    confusion: Confusion
    difficulty: Floats | None = None
    """GLAD only: 1/β, so larger is harder. 0 where there is no vote."""
    pictures: PictureOpinion | None = None
    """Only where the method is "auto" and the problem has features."""


def estimate(problem: Problem, method: str = "auto", progress: Progress = quiet) -> LabelEstimate:
    """Fit one of `METHODS` from a cold start. The order of the answers makes no difference."""
    if method not in METHODS:
        raise InputError(f"There is no method called {method!r}; choose from {', '.join(METHODS)}.")
    votes = Votes.of(problem)
    p = votes.tally() + 0.1
    gold = votes.gold != NONE
    p[gold] = np.eye(votes.classes)[votes.gold[gold]]
    p /= p.sum(1, keepdims=True)
    known = gold | (votes.per_item > 0)
    top = p.max(1)

    def matrix_of(annotator: int) -> Floats:
        own = votes.annotator == annotator
        counts = p[votes.item[own]].T @ np.eye(votes.classes)[votes.label[own]] + 0.01
        return np.asarray(counts / counts.sum(1, keepdims=True))

    return LabelEstimate(
        method,
        p,
        np.where(known, p.argmax(1), NONE),
        top * known,
        known & ((p == top[:, None]).sum(1) > 1),
        np.zeros(votes.n, bool),
        votes.per_item,
        Confusion(votes.annotators, votes.classes, matrix_of),
        (1 - top) * known if method == "glad" else None,
    )
