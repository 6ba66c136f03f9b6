import shutil
import threading

import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from crowddesk.gui.answering.page import AnswerPage
from crowddesk.gui.answering.stopwatch import Stopwatch
from crowddesk.gui.kit import keys
from crowddesk.gui.kit.keys import answer_key
from crowddesk.methods.planning import Settings
from crowddesk.methods.problem import CANT_TELL, UNUSABLE
from crowddesk.project.batches import BatchRequest
from tests.gui.driving import click, dialog, press, settle, text_of
from tests.makers import by_parity, make_image, standing, work

NO_MODIFIER = Qt.KeyboardModifier.NoModifier


@pytest.fixture
def answering(project, open_desk):
    def answering(job="kinds", name="Ana"):
        page = AnswerPage(open_desk(project.path), project.jobs.get(job).id, name)
        page.resize(900, 600)
        page.show()
        page.activateWindow()
        settle()
        return page

    return answering


def key(page, what):
    press(page.focusWidget(), what)


def finish(page):
    while not page.flow.ended:
        question = page.flow.questions[0]
        key(page, str(question.options.index(by_parity(question)) + 1))


def test_one_key_answers_until_a_clear_end_that_names_the_wait(project, answering):
    project.jobs.update(project.jobs.get("kinds"), team=("Ben",))
    page = answering()
    finish(page)
    assert standing(project, "kinds") == {(f"img{n}.png", "Ana"): ("even", "odd")[n % 2] for n in range(12)}
    assert "waits for answers from Ben" in text_of(page)
    click(page, "Go on without them")
    click(dialog(), "Go on")
    assert "All done" in text_of(page)


@pytest.mark.parametrize("kind", ["centroid", "cluster"])
def test_triplets_and_assignments_are_answered_by_number_and_can_keep_going(project, answering, kind):
    project.add_job("job", kind, settings=Settings(budget=30))
    page = answering("job")
    finish(page)
    assert len(project.snapshot("job").answers) == 30
    click(page, "Keep going")
    assert page.flow.questions


def test_a_held_key_and_a_double_click_each_give_one_answer(project, answering):
    page = answering()
    key(page, "1")
    QApplication.sendEvent(page.board, QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_1, NO_MODIFIER, "1", True))
    settle()
    assert len(standing(project, "kinds")) == 1
    rows = page.board.picker.rows.viewport()
    QTest.mouseClick(rows, Qt.MouseButton.LeftButton, pos=QPoint(40, 15))
    settle()
    QTest.mouseDClick(rows, Qt.MouseButton.LeftButton, pos=QPoint(40, 15))
    QTest.mouseRelease(rows, Qt.MouseButton.LeftButton, pos=QPoint(40, 15))
    settle()
    assert len(standing(project, "kinds")) == 2


@pytest.mark.parametrize(
    ("code", "modifier", "text", "expected"),
    [
        (Qt.Key.Key_Ampersand, NO_MODIFIER, "&", "1"),
        (Qt.Key.Key_Eacute, NO_MODIFIER, "é", "2"),
        (Qt.Key.Key_2, Qt.KeyboardModifier.ShiftModifier, "2", "2"),
        (Qt.Key.Key_3, Qt.KeyboardModifier.KeypadModifier, "3", "3"),
        (Qt.Key.Key_1, Qt.KeyboardModifier.ControlModifier, "1", ""),
        (Qt.Key.Key_Down, NO_MODIFIER, "", ""),
    ],
)
def test_digits_on_any_keyboard(code, modifier, text, expected):
    assert answer_key(QKeyEvent(QEvent.Type.KeyPress, code, modifier, text)) == expected


@pytest.mark.parametrize(
    ("code", "modifier", "position", "text"),
    [
        (Qt.Key.Key_Slash, Qt.KeyboardModifier.ShiftModifier, keys._TOP_ROW[6], "/"),
        (Qt.Key.Key_Apostrophe, NO_MODIFIER, 48, "'"),
    ],
)
def test_a_sign_that_was_meant_is_no_digit(code, modifier, position, text):
    assert answer_key(QKeyEvent(QEvent.Type.KeyPress, code, modifier, position, position, 0, text)) == ""


def test_a_question_that_appears_while_one_is_away_is_not_timed():
    watch = Stopwatch()
    watch.set_running(False)
    watch.restart()
    assert watch.seconds == 0


def test_a_new_plan_neither_repeats_the_question_on_the_screen_nor_passes_the_budget(project, answering):
    job = project.add_job("job", "centroid", settings=Settings(budget=5))
    page = answering("job")
    shown = page.flow.questions[0]
    project.jobs.update(job, settings=Settings(budget=5, seed=1))
    page._desk.announce()
    settle()
    assert page.flow.questions[0] == shown
    assert len({question.planned.key(job.id) for question in page.flow.questions}) == 5
    assert len(page.flow.questions) == 5


def test_images_that_arrive_during_the_last_planning_are_asked(project, answering, monkeypatch, qtbot):
    work(project, "kinds", "Ana")
    page = answering()
    planning, go_on, run = threading.Event(), threading.Event(), BatchRequest.run

    def slow(request):
        planning.set()
        go_on.wait(10)
        return run(request)

    monkeypatch.setattr(BatchRequest, "run", slow)
    page.flow.refresh()
    qtbot.waitUntil(planning.is_set)
    make_image(project.images.folder / "img12.png", 12)
    project.rescan()
    with qtbot.waitSignal(page._desk.changed):
        page._desk.announce()
    go_on.set()
    settle()
    assert [question.images for question in page.flow.questions] == [("img12.png",)]


def test_the_last_question_can_be_skipped_answered_and_undone(project, answering):
    work(project, "kinds", "Ana", limit=11)
    page = answering()
    [last] = page.flow.questions
    for what, left in ((Qt.Key.Key_Space, [last]), ("1", []), (Qt.Key.Key_Backspace, [last]), ("2", [])):
        key(page, what)
        assert (page.flow.questions, page.flow.ended) == (left, not left)
    assert standing(project, "kinds")[last.images[0], "Ana"] == "odd"


def test_a_reported_image_is_not_in_the_very_next_triplet(project, answering):
    project.add_job("job", "centroid", settings=Settings("exact"))
    page = answering("job")
    while not (shared := {*page.flow.questions[0].images} & {*page.flow.questions[1].images}):
        key(page, "1")
    name = min(shared)
    position = page.flow.questions[0].images.index(name)
    key(page, Qt.Key.Key_Delete)
    click(dialog(), f"&{position + 1}")
    click(dialog(), "Report")
    assert page.flow.questions
    assert not any(name in question.images for question in page.flow.questions)


def test_undo_skip_and_abstentions(project, answering):
    page = answering()
    first, second, third, fourth = (question.images[0] for question in page.flow.questions[:4])
    for what in ("1", "2", Qt.Key.Key_Backspace, Qt.Key.Key_Backspace):
        key(page, what)
    assert standing(project, "kinds") == {}
    assert page.flow.questions[0].images == (first,)
    for what in ("2", Qt.Key.Key_Space, "?", Qt.Key.Key_Delete):
        key(page, what)
    dialog().findChild(QLineEdit).setText("<b>blurred</b>")
    click(dialog(), "Report")
    assert standing(project, "kinds") == {
        (first, "Ana"): "odd",
        (third, "Ana"): CANT_TELL,
        (fourth, "Ana"): UNUSABLE,
    }
    assert list(project.snapshot("kinds").notes.values()) == ["<b>blurred</b>"]
    finish(page)
    assert (second, "Ana") in standing(project, "kinds")


def test_a_few_letters_find_one_of_200_classes(project, answering):
    project.add_job("birds", "label", [*(f"warbler {n}" for n in range(199)), "Grey héron"], overlap=1)
    page = answering("birds")
    for what in ("h", "e", "r", Qt.Key.Key_Return, "3"):
        key(page, what)
    assert sorted(standing(project, "birds").values()) == ["Grey héron", "warbler 2"]


def test_the_grid_labels_many_with_one_key_and_undo_takes_them_all_back(project, answering):
    page = answering()
    page.toggle_grid()
    settle()
    page.sheet.selectAll()
    key(page, "2")
    assert list(standing(project, "kinds").values()) == ["odd"] * 12
    key(page, Qt.Key.Key_Backspace)
    assert standing(project, "kinds") == {}
    assert len(page.sheet.page) == 12


def test_an_image_that_vanishes_is_passed_over_without_giving_its_name(project, answering):
    (project.images.folder / "img5.png").unlink()
    page = answering()
    finish(page)
    assert len(standing(project, "kinds")) == 11
    assert "the file is missing" in text_of(page)
    assert "img5" not in text_of(page)


def test_a_folder_that_vanishes_stops_the_questions_and_marks_nothing(project, answering):
    page = answering()
    shutil.move(project.images.folder, project.path.parent / "elsewhere")
    for _ in range(6):
        key(page, "1")
    assert "cannot be found" in text_of(page)
    assert project.images.skipped() == {}


def test_zoom_loads_the_full_picture_and_brightness_lightens_it(answering):
    page = answering()
    view = page.board.stage.views[0]
    before = view.grab().toImage()
    key(page, Qt.Key.Key_PageUp)
    middle = before.rect().center()
    assert view.grab().toImage().pixelColor(middle).value() > before.pixelColor(middle).value()
    key(page, "+")
    assert view.zoom > 1
    key(page, "1")
    assert (view.zoom, view.brightness) == (1, 1)
