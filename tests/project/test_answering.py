from dataclasses import replace

import numpy as np
import pytest

import crowddesk
from crowddesk import Project
from crowddesk.errors import InputError
from crowddesk.methods.planning import Settings
from crowddesk.methods.problem import CANT_TELL
from crowddesk.project.questions import Abstention
from crowddesk.project.results import centroid_results, cluster_results, label_results
from crowddesk.project.status import job_status, keeping_going, without_waiting
from tests.makers import by_parity, make_project, number, standing, work


def test_fixed_overlap_is_met_exactly_by_people_taking_turns(project):
    while sum(len(work(project, "kinds", name, limit=1)) for name in ("Ana", "Ben", "Cy")):
        pass
    snapshot = project.snapshot("kinds")
    assert np.bincount(snapshot.answers.shown[:, 0]).tolist() == [2] * 12
    assert label_results(snapshot).labels.tolist() == [number(path) % 2 for path in snapshot.paths()]
    assert job_status(snapshot).finished


def test_reopening_resumes_at_the_same_question(project):
    work(project, "kinds", "Ana", limit=5)
    expected = project.next_question("kinds", "Ana")
    with Project.open(project.path) as again:
        sitting = again.begin("kinds", " ana ")
        assert sitting.next_question() == expected
        assert (sitting.standing().answered, sitting.standing().remaining) == (5, 7)


def test_undo_goes_back_many_steps_and_asks_again(project):
    asked = work(project, "kinds", "Ana", limit=6)
    for question in reversed(asked[2:]):
        project.undo("kinds", "Ana")
        assert project.next_question("kinds", "Ana") == question
    assert len(standing(project, "kinds")) == 2
    assert work(project, "kinds", "Ana", lambda question: "odd", limit=4) == asked[2:]
    assert [standing(project, "kinds")[q.images[0], "Ana"] for q in asked[2:]] == ["odd"] * 4


def test_a_batch_of_answers_is_one_step_to_undo(project):
    sitting = project.begin("kinds", "Ana")
    sitting.next_question()
    page = sitting.upcoming(5)
    sitting.answer_all(page, "even", seconds=10)
    assert project.snapshot("kinds").seconds.tolist() == [2] * 5
    assert sitting.undo() == page
    assert standing(project, "kinds") == {}


def test_a_skipped_question_comes_back_last(project):
    sitting = project.begin("kinds", "Ana")
    skipped = sitting.next_question()
    sitting.skip(skipped)
    asked = []
    while question := sitting.next_question():
        sitting.answer(question, "even")
        asked.append(question)
    assert len(asked) == 12
    assert asked.index(skipped) == 11


def test_a_second_answer_replaces_the_first(project):
    question = project.next_question("kinds", "Ana")
    project.answer(question, "even")
    project.answer(question, "odd")
    assert standing(project, "kinds") == {(question.images[0], "Ana"): "odd"}
    with pytest.raises(InputError, match="not one of"):
        project.answer(question, "purple")


def test_cant_tell_passes_the_question_to_someone_else(project):
    project.add_job("once", "label", ["even", "odd"], overlap=1)
    question = project.next_question("once", "Ana")
    project.answer(question, Abstention.CANT_TELL)
    assert len(work(project, "once", "Ana")) == 11
    assert [q.images for q in work(project, "once", "Ben")] == [question.images]
    assert standing(project, "once")[question.images[0], "Ana"] == CANT_TELL


def test_an_image_is_unusable_while_most_who_saw_it_say_so(project):
    sitting = project.begin("kinds", "Ana")
    question = sitting.next_question()
    image = question.planned.images[0]
    sitting.report([question], note="lens cap")

    def usable():
        snapshot = project.snapshot("kinds")
        return snapshot.problem.usable[snapshot.items([image])[0]]

    assert not usable()
    assert list(project.snapshot("kinds").notes.values()) == ["lens cap"]
    assert len(work(project, "kinds", "Ben")) == 11
    undo = project.curate("kinds").set_usable([image], True)
    assert usable()
    undo()
    assert not usable()
    project.answer(replace(question, annotator="Ben"), "even")
    assert usable()


def test_a_break_does_not_count_as_answering_time(project):
    project.answer(project.next_question("kinds", "Ana"), "odd", seconds=3600)
    assert np.isnan(project.snapshot("kinds").seconds).all()


@pytest.mark.parametrize("kind", ["label", "centroid", "cluster"])
@pytest.mark.parametrize("overlap", [None, 2])
def test_one_person_can_finish_any_job_without_repeats(project, kind, overlap):
    job = project.add_job("alone", kind, ["even", "odd"] if kind == "label" else [], overlap)
    asked = work(project, job, "Ana")
    if overlap:
        assert not job_status(project.snapshot(job)).finished
    project.jobs.update(job, settings=without_waiting(project.snapshot(job), "Ana"))
    asked += work(project, job, "Ana")
    assert job_status(project.snapshot(job)).finished
    assert len({question.planned.key(job.id) for question in asked}) == len(asked) > 0


def test_waiting_names_the_people_with_questions_left(project):
    project.jobs.update(project.jobs.get("kinds"), team=("Ben",))
    work(project, "kinds", "Ana")
    sitting = project.begin("kinds", "Ana")
    assert sitting.next_question() is None
    assert sitting.standing().waiting_for == ["Ben"]


def test_keep_going_asks_more(project):
    job = project.add_job("typical", "centroid")
    work(project, job, "Ana")
    project.jobs.update(job, settings=keeping_going(project.snapshot(job), 15))
    assert len(work(project, job, "Ana")) == 15


def test_a_study_stays_closed_until_everyone_has_finished(project):
    job = project.add_job("study", "label", ["1", "2"], settings=Settings("everyone"), team=("Ana", "Ben"))
    work(project, job, "Ana")
    status = job_status(project.snapshot(job))
    assert (status.closed, status.waiting_for) == (True, ["Ben"])
    work(project, job, "Ben")
    assert not job_status(project.snapshot(job)).closed


def test_a_trial_saves_nothing(project):
    job = replace(project.jobs.get("kinds"), name="draft", id=0)
    before = project.path.stat().st_mtime_ns
    assert [q.options for q in project.trial(job, ["a", "b"], 3)] == [("a", "b")] * 3
    assert project.path.stat().st_mtime_ns == before


@pytest.mark.parametrize("kind", ["centroid", "cluster"])
def test_a_project_asks_what_the_functions_ask(tmp_path, kind):
    with make_project(tmp_path, images=24) as project:
        job = project.add_job("job", kind, settings=Settings(seed=5, budget=90))
        asked = work(project, job, "Ana")
        snapshot = project.snapshot(job)
    paths, calls = snapshot.paths(), []

    def answer(items):
        question = asked[len(calls)]
        calls.append(tuple(paths[item] for item in items))
        return paths.index(by_parity(question))

    def odd(a, b, c, annotator):
        return answer((a, b, c))

    def nearest(item, candidates, annotator):
        return answer((item, *candidates))

    if kind == "centroid":
        result = crowddesk.find_centroid(24, odd, budget=90, seed=5, annotators=["Ana"])
        assert result.centroid == centroid_results(snapshot).centroid
    else:
        result = crowddesk.find_clusters(24, odd, nearest, budget=90, seed=5, annotators=["Ana"])
        assert list(result.assignments) == list(cluster_results(snapshot).assignments)
    assert calls == [question.images for question in asked]
