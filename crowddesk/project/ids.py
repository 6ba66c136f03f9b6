"""Ids of records and things: 63-bit integers that are unique across all copies of a project."""

import secrets

import numpy as np
from numpy.typing import NDArray

from crowddesk.methods.problem import NONE, Ints

Ids = NDArray[np.int64]


class IdSource:
    """Counts up from a random start, drawn anew each time a file is opened, so plain copies never clash.

    With 10,000 openings and five million records, two runs overlap with a chance of about 1 in 10^8.
    """

    def __init__(self) -> None:
        self._next = 2**32 + secrets.randbits(62)

    def take(self, count: int = 1) -> int:
        """The first of `count` consecutive fresh ids."""
        self._next += count
        return self._next - count


def positions(known: Ids, ids: Ids) -> Ints:
    """Where each id stands in the sorted array `known`, or NONE."""
    if not len(known):
        return np.full(ids.shape, NONE, np.int32)
    # Ids are hashes or counters, so their low bits place nearly all of them without a binary search.
    mask = (1 << len(known).bit_length() + 3) - 1
    table = np.zeros(mask + 1, np.int32)
    table[known & mask] = np.arange(len(known))
    found: Ints = table[ids & mask]
    missed = known[found] != ids
    searched = np.searchsorted(known, ids[missed]).clip(max=len(known) - 1)
    found[missed] = np.where(known[searched] == ids[missed], searched, NONE)
    return found


def look_up(mapping: dict[int, int], ids: Ids) -> Ids:
    """`mapping[id]` for each id, or NONE."""
    keys = np.fromiter(mapping, np.int64, len(mapping))
    order = np.argsort(keys)
    values = np.fromiter(mapping.values(), np.int64, len(mapping))[order]
    return np.append(values, NONE)[positions(keys[order], ids)]
