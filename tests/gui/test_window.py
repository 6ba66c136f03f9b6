import shutil

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox, QLineEdit

from crowddesk import Project
from crowddesk.gui import crash, display
from crowddesk.gui.answering.who import WhoPage
from crowddesk.gui.job_page import JobPage
from crowddesk.gui.lead_page import IMAGES
from crowddesk.gui.welcome import Welcome
from crowddesk.gui.window import Window
from crowddesk.methods.planning import Settings
from tests.gui.driving import click, dialog, press, settle, text_of
from tests.makers import make_image, standing, work


@pytest.fixture
def window():
    window = Window()
    window.show()
    window.activateWindow()
    settle()
    yield window
    window.close()


def drop(window, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path))])
    window.dropEvent(
        QDropEvent(
            QPointF(),
            Qt.DropAction.CopyAction,
            data,
            Qt.MouseButton.LeftButton,
            Qt.KeyboardModifier.NoModifier,
        )
    )
    settle()


def say_who(window, name):
    page = window.workspace.currentWidget()
    assert isinstance(page, WhoPage)
    QTest.keyClicks(page.name, name)
    press(page.name, Qt.Key.Key_Return)
    return window.workspace.answering


def opened(window, project, key=None):
    window.reopen(project.path)
    settle()
    window.workspace.show_results(key or 0)
    settle()
    return window.workspace.lead.page


def test_from_a_dropped_folder_to_answers_that_survive_a_restart(window, tmp_path):
    for number in range(6):
        make_image(tmp_path / "birds" / f"img{number}.png", number)
    drop(window, tmp_path / "birds")
    click(dialog(), "Continue")
    form = dialog()
    assert "6 images. About" in text_of(form)
    form.basics.classes.setPlainText("tit")
    settle()
    click(form, "Start")
    assert "at least two classes" in text_of(form)
    form.basics.classes.setPlainText("tit, <b>R&D</b>")
    click(form, "Try a few")
    press(dialog().board, "1")
    assert "Question 2 of" in text_of(dialog())
    click(dialog(), "Back to the job")
    click(form, "Start")
    page = say_who(window, "Ana")
    press(page.board, "2")
    next_up, path = page.flow.questions[0], window.workspace.desk.overview.path

    window.show_welcome()
    assert isinstance(window.centralWidget(), Welcome)
    window.reopen(path)
    settle()
    assert say_who(window, "").flow.questions[0] == next_up
    with Project.open(path) as project:
        assert list(standing(project, "Labels").values()) == ["<b>R&D</b>"]


def test_switching_person_hides_the_results_and_changes_whose_answers_they_are(window, project):
    assert isinstance(opened(window, project), JobPage)
    click(window, "Answer questions")
    press(say_who(window, "Ana").board, "1")
    assert not window.workspace.lead.isVisible()
    window.workspace.ask_who()
    settle()
    press(say_who(window, "Ben").board, "1")
    assert sorted(name for _, name in standing(project, "kinds")) == ["Ana", "Ben"]


def test_an_empty_folder_and_a_file_that_is_no_project_are_named(window, tmp_path):
    (tmp_path / "empty").mkdir()
    (tmp_path / "notes.crowddesk").write_text("shopping list " * 20)
    window.reopen(tmp_path / "notes.crowddesk")
    settle()
    assert "not a CrowdDesk project" in text_of(dialog())
    click(dialog(), "OK")
    drop(window, tmp_path / "empty")
    click(dialog(), "Continue")
    assert "no images that can be read" in text_of(dialog())


def test_classes_are_renamed_merged_and_separated_after_work_has_begun(window, project):
    work(project, "kinds", "Ana")
    opened(window, project).commands()["Classes…"]()
    settle()
    form = dialog()
    form.name.setText("pair")
    press(form.key, Qt.Key.Key_Tab)
    form.name.editingFinished.emit()
    click(form, "Add")
    dialog().findChild(QLineEdit).setText("other")
    click(dialog(), "Add")
    form.list.setCurrentRow(1)
    click(form, "Merge into")
    dialog().findChild(QComboBox).setCurrentText("other")
    click(dialog(), "Merge")
    assert set(standing(project, "kinds").values()) == {"pair", "other"}
    click(form, "Separate again")
    assert set(standing(project, "kinds").values()) == {"pair", "odd"}


def test_saving_the_settings_untouched_changes_nothing(window, project):
    for name, kind, overlap in [("a", "centroid", None), ("b", "centroid", 2), ("c", "cluster", 3)]:
        project.add_job(name, kind, overlap=overlap)
    project.add_job("d", "centroid", settings=Settings("exact"))
    project.add_job("e", "cluster", settings=Settings(k=2, budget=40))
    project.add_job(
        "f", "label", ["1", "2"], settings=Settings("everyone"), team=("Li, J.", "Ana"), ordered=True
    )
    project.add_job("g", "label", ["1", "2"], settings=Settings(most=1, pass_on=False), model="glad")
    for job in project.jobs.all():
        opened(window, project, job.id).commands()["Settings…"]()
        settle()
        assert dialog().job() == job
        click(dialog(), "Save")


def test_the_forecast_counts_as_many_people_as_the_overlap_needs(window, project):
    opened(window, project, project.add_job("five", "label", ["a", "b"], overlap=5).id).commands()[
        "Settings…"
    ]()
    settle()
    assert "About 60 answers" in text_of(dialog())


def test_quick_edits_to_a_class_are_all_kept(window, project):
    opened(window, project).commands()["Classes…"]()
    settle()
    form = dialog()
    form.name.setText("pair")
    form.name.editingFinished.emit()
    click(form, "Down")
    assert [each.name for each in project.snapshot("kinds").classes] == ["odd", "pair"]


def test_a_rescan_lists_skipped_files_and_asks_about_changed_pictures(window, project):
    work(project, "kinds", "Ana")
    make_image(project.images.folder / "img3.png", 99)
    (project.images.folder / "broken.jpg").write_bytes(b"\xff\xd8\xff\xe0 not much of a photo")
    page = opened(window, project, IMAGES)
    click(page, "Rescan")
    assert "1 edited file. Every answer is kept. It skipped 1 file." in text_of(page)
    assert page.skipped.model().rowCount() == 1
    click(page, "Keep its answers")
    assert ("img3.png", "Ana") in standing(project, "kinds")


def test_a_moved_folder_is_found_again_by_content(window, project, tmp_path):
    work(project, "kinds", "Ana")
    (tmp_path / "moved").mkdir()
    project.images.folder.rename(tmp_path / "moved" / "deeper")
    opened(window, project)
    click(window, "Locate folder")
    dialog().setDirectory(str(tmp_path))
    dialog().findChild(QLineEdit).setText("moved")
    dialog().accept()
    settle()
    assert standing(project, "kinds")["deeper/img1.png", "Ana"] == "odd"
    assert "cannot be found" not in text_of(window)


def test_an_agreement_study_shows_no_results_until_the_lead_opens_them(window, project):
    from crowddesk.methods.planning import Settings

    job = project.add_job("study", "label", ["1", "2"], settings=Settings("everyone"), team=("Ana", "Ben"))
    work(project, job, "Ana")
    page = opened(window, project, job.id)
    assert not page.tabs.isVisible()
    assert "Still to finish: Ben" in text_of(page)
    click(page, "Open the results now")
    click(dialog(), "Open")
    assert page.tabs.isVisible()


def test_an_unexpected_error_is_shown_and_logged(window, own_home):
    crash.report(ZeroDivisionError, ZeroDivisionError("<b>oops</b>"), None)
    settle()
    assert "ZeroDivisionError: <b>oops</b>" in text_of(dialog())
    assert "oops" in (own_home / "logs" / "crowddesk.log").read_text()


def test_without_a_display_there_is_an_explanation(monkeypatch):
    monkeypatch.setattr("sys.platform", "linux")
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    assert "no display" in display.problem()


def test_closing_after_the_file_was_replaced_offers_to_save_the_answers(window, project, tmp_path):
    project.store.database.copy_to(tmp_path / "older")
    window.reopen(project.path)
    settle()
    press(say_who(window, "Ana").board, "1")
    shutil.copyfile(tmp_path / "older", project.path)
    assert not window.close()
    settle()
    assert "replaced" in text_of(dialog())
    dialog().accept()


def test_someone_who_was_renamed_is_asked_for_their_name_again(window, project):
    window.reopen(project.path)
    settle()
    press(say_who(window, "Bne").board, "1")
    space = window.workspace
    space.show_results()
    space.desk.change(space, lambda project: project.people.rename(project.people.all()[0].id, "Ben"))
    settle()
    click(window, "Answer questions")
    assert isinstance(space.currentWidget(), WhoPage)
