"""Everything quick that can be learnt from a centroid job's answers; the planner and the estimator start here."""

from dataclasses import dataclass, replace

import numpy as np

from crowddesk.methods.centroid.looks import Looks, fit_looks
from crowddesk.methods.centroid.oddness import Oddness, decisiveness, fit_oddness, held_out
from crowddesk.methods.centroid.votes import Votes
from crowddesk.methods.problem import Floats, Problem
from crowddesk.methods.triplets.reliability import FEWEST_COMPARED, Reliability, judge


@dataclass(frozen=True)
class Evidence:
    """An item's oddness is `looks.oddness` plus `oddness.mean`, the part that only the answers show."""

    votes: Votes
    """Weighted by reliability, and with the pictures' offsets."""
    looks: Looks
    oddness: Oddness
    decisive: float
    """From 0 for a crowd that disagrees as people do to 1 for one that hardly disagrees."""
    reliability: Reliability | None
    """None where fewer than two people have answered enough to be judged."""


def weigh(problem: Problem) -> Evidence:
    """Fit the pictures' part, the annotators' weights and each item's oddness."""
    votes = Votes.of(problem)
    looks = fit_looks(problem, votes)
    votes = replace(votes, offsets=looks.offsets)
    decisive, fit = decisiveness(votes)
    spread = between(0.5, 0.8, decisive)
    fit = fit_oddness(votes, spread, fit)
    who = problem.answers.annotator[votes.rows]
    reliability = None
    if (np.bincount(who) >= FEWEST_COMPARED).sum() > 1:
        reliability = judge(problem, _as_shown(problem, votes, held_out(votes, fit)))
        votes = replace(votes, weights=reliability.weights[who])
        fit = fit_oddness(votes, spread, fit)
    return Evidence(votes, looks, fit, decisive, reliability)


def between(noisy: float, decisive: float, share: float) -> float:
    """Go geometrically from the value that suits a noisy crowd to the one that suits a decisive crowd."""
    return float(noisy * (decisive / noisy) ** share)


def _as_shown(problem: Problem, votes: Votes, values: Floats) -> Floats:
    """Move values shaped like `votes.items` to the places of those items in `answers.shown`."""
    result = np.zeros(problem.answers.shown.shape)
    shown = problem.answers.shown[votes.rows]
    result[votes.rows] = ((shown == votes.items[:, :, None]) * values[:, :, None]).sum(axis=0)
    return result
