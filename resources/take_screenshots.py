"""Draw the manual's screenshots from the demo: `xvfb-run -a python -m resources.take_screenshots`."""

import os
import tempfile
from pathlib import Path

from PIL import ImageQt

from crowddesk.demo.build import make_demo
from crowddesk.gui import app
from crowddesk.gui.window import Window
from tests.gui.driving import dialog, settle

FOLDER = Path(__file__).with_name("screenshots")


def save(widget, name):
    settle()
    widget.repaint()  # painting asks for the thumbnails
    settle()
    ImageQt.fromqpixmap(widget.grab()).convert("RGB").save(FOLDER / f"{name}.png", optimize=True)


def take_all():
    window = Window()
    window.resize(1280, 760)
    window.show()
    window.reopen(make_demo())
    settle()
    space = window.workspace
    labels, typical, groups = space.desk.overview.jobs
    for job, tabs in (
        (labels, {"Labels": "labels", "Annotators": "annotators"}),
        (typical, {"Most typical": "typical"}),
        (groups, {"Clusters": "clusters", "Map": "map"}),
    ):
        space.show_results(job.id)
        settle()
        views = space.lead.page.tabs
        for place in range(views.count()):
            if views.tabText(place) in tabs:
                views.setCurrentIndex(place)
                save(window, tabs[views.tabText(place)])

    space.lead.new_job()
    settle()
    dialog().basics.question.setText("What time of day is it?")
    dialog().basics.classes.setPlainText("dawn\nday\ndusk\nnight")
    save(dialog(), "new-job")
    dialog().reject()

    space.ask_who(labels.id)
    space.currentWidget().chosen.emit("You")
    save(window, "answering")
    window.close()


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as home:
        os.environ["CROWDDESK_HOME"] = home
        application = app.start()
        take_all()
