import gzip
import shutil

import pytest

from crowddesk import Project
from crowddesk.errors import StorageError
from crowddesk.project.facts import Fact, Topic
from crowddesk.project.team import packets, shared
from crowddesk.project.team.hand_out import hand_out
from crowddesk.project.team.history import past_merges, revert
from crowddesk.project.team.merge import merge
from crowddesk.project.team.parcel import Parcel
from crowddesk.project.team.shared import SharedFolder
from tests.makers import make_image, standing, work


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "drive").mkdir()
    return tmp_path / "drive"


def link(project, folder):
    """A function that runs one round."""
    place = SharedFolder(folder, project.store.project_id)
    return lambda: place.sync(project)


def files_in(folder):
    return sorted(folder.glob("*/*"))


def test_three_copies_adapt_to_each_other_and_write_only_their_own_files(project, copy_of, folder):
    team = {name: copy_of(project) for name in ("Ana", "Ben", "Cy")}
    rounds = {name: link(copy, folder) for name, copy in team.items()}
    for _ in range(12):
        for name, copy in team.items():
            rounds[name]()
            work(copy, "kinds", name, limit=1)
            rounds[name]()
    link(project, folder)()
    assert len(standing(project, "kinds")) == 24
    assert len(files_in(folder)) == 3


def test_late_half_written_and_doubled_files_do_no_harm(project, copy_of, folder, tmp_path):
    ana, far = copy_of(project), tmp_path / "far"
    far.mkdir()
    there, here = link(ana, far), link(project, folder)
    here()
    versions = []
    for _ in range(2):
        work(ana, "kinds", "Ana", limit=3)
        there()
        versions.append(files_in(far)[0].read_bytes())
    arriving = folder / files_in(far)[0].relative_to(far)
    for junk in (b"", versions[1][:-5], bytes(len(versions[1])), gzip.compress(b"[]")):
        arriving.write_bytes(junk)
        assert here() == 0
    arriving.with_stem("x (Ana's conflicted copy)").write_bytes(versions[1])
    assert here() > 0
    for version in reversed(versions):
        arriving.write_bytes(version)
        assert here() == 0
    assert standing(project, "kinds") == standing(ana, "kinds") and len(project.store.answers) == 6


def test_work_goes_on_while_the_folder_is_away_and_lost_files_heal(project, copy_of, folder):
    ana = copy_of(project)
    sync = link(ana, folder)
    work(ana, "kinds", "Ana", limit=2)
    sync()
    shutil.rmtree(folder)
    work(ana, "kinds", "Ana", limit=2)
    with pytest.raises(StorageError, match="cannot be reached"):
        sync()
    assert not folder.exists()
    folder.mkdir()
    sync()
    link(project, folder)()
    assert len(standing(project, "kinds")) == 4


def test_many_records_are_cut_into_small_files(project, copy_of, folder, monkeypatch):
    monkeypatch.setattr(packets, "MOST_RECORDS", 5)
    monkeypatch.setattr(shared, "GROWING_RECORDS", 3)
    ana = copy_of(project)
    work(ana, "kinds", "Ana")
    link(ana, folder)()
    link(project, folder)()
    assert len(standing(project, "kinds")) == 12 and len(files_in(folder)) > 3


def test_no_gold_or_path_reaches_the_folder_but_a_new_class_reaches_a_hand_out(project, folder, tmp_path):
    for number in range(3):
        make_image(tmp_path / "images" / "SECRET" / f"img{20 + number}.png", 20 + number)
    project.rescan()
    job = project.add_job("some", "label", ["a", "b"], overlap=1, folders=("SECRET",))
    [path] = hand_out(project, ["Ana", "Ben"], tmp_path / "out.crowddesk", pictures="none", jobs=[job])
    new = project.jobs.classes(job).add("c")
    project.curate("kinds").set_gold({int(project.images.index().ids[0]): new.id})
    link(project, folder)()
    with Project.open(path) as theirs:
        sync = link(theirs, folder)
        sync()
        # Ben never turns up, so Ana does his part as well.
        assert len(work(theirs, "some", "Ana", lambda question: "c")) == 3
        assert [each.name for each in theirs.jobs.all()] == ["some"]
        sync()
    data = b"".join(gzip.decompress(file.read_bytes()) for file in files_in(folder)) + path.read_bytes()
    assert not any(word in data for word in (b"SECRET", b"gold", b".png"))
    link(project, folder)()
    assert list(standing(project, "some").values()) == ["c"] * 3
    assert project.jobs.get(job).folders == ("SECRET",)


def test_the_folder_cannot_bring_gold_paths_or_another_project(project, folder):
    sync = link(project, folder)
    sync()
    place, job = files_in(folder)[0].parent, project.jobs.get("kinds").id
    facts = [Fact(Topic.GOLD, job, 5, 0, 1, None, 6), Fact(Topic.FILE, 0, "new.png", 0, 2, None, 5)]
    packets.write_packet(place / "a.answers", project.store.project_id, Parcel(facts))
    packets.write_packet(
        place / "b.answers", "other", Parcel([Fact(Topic.ANNOTATOR, 0, 5, 0, 3, None, "Eve")])
    )
    assert sync() == 0


def test_the_folder_does_not_bring_a_reverted_merge_back(project, copy_of, folder):
    ana = copy_of(project)
    work(ana, "kinds", "Ana", limit=2)
    merge(project, [ana.path])
    link(project, folder)()
    revert(project, past_merges(project.store)[0].id)
    assert link(project, folder)() == 0
    assert merge(project, [ana.path]).answers == {"Ana": 2}
