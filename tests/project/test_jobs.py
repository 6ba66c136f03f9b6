from dataclasses import replace

import numpy as np
import pytest

from crowddesk.errors import InputError
from crowddesk.project.imported import add_answers
from crowddesk.project.results import label_results
from tests.makers import make_image, make_project, standing, work


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("new", "label", ["only"]), "at least two classes"),
        (("new", "label", ["a", " A"]), "listed twice"),
        (("KINDS", "centroid"), "already a job"),
        ((" ", "centroid"), "needs a name"),
        (("new", "poll"), "no kind of job"),
        (("new", "label", ["a", "b"], 0), "at least 1"),
    ],
)
def test_a_job_that_cannot_be_done_is_refused(project, arguments, cause):
    with pytest.raises(InputError, match=cause):
        project.add_job(*arguments)
    assert len(project.jobs.all()) == 1


def test_two_images_make_no_triplet(tmp_path):
    with make_project(tmp_path, images=2) as project, pytest.raises(InputError, match="three images"):
        project.add_job("typical", "centroid")


def test_a_job_can_be_about_subfolders(project):
    for seed, path in enumerate(["a/x.png", "a/b/y.png", "ab/z.png"], 20):
        make_image(project.images.folder / path, seed)
    project.rescan()
    job = project.add_job("part", "label", ["p", "q"], folders=("a",))
    assert sorted(project.snapshot(job).paths()) == ["a/b/y.png", "a/x.png"]
    assert project.images.subfolders() == ["a", "a/b", "ab"]


def test_answers_follow_renamed_merged_and_separated_classes(project):
    work(project, "kinds", "Ana")
    classes = project.jobs.classes(project.jobs.get("kinds"))
    even, odd = classes.all()
    classes.update([replace(even, name="odd"), replace(odd, name="even")])
    assert standing(project, "kinds")["img0.png", "Ana"] == "odd"
    other = classes.add("other")
    assert other.key == "3"
    classes.join(even.id, other.id)
    assert standing(project, "kinds")["img0.png", "Ana"] == "other"
    with pytest.raises(InputError, match="merged into"):
        classes.add("odd")
    classes.separate(even.id)
    assert standing(project, "kinds")["img0.png", "Ana"] == "odd"


def test_grades_get_their_own_digits(project):
    job = project.add_job("scale", "label", ["0", "1", "2", "unsure"])
    assert [each.key for each in project.jobs.classes(job).all()] == ["0", "1", "2", "3"]


def test_a_sitting_can_be_given_to_the_right_person_and_spellings_joined(project):
    work(project, "kinds", "Ana", limit=3)
    [sitting] = project.people.sittings()
    project.people.give_sitting(sitting.id, "Benn")
    ben, benn = project.people.ensure(["Ben", "Benn"])
    project.people.join(benn, ben)
    assert {name for _, name in standing(project, "kinds")} == {"Ben"}
    assert len(work(project, "kinds", "Benn")) == 9


def test_gold_and_leaving_out_change_the_labels_and_can_be_undone(project):
    work(project, "kinds", "Ana")
    snapshot = project.snapshot("kinds")
    item = snapshot.paths().index("img0.png")
    lead = project.curate("kinds")
    undo = lead.set_gold({snapshot.images[item]: snapshot.classes[1].id})
    assert label_results(project.snapshot("kinds")).labels[item] == 1
    undo()
    undo = lead.leave_out([snapshot.annotators[0].id])
    assert label_results(project.snapshot("kinds")).votes.sum() == 0
    assert project.next_question("kinds", "Ana") is None
    undo()
    assert label_results(project.snapshot("kinds")).labels[item] == 0


def test_a_removed_job_can_be_restored_with_its_answers(project):
    work(project, "kinds", "Ana", limit=2)
    project.jobs.remove(project.jobs.get("kinds"))
    assert project.jobs.all() == []
    project.jobs.restore(*project.jobs.removed())
    assert len(standing(project, "kinds")) == 2


def test_overlapping_imports_count_once_and_switch_off_as_batches(project):
    job = project.jobs.get("kinds")
    files, (even, odd) = project.images.index().files, project.jobs.classes(job).all()

    def bring(source, labels):
        shown = np.array([[files[f"img{n}.png"]] for n, _ in labels])
        choice = np.array([label.id for _, label in labels])
        return add_answers(project, job, source, ["Ana"], np.zeros(len(labels), int), shown, choice)

    assert bring("first", [(0, odd), (0, even), (1, odd)]) == 2
    assert bring("first again", [(0, even), (1, odd)]) == 0
    assert bring("second", [(0, odd), (1, odd), (2, even)]) == 2
    assert sorted(standing(project, job).values()) == ["even", "odd", "odd"]
    project.people.switch_import(next(i.id for i in project.people.imports() if i.name == "second"), False)
    assert standing(project, job) == {("img0.png", "Ana"): "even", ("img1.png", "Ana"): "odd"}


def test_the_images_of_people_who_are_left_out_are_asked_again(project):
    job = project.add_job("three", "label", ["even", "odd"], overlap=3)
    for name in ("Ana", "Ben", "Cy"):
        work(project, job, name)
    project.curate(job).leave_out(person.id for person in project.people.all())
    assert len(work(project, job, "Di")) == 12
