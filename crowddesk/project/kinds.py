"""The kinds of job. Each names a package of `methods` with a `planner` and an `estimate` module."""

from dataclasses import dataclass
from importlib import import_module
from typing import Any

from crowddesk.errors import InputError
from crowddesk.methods.planning import Asker, Plan, Settings
from crowddesk.methods.problem import Problem


@dataclass(frozen=True)
class JobKind:
    package: str
    methods: tuple[str, ...]
    fewest_images: int
    question: str
    """What annotators read where the lead typed nothing."""
    seconds: float
    """A typical answer's duration, until the team's own pace is known."""
    paper: Settings
    """The fixed-overlap method, with its published parameters."""

    def plan(self, problem: Problem, settings: Settings, asker: Asker) -> Plan:
        plan: Plan = self.module("planner").plan(problem, settings, asker)
        return plan

    def module(self, name: str) -> Any:
        """Loaded on first use, so that opening a job costs only its own methods."""
        return import_module(f"crowddesk.methods.{self.package}.{name}")


KINDS = {
    "label": JobKind(
        "labels",
        ("adaptive", "fixed", "everyone"),
        1,
        "Which class is this?",
        1.5,
        Settings("fixed", overlap=3),
    ),
    "centroid": JobKind(
        "centroid", ("adaptive", "paper", "exact"), 3, "Which is the odd one out?", 2.2, Settings("paper")
    ),
    "cluster": JobKind(
        "clusters",
        ("adaptive", "paper"),
        3,
        "Which is the odd one out?",
        2.0,
        Settings("paper", overlap=3, passes=5, cycles=1),
    ),
}


def kind_named(name: str) -> JobKind:
    if name not in KINDS:
        raise InputError(f"There is no kind of job called “{name}”; choose from {', '.join(KINDS)}.")
    return KINDS[name]


def expected_answers(kind: str, images: int, settings: Settings, people: int) -> int:
    """About how many answers a job takes in all."""
    planner = KINDS[kind].module("planner")
    team = (people,) if kind == "label" else ()
    return int(planner.expected_answers(images, settings, *team))
