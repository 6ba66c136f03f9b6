"""The groups among the embedded items, and how many there are."""

import numpy as np

from crowddesk.methods.clusters.embedding import Embedding
from crowddesk.methods.problem import Floats, Ints

LEAST_GAP = 0.3
GAP_PER_SCATTER = 0.6
WIDE = 4.0
BLUR = 0.0
LUCK = 14
LAPSE = 0.4
UNSURE = 0.07
LEAK_LUCK = 0.4
CAP = 1
LEAK_PER_DIMENSION = 0.012


def find_centres(space: Embedding, rows: Ints, most: int, lenient: float) -> Floats:
    """Cut the rows into `most` groups, then join the least distinct pair until all pairs are distinct.

    A `lenient` above 1 keeps groups apart that are not quite distinct yet.
    """
    points = space.positions[rows]
    labels = cut(points, min(most, len(points) // 3 + 1))
    while labels.max() > 0:
        gap, distinct = _distinctness(space, rows, labels)
        np.fill_diagonal(distinct, np.inf)
        if distinct.min() * lenient > 1:
            break
        a, b = np.unravel_index(np.where(distinct * lenient > 1, np.inf, gap).argmin(), distinct.shape)
        labels = _settled(points, np.where(labels == a, b, labels))
    return means(points, labels)


def cut(points: Floats, k: int) -> Ints:
    """Labels for k groups, or fewer where the points do not differ: Ward's tree, refined by k-means."""
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.spatial.distance import pdist

    if len(points) < 2:
        return np.zeros(len(points), int)
    return _settled(points, fcluster(linkage(pdist(points), "ward"), k, "maxclust"))


def means(points: Floats, labels: Ints) -> Floats:
    member = labels == np.arange(labels.max() + 1)[:, None]
    centres: Floats = member @ points / member.sum(1, keepdims=True)
    return centres


def closeness(points: Floats, centres: Floats) -> Floats:
    """Points x centres: minus half the squared distance, up to a constant per point."""
    close: Floats = points @ centres.T - (centres**2).sum(1) / 2
    return close


def _distinctness(space: Embedding, rows: Ints, labels: Ints) -> Floats:
    """Groups x groups, above 1 where two groups are worth keeping apart.

    Their gap, the log-odds by which people prefer an item's own group, must be clear. Where people also tell
    the members of one group well apart, any cut through a continuum has a clear gap, and the answers must
    besides seldom cross from one group to the other. A cut has more of its items on the border the more
    dimensions there are.
    """
    points = space.positions[rows]
    centres, sizes = means(points, labels), np.bincount(labels)
    offset = points - centres[labels]
    squares = np.bincount(labels, (offset**2).sum(1))
    scatter = (squares[:, None] + squares) / (sizes[:, None] + sizes)
    gap = ((centres[:, None] - centres) ** 2).sum(2) / 2
    luck = 1 / sizes[:, None] + 1 / sizes
    step = (centres[:, None] - centres) ** 2
    blur = step @ space.variances[rows].mean(0) / (2 * gap + 1e-9)
    clear: Floats = gap / (
        LEAST_GAP + GAP_PER_SCATTER * np.minimum(scatter, CAP) + blur * (BLUR + LUCK * luck)
    )
    if squares.sum() / len(rows) + space.variances[rows].sum(1).mean() < WIDE:
        return gap, clear
    covariance = offset.T @ offset
    dimensions = np.trace(covariance) ** 2 / ((covariance**2).sum() + 1e-9)
    return gap, np.minimum(
        clear,
        (
            LEAK_PER_DIMENSION * dimensions
            + LAPSE * (1 - space.careful.mean())
            + UNSURE
            * space.variances[rows].sum(1).mean()
            / (squares.sum() / len(rows) + space.variances[rows].sum(1).mean())
        )
        / (_leaks(space, centres) + LEAK_LUCK * luck),
    )


def _leaks(space: Embedding, centres: Floats) -> Floats:
    """Groups x groups: when both are offered to a member of either, how often the other one is picked."""
    choices, k = space.choices, len(centres)
    labels = closeness(space.positions, centres).argmax(1)
    own, picked = labels[choices.left[choices.first]], labels[choices.right[choices.first]]
    offered = np.zeros((len(own), k))
    offered[np.arange(len(own)).repeat(choices.counts), labels[choices.right]] = 1
    # An item with one answer lies where that answer put it, and one with many is asked about for being hard.
    subject = choices.left[choices.first]
    times = np.bincount(subject)[subject]
    weight = (
        space.careful
        * choices.assignment
        * offered[np.arange(len(own)), own]
        * (times > 1)
        * np.minimum(1, 4 / times)
    )
    member = np.eye(k)[own].T * weight
    crossed, stayed = member @ np.eye(k)[picked], member @ (offered * (own == picked)[:, None])
    leaks: Floats = (crossed + crossed.T) / (crossed + crossed.T + stayed + stayed.T + 1)
    return leaks


def _settled(points: Floats, labels: Ints) -> Ints:
    """Lloyd's k-means from the given labels, renumbered from 0. It stops before a group would empty."""
    labels = np.unique(labels, return_inverse=True)[1]
    for _ in range(8):
        centres = means(points, labels)
        moved = closeness(points, centres).argmax(1)
        if (moved == labels).all() or not np.bincount(moved, minlength=len(centres)).all():
            break
        labels = moved
    return labels
