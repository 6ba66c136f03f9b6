"""Simulated label jobs for the tests."""

from dataclasses import replace

import numpy as np

from crowddesk.methods.labels.planner import plan
from crowddesk.methods.planning import Asker
from crowddesk.methods.problem import Answers, Kind, Problem


def job(rows, n=None, people=None, classes=None):
    """A problem from (item, annotator, choice) or (item, annotator, choice, targeted) rows."""
    rows = [(Kind.LABEL, (row[0],), row[1], row[2], bool(row[3:] and row[3])) for row in rows]
    answers = Answers.from_rows(rows)
    return Problem.of(
        n or int(answers.shown.max()) + 1,
        answers,
        int(answers.annotator.max(initial=-1)) + 1 if people is None else people,
        classes or int(answers.choice.max()) + 1,
    )


def answer(rng, true, person, classes):
    """A person is an error rate, or a function from the true class to their answer."""
    if callable(person):
        return int(person(true))
    return int((true + rng.integers(1, classes)) % classes if rng.random() < person else true)


def crowd(truth, people, overlap=None, seed=0):
    rng, classes = np.random.default_rng(seed), int(max(truth)) + 1
    rows = [
        (item, who, answer(rng, true, people[who], classes))
        for item, true in enumerate(truth)
        for who in rng.permutation(len(people))[:overlap]
    ]
    return job(rows, len(truth), len(people), classes)


def with_gold(problem, items, classes):
    fixed = problem.fixed.copy()
    fixed[items] = classes
    return replace(problem, fixed=fixed)


def work(problem, settings, truth, people, who=None):
    """Let people take turns until none has a question. Returns the problem and every row."""
    rng, answers = np.random.default_rng(0), problem.answers
    rows = list(zip(answers.shown[:, 0], answers.annotator, answers.choice, answers.targeted, strict=True))
    while True:
        before = len(rows)
        for person in who or range(len(people)):
            for ask in plan(problem, settings, Asker(person, person)).questions:
                choice = answer(rng, truth[ask.items[0]], people[person], problem.classes)
                rows.append((ask.items[0], person, choice, ask.targeted))
            problem = replace(problem, answers=job(rows, problem.n, classes=problem.classes).answers)
        if len(rows) == before:
            return problem, rows


def blobs(truth, noise=1.0, seed=0):
    """Features in which each class is a cloud."""
    rng = np.random.default_rng(seed)
    return rng.normal(size=(max(truth) + 1, 24))[truth] + noise * rng.normal(size=(len(truth), 24))
