"""One fit of a label job, shared by all of its views, and the base of those views."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from typing import Any, TypeVar, cast
from weakref import WeakKeyDictionary

import numpy as np
from PySide6.QtCore import QTimer

from crowddesk.gui.desk import Desk
from crowddesk.gui.results.view import ResultView
from crowddesk.methods.labels.estimate import LabelEstimate
from crowddesk.methods.problem import Problem
from crowddesk.progress import Progress
from crowddesk.project.results import label_results
from crowddesk.project.snapshot import Snapshot

T = TypeVar("T")
Memo = dict[Hashable, Any]

_LARGE_JOB = 50_000
"""From this many answers on, a run of quick changes leads to one analysis rather than to one each."""
_PAUSE_MILLISECONDS = 800


@dataclass(frozen=True)
class Fit:
    """A job's records, with the labels by its own model. Only background threads may call the methods."""

    snapshot: Snapshot
    estimate: LabelEstimate
    memo: Memo
    """What has been worked out from these answers and decisions so far."""

    @property
    def problem(self) -> Problem:
        return self.snapshot.problem

    def by(self, model: str, progress: Progress) -> LabelEstimate:
        return _fitted(self.snapshot, self.memo, model, progress)

    def once(self, name: Hashable, compute: Callable[[], T]) -> T:
        """Keep a slow result until the answers, the decisions or the model change."""
        return _once(self.memo, (name, self.estimate.method), compute)


_latest: WeakKeyDictionary[Desk, Fit] = WeakKeyDictionary()


def shared_fit(desk: Desk, snapshot: Snapshot, progress: Progress) -> Fit:
    """Reuses the arrays and results of the project's last fit, if the evidence is still the same."""
    memo: Memo = {}
    if (last := _latest.get(desk)) and _same_evidence(old := last.snapshot, snapshot):
        memo = last.memo
        snapshot = replace(
            snapshot, problem=old.problem, answers=old.answers, record_ids=old.record_ids, at=old.at
        )
    fit = _latest[desk] = Fit(snapshot, _fitted(snapshot, memo, snapshot.job.model, progress), memo)
    return fit


def _fitted(snapshot: Snapshot, memo: Memo, model: str, progress: Progress) -> LabelEstimate:
    return _once(memo, model, lambda: label_results(snapshot, progress, model))


def _once(memo: Memo, key: Hashable, compute: Callable[[], T]) -> T:
    if key not in memo:
        memo[key] = compute()
    return cast(T, memo[key])


def _same_evidence(first: Snapshot, second: Snapshot) -> bool:
    def parts(snapshot: Snapshot) -> list[Any]:
        problem, answers = snapshot.problem, snapshot.answers
        return [
            [snapshot.job.id, problem.classes, problem.annotators, *sorted(snapshot.left_out)],
            *(snapshot.images, problem.fixed, problem.usable, problem.features),
            *(snapshot.record_ids, answers.shown, answers.annotator, answers.choice),
        ]

    return all(map(np.array_equal, parts(first), parts(second)))


class LabelView(ResultView[tuple[Fit, T]]):
    """Subclasses write `study`, which runs in the background, and `fill`."""

    needs_answers = ""
    """What the view will show, if it has nothing to show before the first answer."""

    fit: Fit

    def __init__(self, desk: Desk, job_id: int) -> None:
        super().__init__(desk, job_id)
        self._is_large = False
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MILLISECONDS)
        self._pause.timeout.connect(self.refresh)
        desk.changed.disconnect(self.refresh)
        desk.changed.connect(self.records_changed)

    def study(self, fit: Fit, progress: Progress) -> T:
        raise NotImplementedError

    def fill(self, found: T) -> None:
        raise NotImplementedError

    def analyse(self, snapshot: Snapshot, progress: Progress) -> tuple[Fit, T]:
        fit = shared_fit(self.desk, snapshot, progress)
        return fit, self.study(fit, progress)

    def present(self, snapshot: Snapshot, result: tuple[Fit, T]) -> None:
        self.fit, found = result
        self._is_large = len(snapshot.answers) >= _LARGE_JOB
        if self.needs_answers and not len(snapshot.answers):
            self.show_empty("No answers yet", self.needs_answers)
        else:
            self.fill(found)

    def records_changed(self) -> None:
        if self._is_large and self.isVisible():
            self.outdate()
            self._analysis.cancel()
            self._show_strip("Updating in a moment…", "Update now")
            self._pause.start()
        else:
            self.refresh()

    def refresh(self) -> None:
        self._pause.stop()
        super().refresh()

    def outdate(self) -> None:
        """Have the view worked out again when it is next shown."""
        self._stale = True
