import shutil
import unicodedata

import pytest
from PIL import Image

from crowddesk import Project
from crowddesk.errors import Cancelled, InputError
from tests.makers import make_image, make_project, standing, work


@pytest.fixture
def answered(project):
    work(project, "kinds", "Ana")
    return project


def test_identical_files_are_asked_about_once(project):
    shutil.copy(project.images.folder / "img1.png", project.images.folder / "twin-img1.png")
    assert project.rescan().new == 1
    assert len(project.images.index().files) == 13
    assert len(work(project, "kinds", "Ana")) == 12


def test_moved_files_keep_their_answers(answered):
    folder = answered.images.folder
    (folder / "sub").mkdir()
    (folder / "img3.png").rename(folder / "sub" / "img3.png")
    assert answered.rescan().moved == 1
    assert standing(answered, "kinds")["sub/img3.png", "Ana"] == "odd"
    assert "img3.png" not in answered.images.index().files


def test_a_missing_file_keeps_its_answers_and_is_not_asked(answered):
    (answered.images.folder / "img3.png").unlink()
    assert answered.rescan().missing == 1
    assert len(standing(answered, "kinds")) == 12
    assert len(work(answered, "kinds", "Ben")) == 11
    make_image(answered.images.folder / "img3.png", 3)
    answered.rescan()
    assert [q.images for q in work(answered, "kinds", "Ben")] == [("img3.png",)]


def test_a_new_tag_leaves_it_the_same_image(answered):
    exif = Image.Exif()
    exif[315] = "someone"
    make_image(answered.images.folder / "img3.png", 3, exif=exif)
    assert answered.rescan().edited == 1
    assert standing(answered, "kinds")["img3.png", "Ana"] == "odd"
    assert not answered.images.edited()


@pytest.mark.parametrize("keep", [True, False])
def test_the_lead_chooses_for_a_changed_picture(answered, keep):
    make_image(answered.images.folder / "img3.png", 99)
    answered.rescan()
    [image] = answered.images.edited()
    answered.images.settle_edit(image, keep)
    assert (("img3.png", "Ana") in standing(answered, "kinds")) == keep
    assert not answered.images.edited()
    assert answered.rescan().edited == 0


def test_files_that_trade_names_keep_their_own_answers(answered):
    make_image(answered.images.folder / "img2.png", 3)
    make_image(answered.images.folder / "img3.png", 2)
    answered.rescan()
    assert standing(answered, "kinds")["img2.png", "Ana"] == "odd"
    assert not answered.images.edited()


def test_a_name_is_the_same_in_either_unicode_form(tmp_path):
    make_image(tmp_path / "images" / unicodedata.normalize("NFD", "é.png"), 0)
    with Project.create(tmp_path / "p.crowddesk", tmp_path / "images") as project:
        assert project.preview("\u00e9.png").size == (24, 16)


def test_unreadable_files_are_listed_with_the_reason(project):
    whole = make_image(project.images.folder / "cut.jpg", 50, (200, 200)).read_bytes()
    (project.images.folder / "cut.jpg").write_bytes(whole[:900])
    project.rescan()
    assert list(project.images.skipped()) == ["cut.jpg"]
    assert len(project.images.index().ids) == 12


def test_project_and_folder_can_move_together(tmp_path):
    make_project(tmp_path / "here").close()
    (tmp_path / "here").rename(tmp_path / "there")
    with Project.open(tmp_path / "there" / "test.crowddesk") as project:
        assert project.preview("img0.png").size == (24, 16)


def test_a_folder_named_by_someone_elses_file_is_not_read(project, tmp_path):
    make_image(tmp_path / "private" / "img0.png", 77)
    project.store.remember("folder", [str(tmp_path / "private")])
    with Project.open(project.path) as received, pytest.raises(InputError, match="Locate folder"):
        received.preview("img0.png")


def test_new_images_join_a_running_job_but_not_a_full_sample_or_the_papers_draw(project):
    project.add_job("sample", "label", ["a", "b"], sample=5)
    project.add_job("paper", "centroid", overlap=1)
    work(project, "paper", "Ana", limit=1)
    sample = project.snapshot("sample").paths()
    make_image(project.images.folder / "img12.png", 12)
    project.rescan()
    assert [project.snapshot(job).problem.n for job in ("kinds", "paper")] == [13, 12]
    assert project.snapshot("sample").paths() == sample


def test_a_failed_start_leaves_no_file(tmp_path):
    def cancel(done, total):
        raise Cancelled

    (tmp_path / "images").mkdir()
    with pytest.raises(InputError, match="no images"):
        Project.create(tmp_path / "p.crowddesk", tmp_path / "images")
    make_image(tmp_path / "images" / "a.png", 0)
    with pytest.raises(Cancelled):
        Project.create(tmp_path / "p.crowddesk", tmp_path / "images", progress=cancel)
    assert [path.name for path in tmp_path.iterdir()] == ["images"]


def test_a_picture_changed_twice_still_offers_its_answers(answered):
    for seed in (98, 99):
        make_image(answered.images.folder / "img3.png", seed)
        answered.rescan()
    [image] = answered.images.edited()
    answered.images.settle_edit(image, True)
    assert standing(answered, "kinds")["img3.png", "Ana"] == "odd"


def test_a_picture_changed_and_changed_back_needs_no_choice(answered):
    for seed in (99, 3):
        make_image(answered.images.folder / "img3.png", seed)
        answered.rescan()
    assert not answered.images.edited()
    assert standing(answered, "kinds")["img3.png", "Ana"] == "odd"


def test_a_copied_project_does_not_show_another_projects_images_of_the_same_names(project, tmp_path):
    make_image(tmp_path / "other" / "images" / "img0.png", 77)
    Project.create(tmp_path / "other" / "theirs.crowddesk", tmp_path / "other" / "images").close()
    project.close()
    with Project.open(shutil.copy(project.path, tmp_path / "other")) as copy:
        assert copy.images.folder == tmp_path / "images"
