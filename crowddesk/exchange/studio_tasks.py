"""Writing a label job as Label Studio tasks, for a `Choices` control named "label" on an `Image` named "image"."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote

import numpy as np

from crowddesk.exchange.answers import CANT_TELL_WORD, UNUSABLE_WORD
from crowddesk.exchange.outcome import Outcome
from crowddesk.files import written_whole
from crowddesk.methods.problem import CANT_TELL, NONE


def write_tasks(outcome: Outcome, path: Path) -> None:
    with written_whole(path.resolve()) as draft, draft.open("w", encoding="utf-8") as stream:
        stream.write("[")
        for number, task in enumerate(_tasks(outcome)):
            stream.write(f"{',' * bool(number)}\n{json.dumps(task, ensure_ascii=False)}")
        stream.write("\n]\n")


def _tasks(outcome: Outcome) -> Iterator[dict[str, Any]]:
    """Gold is an annotation marked as ground truth, and the job's own label is a prediction."""
    snapshot, estimate, n = outcome.snapshot, outcome.labels, outcome.snapshot.problem.n
    starts = np.searchsorted(snapshot.answers.shown[:, 0], np.arange(n + 1)).tolist()
    details = outcome.facts.details_of(snapshot.images.tolist())
    for number, item in enumerate(np.argsort(outcome.places).tolist(), 1):
        outcome.progress(number, n)
        annotations = [_annotation(outcome, row) for row in range(starts[item], starts[item + 1])]
        if (gold := snapshot.problem.fixed[item]) != NONE:
            annotations.append(
                {"result": _result(outcome, gold), "was_cancelled": False, "ground_truth": True}
            )
        predictions = []
        if estimate.labels[item] != NONE:
            source = "predicted from the picture" if estimate.predicted[item] else estimate.method
            score, result = (
                round(float(estimate.confidence[item]), 6),
                _result(outcome, estimate.labels[item]),
            )
            predictions.append({"model_version": f"CrowdDesk, {source}", "score": score, "result": result})
        data = {name: texts[item] for name, texts in details.items()}
        data["image"] = f"/data/local-files/?d={quote(outcome.paths[item])}"
        yield {"id": number, "data": data, "annotations": annotations, "predictions": predictions}


def _annotation(outcome: Outcome, row: int) -> dict[str, Any]:
    snapshot = outcome.snapshot
    place, choice = int(snapshot.answers.annotator[row]), int(snapshot.answers.choice[row])
    name = snapshot.annotators[place].name
    meta = {
        "annotator": name,
        "abstention": choice < 0 and (CANT_TELL_WORD if choice == CANT_TELL else UNUSABLE_WORD),
        "note": snapshot.notes.get(int(snapshot.record_ids[row])),
        "simulated": snapshot.annotators[place].simulated,
        "left_out": place in snapshot.left_out,
    }
    annotation = {
        "id": row + 1,
        "result": _result(outcome, choice) if choice >= 0 else [],
        "was_cancelled": choice < 0,
        "ground_truth": False,
    }
    if not np.isnan(snapshot.seconds[row]):
        annotation["lead_time"] = round(float(snapshot.seconds[row]), 3)
    if "@" in name:  # Label Studio refuses a file with anyone in `completed_by` who has no account there
        annotation["completed_by"] = {"email": name}
    return annotation | {"meta": {key: value for key, value in meta.items() if value}}


def _result(outcome: Outcome, label: int) -> list[dict[str, Any]]:
    value = {"choices": [outcome.class_names[label]]}
    return [{"from_name": "label", "to_name": "image", "type": "choices", "value": value}]
