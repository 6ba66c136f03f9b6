"""The three pages of the job dialog. Each writes its part into a `Job`."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QButtonGroup, QLineEdit, QListWidget, QListWidgetItem, QRadioButton

from crowddesk.gui.kit.widgets import column, label, named, plain_tip
from crowddesk.gui.setup.fields import Form, names_in
from crowddesk.limits import MAX_ANSWERS, MAX_IMAGES
from crowddesk.methods.hashing import fold
from crowddesk.project.jobs import Job
from crowddesk.project.kinds import KINDS

USUAL_TEAM = 3
KIND_NAMES = {"label": "Labels", "centroid": "Most typical image", "cluster": "Groups"}
_KIND_TEXTS = {
    "label": ("Label every image", "People pick a class for each image."),
    "centroid": (
        "Find the most typical image",
        "People pick the odd one out of three. Also called the centroid.",
    ),
    "cluster": ("Find the groups that people see", "People compare images, and clusters emerge."),
}


class Basics(Form):
    """What is asked. A job that has started keeps its kind, and its classes have a dialog of their own."""

    def __init__(self, job: Job, changed: Callable[[], object]) -> None:
        super().__init__(changed)
        self._new = not job.id
        self._kinds = QButtonGroup(self)
        for place, (kind, (text, tip)) in enumerate(_KIND_TEXTS.items()):
            self._kinds.addButton(option := QRadioButton(text), place)
            option.setChecked(kind == job.kind)
            option.setToolTip(plain_tip(tip))
        self._explanation = label(role="muted", wrap=True)
        choices = column(*self._kinds.buttons(), self._explanation, spacing=6)
        choices.setContentsMargins(0, 5, 0, 0)  # puts the first one level with the caption
        self.rows.addRow("Job", choices)
        self.rows.setRowVisible(choices, self._new)
        self.question = named(QLineEdit(job.question), "Question")
        self.rows.addRow("Question", self.question)
        self.classes = self.lines("Classes", "", "One per line, or with commas between them", 3)
        self._instructions = self.lines("Instructions", job.instructions, "Optional: what to look for", 2)
        self._name = named(QLineEdit(job.name), "Name")
        self.rows.addRow("Name", self._name)
        self._kinds.idToggled.connect(self.changed)
        self._name.textEdited.connect(self.changed)

    @property
    def kind(self) -> str:
        return list(_KIND_TEXTS)[self._kinds.checkedId()]

    def class_names(self) -> list[str]:
        return names_in(self.classes.toPlainText()) if self.kind == "label" else []

    def fill(self, job: Job, default_name: str) -> Job:
        self._explanation.setText(_KIND_TEXTS[self.kind][1])
        self.question.setPlaceholderText(KINDS[self.kind].question)
        self._name.setPlaceholderText(default_name)
        self.show_rows({self.classes: self._new and self.kind == "label"})
        return replace(
            job,
            kind=self.kind,
            name=self._name.text().strip() or default_name,
            question=self.question.text().strip(),
            instructions=self._instructions.toPlainText().strip(),
        )


class Scope(Form):
    """How much is asked, of whom, and about which images."""

    def __init__(self, job: Job, changed: Callable[[], object]) -> None:
        super().__init__(changed)
        self._new, settings = not job.id, job.settings
        ways = {
            "adaptive": "Ask more people only where in doubt",
            "fixed": "Ask the same number of people about every image",
            "everyone": "Agreement study: everyone answers everything",
        }
        self._way = self.choice("Overlap", ways, settings.method)
        self._most = self.number("At most", settings.most, 99, "people per image")
        self._overlap = self.number(
            "Ask", settings.overlap if settings.method == "fixed" else 3, 99, "people per image"
        )
        self._study = label(
            "Each in their own order, unaided. Results stay closed until all have finished.", "muted", True
        )
        self.rows.addRow("", self._study)
        self._ordered = self.tick("The classes are grades on a scale, lowest first", job.ordered)
        efforts = {
            "quick": "Quick",
            "normal": "Normal",
            "thorough": "Thorough",
            "time": "The time that we have",
        }
        efforts |= {"answers": "A number of answers"}
        self._effort = self.choice("Effort", efforts, "answers" if settings.budget else settings.effort)
        self._people = self.number("People", len(job.team) or USUAL_TEAM, 99)
        self._minutes = self.number("Each has", 10, 6000, "minutes")
        self._budget = self.number("Answers", settings.budget or 500, MAX_ANSWERS)
        self._team = named(QLineEdit(", ".join(job.team)), "Team")
        self._team.setPlaceholderText("Optional: the names of those who will answer, with commas")
        self._team.textEdited.connect(self.changed)
        self.rows.addRow("Team", self._team)
        parts = {"all": "All images", "folders": "Some subfolders", "sample": "A random sample"}
        self._part = self.choice("Images", parts, "all")
        self._sample = self.number("Sample of", 100, MAX_IMAGES, "images")
        self._folders = named(QListWidget(), "Subfolders")
        self._folders.setFixedHeight(7 * self.fontMetrics().height())
        self._folders.itemChanged.connect(self.changed)
        self.rows.addRow("", self._folders)
        self._listed: set[str] = set()

    def offer_folders(self, folders: list[str]) -> None:
        for folder in folders:
            if folder not in self._listed:
                item = QListWidgetItem(folder)
                item.setCheckState(Qt.CheckState.Unchecked)
                self._folders.addItem(item)
        self._listed.update(folders)

    def fill(self, job: Job, adaptive: bool, answered: int) -> Job:
        """`adaptive` is whether a centroid or cluster job adapts, which is chosen under Advanced."""
        labels, way, effort = job.kind == "label", self._way.currentData(), self._effort.currentData()
        part, timed = self._part.currentData(), not labels and adaptive and effort == "time"
        self.show_rows(
            {
                self._way: labels,
                self._most: labels and way == "adaptive",
                self._overlap: labels and way == "fixed",
                self._study: labels and way == "everyone",
                self._ordered: labels,
                self._effort: not labels and adaptive,
                self._people: timed,
                self._minutes: timed,
                self._budget: not labels and adaptive and effort == "answers",
                self._part: self._new,
                self._sample: self._new and part == "sample",
                self._folders: self._new and part == "folders",
            }
        )
        settings = job.settings
        if labels:
            overlap = self._overlap.value() if way == "fixed" else 1
            settings = replace(settings, method=way, most=self._most.value(), overlap=overlap)
            # Asking anew takes back "Go on without them".
            settings = replace(settings, pass_on=settings.pass_on or settings != job.settings)
        elif not adaptive:
            settings = replace(settings, budget=None)
        elif timed:
            seconds = 60 * self._people.value() * self._minutes.value()
            settings = replace(settings, budget=answered + round(seconds / KINDS[job.kind].seconds))
        elif effort == "answers":
            settings = replace(settings, budget=self._budget.value())
        else:
            settings = replace(settings, effort=effort, budget=None)
        typed = self._team.text()
        team = (
            job.team
            if typed == ", ".join(job.team)
            else tuple({fold(n): n for n in names_in(typed)}.values())
        )
        job = replace(job, settings=settings, team=team, ordered=labels and self._ordered.isChecked())
        if not self._new:
            return job
        items = (self._folders.item(row) for row in range(self._folders.count()))
        ticked = tuple(item.text() for item in items if item.checkState() == Qt.CheckState.Checked)
        return replace(
            job,
            folders=ticked * (part == "folders"),
            sample=self._sample.value() if part == "sample" else None,
        )

    def people(self, job: Job) -> int:
        """How many will answer, as far as the form says."""
        if self.rows.isRowVisible(self._people):
            return self._people.value()
        return len(job.team) or max(USUAL_TEAM, job.settings.overlap)

    @property
    def lacks_folders(self) -> bool:
        return bool(self._part.currentData() == "folders")


class Advanced(Form):
    """The methods and their parameters."""

    def __init__(self, job: Job, details: list[str], changed: Callable[[], object]) -> None:
        super().__init__(changed)
        settings = job.settings
        adaptive = {"adaptive": "Adaptive: far fewer answers"}
        self._methods = {
            "centroid": self.choice(
                "Method",
                adaptive
                | {"paper": "Crowd-Median as published (Algorithm 1)", "exact": "Exact: every triplet"},
                settings.method,
            ),
            "cluster": self.choice(
                "Method", adaptive | {"paper": "Crowd k-means as published"}, settings.method
            ),
        }
        models = {"auto": "Automatic", "vote": "Vote", "dawid-skene": "Dawid-Skene", "glad": "GLAD"}
        self._model = self.choice("Model", models, job.model)
        self._k = self.number("Clusters", settings.k or 0, 30, zero="Find out how many")
        self._numbers = {
            "max_clusters": self.number("At most", settings.max_clusters, 30, "clusters"),
            "overlap": self.number("Overlap", settings.overlap, 99, "people per question"),
            "passes": self.number(
                "Passes (H)", settings.passes, 99, tip="Triplets drawn per image in each cycle."
            ),
            "cycles": self.number("Cycles (L)", settings.cycles, 99, tip="Each cycle drops the odder half."),
            "rounds": self.number("Rounds", settings.rounds, 99, tip="Rounds of assigning and updating."),
        }
        self._pictures = self.tick("Use what has been learned from the pictures", job.use_pictures)
        self._predict = self.tick(
            "Stop asking once the predicted labels are sure enough",
            settings.predict,
            "Otherwise every image gets a person's answer. Needs “Learn from the pictures” on the Images page.",
        )
        self._names = self.tick(
            "Show file names to annotators", job.show_names, "A name can give the class away."
        )
        self._details = {
            name: self.tick(f"Show “{name}” beside the image", name in job.shown_details) for name in details
        }
        self._defaults_of = (job.kind, settings.method)

    def is_adaptive(self, kind: str) -> bool:
        return kind == "label" or self._methods[kind].currentData() == "adaptive"

    def fill(self, job: Job) -> Job:
        labels, clusters = job.kind == "label", job.kind == "cluster"
        method = job.settings.method if labels else self._methods[job.kind].currentData()
        paper = method == "paper"
        if paper and self._defaults_of != (job.kind, method):
            self._defaults_of = (job.kind, method)
            for name, box in self._numbers.items():
                box.setValue(getattr(KINDS[job.kind].paper, name))
        used = {
            "max_clusters": clusters and not self._k.value(),
            "overlap": not self.is_adaptive(job.kind),
            "passes": paper,
            "cycles": paper,
            "rounds": paper and clusters,
        }
        self.show_rows({box: kind == job.kind for kind, box in self._methods.items()})
        self.show_rows({box: used[name] for name, box in self._numbers.items()})
        self.show_rows({self._model: labels, self._k: clusters, self._pictures: not job.is_study})
        self.show_rows({self._predict: labels and method == "adaptive" and self._pictures.isChecked()})
        settings = replace(
            job.settings,
            **{name: box.value() for name, box in self._numbers.items() if used[name]},  # type: ignore[arg-type]
            method=method,
            k=(self._k.value() or None) if clusters else None,
            predict=self.rows.isRowVisible(self._predict) and self._predict.isChecked(),
        )
        return replace(
            job,
            settings=settings if labels or used["overlap"] else replace(settings, overlap=1),
            model=self._model.currentData(),
            use_pictures=self._pictures.isChecked(),
            show_names=self._names.isChecked(),
            shown_details=tuple(name for name, box in self._details.items() if box.isChecked()),
        )
