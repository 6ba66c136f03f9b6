"""The estimates behind the views. The latest is kept, so another tab or a new name costs no second fit."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from crowddesk.images.scan import natural_key
from crowddesk.methods.centroid.estimate import CentroidEstimate
from crowddesk.methods.clusters.result import ClusterEstimate
from crowddesk.methods.problem import NONE, Bools, Ints
from crowddesk.progress import Progress
from crowddesk.project.classes import COLOURS
from crowddesk.project.cluster_edits import ClusterEdits
from crowddesk.project.results import centroid_results, cluster_results
from crowddesk.project.snapshot import Snapshot

T = TypeVar("T")
_latest: list[tuple[bytes, Any]] = [(b"", None)]


def letter(place: int) -> str:
    """What marks a cluster besides its colour, and is its key. Digits would clash with "Cluster 2"."""
    return chr(ord("A") + place % 26) + (str(place // 26 + 1) if place >= 26 else "")


@dataclass(frozen=True)
class Clustering:
    """The clusters as every view shows them: in the order of their names, which moving images leaves alone."""

    snapshot: Snapshot
    estimate: ClusterEstimate
    edits: ClusterEdits
    order: list[int]
    marks: dict[str, Bools]
    """The items that each qualifying word applies to. No item has two."""
    unplaced: Ints
    """The usable items without a cluster."""

    @property
    def names(self) -> list[str]:
        return self.edits.names

    def colour(self, cluster: int) -> str:
        return COLOURS[self.order.index(cluster) % len(COLOURS)]

    def place(self, item: int) -> int:
        """An image's place in its cluster, from 1 for the most typical."""
        return int(np.argmax(self.estimate.members[self.estimate.assignments[item]] == item)) + 1

    def mark(self, item: int) -> str:
        """The one word that qualifies an image's place, if any does."""
        return next((word for word, marked in self.marks.items() if marked[item]), "")

    def about(self, item: int) -> str:
        """Why an image is where it is."""
        estimate = self.estimate
        if estimate.assignments[item] == NONE:
            return "No answer says anything about it yet."
        score = estimate.scores[item]
        odd = "" if np.isnan(score) else f"Odd one out in its cluster {score:.0%} of the time."
        if self.snapshot.problem.fixed[item] != NONE:
            return f"Kept in this cluster by your edits. {odd}"
        why = {
            "predicted": "Predicted from its picture; nobody was asked about it. ",
            "barely seen": "Barely seen so far. ",
            "doubtful": "Doubtful: another cluster is quite possible. ",
            "": "",
        }[self.mark(item)]
        return f"{why}{min(estimate.confidence[item], 0.99):.0%} sure of its cluster. {odd}"


def centroid_fit(snapshot: Snapshot, progress: Progress) -> CentroidEstimate:
    return _remembered(centroid_results, snapshot, progress)


def cluster_fit(snapshot: Snapshot, progress: Progress) -> Clustering:
    estimate = _remembered(cluster_results, snapshot, progress)
    edits = ClusterEdits(snapshot, estimate)
    order = sorted(range(len(edits.names)), key=lambda cluster: natural_key(edits.names[cluster]))
    placed = estimate.assignments != NONE
    by_answers = placed & (snapshot.problem.fixed == NONE) & ~estimate.predicted
    marks = {
        "doubtful": by_answers & estimate.doubtful & ~estimate.barely_seen,
        "barely seen": by_answers & estimate.barely_seen,
        "predicted": placed & estimate.predicted,
    }
    return Clustering(
        snapshot, estimate, edits, order, marks, np.flatnonzero(snapshot.problem.usable & ~placed)
    )


def _remembered(fit: Callable[[Snapshot, Progress], T], snapshot: Snapshot, progress: Progress) -> T:
    """An estimate is a function of the problem and the settings, so their hash finds it again."""
    digest = hashlib.sha256(repr((snapshot.job.kind, snapshot.job.settings)).encode())
    for part in (*vars(snapshot.problem).values(), *vars(snapshot.problem.answers).values()):
        if isinstance(part, np.ndarray | int):
            digest.update(repr(np.shape(part)).encode())
            digest.update(np.ascontiguousarray(part).ravel().data)
    key, estimate = _latest[0]
    if key != digest.digest():
        estimate = fit(snapshot, progress)
        _latest[0] = digest.digest(), estimate
    found: T = estimate
    return found
