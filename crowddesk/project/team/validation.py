"""What a well-formed record looks like. Records from elsewhere pass through here before they are taken."""

import json
import re
from collections.abc import Callable, Iterable
from dataclasses import fields
from pathlib import PureWindowsPath
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin

import numpy as np

from crowddesk.methods.planning import Settings
from crowddesk.methods.problem import Kind
from crowddesk.project.answer_records import AnswerRecords, Verdict
from crowddesk.project.classes import LabelClass
from crowddesk.project.facts import Fact, Topic
from crowddesk.project.jobs import Job
from crowddesk.project.kinds import KINDS

_LARGEST_ID = 2**63 - 2
_DEEPEST = 2**30
_ID_LIST = re.compile(r"[0-9]{1,19}(,[0-9]{1,19})*")
_JOB_TYPES = {each.name: each.type for each in fields(Job)}
_TEXT_SUBJECTS = (Topic.FILE, Topic.JOB)


def first_fault(facts: Iterable[Fact], answers: AnswerRecords) -> str | None:
    """What is wrong with these records, if anything, as the end of "it holds …"."""
    for fact in facts:
        if fact.topic not in _VALUES:
            return "a record of an unknown kind"
        if not _is_sound(fact):
            return f"a malformed “{fact.topic}” record"
    return None if _are_sound(answers) else "a malformed answer"


def _is_sound(fact: Fact) -> bool:
    if not (_is_id(fact.id) and _is_id(fact.scope) and _is_id(fact.depth) and fact.depth < _DEEPEST):
        return False
    if fact.replaces is not None and not (_is_text(fact.replaces) and _ID_LIST.fullmatch(fact.replaces)):
        return False
    if not (_is_text if fact.topic in _TEXT_SUBJECTS else _is_id)(fact.subject):
        return False
    if fact.topic == Topic.FILE and _leaves_folder(fact.subject):
        return False
    try:
        if fact.topic == Topic.JOB:
            return _is_job_attribute(fact.subject, json.loads(fact.value))
        return fact.value is None or _VALUES[fact.topic](fact.value)
    except (TypeError, ValueError, RecursionError):
        return False


def _are_sound(answers: AnswerRecords) -> bool:
    widths = np.select(
        [answers.kind == Kind.LABEL, answers.kind == Kind.TRIPLET, answers.kind == Kind.ASSIGNMENT],
        [answers.width == 1, answers.width == 3, answers.width >= 2],
        False,
    )
    sound = widths & (answers.verdict <= max(Verdict)) & (answers.id > 0) & (answers.id <= _LARGEST_ID)
    sound &= (answers.depth >= 0) & (answers.depth < _DEEPEST) & (answers.milliseconds >= 0)
    picks = answers.where((answers.kind != Kind.LABEL) & (answers.verdict == Verdict.CHOICE))
    offered = picks.images == np.repeat(picks.choice, picks.width)
    starts = np.cumsum(picks.width, dtype=np.int64) - picks.width
    offered[starts[picks.kind == Kind.ASSIGNMENT]] = False
    return bool(sound.all() and (answers.images > 0).all() and np.logical_or.reduceat(offered, starts).all())


def _leaves_folder(path: str) -> bool:
    """By the rules of Windows, which take in those of the other systems."""
    parsed = PureWindowsPath(path)
    return not parsed.parts or bool(parsed.anchor) or ".." in parsed.parts or "\0" in path


def _is_id(value: Any) -> bool:
    return type(value) is int and 0 <= value <= _LARGEST_ID


def _is_number(value: Any) -> bool:
    return type(value) is int and abs(value) <= _LARGEST_ID


def _is_text(value: Any) -> bool:
    return isinstance(value, str)


def _fits(value: Any, annotation: Any) -> bool:
    """Whether a JSON value has the type that a dataclass declares for it."""
    origin, parts = get_origin(annotation), get_args(annotation)
    if origin in (Union, UnionType):
        return any(_fits(value, part) for part in parts)
    if origin is Literal:
        return value in parts
    if origin is tuple:
        return isinstance(value, list) and all(_fits(each, parts[0]) for each in value)
    if hasattr(annotation, "__dataclass_fields__"):
        types = {each.name: each.type for each in fields(annotation)}
        return isinstance(value, dict) and all(k in types and _fits(v, types[k]) for k, v in value.items())
    return isinstance(value, int | float if annotation is float else annotation)


def _is_job_attribute(name: str, value: Any) -> bool:
    if name not in _JOB_TYPES or not _fits(value, _JOB_TYPES[name]):
        return False
    if name == "settings":
        settings = Settings(**value)
        return settings.overlap > 0 and any(settings.method in kind.methods for kind in KINDS.values())
    return name != "kind" or value in KINDS


def _is_class_style(text: str) -> bool:
    style = json.loads(text)
    return _fits(style, LabelClass) and not {"id", "name"} & style.keys()


def _are_details(text: str) -> bool:
    details = json.loads(text)
    return isinstance(details, dict) and all(map(_is_text, details.values()))


_TEXTS = (Topic.TAKEN, Topic.ANNOTATOR, Topic.IMPORT, Topic.NOTE, Topic.JOB, Topic.CLASS, Topic.GROUP)
_VALUES: dict[str, Callable[[Any], bool]] = {
    **dict.fromkeys(Topic, _is_number),
    **dict.fromkeys(_TEXTS, _is_text),
    Topic.DETAILS: _are_details,
    Topic.FEATURES: lambda value: (
        isinstance(value, bytes) and bool(np.isfinite(np.frombuffer(value, "<f2")).all())
    ),
    Topic.CLASS_STYLE: _is_class_style,
    Topic.GOLD_WEIGHT: lambda value: isinstance(value, float) and 0 <= value < np.inf,
}
