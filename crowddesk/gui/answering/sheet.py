"""Grid answering: a page of thumbnails, of which many take one class with one key."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from crowddesk.gui.desk import Desk
from crowddesk.gui.kit.image_grid import ImageGrid, Tile
from crowddesk.project.jobs import Job
from crowddesk.project.questions import Planned, Question

if TYPE_CHECKING:
    from crowddesk.project.project import Project

PAGE = 24


class Sheet(ImageGrid):
    """A page keeps its order while it is worked through, and the next one comes when it is empty."""

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk.thumbnails, "Images to label", side=165, captions=False)
        self.page: list[Question] = []
        self._desk = desk
        self._places: dict[Planned, int] = {}
        self._turning = False
        self._latest: list[Question] = []
        self._details: dict[int, str] = {}

    def selected(self) -> list[Question]:
        return [self.page[row] for row in self.selected_rows()]

    def show_questions(self, job: Job, questions: list[Question], details: dict[int, str]) -> None:
        self._latest, self._details = questions, details
        self._show()
        if questions and not self._turning and self._needs_turning():
            self._turning, fresh = True, [question.planned for question in questions[:PAGE]]
            self._desk.ask(
                self, lambda project: _alike_together(project, job, fresh), partial(self._turn, job)
            )

    def _needs_turning(self) -> bool:
        """The page is done, an undo has brought back an earlier one, or an untouched page can be filled up."""
        untouched = len(self.page) == len(self._places) and len(self.selected_rows()) <= 1
        short = len(self.page) < min(PAGE, len(self._latest))
        return self._latest[0].planned not in self._places or (untouched and short)

    def _turn(self, job: Job, order: list[Planned]) -> None:
        self._turning, self._places = False, {planned: place for place, planned in enumerate(order)}
        self.show_questions(job, self._latest, self._details)

    def _show(self) -> None:
        row = max(min(self.selected_rows(), default=0), 0)
        page = sorted(
            (q for q in self._latest if q.planned in self._places), key=lambda q: self._places[q.planned]
        )
        if page != self.page:
            self.page = page
            images = [question.planned.images[0] for question in page]
            self.show_images(images, lambda row: Tile(tip=self._details.get(images[row], "")))
            if page:
                self.select_row(min(row, len(page) - 1))


def _alike_together(project: "Project", job: Job, page: list[Planned]) -> list[Planned]:
    features = project.images.features([planned.images[0] for planned in page])
    if features is None or job.is_study or not job.use_pictures:
        return page
    from crowddesk.methods.labels.similar import similar_order

    return [page[place] for place in similar_order(features, np.arange(len(page))).tolist()]
