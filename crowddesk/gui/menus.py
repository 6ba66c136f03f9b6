"""The menu bar. A command's module is loaded when it is first used, which keeps the start quick."""

import sys
from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING, Any, Literal

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QApplication, QMenu

from crowddesk.gui.crash import open_log_folder
from crowddesk.gui.kit.theme import apply_theme
from crowddesk.gui.kit.widgets import literal
from crowddesk.gui.preferences import set_setting, setting

if TYPE_CHECKING:
    from crowddesk.gui.window import Window
    from crowddesk.gui.workspace import Workspace

Needs = Literal["nothing", "project", "job", "whole project", "whole job", "hand-out", "folder"]
Key = QKeySequence.StandardKey
FULL_SCREEN_KEYS = Key.FullScreen if sys.platform == "darwin" else "F11"  # macOS keeps F11 for itself


def command(module: str, name: str) -> Any:
    return getattr(import_module(f"crowddesk.gui.{module}"), name)


class Menus(QObject):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window = window
        self._needs: dict[QAction, Needs] = {}
        bar = window.menuBar()
        self._file(bar.addMenu("&File"))
        self._undo = self._add(bar.addMenu("&Edit"), "&Undo", self._take_back, "project", Key.Undo)
        self._project(bar.addMenu("&Project"))
        self._team(bar.addMenu("&Team"))
        self._view(bar.addMenu("&View"))
        self._help(bar.addMenu("&Help"))

    def update(self) -> None:
        """Offer what the open project allows."""
        space = self._window.workspace
        hand_out = bool(space and space.desk.overview.is_hand_out)
        job = bool(space and space.job_id)
        whole = space is not None and not hand_out
        met = {"nothing": True, "project": bool(space), "job": job}
        met |= {"whole project": whole, "whole job": whole and job, "hand-out": hand_out}
        met["folder"] = bool(space and not space.desk.overview.has_pictures)
        hidden = {"whole project", "whole job"} if hand_out else {"hand-out"}
        hidden |= {"folder"} if hand_out and not met["folder"] else set()
        for action, needs in self._needs.items():
            action.setEnabled(met[needs])
            action.setVisible(needs not in hidden)
        what = "" if space is None else "answer" if space.answering else space.desk.undoable
        self._undo.setText(f"&Undo {literal(what)}".strip())
        self._undo.setEnabled(bool(what))

    def _file(self, menu: QMenu) -> None:
        window = self._window
        self._add(menu, "&New project…", window.choose_new, "nothing", Key.New)
        self._add(menu, "&Open…", window.choose_project, "nothing", Key.Open)
        self._add(menu, "Open the &demo", window.open_demo, "nothing")
        self._add(menu, "&Close project", window.show_welcome, "project", Key.Close)
        menu.addSeparator()
        self._on_desk(menu, "&Import…", "exchange.importing", "import_file", "whole project")
        self._on_desk(
            menu, "Labels from sub&folders…", "exchange.importing", "gold_from_folders", "whole project"
        )
        self._on_desk(menu, "Earlier i&mports…", "exchange.batches", "show_imports", "whole project")
        self._on_space(menu, "&Export…", self._export, "whole job", "Ctrl+E")
        menu.addSeparator()
        self._add(menu, "&Restore a backup…", self._restore, "nothing")
        menu.addSeparator()
        self._add(menu, "&Quit", window.close, "nothing", "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)

    def _project(self, menu: QMenu) -> None:
        self._on_space(
            menu, "&Answer questions", lambda space: space.answer(space.job_id), "job", "Ctrl+Return"
        )
        self._on_space(menu, "&Switch person…", lambda space: space.ask_who(), "job", "Ctrl+U")
        self._on_space(
            menu, "See the &results", lambda space: space.show_results(), "whole project", "Ctrl+R"
        )
        menu.addSeparator()
        self._on_desk(menu, "&New job…", "setup.job_dialog", "edit_job", "whole project", "Ctrl+J")
        self._on_desk(menu, "Removed &jobs…", "setup.removed_jobs", "show_removed_jobs", "whole project")
        menu.addSeparator()
        self._on_space(menu, "Res&can the folder", self._rescan, "whole project", "F5")
        self._on_space(menu, "&Locate folder…", lambda space: space.chores.locate(space), "folder")
        self._on_space(
            menu, "Learn from the &pictures", lambda space: space.chores.learn(space), "whole project"
        )

    def _team(self, menu: QMenu) -> None:
        self._on_desk(menu, "&Send to teammates…", "team.hand_out", "send_to_teammates", "whole job")
        self._on_desk(menu, "Send &back…", "team.hand_out", "send_back", "hand-out")
        self._on_desk(menu, "&Merge returned files…", "team.merging", "merge_files", "whole project")
        self._on_desk(menu, "Merges and &conflicts…", "team.merging", "show_merges", "whole project")
        menu.addSeparator()
        self._on_space(
            menu, "&Work together through a folder…", lambda space: space.together.choose(space), "project"
        )

    def _view(self, menu: QMenu) -> None:
        self._add(menu, "&Full screen", self._window.toggle_full_screen, "nothing", FULL_SCREEN_KEYS)
        menu.addSeparator()
        themes = QActionGroup(menu)
        for choice, text in {"system": "As the &system", "light": "&Light", "dark": "&Dark"}.items():
            action = self._add(menu, text, lambda chosen=choice: _choose_theme(chosen), "nothing")  # type: ignore[misc]
            action.setCheckable(True)
            action.setChecked(choice == setting("theme", "system"))
            themes.addAction(action)

    def _help(self, menu: QMenu) -> None:
        window = self._window
        self._add(menu, "&Help", lambda: command("help", "show_help")(window), "nothing", "F1")
        self._add(menu, "Open &log folder", open_log_folder, "nothing")
        about = self._add(menu, "&About CrowdDesk", lambda: command("about", "show_about")(window), "nothing")
        about.setMenuRole(QAction.MenuRole.AboutRole)

    def _add(
        self, menu: QMenu, text: str, act: Callable[[], object], needs: Needs, keys: Key | str = ""
    ) -> QAction:
        action = menu.addAction(text)
        action.setShortcut(QKeySequence(keys))
        action.setAutoRepeat(False)
        action.triggered.connect(lambda: act())
        self._window.addAction(action)  # so that its keys work in full screen, where the bar is hidden
        self._needs[action] = needs
        return action

    def _on_space(
        self, menu: QMenu, text: str, act: "Callable[[Workspace], object]", needs: Needs, keys: str = ""
    ) -> None:
        self._add(menu, text, lambda: self._window.workspace and act(self._window.workspace), needs, keys)

    def _on_desk(self, menu: QMenu, text: str, module: str, name: str, needs: Needs, keys: str = "") -> None:
        self._on_space(menu, text, lambda space: command(module, name)(space.desk, space), needs, keys)

    def _take_back(self) -> None:
        if space := self._window.workspace:
            space.answering.flow.undo() if space.answering else space.desk.undo()

    def _export(self, space: "Workspace") -> None:
        command("exchange.exporting", "export_dialog")(space.desk, space, space.job_id)

    def _rescan(self, space: "Workspace") -> None:
        space.show_results(command("lead_page", "IMAGES"))
        space.chores.scan()

    def _restore(self) -> None:
        space = self._window.workspace
        restore = command("team.safety", "restore_backup")
        restore(self._window, space.desk.overview.path if space else None, self._window.reopen)


def _choose_theme(choice: str) -> None:
    set_setting("theme", choice)
    if isinstance(app := QApplication.instance(), QApplication):
        apply_theme(app, choice)
