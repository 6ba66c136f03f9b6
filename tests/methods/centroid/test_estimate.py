from dataclasses import replace

import numpy as np
import pytest

from benchmarks.crowds import Geometric
from crowddesk.api.driver import run
from crowddesk.errors import Cancelled
from crowddesk.methods.centroid.estimate import estimate
from crowddesk.methods.centroid.planner import plan
from crowddesk.methods.centroid.shortlist import chance_of_being_lowest
from crowddesk.methods.planning import Settings
from crowddesk.methods.problem import NONE, Answers, Problem

CROWD = Geometric(np.random.default_rng(0).normal(size=(60, 2)))


@pytest.fixture(scope="module")
def problem():
    return run(plan, 60, Settings(budget=400), CROWD.odd_one_out)


@pytest.mark.parametrize("method", ["adaptive", "paper", "exact"])
def test_without_answers_anything_could_be_the_centroid(method):
    problem = Problem.of(6, Answers.from_rows([]), 0)
    result = estimate(problem, Settings(method))
    assert sorted(result.shortlist) == list(range(6))
    assert result.shortlist_probability == 1
    assert result.barely_seen.all()
    assert not result.separate_groups
    assert estimate(replace(problem, usable=np.zeros(6, bool)), Settings(method)).centroid == NONE
    assert estimate(Problem.of(0, problem.answers, 0), Settings(method)).centroid == NONE


def test_scores_are_close_to_the_true_odd_rates(problem):
    settings = Settings("exact")
    rates = estimate(run(plan, 60, settings, CROWD.odd_one_out), settings).scores / (59 * 58 / 2)
    result = estimate(problem, Settings())
    assert abs(result.scores - rates).mean() < 0.1
    assert (np.diff(result.scores[result.ranking]) >= 0).all()
    assert rates.argmin() in result.shortlist
    assert len(result.shortlist) < 45
    assert (result.seen.sum(), result.picked.sum()) == (1200, 400)


def test_neither_the_order_of_answers_nor_rounding_changes_the_result(problem):
    answers = problem.answers.where(np.random.default_rng(0).permutation(400))
    other = replace(problem, answers=replace(answers, shown=answers.shown[:, ::-1]))
    assert estimate(other, Settings()).scores.tolist() == estimate(problem, Settings()).scores.tolist()
    exact, rounded = (replace(problem, features=CROWD.points * scale) for scale in (1, 1 + 1e-13))
    assert estimate(exact, Settings()).scores == pytest.approx(estimate(rounded, Settings()).scores, abs=1e-7)


def test_an_unusable_item_gets_no_result_and_voids_its_triplets(problem):
    gone = estimate(problem, Settings()).centroid
    result = estimate(replace(problem, usable=np.arange(60) != gone), Settings())
    assert gone not in result.ranking
    assert np.isnan(result.scores[gone])
    assert result.picked.sum() == (problem.answers.shown != gone).all(axis=1).sum()


def test_items_without_features_are_not_called_predicted(problem):
    features = np.vstack([CROWD.points, [[0.1, 0.1], [0, 0]]])
    result = estimate(Problem.of(62, problem.answers, problem.annotators, features=features), Settings())
    assert np.flatnonzero(result.predicted).tolist() == [60]


def test_it_can_be_cancelled(problem):
    def cancel(done, total):
        if done > 10:
            raise Cancelled

    with pytest.raises(Cancelled):
        estimate(problem, Settings(), cancel)


def test_the_chance_of_being_lowest_matches_sampling():
    mean, error = np.array([0, 0.2, 1, 3]), np.array([0.2, 0.5, 1, 0.3])
    sampled = np.random.default_rng(0).normal(mean, error, (50_000, 4)).argmin(axis=1)
    assert chance_of_being_lowest(mean, error) == pytest.approx(
        np.bincount(sampled, minlength=4) / 50_000, abs=0.015
    )
