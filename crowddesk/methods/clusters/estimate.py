"""The result of a cluster job, from whatever answers there are."""

import numpy as np

from crowddesk.methods.clusters.result import ClusterEstimate
from crowddesk.methods.planning import Settings
from crowddesk.methods.problem import NONE, Floats, Ints, Kind, Problem
from crowddesk.progress import Progress, quiet

__all__ = ["ClusterEstimate", "estimate", "split"]


def estimate(problem: Problem, settings: Settings, progress: Progress = quiet) -> ClusterEstimate:
    """Cluster the items. Deterministic, usable with any number of answers, and true to `problem.fixed`."""
    from scipy.cluster.hierarchy import fcluster, ward

    progress(0, 1)
    positions, seen = _positions(problem)
    labels = np.full(problem.n, NONE)
    known = problem.usable & (seen > 0)
    if known.sum() > 1:
        labels[known] = fcluster(ward(positions[known]), settings.k or 4, "maxclust")
    fixed = problem.usable & (problem.fixed != NONE)
    first_group = labels.max(initial=0) + 1
    labels[fixed] = first_group + problem.fixed[fixed]
    names, sizes = np.unique(labels[labels != NONE], return_counts=True)
    names = names[np.argsort(-sizes, kind="stable")]
    assignments, scores, members = np.full(problem.n, NONE), np.full(problem.n, np.nan), []
    for cluster, name in enumerate(names):
        items = np.flatnonzero(labels == name)
        far = np.linalg.norm(positions[items] - positions[items].mean(0), axis=1)
        assignments[items], scores[items] = cluster, far / (far + 2 * far.mean() + 1e-9)
        members.append(items[np.argsort(far, kind="stable")])
    confidence = np.where(fixed, 1, np.nan_to_num(1 - scores))
    return ClusterEstimate(
        assignments,
        np.array([items[0] for items in members], int),
        members,
        np.where(names >= first_group, names - first_group, NONE),
        scores,
        confidence,
        known & (confidence < 0.6),
        problem.usable & (seen < 2),
        np.zeros(problem.n, np.bool_),
        positions,
    )


def split(problem: Problem, members: Ints) -> tuple[Ints, Ints]:
    """Propose two halves of a cluster of two or more items, the larger first. Neither is empty."""
    points = _positions(problem)[0][members]
    order = np.argsort(np.linalg.svd(points - points.mean(0), full_matrices=False)[0][:, 0])
    return members[order[len(order) // 2 :]], members[order[: len(order) // 2]]


def _positions(problem: Problem) -> tuple[Floats, Ints]:
    from scipy.sparse import coo_array

    rows = problem.answers.where((problem.answers.choice >= 0) & (problem.answers.kind == Kind.ASSIGNMENT))
    ends = np.r_[rows.shown[:, 0], rows.choice], np.r_[rows.choice, rows.shown[:, 0]]
    links = coo_array((np.ones(2 * len(rows)), ends), shape=(problem.n, problem.n)).tocsr()
    seen = np.bincount(ends[0], minlength=problem.n)
    positions = np.cos(np.outer(np.arange(problem.n), np.arange(1, 5)))
    for _ in range(30 if problem.n > 4 else 0):
        positions += links @ positions / (seen[:, None] + 1)
        positions = np.linalg.qr(positions - positions.mean(0))[0]
    return positions, seen
