"""Seeded draws built on `hashing.mix`, so that every copy of a project makes the same ones."""

import numpy as np
from numpy.typing import ArrayLike

from crowddesk.methods.hashing import mix
from crowddesk.methods.problem import Floats, Ints


def derive(seed: int, *parts: int) -> int:
    """A seed of its own for each combination of parts, such as a cycle and a person's salt."""
    for part in parts:
        seed = int(mix(int(part) % 2**63, int(seed))[0])
    return int(seed)


def uniform(values: ArrayLike, seed: int) -> Floats:
    """One number strictly between 0 and 1 for each integer."""
    return ((mix(values, seed) >> np.uint64(12)) + 0.5) / 2**52


def shuffled(items: Ints, seed: int) -> Ints:
    """The distinct items in a random order, which does not depend on the order given."""
    return items[np.argsort(mix(items, seed))]


def random_triplets(items: Ints, count: int, seed: int) -> Ints:
    """Rows of three different items. A larger count continues the same list."""
    draws = uniform(np.arange(3 * count), seed).reshape(count, 3)
    first, second, third = (draws * (len(items) - np.arange(3))).astype(np.int64).T
    second += second >= first
    third += third >= np.minimum(first, second)
    third += third >= np.maximum(first, second)
    return np.column_stack([items[first], items[second], items[third]])
