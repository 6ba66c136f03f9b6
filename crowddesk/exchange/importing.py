"""Matching a table to a project. Nothing is written: the result is a preview, which `batches.apply` stores."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from crowddesk.errors import InputError
from crowddesk.exchange.answers import (
    CANT_TELL_WORD,
    UNUSABLE_WORD,
    Rows,
    encoding_remarks,
    left_out,
    read_rows,
)
from crowddesk.exchange.layout import Layout
from crowddesk.exchange.matching import Matcher
from crowddesk.exchange.sheets import Sheet
from crowddesk.exchange.table import Table, quoted
from crowddesk.exchange.triplets import odd_places
from crowddesk.exchange.words import Words
from crowddesk.images.scan import natural_key
from crowddesk.limits import MAX_CLASSES
from crowddesk.methods.hashing import fold, mix
from crowddesk.methods.problem import Bools, Ints
from crowddesk.progress import Progress, quiet
from crowddesk.project.answer_records import Verdict
from crowddesk.project.catalogue import ImageIndex
from crowddesk.project.facts import Topic
from crowddesk.project.ids import Ids
from crowddesk.project.jobs import Job, images_of
from crowddesk.project.project import Project
from crowddesk.wording import counted

_VERDICTS = {"": Verdict.CHOICE, CANT_TELL_WORD: Verdict.CANT_TELL, UNUSABLE_WORD: Verdict.UNUSABLE}


@dataclass(frozen=True)
class Target:
    """What an import needs to know of the project. Gather it on the project's thread."""

    index: ImageIndex
    folder_name: str
    job_name: str
    job: Job | None
    """None where the import would create it."""
    members: dict[int, int]
    classes: dict[str, int]
    """By folded name, those that were merged into others too."""
    gold: dict[int, int]
    """By image, its class."""

    @classmethod
    def of(cls, project: Project, job_name: str) -> Self:
        project.require_whole()
        job, folder = project.jobs.find(job_name), project.images.folder
        index, folder_name = project.images.index(), folder.name if folder else ""
        if job is None:
            return cls(index, folder_name, job_name.strip(), None, {}, {}, {})
        get, names = project.store.facts.get, project.jobs.classes(job).names()
        gold = {image: names.main.get(label, 0) for image, label in get(Topic.GOLD, job.id).items()}
        return cls(index, folder_name, job.name, job, get(Topic.MEMBER, job.id), names.by_fold, gold)


class Unmatched(NamedTuple):
    name: str
    reason: str
    first_row: int
    rows: int

    def __str__(self) -> str:
        more = f" and {self.rows - 1:,} more" if self.rows > 1 else ""
        return f"“{self.name}” {self.reason} (row {self.first_row:,}{more})"


@dataclass(frozen=True)
class Matched:
    """Answers with their images."""

    rows: Rows
    shown: Ids
    """Rows x 1, or x 3 for triplets."""
    verdicts: Ints
    picked: Ids
    """The odd image or the one reported as unusable, else 0."""

    @cached_property
    def distinct(self) -> int:
        """How many answers there are, if one person's rows on one question count once."""
        keys = np.sort(mix(self.shown.sum(axis=1)) + self.rows.workers.codes.astype(np.uint64))
        return 1 + int(np.count_nonzero(keys[1:] != keys[:-1]))


@dataclass(frozen=True)
class Prepared:
    """An import that is ready to be stored."""

    source: str
    job_name: str
    summary: str
    """Such as "2,547 answers by 59 annotators on 1,000 images"."""
    remarks: list[str]
    unmatched: list[Unmatched]
    new_classes: list[str] = field(default_factory=list)
    answers: Matched | None = None
    gold: dict[int, str] = field(default_factory=dict)
    """By image id, the name of a class."""
    details: dict[int, dict[str, str]] = field(default_factory=dict)

    @property
    def unmatched_summary(self) -> str:
        rows = counted(sum(each.rows for each in self.unmatched), "row")
        return f"Left out {rows} that could not be matched to one image"

    def unmatched_sheet(self) -> Sheet:
        names, reasons, first_rows, rows = zip(*self.unmatched, strict=True) if self.unmatched else [()] * 4
        return {
            "name": Words.of(names),
            "reason": Words.of(reasons),
            "first_row": np.array(first_rows, np.int64),
            "rows": np.array(rows, np.int64),
        }


def prepare(table: Table, layout: Layout, target: Target, progress: Progress = quiet) -> Prepared:
    """`layout` is a complete one, from `work_out`."""
    finder = _Finder(table.name, target, layout.kind != "facts", progress)
    if layout.kind == "facts":
        return _facts(table, layout, target, finder)
    if not target.job_name:
        raise InputError("The job needs a name.")
    if target.job and (target.job.kind == "label") == (layout.kind == "triplets"):
        held = "odd-one-out answers" if layout.kind == "triplets" else "labels"
        raise InputError(f"“{target.job.name}” is a {target.job.kind} job, so {held} cannot go into it.")
    rows, remarks = read_rows(table, layout)
    if layout.kind == "triplets":
        return _triplets(table, layout, target, finder, rows, remarks)

    images = finder.images(rows.tasks, rows.numbers)
    finder.require_some(images > 0)
    rows, images = rows.where(images > 0), images[images > 0]
    is_gold = (rows.gold | (layout.kind == "gold")) & rows.labels.each(bool)
    gold = _gold(rows.where(is_gold), images[is_gold], remarks)
    ids = {label: target.classes.get(fold(label)) for label in rows.labels.words}
    if changed := sum(target.gold.get(image, ids[label]) != ids[label] for image, label in gold.items()):
        remarks.append(f"This replaces the earlier gold of {counted(changed, 'image')}.")
    parts = [counted(len(gold), "gold label")] if gold else []
    answers = None
    if layout.kind != "gold" and (named := rows.workers.each(bool)).any():
        given, images = (rows, images) if named.all() else (rows.where(named), images[named])
        verdicts = _verdicts(given)
        answers = Matched(given, images[:, None], verdicts, np.where(verdicts == Verdict.UNUSABLE, images, 0))
        parts.insert(0, _describe(answers, remarks))
    if not parts:
        raise InputError(f"“{table.name}” gives each image several different labels, so they cannot be gold.")
    new = _new_classes(table.name, target, rows.labels)
    return Prepared(
        table.name, target.job_name, " and ".join(parts), remarks, finder.unmatched, new, answers, gold
    )


def likely_job(project: Project, labels: Collection[str]) -> int | None:
    """The label job that has most of these labels among its classes, if it has at least half."""
    shares = {
        job.id: sum(project.jobs.classes(job).names().find(label) is not None for label in labels)
        for job in project.jobs.all()
    }
    best = max(shares, key=shares.__getitem__, default=None)
    return best if best and 2 * shares[best] >= max(len(labels), 1) else None


class _Finder:
    """Matches columns to images, and keeps the list of what it could not."""

    def __init__(self, source: str, target: Target, in_job: bool, progress: Progress) -> None:
        self.unmatched: list[Unmatched] = []
        self._source, self._progress = source, progress
        self._matcher = Matcher(target.index.files, target.folder_name)
        self._allowed = images_of(target.job, target.index, target.members) if target.job and in_job else None

    def images(self, names: Words, numbers: Ints) -> Ids:
        """Per row its image, or 0."""
        matches = self._matcher.match(names.words, self._progress)
        images = matches.images
        if self._allowed is not None:
            images = np.where(np.isin(images, self._allowed), images, 0)
        lost = np.flatnonzero(images[names.codes] == 0)
        codes, first, counts = np.unique(names.codes[lost], return_index=True, return_counts=True)
        for place in np.argsort(first).tolist():
            name = names.words[codes[place]]
            reason = matches.problems.get(name, "is not among this job's images")
            self.unmatched.append(
                Unmatched(name, reason, int(numbers[lost[first[place]]]), int(counts[place]))
            )
        return images[names.codes]

    def require_some(self, matched: Bools) -> None:
        if not matched.any():
            example = f"; for example, {self.unmatched[0]}" if self.unmatched else ""
            raise InputError(f"No row of “{self._source}” could be matched to the project's images{example}.")


def _verdicts(rows: Rows) -> Ints:
    verdicts: Ints = rows.abstentions.each(_VERDICTS.__getitem__, np.int8) * ~rows.labels.each(bool)
    return verdicts


def _describe(answers: Matched, remarks: list[str]) -> str:
    if repeats := len(answers.rows) - answers.distinct:
        remarks.append(
            f"In {counted(repeats, 'row')} someone answers a question again; their last answer counts."
        )
    people, images = len(answers.rows.workers.words), len(np.unique(answers.shown))
    return f"{counted(answers.distinct, 'answer')} by {counted(people, 'annotator')} on {counted(images, 'image')}"


def _new_classes(source: str, target: Target, labels: Words) -> list[str]:
    known = target.classes
    new = sorted((word for word in labels.words if word and fold(word) not in known), key=_class_order)
    if target.job is None and len(new) < 2:
        raise InputError(
            f"“{source}” holds {counted(len(new), 'class', 'classes')}, and a label job needs at least two; "
            "add the job with its classes first."
        )
    if len(known) + len(new) > MAX_CLASSES:
        raise InputError(f"“{source}” would take the job past {MAX_CLASSES:,} classes, which is the most.")
    return new


def _class_order(name: str) -> tuple[float, str]:
    """Grades in the order of their values, and then words."""
    is_number = name.removeprefix("-").replace(".", "", 1).isdecimal()
    return float(name) if is_number else np.inf, natural_key(name)


def _gold(rows: Rows, images: Ids, remarks: list[str]) -> dict[int, str]:
    pairs = list(zip(images.tolist(), rows.labels.texts(), strict=True))
    gold = dict(pairs)
    if disputed := {image for image, label in pairs if gold[image] != label}:
        numbers = rows.numbers[np.isin(images, list(disputed))]
        remarks.append(left_out(numbers, "that give one image different gold labels"))
    return {image: label for image, label in gold.items() if image not in disputed}


def _facts(table: Table, layout: Layout, target: Target, finder: _Finder) -> Prepared:
    tasks, remarks = table.column(layout.task), encoding_remarks(table)
    named, numbers = tasks.each(bool), table.rows + 1
    if not named.all():
        remarks.append(left_out(numbers[~named], "without an image"))
    images = np.zeros(len(tasks), np.int64)
    images[named] = finder.images(tasks.where(named), numbers[named])
    finder.require_some(images > 0)
    details: dict[int, dict[str, str]] = {}
    for heading in layout.columns:
        differing = []
        for row, (image, text) in enumerate(zip(images.tolist(), table.column(heading).texts(), strict=True)):
            if image and text and details.setdefault(image, {}).setdefault(heading, text) != text:
                differing.append(row)
        if differing:
            remarks.append(left_out(numbers[differing], f"of “{heading}” that contradict an earlier row"))
    if not details:
        raise InputError(f"{quoted(list(layout.columns))} is empty for every image of the project.")
    summary = f"{counted(len(layout.columns), 'fact')} about {counted(len(details), 'image')}"
    return Prepared(table.name, target.job_name, summary, remarks, finder.unmatched, details=details)


def _triplets(
    table: Table, layout: Layout, target: Target, finder: _Finder, rows: Rows, remarks: list[str]
) -> Prepared:
    codes = table.grid.cells[
        (rows.numbers - 1)[:, None], [table.places[heading] for heading in layout.columns]
    ]
    names = Words(table.grid.words, codes.ravel()).where(slice(None))
    shown = finder.images(names, np.repeat(rows.numbers, 3)).reshape(-1, 3)
    place = odd_places(layout, names, rows.labels)
    verdicts = _verdicts(rows)
    verdicts[rows.abstentions.each(UNUSABLE_WORD.__eq__)] = Verdict.UNUSABLE
    keep = shown.min(axis=1) > 0
    finder.require_some(keep)
    for reason, out in {
        "whose odd one out is not among their three images": (place < 0) & (verdicts != Verdict.CANT_TELL),
        "that show one image twice": (shown == np.roll(shown, 1, axis=1)).any(axis=1),
    }.items():
        if (out & keep).any():
            remarks.append(left_out(rows.numbers[out & keep], reason))
        keep &= ~out
    if not keep.any():
        raise InputError(" ".join([f"“{table.name}” holds no triplets that can be used.", *remarks]))
    picked = np.where(place < 0, 0, shown[np.arange(len(shown)), place])
    answers = Matched(rows.where(keep), shown[keep], verdicts[keep], picked[keep])
    return Prepared(
        table.name, target.job_name, _describe(answers, remarks), remarks, finder.unmatched, answers=answers
    )
