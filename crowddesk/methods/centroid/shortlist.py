"""Which items could still be the centroid, given each one's oddness and its error."""

import numpy as np

from crowddesk.methods.centroid.embedding import Geometry
from crowddesk.methods.centroid.evidence import Evidence
from crowddesk.methods.problem import Bools, Floats

CLAIMED, MODELLED = 0.9, 0.96
"""The models are approximate. A list that holds MODELLED of their probability is right CLAIMED of the time."""
GRID = 48


def could_be_centroid(usable: Bools, evidence: Evidence, geometry: Geometry, oddness: Floats) -> Bools:
    """Per item, whether it is among the fewest that hold the centroid with the claimed probability."""
    possible = usable.copy()
    if not len(evidence.votes):
        return possible
    predicted = evidence.looks.oddness[usable]
    error = evidence.oddness.precision[usable] ** -0.5
    chance = chance_of_being_lowest(predicted + evidence.oddness.mean[usable], error)
    chance += chance_of_being_lowest(oddness[usable], np.sqrt(error * geometry.error[usable]) + 1e-6)
    # An item that nobody has seen is as likely as it was before the first answer.
    unseen = evidence.votes.seen()[usable] == 0
    before = chance_of_being_lowest(predicted, np.full(len(error), error.max()))
    chance = np.where(unseen, before, chance * before[~unseen].sum() / max(chance[~unseen].sum(), 1e-300))
    ordered = np.sort(chance)[::-1]
    least = ordered[np.searchsorted(np.cumsum(ordered), MODELLED * ordered.sum())]
    possible[usable] = chance >= least * (1 - 1e-9)
    return possible


def chance_of_being_lowest(mean: Floats, error: Floats) -> Floats:
    """Per item, the chance that its value is the lowest, for independent normal values."""
    from scipy.special import log_ndtr

    edges = np.linspace((mean - 5 * error).min(), (mean + 4 * error).min(), GRID)
    chance, before = np.zeros(len(mean)), np.zeros(len(mean))
    for edge in edges:
        above = log_ndtr((mean - edge) / error)
        # The chance that the lowest value falls in this step is shared out by each item's hazard in it.
        hazard = before - above
        chance += (np.exp(before.sum()) - np.exp(above.sum())) * hazard / max(hazard.sum(), 1e-300)
        before = above
    return np.asarray(chance / chance.sum())
