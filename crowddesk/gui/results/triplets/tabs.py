"""Which result views a centroid or cluster job has."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from crowddesk.gui.desk import Desk
from crowddesk.gui.results.triplets.annotators import AnnotatorsView
from crowddesk.gui.results.triplets.clusters import ClustersView
from crowddesk.gui.results.triplets.map import MapView
from crowddesk.gui.results.triplets.typical import TypicalView
from crowddesk.gui.results.triplets.unusable import UnusableView
from crowddesk.project.jobs import Job


def tabs(job: Job) -> list[tuple[str, Callable[[Desk, int], QWidget]]]:
    """Each tab's title, and the view that fills it."""
    both: list[tuple[str, Callable[[Desk, int], QWidget]]] = [
        ("Annotators", AnnotatorsView),
        ("Problem images", UnusableView),
    ]
    if job.kind == "centroid":
        return [("Most typical", TypicalView), *both]
    return [("Clusters", ClustersView), ("Map", MapView), *both]
