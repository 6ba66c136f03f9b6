"""Label Studio's JSON: a list of tasks, each with its `data` and its `annotations`."""

import json
from collections.abc import Iterator
from typing import Any

from crowddesk.errors import InputError
from crowddesk.exchange.reading import Grid, grid_of
from crowddesk.progress import Progress

MAX_JSON_BYTES = 500_000_000
_COPIED = ("was_cancelled", "ground_truth", "lead_time")
_OWN_MARKS = ("annotator", "abstention", "simulated")
"""What `studio_tasks` notes under an annotation's `meta`."""
_BULKY = ("predictions", "drafts", "prediction", "unique_id", "created_at", "updated_at", "origin")


def read_tasks(name: str, text: str, progress: Progress) -> Grid:
    """A row for each annotation, in the columns of Label Studio's own CSV. Its JSON-MIN has those already."""
    if len(text) > MAX_JSON_BYTES:
        raise InputError(
            f"“{name}” is over {MAX_JSON_BYTES // 10**6} MB, the most for JSON; export it as CSV."
        )

    def slim(value: dict[str, Any]) -> dict[str, Any]:
        progress(0, 0)
        for key in _BULKY:
            value.pop(key, None)
        return value

    try:
        tasks = json.loads(text, object_hook=slim, parse_float=str, parse_int=str)
        tasks = [tasks] if isinstance(tasks, dict) and "data" in tasks else tasks
        rows = [row for task in tasks for row in (_rows(task) if "data" in task else [task])]
        headings = list({key: None for row in rows for key in row})
        if not any(key.startswith("choices.") for key in headings) and any("data" in task for task in tasks):
            raise InputError(f"“{name}” holds no annotations that choose a class.")
        cells = [[_text(row.get(key)) for key in headings] for row in rows]
    except json.JSONDecodeError as error:
        raise InputError(
            f"“{name}” is not valid JSON at line {error.lineno:,}, column {error.colno:,}."
        ) from error
    except (AttributeError, TypeError, RecursionError) as error:
        raise InputError(f"“{name}” is JSON, but not a list of Label Studio tasks.") from error
    return grid_of(name, [headings, *cells])


def _rows(task: dict[str, Any]) -> Iterator[dict[str, Any]]:
    data = {f"data.{key}": value for key, value in task["data"].items()}
    for annotation in task.get("annotations") or task.get("completions") or ():
        who = annotation.get("completed_by")
        if isinstance(who, dict):
            who = who.get("email") or who.get("id")
        row = {**data, "annotator": who, "annotation_id": annotation.get("id")}
        row |= {key: annotation.get(key) for key in _COPIED}
        row |= {key: value for key, value in (annotation.get("meta") or {}).items() if key in _OWN_MARKS}
        for result in annotation.get("result") or ():
            if choices := (result.get("value") or {}).get("choices"):
                single = isinstance(choices, str) or len(choices) == 1
                row[f"choices.{result.get('from_name', 'label')}"] = (
                    "".join(choices) if single else {"choices": choices}
                )
        yield row


def _text(value: Any) -> str:
    """JSON can spell half of a surrogate pair, which no file can hold."""
    text = value if isinstance(value, str) else "" if value is None else json.dumps(value)
    return text if text.isascii() else text.encode(errors="replace").decode()
