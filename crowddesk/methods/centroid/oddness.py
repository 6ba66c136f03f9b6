"""One oddness per item; the chance of being picked is a softmax over the three shown."""

from dataclasses import dataclass

import numpy as np

from crowddesk.methods.problem import Floats, Problem
from crowddesk.methods.triplets.questions import is_vote


@dataclass(frozen=True)
class Oddness:
    mean: Floats
    error: Floats


def fit_oddness(problem: Problem) -> Oddness:
    """Penalised maximum likelihood."""
    votes = problem.answers.where(is_vote(problem))
    shown = votes.shown.reshape(-1, 3)
    mean, precision = np.zeros(problem.n), np.ones(problem.n)
    for _ in range(15):
        p = np.exp(mean[shown])
        p /= p.sum(axis=1, keepdims=True)
        surprise = (shown == votes.choice[:, None]) - p
        precision = 1.0 + np.bincount(shown.ravel(), (p * (1 - p)).ravel(), problem.n)
        mean = mean + 0.7 * (np.bincount(shown.ravel(), surprise.ravel(), problem.n) - mean) / precision
    return Oddness(mean, precision**-0.5)
