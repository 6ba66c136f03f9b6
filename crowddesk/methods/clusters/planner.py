"""Which questions a cluster job asks next."""

import numpy as np

from crowddesk.methods.hashing import mix
from crowddesk.methods.planning import Ask, Asker, Plan, Settings
from crowddesk.methods.problem import Kind, Problem


def expected_answers(n: int, settings: Settings) -> int:
    """About how many answers a job of `n` usable items takes. Raising `settings.budget` is "keep going"."""
    if settings.budget is not None:
        return settings.budget
    return round(n * {"quick": 2.5, "normal": 4.5, "thorough": 11}[settings.effort])


def plan(problem: Problem, settings: Settings, asker: Asker) -> Plan:
    """The next batch for one person. An empty batch that is not `waiting` means that they are done."""
    items = np.flatnonzero(problem.usable)
    remaining = max(0, expected_answers(len(items), settings) - len(problem.answers))
    mine = remaining
    if asker.share:
        mine = max(0, asker.share.answers_before + asker.share.quota - len(problem.answers))
    spent = len(problem.answers) + len(asker.pending)
    taken = {(row[0], frozenset(row[row >= 0])) for row in problem.answers.shown}
    taken |= {(ask.items[0], frozenset(ask.items)) for ask in asker.pending}
    questions = []
    for number in range(spent, spent + min(30, mine - len(asker.pending)) if len(items) > 2 else 0):
        shown = items[np.argsort(mix(items, settings.seed + asker.salt + number))[:9]].tolist()
        if (shown[0], frozenset(shown)) not in taken:
            taken.add((shown[0], frozenset(shown)))
            questions.append(Ask(Kind.ASSIGNMENT, tuple(shown)))
    return Plan(questions, remaining, mine)
