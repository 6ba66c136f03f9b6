"""The exact triplet centroid: ask every triplet, and count how often each item is the odd one out."""

from itertools import combinations
from math import comb

import numpy as np

from crowddesk.errors import InputError
from crowddesk.methods.problem import Ints, Kind, Problem
from crowddesk.methods.triplets.ballots import Ballots

MOST_ITEMS = 150


def triplet_count(n: int) -> int:
    """How many questions the method asks; it refuses where nobody could answer them all."""
    if n > MOST_ITEMS:
        raise InputError(
            f"The exact method would ask {comb(n, 3):,} questions about {n:,} images; "
            f"it takes at most {MOST_ITEMS} images, so choose the adaptive method."
        )
    return comb(n, 3)


def all_triplets(items: Ints) -> Ints:
    """Every triplet of the items, one a row."""
    return np.fromiter(combinations(items.tolist(), 3), np.dtype((np.int64, 3)), triplet_count(len(items)))


def exact_scores(problem: Problem, ballots: Ballots) -> Ints:
    """Per item, the number of decided triplets in which it is odd. `ballots` then holds the open ones."""
    odd = ballots.decide(Kind.TRIPLET, all_triplets(np.flatnonzero(problem.usable)))
    return np.bincount(odd[odd >= 0], minlength=problem.n)
