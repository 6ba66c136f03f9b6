"""Triplets among a shrinking shortlist of the items that look most typical."""

import numpy as np

from crowddesk.methods.centroid.oddness import fit_oddness
from crowddesk.methods.planning import Asker, Plan, Settings
from crowddesk.methods.problem import Kind, Problem
from crowddesk.methods.triplets.draws import derive, shuffled
from crowddesk.methods.triplets.questions import barred_keys, question_keys, quota_left, to_asks

ANSWERS_PER_ITEM = {"quick": 1, "normal": 2, "thorough": 4}


def budget(n: int, settings: Settings) -> int:
    """The most answers that the job uses."""
    return ANSWERS_PER_ITEM[settings.effort] * n if settings.budget is None else settings.budget


def plan(problem: Problem, settings: Settings, asker: Asker) -> Plan:
    """The next batch for one person."""
    items = np.flatnonzero(problem.usable)
    total = budget(len(items), settings)
    spent = len(problem.answers) + len(asker.pending)
    left = quota_left(problem, asker)
    left = max(0, total - spent) if left is None else left
    if len(items) < 3 or not left:
        return Plan([], len(asker.pending), len(asker.pending))
    fit = fit_oddness(problem)
    size = max(12, round(len(items) * (12 / len(items)) ** (spent / total)))
    seed = derive(settings.seed, asker.salt, spent)
    items = shuffled(items, seed)
    shortlist = items[np.argsort((fit.mean - fit.error / 2)[items], kind="stable")[:size]]
    shown = shuffled(shortlist, seed + 1)[: len(shortlist) // 3 * 3].reshape(-1, 3)
    shown = shown[~np.isin(question_keys(Kind.TRIPLET, shown), barred_keys(problem, asker))][:left]
    left = (left if len(shown) else 0) + len(asker.pending)
    return Plan(to_asks(Kind.TRIPLET, shown, seed), left, left)
