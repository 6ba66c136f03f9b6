"""What the adaptive method asks: mostly assignments, against candidates that change every time.

A pick among eight candidates says far more than a triplet, and it says it about the candidates too. The first
questions are drawn blind. After that each batch rests on a quick fit: the least certain items are asked about
most, and the candidates are typical members of the clusters that the item could be in, so that the same answers
also decide which member is the most typical.
"""

import numpy as np

from crowddesk.methods.clusters import pictures
from crowddesk.methods.clusters.choices import times_offered, votes
from crowddesk.methods.clusters.model import FOR_PLANNING, Fit, fit
from crowddesk.methods.planning import Ask, Settings
from crowddesk.methods.problem import NONE, Floats, Ints, Kind, Problem
from crowddesk.methods.triplets.draws import derive, shuffled, uniform
from crowddesk.methods.triplets.questions import to_asks

MOST_CANDIDATES = 8
TRIPLET_SHARE = 0.08
LARGEST_CORE = 240
BLIND = 2.0
CORE_ONLY = 3.5
"""Until how many answers per core item the questions are drawn blind, and stay within the core."""
T = dict(look=0.5, cdiv=5, base=0.15, epow=0.5, alpha=0.7)


def candidate_count(n: int) -> int:
    return min(MOST_CANDIDATES, max(2, n // 3))


def next_questions(
    problem: Problem, settings: Settings, budget: int, unanswered: Ints, count: int, seed: int
) -> list[Ask]:
    """`count` questions, which may repeat earlier ones. `unanswered` lists pending and abstained-on items."""
    answers, items = votes(problem), np.flatnonzero(problem.usable)
    width = candidate_count(len(items))
    waiting = np.bincount(unanswered, minlength=problem.n)

    # In a large job the groups are found within a core, which then supplies the candidates for the rest.
    size = min(max(budget // T["cdiv"], 40), LARGEST_CORE)
    size = size if len(items) > 1.5 * size else len(items)
    ranked = shuffled(items, settings.seed)
    ranked = ranked[np.argsort(-times_offered(answers, problem.n)[ranked], kind="stable")]
    core = ranked[:size]

    if len(answers) < BLIND * size:
        asked = np.bincount(answers.shown[:, 0], minlength=problem.n) + waiting
        subjects = _neediest(core, -3.0 * asked[core], count, seed)
        looks = pictures.looks(problem)
        appeal = np.zeros((count, size)) if looks is None else looks[subjects] @ looks[core].T
        appeal *= T["look"] / (appeal.std() + 1e-9)
        return to_asks(Kind.ASSIGNMENT, _with_options(subjects, core, appeal, width, seed), seed)

    model = fit(problem, settings, FOR_PLANNING)
    if model.embedded.sum() > width:
        core = ranked[model.embedded[ranked]][:size]
    todo = core if len(answers) < CORE_ONLY * size else items
    doubt = 1 - model.memberships.max(1)
    need = np.log(doubt + T["base"]) - T["epow"] * np.log(model.evidence + 2 * waiting + 0.5)
    need -= 3 * (problem.fixed != NONE) + 0.5 * waiting
    triplets = int(count * TRIPLET_SHARE)
    subjects = _neediest(todo, need[todo], count - triplets, seed)

    labels = model.memberships[core].argmax(1)
    typical = _standing(model, core, labels)
    alike = model.positions[subjects] @ model.positions[core].T
    appeal = (
        T["alpha"] * alike / max(1, alike.std() / 1.5)
        + 0.7 * typical
        - 0.5 * np.log(np.bincount(labels))[labels]
    )
    asks = to_asks(Kind.ASSIGNMENT, _with_options(subjects, core, appeal, width, seed), seed, True)

    # The centroid is defined by triplets, so its contenders also meet in some.
    seed = derive(seed, 1)
    rows = _neediest(np.arange(len(core)), np.zeros(len(core)), triplets, seed)
    appeal = 10.0 * (labels[rows, None] == labels) + 1.5 * typical
    return asks + to_asks(Kind.TRIPLET, _with_options(core[rows], core, appeal, 2, seed), seed, True)


def random_questions(kind: Kind, items: Ints, options: int, count: int, seed: int) -> Ints:
    """Rows of an item and `options` others. The first rows are the same whatever the count."""
    keys = uniform(np.arange(count * len(items)), derive(seed, kind)).reshape(count, len(items))
    return items[np.argsort(keys, axis=1)[:, : options + 1]]


def _standing(model: Fit, items: Ints, labels: Ints) -> Floats:
    """How typical each item is, in standard deviations of its cluster."""
    sizes = np.bincount(labels)[labels]
    above = model.typicality[items] - np.bincount(labels, model.typicality[items])[labels] / sizes
    standing: Floats = above / np.sqrt(np.bincount(labels, above**2)[labels] / sizes + 1e-6)
    return standing.clip(-3, 2)


def _neediest(items: Ints, need: Floats, count: int, seed: int) -> Ints:
    """The jitter keeps people who plan at the same moment from getting the same items."""
    return np.resize(items[np.argsort(-need - 0.3 * _gumbel(need.shape, derive(seed, 2)))], count)


def _with_options(subjects: Ints, pool: Ints, appeal: Floats, width: int, seed: int) -> Ints:
    """Each subject, then `width` others of the pool drawn with probability proportional to exp(appeal)."""
    keys = np.where(subjects[:, None] == pool, -np.inf, appeal + _gumbel(appeal.shape, seed))
    return np.column_stack([subjects, pool[np.argsort(-keys, axis=1)[:, :width]]])


def _gumbel(shape: tuple[int, ...], seed: int) -> Floats:
    noise: Floats = -np.log(-np.log(uniform(np.arange(np.prod(shape)), seed)))
    return noise.reshape(shape)
