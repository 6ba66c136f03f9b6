"""The tables with a row for each image file: labels, the ranking and clusters."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from crowddesk.exchange.outcome import Outcome
from crowddesk.exchange.sheets import Sheet, rows_of
from crowddesk.exchange.words import Words
from crowddesk.methods.problem import CANT_TELL, NONE, Bools, Ints

_OUTSIDE = "not in job"


def labels(outcome: Outcome) -> Sheet:
    snapshot, estimate = outcome.snapshot, outcome.labels
    has_label = estimate.labels != NONE
    status = _status(
        outcome,
        {
            "gold": snapshot.problem.fixed != NONE,
            "no vote": ~has_label,
            "below threshold": estimate.confidence < outcome.min_confidence,
            "predicted": estimate.predicted,
            "tie": estimate.tied,
        },
    )
    confidence = np.where(has_label, estimate.confidence, np.nan)
    sheet: Sheet = {
        "label": outcome.groups,
        "confidence": confidence,
        "status": status,
        "votes": estimate.votes,
    }
    if estimate.difficulty is not None:
        sheet["difficulty"] = np.where(estimate.votes > 0, estimate.difficulty, np.nan)
    sheet = _by_file(outcome, sheet)
    items = outcome.files[1]
    probabilities = estimate.probabilities.astype(np.float32)[items]
    probabilities[(items == NONE) | ~has_label[items]] = np.nan
    sheet |= {f"p_{name}": column for name, column in zip(outcome.class_names, probabilities.T, strict=True)}
    return _with_facts(outcome, sheet)


def ranking(outcome: Outcome) -> Sheet:
    estimate = outcome.centroid
    rank = np.full(outcome.snapshot.problem.n, np.nan)
    rank[estimate.ranking] = np.arange(len(estimate.ranking)) + 1
    sheet: Sheet = {
        "rank": rank,
        "score": estimate.scores,
        "status": _status(outcome, {"predicted": estimate.predicted, "barely seen": estimate.barely_seen}),
        "shortlist": Words.pick(["yes"], np.isin(np.arange(len(rank)), estimate.shortlist) - 1),
        "seen": estimate.seen,
        "picked": estimate.picked,
        "index": outcome.places,
    }
    return _in_order(outcome, sheet, rank)


def clusters(outcome: Outcome) -> Sheet:
    problem, estimate = outcome.snapshot.problem, outcome.clusters
    rank = np.full(problem.n, np.nan)
    for members in estimate.members:
        rank[members] = np.arange(len(members)) + 1
    status = _status(
        outcome,
        {
            "fixed": problem.fixed != NONE,
            "no vote": estimate.assignments == NONE,
            "below threshold": estimate.confidence < outcome.min_confidence,
            "predicted": estimate.predicted,
            "barely seen": estimate.barely_seen,
            "doubtful": estimate.doubtful,
        },
    )
    sheet: Sheet = {
        "cluster": outcome.groups,
        "confidence": np.where(estimate.assignments == NONE, np.nan, estimate.confidence),
        "status": status,
        "rank": rank,
        "score": estimate.scores,
        "centroid": Words.pick(outcome.paths, np.append(estimate.centroids, NONE)[estimate.assignments]),
        "index": outcome.places,
    }
    return _in_order(outcome, sheet, rank + estimate.assignments * float(problem.n))


def _status(outcome: Outcome, marks: dict[str, Bools]) -> Words:
    """Per item, the first mark that applies."""
    marks = {"unusable": ~outcome.snapshot.problem.usable, **marks}
    return Words([*marks, "answered"], np.select(list(marks.values()), list(range(len(marks))), len(marks)))


def _by_file(outcome: Outcome, by_item: Sheet) -> Sheet:
    """A row for each readable file, with what people said about its image apart from their votes."""
    snapshot, (paths, items) = outcome.snapshot, outcome.files
    answers, n = snapshot.answers, snapshot.problem.n

    def times_shown(rows: Bools) -> Ints:
        shown = answers.shown[rows]
        return np.bincount(shown[shown != NONE], minlength=n)

    simulated = np.array([person.simulated for person in snapshot.annotators], np.bool_)[answers.annotator]
    if simulated.any():
        by_item["simulated_answers"] = times_shown(simulated)
    by_item["cant_tell"] = times_shown(answers.choice == CANT_TELL)
    by_item["unusable_reports"] = np.bincount(snapshot.reported[snapshot.reported != NONE], minlength=n)
    by_item["notes"] = Words.of(outcome.notes.get(item, "") for item in range(n))

    sheet: Sheet = {"image": Words(paths, np.arange(len(paths)))}
    for heading, column in by_item.items():
        if isinstance(column, Words):
            words = [*column.words, _OUTSIDE if heading == "status" else ""]
            sheet[heading] = Words(words, np.append(column.codes, len(column.words))[items])
        else:
            sheet[heading] = _spread(column, items)
    return sheet


def _spread(values: NDArray[Any], items: Ints) -> NDArray[Any]:
    return np.append(values.astype(float), np.nan)[items]


def _with_facts(outcome: Outcome, sheet: Sheet) -> Sheet:
    paths, facts = outcome.files[0], outcome.facts
    images = [outcome.snapshot.index.files[path] for path in paths]
    sheet["folder"] = Words.of(path.rpartition("/")[0] for path in paths)
    sheet["taken"] = Words.of(facts.taken.get(image, "") for image in images)
    for name, texts in facts.details_of(images).items():
        while name in sheet or name == "file_name":
            name += " (imported)"
        sheet[name] = Words.of(texts)
    return sheet


def _in_order(outcome: Outcome, by_item: Sheet, keys: NDArray[Any]) -> Sheet:
    """The job's own files only, sorted by their items' keys."""
    items = outcome.files[1]
    rows = np.flatnonzero(items != NONE)
    sheet = _with_facts(outcome, _by_file(outcome, by_item))
    return rows_of(sheet, rows[np.argsort(keys[items[rows]], stable=True)])
