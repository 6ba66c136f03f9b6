import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from crowddesk.errors import InputError, StorageError
from crowddesk.project.answer_records import AnswerRecords
from crowddesk.project.facts import Fact, Topic
from crowddesk.project.team import roster
from crowddesk.project.team.check import check
from crowddesk.project.team.conflicts import open_conflicts, settle_conflicts
from crowddesk.project.team.history import past_merges, revert
from crowddesk.project.team.merge import Incoming, merge, preview, what_is_known
from crowddesk.project.team.parcel import all_ids
from crowddesk.project.team.ranges import IdRanges
from crowddesk.project.team.reply import send_back
from tests.makers import make_image, make_project, standing, work

id_sets = st.sets(st.integers(1, 40))


@given(id_sets, id_sets)
def test_ranges_behave_as_sets(one, other):
    a, b = IdRanges.of(list(one)), IdRanges.of(list(other))
    assert set(np.flatnonzero(a.holds(range(42)))) == one
    assert [a | b, a & b, a - b] == [IdRanges.of(list(s)) for s in (one | other, one & other, one - other)]


def answer_all(project, name, label, limit=12):
    return work(project, "kinds", name, lambda question: label, limit)


def test_the_preview_says_what_is_new_from_whom_and_changes_nothing(project, copy_of):
    ana, ben = copy_of(project), copy_of(project)
    work(ana, "kinds", "Ana", limit=5)
    ana.undo("kinds", "Ana")
    work(ben, "kinds", "Ben", limit=3)
    ben.add_job("typical", "centroid")
    files = [project.path, ana.path, ben.path]
    before = [file.read_bytes() for file in files]
    lines = preview(project, Incoming.read(files[1:], *what_is_known(project))).lines()
    assert lines == ["Ana: 4 new answers", "Ben: 3 new answers", "A new job, “typical”."]
    assert [file.read_bytes() for file in files] == before and not standing(project, "kinds")
    assert merge(project, files[1:]).lines() == lines
    assert [file.read_bytes() for file in files[1:]] == before[1:]
    assert merge(project, files[1:]).lines()[0].startswith("Nothing new")
    assert len(past_merges(project.store)) == 1


def test_a_file_from_another_project_is_refused_by_name_and_nothing_is_merged(project, copy_of, tmp_path):
    ana = copy_of(project)
    work(ana, "kinds", "Ana")
    with make_project(tmp_path, name="birds") as other, pytest.raises(InputError, match="birds"):
        merge(project, [ana.path, other.path])
    assert not standing(project, "kinds")


def test_a_merge_that_fails_half_way_leaves_nothing(project, copy_of):
    ana = copy_of(project)
    work(ana, "kinds", "Ana")
    ana.images.add_details({image: {"long": "x" * 5000} for image in ana.images.index().ids.tolist()})
    before, database = all_ids(project.store), project.store.database
    database.rows(f"PRAGMA max_page_count = {database.value('PRAGMA page_count') + 3}")
    with pytest.raises(StorageError, match="full"):
        merge(project, [ana.path])
    assert all_ids(project.store) == before and not past_merges(project.store)


@pytest.mark.parametrize(
    "fact",
    [
        (Topic.FILE, 0, "../outside.png", 7),
        (Topic.FILE, 0, "/etc/outside.png", 7),
        (Topic.FILE, 0, "C:\\outside.png", 7),
        (Topic.FILE, 0, "fine.png", "seven"),
        (Topic.ANNOTATOR, 0, 7, b"bytes"),
        (Topic.JOB, 7, "settings", json.dumps({"overlap": "many"})),
        (Topic.JOB, 7, "kind", '"os.system"'),
        (Topic.JOB, 7, "name", None),
        (Topic.CLASS_STYLE, 7, 7, json.dumps({"name": "x"})),
        (Topic.DETAILS, 0, 7, "[" * 100_000),
        (Topic.FEATURES, 0, 7, b"odd"),
    ],
    ids=lambda fact: f"{fact[0]}-{fact[2]}",
)
def test_malformed_facts_are_refused(project, copy_of, fact):
    other = copy_of(project)
    other.store.facts.add([Fact(*fact[:3], 0, 99, None, fact[3])])
    with pytest.raises(StorageError, match=r"copy0.crowddesk” is damaged"):
        merge(project, [other.path])
    with pytest.raises(StorageError, match="malformed"):
        check(other.path)


@pytest.mark.parametrize("columns", [{"kind": 9}, {"kind": 0}, {"verdict": 9}, {"choice": 4}, {"depth": -1}])
def test_malformed_answers_are_refused(project, copy_of, columns):
    other = copy_of(project)
    other.store.answers.append(AnswerRecords.build(99, [[1, 2, 3]], **{"kind": 1, "choice": 2, **columns}))
    with pytest.raises(StorageError, match="malformed answer"):
        merge(project, [other.path])


def test_a_reply_cannot_bring_gold_or_settings(project, copy_of):
    other = copy_of(project)
    job = other.jobs.update(other.jobs.get("kinds"), question="Changed?")
    other.curate(job).set_gold({int(other.images.index().ids[0]): other.jobs.classes(job).all()[0].id})
    work(other, "kinds", "Ana", limit=2)
    other.store.remember("identity", {"role": "reply", "project": project.store.project_id})
    assert merge(project, [other.path]).answers == {"Ana": 2}
    assert not project.store.facts.get(Topic.GOLD, job.id) and not project.jobs.get(job).question


def test_a_class_renamed_on_one_copy_and_used_on_another(project, copy_of, tmp_path):
    other = copy_of(project)
    classes = project.jobs.classes(project.jobs.get("kinds"))
    classes.rename(classes.names().find("odd"), "uneven")
    other.jobs.classes(other.jobs.get("kinds")).add("extra")
    answer_all(other, "Ana", "odd", 4)
    answer_all(other, "Ana", "extra", 1)
    send_back(other, tmp_path / "back.crowddesk")
    assert not merge(project, [tmp_path / "back.crowddesk"]).disputes.count
    assert sorted(standing(project, "kinds").values()) == ["extra", *["uneven"] * 4]


def test_one_person_on_two_laptops_counts_once_and_the_lead_can_settle(project, copy_of):
    other = copy_of(project)
    answer_all(project, "Ana", "even")
    answer_all(other, "ana", "even", 10)
    answer_all(other, "ana", "odd")
    summary = merge(project, [other.path])
    assert summary.disputes.count == 2 and "is kept, not" in summary.lines()[-1]
    assert len(standing(project, "kinds")) == 12
    merge(other, [project.path])
    for copy, label in ((project, "“odd”"), (other, "“even”")):
        settle_conflicts(copy, [(each, each.options.index(label)) for each in open_conflicts(copy).listed])
        assert not open_conflicts(copy).count
    assert list(standing(project, "kinds").values()).count("odd") == 2
    # Opposite decisions are a conflict again, and lose no answer.
    assert merge(project, [other.path]).disputes.count == 2
    assert len(standing(project, "kinds")) == 12


def test_conflicting_facts_are_put_into_words(project, copy_of):
    other = copy_of(project)
    for number, copy in enumerate((project, other)):
        job = copy.jobs.get("kinds")
        copy.jobs.update(job, settings=replace(job.settings, overlap=3 + number))
        copy.curate(job).set_gold(
            {copy.images.index().files["img1.png"]: copy.jobs.classes(job).all()[number].id}
        )
    found = {each.about: sorted(each.options) for each in merge(project, [other.path]).disputes.listed}
    assert found == {
        "The job's settings (job “kinds”)": ["“overlap 3”", "“overlap 4”"],
        "The gold label of “img1.png” (job “kinds”)": ["“even”", "“odd”"],
    }
    settle_conflicts(project, [(each, 1) for each in open_conflicts(project).listed])
    assert not open_conflicts(project).count


def test_the_same_job_started_twice_is_one_and_a_different_one_gets_a_number(project, copy_of):
    other = copy_of(project)
    for name, copy, colours in (("Ana", project, ["red", "blue"]), ("Ben", other, ["red", "green"])):
        copy.add_job("sizes", "label", ["small", "large"], overlap=2)
        copy.add_job("colours", "label", colours)
        work(copy, "sizes", name)
    assert not merge(project, [other.path]).disputes.count
    assert [job.name for job in project.jobs.all()] == ["kinds", "sizes", "colours", "colours (2)"]
    assert len(standing(project, "sizes")) == 24 and len(project.snapshot("sizes").classes) == 2


def test_different_pictures_added_under_one_name_are_never_mixed_up(project, copy_of, tmp_path):
    other = copy_of(project)
    for seed, copy in ((50, other), (51, project)):
        make_image(tmp_path / "images" / "img12.png", seed)
        copy.rescan()
    theirs = other.images.index().files["img12.png"]
    [conflict] = merge(project, [other.path]).disputes.listed
    settle_conflicts(project, [(conflict, int("this folder" in conflict.options[0]))])
    with pytest.raises(InputError, match="not in the image folder"):
        project.images.source(theirs)


def test_reverting_drops_what_only_that_merge_brought(project, copy_of):
    ana = copy_of(project)
    work(project, "kinds", "Lead", limit=1)
    work(ana, "kinds", "Ana", limit=2)
    ben = copy_of(ana)
    work(ben, "kinds", "Ben", limit=3)
    merge(ben, [project.path])
    merge(project, [ben.path])
    merge(project, [ana.path])
    work(project, "kinds", "Lead", limit=1)
    everything = standing(project, "kinds")
    assert revert(project, past_merges(project.store)[1].id) == 3
    assert standing(project, "kinds") == {key: label for key, label in everything.items() if key[1] != "Ben"}
    assert [person.name for person in project.people.all()] == ["Ana", "Lead"]
    merge(project, [ben.path])
    assert standing(project, "kinds") == everything


def test_reverting_keeps_what_later_work_rests_on(project, copy_of, tmp_path):
    other = copy_of(project)
    make_image(tmp_path / "images" / "img12.png", 12)
    other.rescan()
    other.add_job("sizes", "label", ["small", "large"], overlap=2)
    other.add_job("unused", "centroid")
    work(other, "sizes", "Ana", limit=3)
    work(other, "sizes", "Ben")
    merge(project, [other.path])
    later = work(project, "sizes", "Ana", lambda question: "large")
    revert(project, past_merges(project.store)[0].id)
    assert standing(project, "sizes") == {(question.images[0], "Ana"): "large" for question in later}
    assert [job.name for job in project.jobs.all()] == ["kinds", "sizes"]
    assert len(project.snapshot("sizes").classes) == 2


def test_corrections_to_people_can_be_undone(project):
    work(project, "kinds", "Ana", limit=2)
    work(project, "kinds", "Anna", limit=3)
    ana, anna = roster.roster(project)
    for correct, expected in (
        (lambda: roster.join(project, anna.id, ana.id), {"Ana": 5}),
        (lambda: roster.rename(project, anna.id, "Hanna"), {"Ana": 2, "Hanna": 3}),
        (lambda: roster.give_sitting(project, ana.sittings[0].id, "anna"), {"Ana": 0, "Anna": 5}),
    ):
        undo = correct()
        assert {person.name: person.answers for person in roster.roster(project)} == expected
        undo()
        assert roster.roster(project) == [ana, anna]
