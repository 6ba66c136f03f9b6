"""Every later version must open a project of format 1 whole."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from crowddesk import Project
from crowddesk.methods.problem import CANT_TELL, UNUSABLE
from crowddesk.project.team.check import check
from crowddesk.project.team.conflicts import open_conflicts
from crowddesk.project.team.history import past_merges, revert
from tests.makers import standing


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "old.crowddesk"
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(Path(__file__).with_name("format_1.sql").read_text(encoding="utf-8"))
    assert "6 images, 3 jobs" in check(path)[1]
    with Project.open(path) as project:
        yield project


def test_its_labels_and_the_leads_decisions(old):
    [(edited, _)] = old.images.edited().items()
    old.images.settle_edit(edited, keep_answers=True)
    assert standing(old, "kinds") == {
        ("img0.jpg", "Ana"): "even",
        ("img1.jpg", "Ana"): "odd",
        ("img2.jpg", "Ana"): CANT_TELL,
        ("img3.jpg", "Ana"): UNUSABLE,
        ("img5.jpg", "on"): "odd",
    }
    snapshot = old.snapshot("kinds")
    first, blurred = snapshot.paths().index("img0.jpg"), snapshot.paths().index("img3.jpg")
    assert (snapshot.job.instructions, snapshot.job.settings.overlap) == ("Count.", 3)
    assert [(each.name, each.description) for each in snapshot.classes] == [
        ("even", "Divides by two"),
        ("odd", ""),
    ]
    assert (snapshot.problem.fixed[first], snapshot.gold_weights) == (0, {first: 2.5})
    assert (snapshot.overruled, snapshot.left_out) == ({blurred: True}, {snapshot.annotator("on")})
    assert list(snapshot.notes.values()) == ["Blurred"] and 1.5 in snapshot.seconds
    assert snapshot.answers.targeted.sum() == 1
    assert snapshot.problem.features[first].tolist() == [0, 1, 0, -1]
    assert old.images.details(int(snapshot.images[first])) == {"site": "north"}


@pytest.mark.parametrize(
    ("job", "who", "shown", "picked"),
    [("typical", "Ana", [0, 1, 2], 1), ("groups", "Robot", [4, 0, 1], 0)],
)
def test_its_triplets_and_assignments(old, job, who, shown, picked):
    snapshot = old.snapshot(job)
    assert [snapshot.path(item) for item in snapshot.answers.shown[0]] == [f"img{n}.jpg" for n in shown]
    assert snapshot.path(snapshot.answers.choice[0]) == f"img{picked}.jpg"
    assert [(person.name, person.simulated) for person in snapshot.annotators] == [(who, who == "Robot")]


def test_its_history_and_that_work_goes_on(old):
    assert [name for _, name in old.snapshot("groups").groups] == ["First two"]
    assert [job.name for job in old.jobs.removed()] == ["removed"]
    assert {each.name: each.on for each in old.people.imports()} == {"on.csv": True, "off.csv": False}
    assert open_conflicts(old).listed[0].options == ["“Even or odd?”", "“Odd or even?”"]
    revert(old, past_merges(old.store)[0].id)
    assert old.jobs.get("kinds").question == "Odd or even?"
    old.answer(old.next_question("kinds", "Ana"), "odd")
    assert len(standing(old, "kinds")) == 5
