"""The map of a cluster job."""

from crowddesk.methods.clusters.result import ClusterEstimate
from crowddesk.methods.problem import NONE, Floats, Problem


def layout(problem: Problem, estimate: ClusterEstimate) -> Floats:
    """Items x 2 within the unit square, with similar items close. NaN for an item without a cluster."""
    points = estimate.positions[:, :2] - estimate.positions[:, :2].min(0, initial=0)
    points /= points.max(initial=1e-9)
    points[estimate.assignments == NONE] = float("nan")
    return points
