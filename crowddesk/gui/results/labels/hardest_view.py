"""The images that are hard in themselves, whoever answers them."""

from crowddesk.gui.desk import Desk
from crowddesk.gui.kit.widgets import column
from crowddesk.gui.results.labels.browser import ImageBrowser
from crowddesk.gui.results.labels.fit import Fit, LabelView
from crowddesk.gui.results.labels.parts import paragraph
from crowddesk.methods.labels.review import hardest
from crowddesk.methods.problem import Floats, Ints
from crowddesk.progress import Progress

_ABOUT = "Hardest first, by GLAD’s difficulty (1/β): an image is hard if even the reliable annotators differ on it."


class HardestView(LabelView[tuple[Ints, Floats]]):
    needs_answers = "Once several people have answered the same images, this shows the hardest ones."

    def __init__(self, desk: Desk, job_id: int) -> None:
        super().__init__(desk, job_id)
        self.browser = ImageBrowser(desk)
        self.content.setLayout(column(paragraph(_ABOUT), (self.browser, 1)))

    def study(self, fit: Fit, progress: Progress) -> tuple[Ints, Floats]:
        glad = fit.by("glad", progress)
        assert glad.difficulty is not None
        return hardest(glad), glad.difficulty

    def fill(self, found: tuple[Ints, Floats]) -> None:
        items, difficulty = found
        self.browser.show_items(
            self.fit,
            items,
            keep_place=True,
            nothing="No answer has named a class yet.",
            caption=lambda item: f"difficulty {difficulty[item]:.2f}",
        )
