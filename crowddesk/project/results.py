"""A job's results, worked out from a snapshot on any thread."""

from collections.abc import Collection, Iterator
from itertools import count

from crowddesk.errors import InputError
from crowddesk.methods.centroid import estimate as centroid
from crowddesk.methods.centroid.estimate import CentroidEstimate
from crowddesk.methods.clusters import estimate as clusters
from crowddesk.methods.clusters.result import ClusterEstimate
from crowddesk.methods.labels import estimate as labels
from crowddesk.methods.labels.estimate import LabelEstimate
from crowddesk.methods.problem import NONE, Problem
from crowddesk.progress import Progress, quiet
from crowddesk.project.batches import askable
from crowddesk.project.snapshot import Snapshot


def label_results(snapshot: Snapshot, progress: Progress = quiet, model: str | None = None) -> LabelEstimate:
    """By the job's own model unless another is named."""
    require_kind(snapshot, "label")
    return labels.estimate(snapshot.problem, model or snapshot.job.model, progress)


def centroid_results(snapshot: Snapshot, progress: Progress = quiet) -> CentroidEstimate:
    require_kind(snapshot, "centroid")
    return centroid.estimate(_as_asked(snapshot), snapshot.job.settings, progress)


def cluster_results(snapshot: Snapshot, progress: Progress = quiet) -> ClusterEstimate:
    require_kind(snapshot, "cluster")
    return clusters.estimate(_as_asked(snapshot), snapshot.job.settings, progress)


def cluster_names(snapshot: Snapshot, estimate: ClusterEstimate) -> list[str]:
    """The lead's name for each cluster, or "Cluster 1" and so on."""
    given = [snapshot.groups[group][1] if group != NONE else "" for group in estimate.groups.tolist()]
    free = free_cluster_names(given)
    return [name or next(free) for name in given]


def free_cluster_names(taken: Collection[str]) -> Iterator[str]:
    """The names "Cluster 1", "Cluster 2" and so on that are not in use."""
    return (name for number in count(1) if (name := f"Cluster {number}") not in taken)


def require_kind(snapshot: Snapshot, kind: str) -> None:
    if snapshot.job.kind != kind:
        raise InputError(f"“{snapshot.job.name}” is a {snapshot.job.kind} job, and this needs a {kind} job.")


def _as_asked(snapshot: Snapshot) -> Problem:
    """A fixed draw is replayed, which must go round the same missing files as its planner did."""
    return askable(snapshot) if snapshot.job.has_fixed_draw else snapshot.problem
