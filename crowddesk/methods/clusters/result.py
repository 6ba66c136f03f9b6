"""What a cluster job has found."""

from dataclasses import dataclass

from crowddesk.methods.problem import Bools, Floats, Ints
from crowddesk.methods.triplets.reliability import Reliability


@dataclass(frozen=True)
class ClusterEstimate:
    """Clusters are numbered from the largest to the smallest, and none is empty. There may be none yet."""

    assignments: Ints
    """Per item, its cluster, or NONE where it is unusable or nothing is known about it."""
    centroids: Ints
    """Per cluster, its most typical item, which is the first of its `members`."""
    members: list[Ints]
    """Per cluster, its items from typical to odd."""
    groups: Ints
    """Per cluster, the lead's group number from `Problem.fixed`, or NONE."""
    scores: Floats
    """Per item, its chance of being the odd one beside two others of its cluster. NaN without a cluster."""
    confidence: Floats
    """Per item, the chance that it is with most of its own kind: 1 where fixed, 0 without a cluster."""
    doubtful: Bools
    """Per item: placed by answers that leave another cluster quite possible."""
    barely_seen: Bools
    """Per usable item: too few answers, or none, say anything about it."""
    predicted: Bools
    """Per item: placed by its picture alone."""
    positions: Floats
    """Items x dimensions, with similar items close. `layout` draws the map from it."""
    reliability: Reliability
    answers: int
    """How many answers this rests on, abstentions included."""
