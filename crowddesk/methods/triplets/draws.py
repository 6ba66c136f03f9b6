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
