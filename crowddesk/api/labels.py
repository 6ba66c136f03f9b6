"""Labels from Python: aggregate answers that exist, or collect new ones with the window's planner."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from crowddesk.api.columns import encode, sorted_classes
from crowddesk.api.driver import checked_features, in_index_order, merged
from crowddesk.errors import InputError
from crowddesk.limits import MAX_ANSWERS, MAX_CLASSES, MAX_IMAGES
from crowddesk.methods.hashing import name_salt
from crowddesk.methods.labels.estimate import LabelEstimate, estimate
from crowddesk.methods.labels.planner import plan
from crowddesk.methods.planning import Ask, Asker, Effort, Settings
from crowddesk.methods.problem import CANT_TELL, NONE, Answers, Bools, Floats, Ints, Kind, Problem
from crowddesk.progress import Progress, quiet


@dataclass(frozen=True)
class LabelResult:
    """Lists and arrays about tasks follow the order of `tasks`."""

    tasks: list[Any]
    """In the order in which they first appear, and then those that only have gold."""
    classes: list[Any]
    workers: list[Any]
    labels: list[Any]
    """The likeliest class, or None for a task that there is nothing to go on for."""
    probabilities: Floats
    """Tasks x classes."""
    confidence: Floats
    """The probability of each label."""
    tied: Bools
    """Another class is as likely as the label."""
    predicted: Bools
    """The label comes from the features alone."""
    votes: Ints
    """How many answers each task has."""
    difficulty: Floats | None
    """GLAD only: 1/β, so larger is harder."""
    _matrices: Callable[[], Floats] = field(repr=False)

    @cached_property
    def confusion(self) -> Floats:
        """Workers x true class x given class. It is computed on first use, since it can be large."""
        return self._matrices()


def aggregate(
    tasks: Iterable[Hashable],
    workers: Iterable[Hashable],
    labels: Iterable[Hashable],
    method: str = "auto",
    gold: Mapping[Any, Any] | None = None,
    *,
    features: ArrayLike | None = None,
    progress: Progress = quiet,
) -> LabelResult:
    """Work out one label per task from three columns of equal length. Every row counts, repeats included.

    The columns may be lists, NumPy arrays or pandas columns. `method` is "auto", "vote", "dawid-skene" or
    "glad". `gold` maps a task to its true label. `features` has a row per task, in the order of the result's.
    """
    task, worker, label = encode(tasks, "tasks"), encode(workers, "workers"), encode(labels, "labels")
    sizes = [len(column.codes) for column in (task, worker, label)]
    if len(set(sizes)) > 1:
        raise InputError(
            "The tasks, workers and labels must be equally long, not {}, {} and {}.".format(*sizes)
        )
    if not 0 < sizes[0] <= MAX_ANSWERS:
        raise InputError(f"Aggregating takes from 1 to {MAX_ANSWERS:,} answers, not {sizes[0]:,}.")
    if gold is not None and not hasattr(gold, "items"):
        raise InputError("The gold must map each task to its label, as a dict does.")
    pairs = [] if gold is None else list(gold.items())
    task, gold_task = task.extended([name for name, _ in pairs], "gold tasks")
    label, gold_label = label.extended([name for _, name in pairs], "gold labels")
    _check_size(len(task.names), len(label.names))

    classes, class_of = sorted_classes(label.names)
    item_of, annotator_of = task.canonical_index(), worker.canonical_index()
    answers = _label_answers(item_of[task.codes], annotator_of[worker.codes], class_of[label.codes])
    points = checked_features(features, len(item_of))
    points = None if points is None else points[np.argsort(item_of)]
    problem = Problem.of(len(item_of), answers, len(annotator_of), len(classes), points)
    problem.fixed[item_of[gold_task]] = class_of[gold_label]
    return _result(
        estimate(problem, method, progress), task.names, item_of, classes, worker.names, annotator_of
    )


def collect_labels(
    n: int,
    classes: int | Iterable[Hashable],
    ask: Callable[..., Any],
    budget: int | None = None,
    seed: int = 0,
    *,
    features: ArrayLike | None = None,
    annotators: Sequence[str] | None = None,
    method: str = "adaptive",
    overlap: int = 1,
    most: int | None = None,
    effort: Effort = "normal",
    predict: bool = False,
    progress: Progress = quiet,
) -> LabelResult:
    """Label items 0..n-1, asking again only where it helps, and aggregate the answers.

    `classes` is a list of labels, or their number. `ask(item)` returns (worker, label), or None when nobody
    is left to ask about that item; a label of None means "can't tell". With `annotators`, who take turns, the
    call is `ask(item, annotator=name)`, the label alone will do, and None means that this person cannot answer.

    `budget` is the most answers to use. Without one the job stops when `effort` is satisfied. `most` limits the
    answers per item: 5, or more under a large budget. `method="fixed"` asks `overlap` people about every item.
    With `features`, `predict` leaves out the items whose predicted label is sure enough.
    """
    for name, value, least in (
        ("n", n, 1),
        ("budget", budget, 0),
        ("overlap", overlap, 1),
        ("most", most, 1),
    ):
        if (value is not None or name in ("n", "overlap")) and not (
            isinstance(value, Integral) and value >= least
        ):
            raise InputError(f"The setting {name} must be a whole number of at least {least}, not {value!r}.")
    if not isinstance(seed, Integral):
        raise InputError(f"The seed must be a whole number, not {seed!r}.")
    offered = encode(range(classes) if isinstance(classes, int | np.integer) else classes, "classes")
    if not 2 <= len(offered.names) == len(offered.codes):
        raise InputError("A label job needs at least two classes, each named once.")
    _check_size(n, len(offered.names))
    most = most or max(5, 4 * (budget or 0) // n)
    settings = Settings(method, int(seed), overlap, most, effort, budget, predict=predict)
    problem = Problem.of(int(n), Answers.from_rows([]), 0, len(offered.names), checked_features(features, n))
    crowd = _Crowd(ask, offered.names, annotators, np.zeros(n, bool))
    problem = crowd.work(problem, settings, progress)
    workers = list(crowd.workers)
    return _result(
        estimate(problem), list(range(n)), np.arange(n), offered.names, workers, np.arange(len(workers))
    )


class _Crowd:
    """The people behind an `ask` callback."""

    def __init__(
        self, ask: Callable[..., Any], classes: list[Any], annotators: Sequence[str] | None, exhausted: Bools
    ) -> None:
        self._ask, self._exhausted = ask, exhausted
        self._class_of = {name: index for index, name in enumerate(classes)}
        self._turns: Sequence[str | None] = [None] if annotators is None else list(annotators)
        names = [] if annotators is None else in_index_order(annotators)
        self.workers: dict[Any, int] = {name: index for index, name in enumerate(names)}

    def work(self, problem: Problem, settings: Settings, progress: Progress) -> Problem:
        """Plan a batch, ask it and plan again, until nobody has anything left to answer."""
        turn = idle = unanswered = 0
        while idle < len(self._turns):
            name = self._turns[turn % len(self._turns)]
            asker = Asker() if name is None else Asker(self.workers[name], name_salt(name))
            problem = replace(problem, annotators=len(self.workers))
            budget = None if settings.budget is None else settings.budget + unanswered
            batch = plan(problem, replace(settings, budget=budget), asker, self._exhausted)
            progress(len(problem.answers), len(problem.answers) + batch.remaining)
            rows = []
            for question in batch.questions:
                reply = self._put(question, name)
                if reply is None and name is None:
                    self._exhausted[question.items] = True
                    continue
                unanswered += reply is None
                who, choice = reply or (self.workers[name], CANT_TELL)
                rows.append((Kind.LABEL, question.items, who, choice, question.targeted))
            problem = replace(problem, answers=merged([problem.answers, Answers.from_rows(rows)]))
            turn, idle = turn + 1, 0 if batch.questions else idle + 1
        return problem

    def _put(self, question: Ask, name: str | None) -> tuple[int, int] | None:
        reply = self._ask(*question.items) if name is None else self._ask(*question.items, annotator=name)
        if reply is None:
            return None
        if isinstance(reply, tuple | list) and len(reply) == 2:
            worker, label = reply
        elif name is None:
            raise InputError(f"ask must return (worker, label) or None, not {reply!r}.")
        else:
            label = reply
        worker = worker if name is None else name
        if not isinstance(worker, Hashable):
            raise InputError(f"ask returned the worker {worker!r}, which is not a name or a number.")
        if label is not None and not (isinstance(label, Hashable) and label in self._class_of):
            raise InputError(f"ask returned the label {label!r}, which is not one of the classes.")
        return self.workers.setdefault(worker, len(self.workers)), self._class_of.get(label, CANT_TELL)


def _check_size(tasks: int, classes: int) -> None:
    if tasks > MAX_IMAGES:
        raise InputError(f"There are {tasks:,} tasks, and the limit is {MAX_IMAGES:,}.")
    if classes > MAX_CLASSES:
        raise InputError(f"There are {classes:,} different labels, and the limit is {MAX_CLASSES} classes.")


def _label_answers(item: Ints, annotator: Ints, label: Ints) -> Answers:
    return Answers(
        np.full(len(item), Kind.LABEL, np.int8), item[:, None], annotator, label, np.zeros(len(item), bool)
    )


def _result(
    found: LabelEstimate,
    tasks: list[Any],
    items: Ints,
    classes: list[Any],
    workers: list[Any],
    annotators: Ints,
) -> LabelResult:
    """The estimate in the caller's names and order; `items` and `annotators` give the index of each name."""
    names = dict(enumerate(classes)) | {NONE: None}
    return LabelResult(
        tasks,
        classes,
        workers,
        [names[label] for label in found.labels[items].tolist()],
        found.probabilities[items],
        found.confidence[items],
        found.tied[items],
        found.predicted[items],
        found.votes[items],
        None if found.difficulty is None else found.difficulty[items],
        partial(found.confusion.dense, annotators),
    )
