"""The result of a centroid job: the most typical image, and all images from typical to odd."""

from dataclasses import dataclass

import numpy as np

from crowddesk.gui.desk import Desk
from crowddesk.gui.kit.image_grid import ImageGrid, Tile
from crowddesk.gui.kit.widgets import Notice, OneLine, button, column, label, plain_tip, row
from crowddesk.gui.results.image_panel import ImagePanel, open_image
from crowddesk.gui.results.triplets.actions import offer_job, rule_usable, set_aside
from crowddesk.gui.results.triplets.fits import centroid_fit
from crowddesk.gui.results.triplets.subsets import Subsets
from crowddesk.gui.results.view import ResultView
from crowddesk.methods.centroid.estimate import CentroidEstimate
from crowddesk.methods.problem import Bools, Ints
from crowddesk.progress import Progress
from crowddesk.project.cluster_edits import cluster_job
from crowddesk.project.snapshot import Snapshot
from crowddesk.wording import counted

_SEPARATE = "These images fall into separate groups, so no single image is typical of them all."


@dataclass(frozen=True)
class Ranking:
    """A centroid estimate in words."""

    snapshot: Snapshot
    estimate: CentroidEstimate
    places: Ints
    """Per item, from 1 for the most typical."""
    shortlisted: Bools

    @classmethod
    def of(cls, snapshot: Snapshot, estimate: CentroidEstimate) -> "Ranking":
        places, shortlisted = np.zeros(snapshot.problem.n, int), np.zeros(snapshot.problem.n, np.bool_)
        places[estimate.ranking] = np.arange(1, len(estimate.ranking) + 1)
        shortlisted[estimate.shortlist] = True
        return cls(snapshot, estimate, places, shortlisted)

    @property
    def counts_picks(self) -> bool:
        """The fixed methods score by times picked, and the adaptive one by a chance."""
        return self.snapshot.job.settings.method != "adaptive"

    def settled(self) -> str:
        estimate = self.estimate
        chance = f"{min(estimate.shortlist_probability, 0.99):.0%}"
        if len(estimate.shortlist) == 1:
            text = f"Settled: {chance} sure that more answers would keep the same image on top."
        else:
            text = (
                f"{counted(len(estimate.shortlist), 'image')} could still be the most typical "
                f"({chance} sure that it is one of them)."
            )
        if barely := int((estimate.barely_seen & ~estimate.predicted).sum()):
            text += f" Barely seen: {barely:,}."
        if predicted := int(estimate.predicted.sum()):
            text += f" Predicted from their pictures: {predicted:,}."
        return text + set_aside(self.snapshot)

    def title(self, item: int) -> str:
        place = int(self.places[item])
        return "Most typical image" if place == 1 else f"Number {place:,} of {len(self.estimate.ranking):,}"

    def tile(self, item: int) -> Tile:
        estimate = self.estimate
        marks = {
            "predicted": estimate.predicted,
            "barely seen": estimate.barely_seen,
            "shortlist": self.shortlisted,
        }
        return Tile(
            caption=f"#{self.places[item]:,}",
            value=self._score(item),
            badge=next((word for word, marked in marks.items() if marked[item]), ""),
            tip=f"{self.snapshot.path(item)}\n{self.about(item)}",
        )

    def about(self, item: int) -> str:
        estimate = self.estimate
        seen, picked = int(estimate.seen[item]), int(estimate.picked[item])
        if estimate.predicted[item]:
            text = "Predicted from its picture; nobody was asked about it."
        else:
            text = f"Picked as the odd one out in {picked:,} of {counted(seen, 'answer')}."
            text += " That is too few for its place to mean much." * bool(estimate.barely_seen[item])
        if score := self._score(item):
            text = f"Score {score}. {text}"
        return text + " It is on the shortlist." * bool(self.shortlisted[item])

    def _score(self, item: int) -> str:
        score = float(self.estimate.scores[item])
        return "" if np.isnan(score) else f"{round(score, 1):,g}" if self.counts_picks else f"{score:.0%}"


class TypicalView(ResultView[Ranking]):
    def __init__(self, desk: Desk, job_id: int) -> None:
        super().__init__(desk, job_id)
        self._ranking: Ranking
        self._item = 0
        self._warning, self._settled = Notice("warning"), label(wrap=True)
        self._title, self._key = OneLine(role="heading"), label(role="muted", wrap=True)
        self._title.setToolTip(
            plain_tip("The most typical image is the centroid: the least often the odd one out.")
        )
        self._back = button("Back to the most typical", self._show_centroid, "link")
        self.panel = ImagePanel(desk)
        unusable = button("Mark unusable", self._mark_unusable, "link", "Take this image out of the job")
        export = self.export_button("ranking")
        self.subsets, self.grid = Subsets(), ImageGrid(desk.thumbnails, "Images from typical to odd", 128)
        self.grid.setSelectionMode(ImageGrid.SelectionMode.SingleSelection)
        self.subsets.activated.connect(lambda: self._fill_grid(keep_place=False))
        self.grid.picked.connect(lambda place: self._show(int(self.subsets.items()[place])))
        self.grid.opened.connect(self._open)

        left = column(row((self._title, 1), self._back, unusable, spacing=0), (self.panel, 1))
        heading = row((OneLine("From typical to odd", "heading"), 1), self.subsets)
        right = column(heading, (self.grid, 1), self._key)
        self.content.setLayout(
            column(
                self._warning,
                row((self._settled, 1), export, spacing=16),
                (row((left, 1), (right, 1), spacing=20), 1),
                spacing=10,
            )
        )

    def analyse(self, snapshot: Snapshot, progress: Progress) -> Ranking:
        return Ranking.of(snapshot, centroid_fit(snapshot, progress))

    def present(self, snapshot: Snapshot, result: Ranking) -> None:
        estimate = result.estimate
        if not estimate.seen.any():
            self.show_empty("No most typical image yet", "It appears here after the first few answers.")
            return
        self._ranking = result
        start = button("Find the groups…", self._find_groups)
        self._warning.say(_SEPARATE if estimate.separate_groups else "", start)
        self._settled.setText(result.settled())
        self._key.setText(
            "Score: times picked as the odd one out, in the last round that it reached."
            if snapshot.job.settings.method == "paper"
            else "Score: times picked as the odd one out."
            if result.counts_picks
            else "Score: the chance of being the odd one out beside two random images."
        )
        subsets = {
            "Shortlist": result.shortlisted,
            "Barely seen": estimate.barely_seen & ~estimate.predicted,
            "Predicted": estimate.predicted,
        }
        self.subsets.offer(estimate.ranking, subsets)
        self._show(estimate.centroid)
        self._fill_grid(keep_place=True)

    def _fill_grid(self, keep_place: bool) -> None:
        ranking, items = self._ranking, self.subsets.items()
        self.grid.show_images(ranking.snapshot.images[items], lambda at: ranking.tile(items[at]), keep_place)
        if self.grid.currentIndex().isValid():
            self._show(int(items[self.grid.currentIndex().row()]))

    def _show(self, item: int) -> None:
        self._item = item
        self._title.setText(self._ranking.title(item))
        self._back.setVisible(item != self._ranking.estimate.centroid)
        self.panel.show_item(self._ranking.snapshot, item, self._ranking.about(item))

    def _show_centroid(self) -> None:
        self.grid.selectionModel().clear()
        self.grid.scrollToTop()
        self.panel.picture.setFocus()
        self._show(self._ranking.estimate.centroid)

    def _open(self) -> None:
        ranking, item = self._ranking, self._item
        open_image(self.desk, self, ranking.snapshot, item, ranking.title(item), ranking.about(item))

    def _mark_unusable(self) -> None:
        rule_usable(self.desk, self, self._ranking.snapshot, [self._item], False)

    def _find_groups(self) -> None:
        snapshot = self._ranking.snapshot
        offer_job(self.desk, self, "Start a cluster job on these images", lambda: cluster_job(snapshot))
