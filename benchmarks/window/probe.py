"""Runs CrowdDesk or labelme as its own command would, and prints the time whenever a new image has been painted.

It is a script without imports from this package, since labelme runs in another Python.
"""

import os
import sys
import time

SIZE = (1360, 860)


def say(event):
    os.write(1, f"{event} {time.monotonic()}\n".encode())


def after_this_frame(event):
    from PySide6.QtCore import QTimer

    QTimer.singleShot(0, lambda: say(event))


def wrap(owner, name, after):
    original = getattr(owner, name)

    def wrapped(self, *arguments, **options):
        original(self, *arguments, **options)
        after(self)

    setattr(owner, name, wrapped)


def show_alike(window_class):
    def show(window):
        window.resize(*SIZE)
        window.setVisible(True)
        window.activateWindow()

    window_class.show = show


def labelme(folder):
    from labelme import __main__ as program
    from labelme._widgets._canvas import Canvas

    last = [0]

    def painted(canvas):
        if not canvas.pixmap.isNull() and canvas.pixmap.cacheKey() != last[0]:
            last[0] = canvas.pixmap.cacheKey()
            after_this_frame("label")

    wrap(Canvas, "paintEvent", painted)
    show_alike(program.MainWindow)
    sys.argv = ["labelme", folder]
    program.main()


def crowddesk(project, analysed=None):
    from crowddesk.cli.main import main
    from crowddesk.gui.answering.who import WhoPage
    from crowddesk.gui.window import Window
    from crowddesk.gui.workspace import Workspace

    def watch(space):
        if space.answering:
            stage = space.answering.board.stage
            stage.shown.connect(lambda: after_this_frame(stage.question.kind))
            if analysed:
                keep_analysing(space, analysed)

    wrap(WhoPage, "showEvent", lambda page: after_this_frame("who"))
    wrap(Workspace, "answer", watch)
    show_alike(Window)
    main([project])


def keep_analysing(owner, path):
    from crowddesk import Project
    from crowddesk.gui.kit.threads import Task
    from crowddesk.project.results import label_results

    def work(progress):
        with Project.open(path) as project:
            snapshot = project.snapshot("job")
        say("analysing")
        while True:
            label_results(snapshot, progress)

    Task(owner, work).start()


if __name__ == "__main__":
    del sys.path[0]
    {"labelme": labelme, "crowddesk": crowddesk}[sys.argv[1]](*sys.argv[2:])
