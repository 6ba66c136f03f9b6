from dataclasses import replace

import numpy as np
import pytest

from crowddesk.methods.problem import CANT_TELL, NONE, Answers, Kind, Problem
from crowddesk.methods.triplets.reliability import judge


def team(accuracies, questions=100, kind=Kind.TRIPLET, seed=0):
    """Everyone answers the same questions. The right option is the one with the highest index."""
    rng, rows = np.random.default_rng(seed), []
    for start in range(0, 6 * questions, 6):
        for person, accuracy in enumerate(accuracies):
            options = rng.permutation(3 if kind == Kind.TRIPLET else 5) + start + 1
            choice = options.max() if rng.random() < accuracy else options[0]
            rows.append((kind, options if kind == Kind.TRIPLET else [start, *options], person, choice, False))
    return Problem.of(6 * questions, Answers.from_rows(rows), len(accuracies))


@pytest.mark.parametrize(("kind", "chance"), [(Kind.TRIPLET, 1 / 3), (Kind.ASSIGNMENT, 1 / 5)])
def test_a_clicker_is_found_with_evidence(kind, chance):
    problem = team([0.7, 0.7, 0, 0.7], 300, kind)
    judged = judge(problem)
    (finding,) = judged.findings
    assert finding.annotator == 2
    assert finding.chance == pytest.approx(chance)
    assert finding.agreement < finding.team_agreement - 0.15
    assert (problem.answers.annotator[finding.rows] == 2).all()
    assert (judged.team_choice[finding.rows] != problem.answers.choice[finding.rows]).all()
    assert judged.high[2] < 0.5
    assert judged.weights[2] < 0.3
    assert np.delete(judged.score, 2) == pytest.approx([1, 1, 1], abs=0.25)


def test_the_interval_holds_as_often_as_it_says_and_honest_people_are_not_reported():
    results = [judge(team([0.5] * 5 + [0], questions=40, seed=seed)) for seed in range(50)]
    assert 0.8 <= np.mean([each.low[5] < 0 < each.high[5] for each in results]) <= 0.98
    assert sum(finding.annotator != 5 for each in results for finding in each.findings) <= 2


@pytest.mark.parametrize(
    "problem",
    [team([0.9], 50), team([0.9] * 3, 4), team([0, 0, 0]), team([0.9, 0]), team([0.9] * 2, 0)],
    ids=["alone", "too few", "nobody agrees", "one of two, but which", "no answers"],
)
def test_what_cannot_be_known_is_not_claimed(problem):
    judged = judge(problem)
    assert np.isnan(judged.score).all()
    assert (judged.weights == 1).all()
    assert not judged.findings


def test_a_forecast_tells_two_people_apart_without_shared_questions():
    problem = team([0.9, 0], 200)
    answers = problem.answers.where(problem.answers.shown[:, 0] // 6 % 2 == problem.answers.annotator)
    expected = np.where(answers.shown == answers.shown.max(axis=1, keepdims=True), 0.8, 0.1)
    assert [finding.annotator for finding in judge(replace(problem, answers=answers), expected).findings] == [
        1
    ]


def test_abstentions_and_void_questions_do_not_count():
    problem = team([1, 1], 20)
    problem.answers.choice[0] = CANT_TELL
    problem.usable[7] = False
    judged = judge(problem)
    assert judged.votes.tolist() == [18, 19]
    assert judged.compared.tolist() == [18, 18]
    assert (judged.team_choice == NONE).sum() == 4


def test_real_people_get_the_same_scores_from_two_halves(public_data):
    path = public_data / "triplets/things_repeated440/triplets.csv"
    table = np.loadtxt(path, np.int32, delimiter=",", skiprows=1)
    people = np.unique(table[:, 4], return_inverse=True)[1]
    answers = Answers(np.full(len(table), Kind.TRIPLET), table[:, :3], people, table[:, 3], people < 0)
    half = table[:, :3].sum(axis=1) % 2 == 0
    scores = [judge(Problem.of(1854, answers.where(rows), 199)).score for rows in (half, ~half)]
    assert np.corrcoef(scores)[0, 1] > 0.8
