"""Which images to ask about next in a label job."""

from dataclasses import replace

import numpy as np

from crowddesk.methods.hashing import mix
from crowddesk.methods.labels.votes import Votes
from crowddesk.methods.planning import Ask, Asker, Plan, Settings
from crowddesk.methods.problem import NONE, Ints, Kind, Problem

METHODS = ("adaptive", "fixed", "everyone")


def _need(problem: Problem, settings: Settings) -> Ints:
    wanted = {"adaptive": min(2, settings.most), "fixed": settings.overlap}.get(settings.method, 10**6)
    return np.maximum(wanted - Votes.of(problem).per_item, 0) * (problem.usable & (problem.fixed == NONE))


def plan(problem: Problem, settings: Settings, asker: Asker) -> Plan:
    """The next batch for one person. An empty batch without `waiting` means that the job is finished."""
    need = _need(problem, settings)
    mine = need > 0
    mine[problem.answers.shown[problem.answers.annotator == asker.annotator, 0]] = False
    for_asker = int(mine.sum())
    mine[[ask.items[0] for ask in asker.pending]] = False
    items = np.flatnonzero(mine)
    items = items[np.lexsort((mix(items, settings.seed + asker.salt), -need[items]))][:30]
    remaining = for_asker if settings.method == "everyone" else int(need.sum())
    questions = [Ask(Kind.LABEL, (item,)) for item in items.tolist()]
    return Plan(questions, remaining, for_asker, waiting=remaining > 0 and not for_asker)


def expected_answers(n: int, settings: Settings, people: int) -> int:
    """About how many answers a new job on `n` images takes from a team of `people`."""
    each = {"adaptive": 2, "fixed": settings.overlap}.get(settings.method, people)
    return n * min(each, people)


def divide(problem: Problem, settings: Settings, annotators: list[int]) -> list[list[Ask]]:
    """Share what the job still needs among people who work apart: one list each, in the order to ask.

    An index from `problem.annotators` up stands for someone who has not answered yet.
    """
    need = _need(problem, replace(settings))
    seen = set(zip(problem.answers.shown[:, 0].tolist(), problem.answers.annotator.tolist(), strict=True))
    shares: list[list[Ask]] = [[] for _ in annotators]
    for item in np.flatnonzero(need).tolist():
        free = [share for who, share in zip(annotators, shares, strict=True) if (item, who) not in seen]
        for share in sorted(free, key=len)[: need[item]]:
            share.append(Ask(Kind.LABEL, (item,)))
    return shares
