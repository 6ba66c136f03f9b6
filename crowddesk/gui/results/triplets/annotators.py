"""Who answered a centroid or cluster job, how far to rely on them, and the evidence for that."""

from PySide6.QtGui import QResizeEvent

from crowddesk.gui.desk import Desk
from crowddesk.gui.kit.image_grid import ImageGrid, Tile
from crowddesk.gui.kit.widgets import Notice, OneLine, button, column, frame, label, row
from crowddesk.gui.results.image_panel import open_image
from crowddesk.gui.results.table import Table
from crowddesk.gui.results.triplets.fits import centroid_fit, cluster_fit
from crowddesk.gui.results.triplets.team import Team
from crowddesk.gui.results.view import ResultView
from crowddesk.progress import Progress
from crowddesk.project.snapshot import Snapshot


class _Questions(ImageGrid):
    """One question of three images to a line."""

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.side = self.viewport().width() // 3
        super().resizeEvent(event)


class AnnotatorsView(ResultView[Team]):
    def __init__(self, desk: Desk, job_id: int) -> None:
        super().__init__(desk, job_id)
        self._team: Team
        self._evidence: list[tuple[int, Tile]] = []
        self._warning, self._summary = Notice("warning"), label(wrap=True)
        export = self.export_button("annotators")
        self.table = Table("Annotators")
        self.table.picked.connect(lambda: self._show(keep_place=False))
        self._name, self._verdict = OneLine(role="heading"), label(wrap=True)
        self._switch, self._caption = button("", self._leave_out_or_put_back), label(role="muted", wrap=True)
        self.evidence = _Questions(desk.thumbnails, "Questions on which they differ from the team")
        self.evidence.opened.connect(self._open)
        self.table.opened.connect(lambda: self.evidence.setFocus())

        person = column(
            row((self._name, 1), self._switch), self._verdict, self._caption, (self.evidence, 100), None
        )
        side = frame(person)
        side.setMinimumWidth(340)
        body = row((self.table, 9), (side, 5), spacing=16)
        top = row((self._summary, 1), export, spacing=16)
        self.content.setLayout(column(self._warning, top, (body, 1), spacing=10))

    def analyse(self, snapshot: Snapshot, progress: Progress) -> Team:
        if snapshot.job.kind == "centroid":
            return Team.of(snapshot, centroid_fit(snapshot, progress).reliability)
        return Team.of(snapshot, cluster_fit(snapshot, progress).estimate.reliability)

    def present(self, snapshot: Snapshot, result: Team) -> None:
        if not len(snapshot.answers):
            self.show_empty(
                "Nobody has answered yet", "Each person's answers, pace and reliability appear here."
            )
            return
        self._team = result
        self._warning.say(result.warning(), button("See the evidence", self._next_finding))
        self._summary.setText(result.summary())
        self.table.show_columns(result.columns, [person.id for person in snapshot.annotators])
        if self.table.current_row() is None:
            self.table.select_row(next((each.annotator for each in result.reliability.findings), 0))
        self._show(keep_place=True)

    def _person(self) -> int:
        return self.table.current_row() or 0

    def _show(self, keep_place: bool) -> None:
        team, person = self._team, self._person()
        self._name.setText(team.name(person))
        self._verdict.setText(team.about(person))
        self._switch.setText("Put back" if person in team.snapshot.left_out else "Leave out")
        evidence = self._evidence = team.evidence(person)
        images = team.snapshot.images[[item for item, _ in evidence]]
        self.evidence.show_images(images, lambda place: evidence[place][1], keep_place)
        self.evidence.setVisible(bool(evidence))
        self._caption.setText("Where they differ from the team:" if evidence else "")

    def _next_finding(self) -> None:
        """The first press goes to the evidence, and further ones to the next person's."""
        people = [each.annotator for each in self._team.reliability.findings]
        place = people.index(self._person()) + 1 if self._person() in people else 0
        self.table.select_row(people[place % len(people)])
        self.evidence.setFocus()

    def _open(self, place: int) -> None:
        item, tile = self._evidence[place]
        open_image(self.desk, self, self._team.snapshot, item, tile.caption, "")

    def _leave_out_or_put_back(self) -> None:
        snapshot = self._team.snapshot
        person, out = snapshot.annotators[self._person()], self._person() not in snapshot.left_out
        what = f"leaving {person.name} out" if out else f"putting {person.name} back"
        self.desk.edit(self, what, lambda project: project.curate(snapshot.job).leave_out([person.id], out))
