"""Run a centroid or cluster planner against callbacks that stand in for people."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from numbers import Integral
from typing import Any, get_args

import numpy as np
from numpy.typing import ArrayLike

from crowddesk.errors import InputError
from crowddesk.limits import MAX_IMAGES
from crowddesk.methods.hashing import fold, name_salt
from crowddesk.methods.planning import Ask, Asker, Effort, Plan, Settings
from crowddesk.methods.problem import CANT_TELL, NONE, Answers, Floats, Kind, Problem

Planner = Callable[[Problem, Settings, Asker], Plan]
Callback = Callable[..., Any]
"""`odd_one_out(a, b, c)` or `nearest(item, candidates)`. It returns its pick, or None for "can't tell"."""


def run(
    plan: Planner,
    n: int,
    settings: Settings,
    odd_one_out: Callback,
    nearest: Callback | None = None,
    *,
    features: ArrayLike | None = None,
    annotators: Sequence[str] | None = None,
) -> Problem:
    """Plan a batch, ask it all and plan again, until the planner or `settings.budget` ends the job.

    Named annotators take turns by batch in the order given, are indexed as `in_index_order` sorts them, and
    reach the callbacks as `annotator=name`. Without names, every answer is from a new person.
    """
    _check(n, settings)
    problem = Problem.of(int(n), Answers.from_rows([]), 0, features=checked_features(features, n))
    turns: list[tuple[Asker, dict[str, str]]] = [(Asker(), {})]
    if annotators is not None:
        names = in_index_order(annotators)
        turns = [(Asker(names.index(name), name_salt(name)), {"annotator": name}) for name in annotators]
        problem = replace(problem, annotators=len(names))
        settings = replace(settings, overlap=min(settings.overlap, len(names)))

    turn = idle = 0
    while idle < len(turns) and len(problem.answers) != settings.budget:
        asker, who = turns[turn % len(turns)]
        room = None if settings.budget is None else settings.budget - len(problem.answers)
        batch = plan(problem, settings, asker).questions[:room]
        problem = with_answers(problem, asker, batch, [put(ask, odd_one_out, nearest, who) for ask in batch])
        turn, idle = turn + 1, 0 if batch else idle + 1
    return problem


def in_index_order(annotators: Sequence[str]) -> list[str]:
    """The names in the order of their indices, which is also how a project numbers them."""
    if isinstance(annotators, str) or not len(annotators) or not all(isinstance(a, str) for a in annotators):
        raise InputError("The annotators must be a list of one or more names.")
    if len({fold(name) for name in annotators}) < len(annotators):
        raise InputError("Two annotators have the same name, apart from letter case and spacing.")
    return sorted(annotators, key=fold)


def put(ask: Ask, odd_one_out: Callback, nearest: Callback | None, who: dict[str, str]) -> int:
    """Put one question to its callback, with `who` as keywords, and check what comes back."""
    if ask.kind == Kind.TRIPLET:
        name, options, choice = "odd_one_out", ask.items, odd_one_out(*ask.items, **who)
    elif nearest is None:
        raise InputError("This job asks assignments, so it needs a nearest callback.")
    else:
        name, options, choice = "nearest", ask.items[1:], nearest(ask.items[0], list(ask.items[1:]), **who)
    if choice is None:
        return CANT_TELL
    if not isinstance(choice, int | np.integer) or isinstance(choice, bool) or choice not in options:
        raise InputError(f"{name} returned {choice!r}, which is not one of the items offered, {options}.")
    return int(choice)


def with_answers(problem: Problem, asker: Asker, batch: Sequence[Ask], choices: Sequence[int]) -> Problem:
    """The problem with one more batch answered, and its answers in canonical order."""
    if not batch:
        return problem
    people = problem.annotators
    if asker.annotator is None:
        who: Sequence[int] = range(people, people + len(batch))
        people += len(batch)
    else:
        who = [asker.annotator] * len(batch)
    new = Answers.from_rows(
        (ask.kind, ask.items, person, choice, ask.targeted)
        for ask, person, choice in zip(batch, who, choices, strict=True)
    )
    return replace(problem, answers=merged([problem.answers, new]), annotators=people)


def merged(parts: Sequence[Answers]) -> Answers:
    """All the answers of the parts, in canonical order."""
    shown = np.full((sum(map(len, parts)), max(part.shown.shape[1] for part in parts)), NONE, np.int32)
    start = 0
    for part in parts:
        shown[start : start + len(part), : part.shown.shape[1]] = part.shown
        start += len(part)
    answers = Answers(
        np.concatenate([part.kind for part in parts]),
        shown,
        np.concatenate([part.annotator for part in parts]),
        np.concatenate([part.choice for part in parts]),
        np.concatenate([part.targeted for part in parts]),
    )
    return answers.where(answers.canonical_order())


def _check(n: int, settings: Settings) -> None:
    if not isinstance(n, Integral) or not 3 <= n <= MAX_IMAGES:
        raise InputError(f"Triplets need a whole number of items from 3 to {MAX_IMAGES:,}, not {n!r}.")
    if settings.effort not in get_args(Effort):
        raise InputError(f"The effort is quick, normal or thorough, not {settings.effort!r}.")
    if not isinstance(settings.seed, Integral):
        raise InputError(f"The seed must be a whole number, not {settings.seed!r}.")
    for name, least in {"budget": 0, "overlap": 1, "passes": 1, "cycles": 1, "rounds": 1, "k": 1}.items():
        value = getattr(settings, name)
        if value is None and name in ("budget", "k"):
            continue
        if not isinstance(value, Integral) or int(value) < least:
            raise InputError(f"The setting {name} must be a whole number of at least {least}, not {value!r}.")


def checked_features(features: ArrayLike | None, n: int) -> Floats | None:
    """The features as an n x d array of finite numbers."""
    if features is None:
        return None
    try:
        array = np.asarray(features, np.float32)
    except (TypeError, ValueError) as error:
        raise InputError("The features must be an array of numbers.") from error
    if array.ndim != 2 or len(array) != n or not array.shape[1]:
        raise InputError(f"The features need one row for each of the {n:,} items, not shape {array.shape}.")
    if not np.isfinite(array).all():
        raise InputError("The features hold a value that is not a finite number.")
    return array
