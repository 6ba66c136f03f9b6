"""How far to rely on each annotator of a label job, and what to tell them."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from crowddesk.methods.labels.colleagues import PairTable, agreement_with, shared_with
from crowddesk.methods.labels.estimate import LabelEstimate
from crowddesk.methods.labels.findings import Finding
from crowddesk.methods.labels.fit import stage
from crowddesk.methods.labels.intervals import Interval, unknown, wilson
from crowddesk.methods.labels.review import count_table
from crowddesk.methods.labels.votes import Votes
from crowddesk.methods.labels.witness import FEWEST_ANSWERS, Record, Witnesses
from crowddesk.methods.problem import NONE, Floats, Ints, Problem
from crowddesk.progress import Progress, quiet

STRICT_Z = 3.0
"""Many pairs of classes are tested for each person, so a finding needs more than the usual 1.96."""
ENOUGH_GOLD = 20
FEWEST_TIMED = 20
FAST = 0.4
"""Much faster means at most this share of the others' time."""


@dataclass(frozen=True)
class Score:
    """One annotator's figures."""

    answers: int
    """Those that named a class."""
    abstentions: int
    reliability: Interval
    """Their recall, averaged over the classes, on gold and on overlap that was not targeted."""
    chance: float
    """The reliability of someone who does not look."""
    recall: Floats
    """Per class, NaN where unknown."""
    gold: Interval
    seconds: float
    """The median time per answer, or NaN."""


@dataclass(frozen=True)
class Judgement:
    scores: list[Score]
    findings: list[Finding]
    agreement: PairTable
    """Annotators x annotators: the share of equal answers on untargeted overlap, NaN where there is none."""
    shared: PairTable
    """Annotators x annotators: on how many images."""


def judge(
    problem: Problem, estimate: LabelEstimate, seconds: Floats | None = None, progress: Progress = quiet
) -> Judgement:
    """Score everyone. `seconds` has one entry per row of the answers, NaN where unknown.

    The figures come from people and gold alone, whatever the method. `estimate` picks the evidence to show.
    """
    people, answers = problem.annotators, problem.answers
    votes, untargeted = Votes.of(problem), Votes.of(problem, ~answers.targeted)
    agreement, shared = (PairTable(partial(row_of, untargeted)) for row_of in (agreement_with, shared_with))
    witnesses = Witnesses.of(problem, stage(progress, 0, 2)) if problem.classes > 1 else None
    pace, findings = _pace(problem, seconds)
    abstentions = np.bincount(answers.annotator[answers.choice < 0], minlength=people)
    scores, suspects, nothing = [], [], np.full(problem.classes, np.nan)
    team = np.zeros((problem.classes, problem.classes))
    for annotator, rows in enumerate(votes.rows_by_annotator):
        stage(progress, 1, 2)(annotator, people)
        gold = _gold_accuracy(votes, rows)
        score = Score(
            len(rows),
            int(abstentions[annotator]),
            unknown(),
            1 / problem.classes,
            nothing,
            gold,
            float(pace[annotator]),
        )
        if witnesses is not None and len(witnesses.fair.rows_by_annotator[annotator]) >= FEWEST_ANSWERS:
            record = witnesses.record(annotator)
            reliability = record.reliability()
            if reliability.known and gold.count < ENOUGH_GOLD and np.count_nonzero(shared[annotator]) == 1:
                reliability = _between_two(reliability, record, float(np.nanmax(agreement[annotator])))
            recall = record.recall if reliability.known else nothing
            score = replace(score, reliability=reliability, chance=record.chance, recall=recall)
            team += record.counts
            if reliability.known and _has_a_weak_class(record):
                suspects.append(annotator)
        scores.append(score)
    if witnesses is not None:
        for annotator in suspects:
            findings += _habits(
                annotator, witnesses.record(annotator), scores[annotator], team, estimate.labels
            )
    findings += _gold_findings(votes, scores, {each.annotator for each in findings if each.kind != "fast"})
    return Judgement(scores, sorted(findings, key=lambda each: each.annotator), agreement, shared)


def answer_table(problem: Problem, estimate: LabelEstimate, annotator: int | None = None) -> Ints:
    """Label x given class: how many answers, from one person or from everyone."""
    items, given = _answers_of(problem, annotator)
    return count_table(estimate.labels[items], given, problem.classes)


def items_in_cell(
    problem: Problem, estimate: LabelEstimate, annotator: int | None, true: int, given: int
) -> Ints:
    """The images behind one cell of `answer_table`."""
    items, classes = _answers_of(problem, annotator)
    return np.unique(items[(estimate.labels[items] == true) & (classes == given)])


def _answers_of(problem: Problem, annotator: int | None) -> tuple[Ints, Ints]:
    votes = Votes.of(problem, None if annotator is None else problem.answers.annotator == annotator)
    return votes.item, votes.label


def _gold_accuracy(votes: Votes, rows: Ints) -> Interval:
    gold = votes.gold[votes.item[rows]]
    right = (votes.label[rows] == gold)[gold != NONE]
    return wilson(float(right.mean()), len(right), len(right)) if len(right) else unknown()


def _between_two(reliability: Interval, record: Record, agreement: float) -> Interval:
    """With one colleague and no gold, their disagreements could all be this person's errors, or none."""
    worst = min(wilson(agreement, len(record.items), 0).low, 2 * reliability.low - 1 + record.chance / 4)
    return replace(reliability, low=max(min(worst, reliability.low), 0.0), high=1.0)


def _has_a_weak_class(record: Record) -> bool:
    return bool((record.recall < 0.8).any())


def _habits(annotator: int, record: Record, score: Score, team: Floats, labels: Ints) -> list[Finding]:
    """What explains this person's errors, if it is beyond doubt and their colleagues do not do the same."""
    if score.reliability.high == 1:  # as between two people alone, where either could be at fault
        return []
    truth, met = labels[record.items], record.counts.sum(1)
    rates = record.counts / np.maximum(met, 1e-9)[:, None]
    rest = np.maximum(team - record.counts, 0)
    rest_rates = (rest + 1 / len(rest)) / (rest.sum(1, keepdims=True) + 1)
    usual = record.weights @ rates
    rest_reliability = float(record.weights @ rest_rates.diagonal())
    # How much their answers depend on the class at all: a swap is a pattern, and guessing is none.
    pattern = float(record.weights @ np.abs(rates - usual).sum(1)) / 2
    noise = float(record.weights @ (np.sqrt(usual * (1 - usual)).sum() / np.sqrt(record.trials + 1))) / 2
    reach = score.reliability.high
    if pattern < noise + 0.12 and reach < score.chance + 0.6 * (rest_reliability - score.chance):
        wrong, favourite = record.items[truth != record.given], int(usual.argmax())
        if usual[favourite] >= 0.85:
            rate = float(np.mean(record.given == favourite))
            return [Finding("one-class", annotator, (favourite,), rate, wrong)]
        if score.reliability.low <= score.chance + 0.05:
            return [Finding("chance", annotator, (), score.reliability.value, wrong)]
    found = []
    for true, given in np.argwhere((rates >= 0.25) & ~np.eye(len(rates), dtype=bool)).tolist():
        low = wilson(rates[true, given], record.trials[true], 0, STRICT_Z).low
        elsewhere = (1 - rates[true, true] - rates[true, given]) / max(len(rates) - 2, 1)
        floor = max(rest_rates[true, given] + 0.05, 1.5 * elsewhere, 0.3 if len(rates) == 2 else 0.15)
        items = record.items[(truth == true) & (record.given == given)]
        if low > floor and len(items):
            found.append(Finding("confuses", annotator, (true, given), float(rates[true, given]), items))
    return sorted(found, key=lambda each: -len(each.items))[:3]


def _gold_findings(votes: Votes, scores: list[Score], explained: set[int]) -> list[Finding]:
    """Who does clearly worse on gold than the rest, where no other finding says why."""
    right = np.array([score.gold.value * score.gold.count if score.gold.known else 0 for score in scores])
    asked = np.array([score.gold.count for score in scores])
    all_right, all_asked, found = right.sum(), asked.sum(), []
    for annotator, score in enumerate(scores):
        rest = all_asked - asked[annotator]
        if annotator in explained or not rest or not score.gold.known:
            continue
        usual = wilson((all_right - right[annotator]) / rest, rest, 0).low
        if wilson(score.gold.value, score.gold.count, 0, STRICT_Z).high < usual - 0.1:
            rows = votes.rows_by_annotator[annotator]
            gold = votes.gold[votes.item[rows]]
            missed = votes.item[rows[(gold != NONE) & (gold != votes.label[rows])]]
            found.append(Finding("gold", annotator, (), score.gold.value, missed))
    return found


def _pace(problem: Problem, seconds: Floats | None) -> tuple[Floats, list[Finding]]:
    """Everyone's median seconds, and who is much faster than the median colleague."""
    pace, answers = np.full(problem.annotators, np.nan), problem.answers
    if seconds is None:
        return pace, []
    timed = np.flatnonzero(seconds > 0)
    timed = timed[np.lexsort((answers.shown[timed, 0], seconds[timed], answers.annotator[timed]))]
    sizes = np.bincount(answers.annotator[timed], minlength=problem.annotators)
    quickest_first = np.split(timed, np.cumsum(sizes))
    for annotator in np.flatnonzero(sizes).tolist():
        pace[annotator] = np.median(seconds[quickest_first[annotator]])
    compared, found = np.flatnonzero(sizes >= FEWEST_TIMED), []
    for annotator in compared.tolist() if len(compared) > 1 else []:
        ratio = float(pace[annotator] / np.median(pace[compared[compared != annotator]]))
        if ratio <= FAST:
            found.append(
                Finding("fast", annotator, (), ratio, answers.shown[quickest_first[annotator][:50], 0])
            )
    return pace, found
