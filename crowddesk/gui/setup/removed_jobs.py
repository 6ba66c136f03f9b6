"""Bringing back a job that was removed."""

from PySide6.QtWidgets import QListWidget, QWidget

from crowddesk.gui.desk import Desk
from crowddesk.gui.kit.dialogs import Dialog, tell
from crowddesk.gui.kit.widgets import named
from crowddesk.project.jobs import Job


def show_removed_jobs(desk: Desk, owner: QWidget) -> None:
    def offer(jobs: list[Job]) -> None:
        if not jobs:
            tell(owner, "No job has been removed from this project.", "Removed jobs")
            return
        dialog, names = Dialog(owner, "Removed jobs"), named(QListWidget(), "Removed jobs")
        names.addItems([job.name for job in jobs])
        names.setCurrentRow(0)

        def restore() -> None:
            job = jobs[names.currentRow()]
            desk.change(
                owner, lambda project: project.jobs.restore(job), lambda _: desk.job_wanted.emit(job.id)
            )

        dialog.lay_out(names, buttons=[dialog.cancel_button(), dialog.closing_button("Bring back", restore)])
        dialog.open()

    desk.ask(owner, lambda project: project.jobs.removed(), offer)
