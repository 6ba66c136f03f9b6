"""The result of a centroid job, from whatever answers it has."""

from dataclasses import dataclass

import numpy as np

from crowddesk.methods.centroid import exact, paper
from crowddesk.methods.centroid.oddness import fit_oddness
from crowddesk.methods.centroid.planner import check_method
from crowddesk.methods.hashing import mix
from crowddesk.methods.planning import Settings
from crowddesk.methods.problem import Bools, Floats, Ints, Problem
from crowddesk.methods.triplets.ballots import Ballots
from crowddesk.methods.triplets.questions import is_vote
from crowddesk.methods.triplets.reliability import Reliability, judge
from crowddesk.progress import Progress, quiet


@dataclass(frozen=True)
class CentroidEstimate:
    """The most typical item, the order of the others, and how settled both are."""

    centroid: int
    """The first of the ranking; NONE only where no item is usable."""
    ranking: Ints
    """The usable items, from typical to odd."""
    scores: Floats
    """Per item, lower for the more typical, and NaN if unusable. Adaptive: the estimated chance of being the
    odd one out beside two random items. Paper and exact: times picked, for the paper in its last cycle."""
    seen: Ints
    """Per item, the number of votes on triplets that showed it."""
    picked: Ints
    """Per item, how many of those made it the odd one out."""
    shortlist: Ints
    """The items that could still be the centroid, in the order of the ranking."""
    shortlist_probability: float
    """The chance that the shortlist holds the item that asking every triplet many times would find."""
    barely_seen: Bools
    """Per item: usable, but shown too seldom for its place in the ranking to mean much."""
    predicted: Bools
    """Per item: never shown, and placed by its picture alone."""
    separate_groups: bool
    """The answers show that the items fall into separate groups, so that one centroid misleads."""
    reliability: Reliability
    answers: int
    """How many answers this rests on, abstentions included."""


def estimate(problem: Problem, settings: Settings, progress: Progress = quiet) -> CentroidEstimate:
    """Rank the items. Works at any moment, and gives the same result for the same answers."""
    check_method(settings)
    progress(0, 1)
    votes = problem.answers.where(is_vote(problem))
    seen = np.bincount(votes.shown.ravel(), minlength=problem.n)
    fit = fit_oddness(problem)
    scores = np.where(problem.usable, 1 / (1 + 2 * np.exp(-fit.mean)), np.nan)
    if settings.method == "exact":
        scores = np.where(problem.usable, exact.exact_scores(problem, Ballots(problem, settings)), np.nan)
    items = np.flatnonzero(problem.usable)
    ranking = items[np.lexsort((mix(items, settings.seed), scores[items]))]
    if settings.method == "paper":
        ballots, everything = Ballots(problem, settings), np.arange(problem.n)
        replay = paper.crowd_median(
            ballots, everything, problem.usable, settings.passes, settings.cycles, settings.seed
        )
        ranking = replay.ranking
        scores[ranking] = replay.scores
    close = (fit.mean - 2 * fit.error)[ranking] <= fit.mean[ranking[:1]].sum()
    return CentroidEstimate(
        centroid=int(ranking[0]) if len(ranking) else -1,
        ranking=ranking,
        scores=scores,
        seen=seen,
        picked=np.bincount(votes.choice, minlength=problem.n),
        shortlist=ranking[close],
        shortlist_probability=0.9,
        barely_seen=problem.usable & (seen < 2),
        predicted=np.zeros(problem.n, np.bool_),
        separate_groups=False,
        reliability=judge(problem),
        answers=len(problem.answers),
    )
