"""From answers to soft clusters: what the adaptive planner and the estimate both rest on."""

from dataclasses import dataclass

import numpy as np

from crowddesk.methods.clusters import pictures
from crowddesk.methods.clusters.choices import Choices, evidence, times_offered, votes
from crowddesk.methods.clusters.edits import joined, with_edits
from crowddesk.methods.clusters.embedding import DIMENSIONS, Embedding, embed
from crowddesk.methods.clusters.grouping import closeness, cut, find_centres, means
from crowddesk.methods.hashing import mix
from crowddesk.methods.planning import Settings
from crowddesk.methods.problem import NONE, Answers, Bools, Floats, Ints, Kind, Problem
from crowddesk.methods.triplets.draws import shuffled
from crowddesk.progress import Progress, quiet

GROUPED = 600
"""The most items from which the groups are found."""
SOFT_A, SOFT_B = 1.0, 0.5


@dataclass(frozen=True)
class Care:
    """How much work a fit may take. Answers past the limit only place their own item."""

    steps: int
    answers: int
    lenient: float


FOR_PLANNING = Care(steps=60, answers=2500, lenient=1.3)
FOR_RESULTS = Care(steps=360, answers=24_000, lenient=1)


@dataclass(frozen=True)
class Fit:
    """The arrays have a row per item. Some clusters may turn out to be nobody's likeliest."""

    memberships: Floats
    """Items x clusters. A row of zeros means that nothing is known."""
    groups: Ints
    """Per cluster, the lead's group or NONE."""
    positions: Floats
    typicality: Floats
    """The mean similarity to the members of the item's likeliest cluster."""
    evidence: Floats
    embedded: Bools
    """Has a position of its own, so that an answer which offers it as a candidate can be read."""
    pictured: Bools


def fit(problem: Problem, settings: Settings, care: Care, progress: Progress = quiet) -> Fit:
    """Embed the best-connected items, find the groups among them, and place the other items in those."""
    n, answers = problem.n, votes(problem)
    seen = evidence(answers, n)
    fixed = np.where(problem.usable, problem.fixed, NONE)
    if not len(answers):
        nowhere = np.zeros(n, np.bool_)
        memberships, groups = joined(np.zeros((n, 0)), np.zeros(0, int), fixed)
        return Fit(memberships, groups, np.zeros((n, DIMENSIONS)), np.zeros(n), seen, nowhere, nowhere)

    looks = pictures.looks(problem)
    items, space = embed_best(answers, n, looks, settings.seed, care, progress)
    embedded = np.isin(np.arange(n), items)
    pictured = np.zeros(n, np.bool_) if looks is None else looks.any(axis=1)

    rows = shuffled(np.flatnonzero(seen[items] >= min(1, seen[items].max())), settings.seed)[:GROUPED]
    if settings.k:
        centres = means(space.positions[rows], cut(space.positions[rows], settings.k))
    else:
        centres = find_centres(space, rows, settings.max_clusters, care.lenient)
    labels = np.unique(closeness(space.positions, centres).argmax(1), return_inverse=True)[1]
    own = (space.positions * means(space.positions, labels)[labels]).sum(1) + space.bias
    own -= (np.bincount(labels, own) / np.bincount(labels))[labels]
    labels, owners = with_edits(space.positions, labels, fixed[items], own)
    centres, sizes = means(space.positions, labels), np.bincount(labels)

    # Only the variance along the lines between the centres blurs the choice between them.
    across = centres.var(0) + 1e-9
    across /= across.sum()
    within = (space.positions - centres[closeness(space.positions, centres).argmax(1)]) ** 2
    blur = (SOFT_A * space.variances + SOFT_B * within[rows].mean(0)) @ across + 1e-3
    logits = np.tile(np.log(sizes + 0.5 * sizes.mean()), (n, 1))
    logits[items] += closeness(space.positions, centres) / blur[:, None]

    positions, others = np.zeros((n, DIMENSIONS)), np.flatnonzero(~embedded)
    positions[items] = space.positions
    if looks is not None and space.pictures:
        positions[others] = space.pictures.predict(space.positions, looks[others])
        missed = (space.positions - space.pictures.expected(space.positions)) ** 2 + space.variances
        guessed = others[pictured[others]]
        logits[guessed] += closeness(positions[guessed], centres) / (missed[rows].mean(0) @ across + 1e-3)
    bias = np.zeros(n)
    bias[items] = space.bias
    placed = _place(answers, embedded, positions, positions @ centres.T + bias[:, None], logits)

    chances = np.exp(logits - logits.max(1, keepdims=True))
    chances *= (embedded | placed | pictured)[:, None] / chances.sum(1, keepdims=True)
    positions[others] = (positions[others] + chances[others] @ centres) / 2
    memberships, groups = joined(chances, owners, fixed)
    typicality = _typicality(positions, bias, memberships, embedded)
    return Fit(memberships, groups, positions, typicality, seen, embedded, pictured)


def embed_best(
    answers: Answers, n: int, looks: Floats | None, seed: int, care: Care, progress: Progress
) -> tuple[Ints, Embedding]:
    """Embed as many answers as `care` allows, first those about the items most often offered as candidates.

    Returns the items that these answers show, and their embedding.
    """
    if len(answers) > care.answers:
        subject = answers.shown[:, 0]
        order = np.lexsort((mix(subject, seed), -times_offered(answers, n)[subject]))
        answers = answers.where(np.sort(order[: care.answers]))
    items, choices = Choices.of(answers)
    return items, embed(
        choices, len(items), None if looks is None else looks[items], care.steps, seed, progress
    )


def _place(answers: Answers, embedded: Bools, positions: Floats, affinity: Floats, logits: Floats) -> Bools:
    """Add the assignments of items outside the embedding to their logits and positions; say which had any.

    `affinity` is each embedded item's similarity to each centre.
    """
    subject = answers.shown[:, 0]
    answers = answers.where((answers.kind == Kind.ASSIGNMENT) & ~embedded[subject] & embedded[answers.choice])
    subject, n = answers.shown[:, 0], len(embedded)
    # A last row of zeros stands for the padding.
    weight = np.zeros((n + 1, affinity.shape[1]))
    weight[:-1][embedded] = np.exp((affinity[embedded] - affinity[embedded].max(0)).clip(-600))
    chance = weight[answers.choice] / sum(weight[column] for column in answers.shown.T)
    counts = np.bincount(subject, minlength=n)
    for part, column in enumerate(np.log(chance + 0.015).T):
        logits[:, part] += np.bincount(subject, column, n)
    for axis, column in enumerate(positions[answers.choice].T):
        positions[counts > 0, axis] = np.bincount(subject, column, n)[counts > 0] / counts[counts > 0]
    return counts > 0


def _typicality(positions: Floats, bias: Floats, memberships: Floats, embedded: Bools) -> Floats:
    labels = memberships.argmax(1)
    k = memberships.shape[1]
    member = (labels[embedded] == np.arange(k)[:, None]) * 1.0
    member /= np.maximum(member.sum(1, keepdims=True), 1)
    centre = (member @ positions[embedded])[labels]
    typicality = (positions * centre).sum(1) + bias
    # Without a position of its own, an item is at best an average member.
    guess = (member @ typicality[embedded])[labels] - ((positions - centre) ** 2).sum(1) / 2
    return np.where(embedded, typicality, guess)
