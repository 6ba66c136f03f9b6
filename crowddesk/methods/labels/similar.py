"""An order in which images that look alike are neighbours, for answering a page at a time."""

import numpy as np

from crowddesk.methods.problem import Floats, Ints

_SMALL_GROUP = 48
_ROUNDS = 6


def similar_order(features: Floats, items: Ints) -> Ints:
    """The same items, reordered. Those without features come last.

    Groups are split in two by 2-means until they are small, and each small one is walked from neighbour to
    nearest neighbour.
    """
    items = np.asarray(items, np.intp)
    points = features[items].astype(np.float32)
    lengths = np.linalg.norm(points, axis=1)
    points /= np.where(lengths > 0, lengths, 1)[:, None]
    order: list[int] = []
    groups = [np.flatnonzero(lengths > 0)] if lengths.any() else []
    while groups:
        group = groups.pop()
        previous = points[order[-1] if order else group[0]]
        if len(group) <= _SMALL_GROUP:
            order += group[_walk(points[group], previous)].tolist()
        else:
            groups += [group[half] for half in _halves(points[group], previous)]
    return np.concatenate([items[order], items[lengths == 0]])


def _halves(points: Floats, previous: Floats) -> tuple[Ints, Ints]:
    """Two groups, the one nearer to `previous` last. Neither has under a tenth of the points."""
    points = points - points.mean(0)
    direction, least = points[np.argmax((points**2).sum(1))], len(points) // 10
    for _ in range(_ROUNDS):
        along = points @ direction
        order = np.argsort(along, kind="stable")
        cut = int(np.clip(np.searchsorted(along[order], (along.min() + along.max()) / 2), least, 9 * least))
        low, high = order[:cut], order[cut:]
        direction = points[high].mean(0) - points[low].mean(0)
    return (low, high) if previous @ direction > 0 else (high, low)


def _walk(points: Floats, previous: Floats) -> list[int]:
    likeness = points @ points.T
    path = [int(np.argmax(points @ previous))]
    for _ in range(len(points) - 1):
        likeness[:, path[-1]] = -np.inf
        path.append(int(np.argmax(likeness[path[-1]])))
    return path
