"""How well a team agrees, beyond chance.

Every coefficient is 1 - observed disagreement / expected disagreement. Only answers that were not targeted
count, since images that were asked again are the hard ones. Gold and pictures play no part.
"""

from dataclasses import dataclass

import numpy as np

from crowddesk.methods.labels.intervals import Interval, unknown, wilson
from crowddesk.methods.labels.votes import Votes
from crowddesk.methods.problem import Floats, Ints, Problem
from crowddesk.progress import Progress, quiet

_NO_SPREAD = 1e-12


@dataclass(frozen=True)
class PairKappa:
    """Cohen's kappa of two annotators, on the images that both answered."""

    first: int
    second: int
    kappa: Interval


@dataclass(frozen=True)
class Agreement:
    """A coefficient is unknown with fewer than two shared images, or if only one class was ever given."""

    alpha: Interval
    """Krippendorff's alpha, nominal or ordinal."""
    fleiss: Interval
    """Fleiss' kappa, always unweighted. Each image counts alike, however many answered it."""
    pairs: list[PairKappa]
    """Every two annotators who share an image. On a scale the weights are quadratic."""
    ordinal: bool
    answers: int
    """How many answers the figures rest on."""


@dataclass(frozen=True)
class ConfusedPair:
    """Two classes that the team mixes up."""

    first: int
    second: int
    rate: float
    """When two people both gave one of these classes to an image, how often they gave different ones."""
    items: Ints
    """The images that were given both."""


def agreement(problem: Problem, ordinal: bool = False, progress: Progress = quiet) -> Agreement:
    """The team's coefficients. With `ordinal`, the classes are the grades of a scale, in order."""
    votes = _overlap(problem)
    if not len(votes):
        return Agreement(unknown(), unknown(), [], ordinal, 0)
    grades = _distances(np.arange(votes.classes, dtype=float) if ordinal else None, votes.classes)
    pairs = []
    for annotator in range(votes.annotators):
        progress(annotator, votes.annotators)
        pairs += _cohen_with_later_colleagues(votes, annotator, grades)
    return Agreement(_alpha(votes, ordinal), _fleiss(votes), pairs, ordinal, len(votes))


def confused_pairs(problem: Problem, limit: int = 10) -> list[ConfusedPair]:
    """The pairs of classes that are mixed up most, among those seen together on three images or more."""
    votes = _overlap(problem)
    together = np.zeros(votes.classes**2)
    for annotator in range(votes.annotators):
        own, other = votes.beside(annotator)
        weight = 1 / (votes.per_item[votes.item[own]] - 1)
        np.add.at(together, votes.label[own] * votes.classes + votes.label[other], weight)
    table = together.reshape(votes.classes, votes.classes)
    first, second = np.nonzero(np.triu(table, 1))
    mixed = 2 * table[first, second]
    either = mixed + table[first, first] + table[second, second]
    found = []
    # Ranking with a few imaginary agreements keeps two slips on a rare class from leading the list.
    for pair in np.argsort(-mixed / (either + 10), kind="stable")[: 3 * limit]:
        items = np.intersect1d(*(votes.item[votes.label == label[pair]] for label in (first, second)))
        if len(items) >= 3:
            rate = float(mixed[pair] / either[pair])
            found.append(ConfusedPair(int(first[pair]), int(second[pair]), rate, items))
    return sorted(found[:limit], key=lambda pair: -pair.rate)


def _overlap(problem: Problem) -> Votes:
    """The untargeted votes on items that have at least two."""
    fair = ~problem.answers.targeted
    shared = Votes.of(problem, fair).per_item >= 2
    return Votes.of(problem, fair & shared[problem.answers.shown[:, 0]])


def _distances(positions: Floats | None, classes: int) -> Floats:
    """How far apart two classes are, from 0 to 1: squared along a scale, else all alike."""
    if positions is None:
        return 1 - np.eye(classes)
    squares = np.subtract.outer(positions, positions) ** 2
    return np.asarray(squares / max(squares.max(), _NO_SPREAD))


def _sum_per_item(votes: Votes, values: Floats) -> Floats:
    return np.bincount(votes.item, values, votes.n)[votes.per_item > 0].astype(float)


def _unequal_pairs(votes: Votes) -> Floats:
    """Per item, how many ordered pairs of its votes differ."""
    _, group, sizes = np.unique(votes.item * votes.classes + votes.label, False, True, True)
    return _sum_per_item(votes, (votes.per_item[votes.item] - sizes[group]).astype(float))


def _alpha(votes: Votes, ordinal: bool) -> Interval:
    sizes = votes.per_item[votes.per_item > 0]
    totals = np.bincount(votes.label, minlength=votes.classes).astype(float)
    if ordinal:
        ranks = np.cumsum(totals) - totals / 2
        distances = _distances(ranks, votes.classes)
        position = ranks[votes.label] / max(np.ptp(ranks), _NO_SPREAD)
        within = 2 * (sizes * _sum_per_item(votes, position**2) - _sum_per_item(votes, position) ** 2)
    else:
        distances, within = _distances(None, votes.classes), _unequal_pairs(votes)
    to_all = distances @ totals
    observed, expected, total = within / (sizes - 1), float(totals @ to_all), len(votes)
    rest = np.maximum(total - sizes, 2)
    expected_without = expected - 2 * _sum_per_item(votes, to_all[votes.label]) + within
    return _coefficient(
        observed.sum() / total,
        expected / (total * (total - 1)),
        (observed.sum() - observed) / rest,
        expected_without / (rest * (rest - 1)),
    )


def _fleiss(votes: Votes) -> Interval:
    sizes, weight = votes.per_item[votes.per_item > 0], 1 / votes.per_item[votes.item]
    within, items = _unequal_pairs(votes), len(sizes)
    observed = within / (sizes * (sizes - 1))
    totals = np.bincount(votes.label, weight, votes.classes)
    to_all = items - totals
    expected, rest = float(totals @ to_all), max(items - 1, 1)
    expected_without = expected - 2 * _sum_per_item(votes, to_all[votes.label] * weight) + within / sizes**2
    return _coefficient(
        observed.mean(), expected / items**2, (observed.sum() - observed) / rest, expected_without / rest**2
    )


def _cohen_with_later_colleagues(votes: Votes, annotator: int, distances: Floats) -> list[PairKappa]:
    own, other = votes.beside(annotator)
    later = np.flatnonzero(votes.annotator[other] > annotator)
    later = later[np.argsort(votes.annotator[other[later]], kind="stable")]
    colleagues, starts = np.unique(votes.annotator[other[later]], return_index=True)
    return [
        PairKappa(annotator, colleague, _cohen(votes.label[own[rows]], votes.label[other[rows]], distances))
        for colleague, rows in zip(colleagues.tolist(), np.split(later, starts)[1:], strict=True)
    ]


def _cohen(first: Ints, second: Ints, distances: Floats) -> Interval:
    items = len(first)
    if items < 2:
        return unknown(items)
    observed = distances[first, second]
    to_second, to_first = _total_distance(first, second, distances), _total_distance(second, first, distances)
    expected = to_second.sum()
    return _coefficient(
        observed.mean(),
        expected / items**2,
        (observed.sum() - observed) / (items - 1),
        (expected - to_second - to_first + observed) / (items - 1) ** 2,
    )


def _total_distance(labels: Ints, others: Ints, distances: Floats) -> Floats:
    """For each of `labels`, its distances to all the `others` added up."""
    if len(labels) < len(distances):
        return np.asarray(distances[labels[:, None], others].sum(1))
    return np.asarray((distances @ np.bincount(others, minlength=len(distances)))[labels])


def _coefficient(
    observed: float, expected: float, observed_without: Floats, expected_without: Floats
) -> Interval:
    """A coefficient and its interval, from the disagreements overall and without each image in turn.

    The jackknife gives the variance. The interval is Wilson's for the observed disagreement at that variance,
    so that it stays below 1 and does not shrink to nothing when a few images happen to agree perfectly.
    """
    items = len(observed_without)
    if items < 2 or expected < _NO_SPREAD:
        return unknown(items)
    ratios = observed_without / np.maximum(expected_without, _NO_SPREAD)
    variance = (items - 1) * float(ratios.var()) * expected**2
    spread = observed * (1 - observed)
    trials = spread / variance if min(spread, variance) > _NO_SPREAD else items * min(1, 2 * expected)
    rate = wilson(observed, trials, items)
    value, low, high = (float(1 - each / expected) for each in (rate.value, rate.high, rate.low))
    return Interval(value, min(max(low, -1.0), value), high, items)
