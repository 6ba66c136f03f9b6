"""A walk through every screen and dialog of the open project."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QTabWidget

from crowddesk.gui.lead_page import IMAGES, PEOPLE
from crowddesk.gui.results.labels.parts import Chips
from tests.gui.driving import dialog, settle

MENU_DIALOGS = (
    "New job…",
    "Removed jobs…",
    "Labels from subfolders…",
    "Earlier imports…",
    "Export…",
    "Restore a backup…",
    "Send to teammates…",
    "Merges and conflicts…",
    "Work together through a folder…",
    "About CrowdDesk",
)


def menu_item(window, text):
    return next(each for each in window.findChildren(QAction) if each.text().replace("&", "") == text)


def pages_of(name, widget):
    """Turns to each of a widget's tabs, and to the pages within them."""
    settle()
    tabs = next((each for each in widget.findChildren(QTabWidget) if each.isVisible()), None)
    for place in range(tabs.count() if tabs else 1):
        if tabs and not tabs.isTabVisible(place):
            continue
        if tabs:
            tabs.setCurrentIndex(place)
            settle()
        title = f"{name}, {tabs.tabText(place)}" if tabs else name
        chips = [chip for each in widget.findChildren(Chips) for chip in each.buttons if chip.isVisible()]
        for chip in chips:
            chip.click()
            settle()
            yield f"{title}, {chip.text()}", widget
        if not chips:
            yield title, widget


def dialog_of(name, act):
    act()
    settle()
    shown = dialog()
    assert shown, f"{name} opened no dialog"
    yield from pages_of(name, shown)
    shown.reject()
    settle()


def tour(window):
    """Yields a name and the window or dialog while each screen is in sight."""
    space = window.workspace
    yield "Who are you?", window
    for job in space.desk.overview.jobs:
        space.ask_who(job.id)
        space.currentWidget().chosen.emit("A visitor")
        yield from pages_of(f"Answering {job.name}", window)
        yield from dialog_of("Unusable", space.answering.report)
        space.show_results(job.id)
        yield from pages_of(job.name, window)
        for text in ("Settings…", "Classes…")[: 2 if job.kind == "label" else 1]:
            yield from dialog_of(f"{job.name}, {text}", space.lead.page.commands()[text])
    for key in (IMAGES, PEOPLE):
        space.show_results(key)
        yield from pages_of(key, window)
    space.show_results(space.desk.overview.jobs[0].id)
    for text in MENU_DIALOGS:
        yield from dialog_of(text, menu_item(window, text).trigger)
    yield from dialog_of("New project", lambda: window.new_project(space.desk.overview.folder))
    window.show_welcome()
    yield from pages_of("Welcome", window)
