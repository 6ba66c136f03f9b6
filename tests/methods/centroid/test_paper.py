from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import norm

from benchmarks.crowds import Geometric
from crowddesk.api.driver import run
from crowddesk.methods.centroid.estimate import estimate
from crowddesk.methods.centroid.paper import crowd_median
from crowddesk.methods.centroid.planner import expected_answers, plan
from crowddesk.methods.planning import Asker, Settings
from crowddesk.methods.problem import Answers, Problem
from crowddesk.methods.triplets.ballots import Ballots

PAPER = Settings("paper")


def cloud(n):
    return Geometric(np.random.default_rng(0).normal(size=(n, 2)))


def test_theorem_1_the_odd_rate_of_a_normal_falls_to_the_mean_and_rises_after_it():
    # Equation 3, integrated numerically, against the exact method on evenly spaced quantiles.
    points = norm.ppf((np.arange(41) + 0.5) / 41, loc=3, scale=2)
    u = norm.ppf((np.arange(4000) + 0.5) / 4000, loc=3, scale=2)[:, None]
    q = abs(norm.cdf((points + u) / 2, 3, 2) - norm.cdf(2 * u - points, 3, 2)).mean(axis=0)
    assert (np.diff(q[:21]) < 0).all()
    assert (np.diff(q[20:]) > 0).all()
    settings = Settings("exact")
    result = estimate(run(plan, 41, settings, Geometric(points[:, None]).odd_one_out), settings)
    assert points[result.centroid] == pytest.approx(3)
    assert result.scores / (40 * 39 / 2) == pytest.approx(q, abs=0.03)


def test_each_cycle_pairs_the_survivors_and_drops_those_above_the_median():
    crowd, batches = cloud(200), []

    def watched(problem, settings, asker):
        batches.append(plan(problem, settings, asker).questions)
        return plan(problem, settings, asker)

    settings = Settings("paper", passes=3, cycles=2)
    result = estimate(run(watched, 200, settings, crowd.odd_one_out), settings)
    remaining = set(range(200))
    for batch in batches[:2]:
        shown = Counter(item for ask in batch for item in ask.items)
        assert set(shown) == remaining
        assert len(batch) == 3 * len(remaining)
        assert min(shown.values()) >= 3
        odd = Counter(crowd.odd_one_out(*ask.items) for ask in batch)
        median = np.median([odd[item] for item in remaining])
        remaining = {item for item in remaining if odd[item] <= median}
    assert batches[2:] == [[]]
    assert set(result.ranking[: len(remaining)]) == remaining
    assert odd[result.centroid] == min(odd[item] for item in remaining)


def test_500_items_take_about_3900_answers_as_forecast():
    asked = len(run(plan, 500, PAPER, cloud(500).odd_one_out).answers)
    assert asked == pytest.approx(3900, rel=0.1)
    assert expected_answers(500, PAPER) == pytest.approx(3900, rel=0.05)


def test_the_draws_never_change():
    questions = plan(Problem.of(9, Answers.from_rows([]), 0), PAPER, Asker()).questions
    assert [ask.items for ask in questions[:3]] == [(8, 6, 7), (7, 4, 5), (3, 7, 5)]


def test_an_unusable_item_changes_only_its_own_triplets():
    problem = Problem.of(100, Answers.from_rows([]), 0)
    before = set(plan(problem, PAPER, Asker()).questions)
    after = set(plan(replace(problem, usable=np.arange(100) != 7), PAPER, Asker()).questions)
    assert not any(7 in ask.items for ask in after)
    assert all(7 in ask.items for ask in before - after)


def test_it_runs_on_a_subset():
    problem = Problem.of(100, Answers.from_rows([]), 0)
    ballots = Ballots(problem, PAPER, Asker())
    replay = crowd_median(ballots, np.arange(10, 100, 10), problem.usable, 5, 1, 0)
    assert not replay.finished
    assert {item for ask in ballots.plan().questions for item in ask.items} == set(range(10, 100, 10))


@pytest.mark.parametrize("annotators", [["Ana"], ["Ana", "Ben", "Cem"]])
def test_cant_tell_never_stops_the_job(annotators):
    crowd = cloud(40)
    settings = Settings("paper", overlap=min(2, len(annotators)))

    def answer(*items, annotator):
        return None if sum(items) % 5 == 0 else crowd.odd_one_out(*items)

    problem = run(plan, 40, settings, answer, annotators=annotators)
    for asker in (Asker(0), Asker()):
        end = plan(problem, settings, asker)
        assert (end.remaining, end.waiting) == (0, False)
