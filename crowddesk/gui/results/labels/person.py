"""One annotator in detail, or the whole team: confusions, recall per class and agreement with colleagues."""

from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtWidgets import QStackedWidget, QWidget

from crowddesk.gui.kit.threads import Latest
from crowddesk.gui.kit.widgets import OneLine, button, column, row
from crowddesk.gui.results.labels.evidence import Evidence, answered, disagreements, relabelled, show_evidence
from crowddesk.gui.results.labels.fit import Fit, LabelView
from crowddesk.gui.results.labels.matrix import CountMatrix, Counts
from crowddesk.gui.results.labels.parts import Chips, NamesTable, paragraph
from crowddesk.gui.results.labels.wording import between, class_name, person
from crowddesk.gui.results.table import Column, IntervalColumn
from crowddesk.methods.labels.annotators import Judgement, Score, answer_table, items_in_cell
from crowddesk.methods.labels.estimate import estimate
from crowddesk.methods.labels.review import changed
from crowddesk.methods.labels.votes import Votes
from crowddesk.methods.problem import LEFT_OUT, NONE, Floats, Ints, Problem
from crowddesk.progress import Progress
from crowddesk.wording import counted


def counting(fit: Fit, left_out: frozenset[int]) -> Problem:
    """The job as it would be with just these people left out."""
    answers = fit.snapshot.answers
    choice = np.where(np.isin(answers.annotator, list(left_out)), LEFT_OUT, answers.choice)
    return replace(fit.problem, answers=replace(answers, choice=choice))


@dataclass(frozen=True)
class Judged:
    """Those who are left out play no part in the others' figures, but have figures of their own."""

    fit: Fit
    team: Judgement
    everyone: Judgement

    def of(self, annotator: int) -> Judgement:
        return self.everyone if annotator in self.fit.snapshot.left_out else self.team

    def problem(self, annotator: int | None) -> Problem:
        """The answers in which this person's count, on the images that have a label to compare with."""
        left_out = self.fit.snapshot.left_out
        if annotator is None or annotator not in left_out:
            return self.fit.problem
        return replace(counting(self.fit, left_out - {annotator}), usable=self.fit.estimate.labels != NONE)


def _summary(score: Score) -> str:
    reliability, gold = score.reliability, score.gold
    said = [
        f"Reliability {reliability.value:.0%} ({between(reliability)}); guessing would score {score.chance:.0%}."
        if reliability.known
        else "Reliability cannot be known yet: it needs more images that others answered too, or some gold."
    ]
    if gold.known:
        said.append(f"Right on {gold.value:.0%} of {counted(gold.count, 'gold image')} ({between(gold)}).")
    if score.abstentions:
        said.append(f"Gave no class {counted(score.abstentions, 'time')}.")
    return " ".join(said)


class PersonPanel(QWidget):
    def __init__(self, view: LabelView[Judged]) -> None:
        super().__init__()
        self._view, self._counting = view, Latest(self)
        self._judged: Judged
        self._who: int | None = None
        self._colleagues: Ints = np.empty(0, np.intp)
        self._name, self._about = OneLine(role="heading"), paragraph()
        self._leave = button("", self._offer_leaving, tip="First shows which labels would change")
        self.chips, self._pages = (
            Chips(["Confusion matrix", "Recall per class", "Colleagues"]),
            QStackedWidget(),
        )
        self.chips.chosen.connect(self._pages.setCurrentIndex)
        self.matrix = CountMatrix("Confusion matrix")
        self.matrix.opened.connect(self._open_cell)
        self.recall = NamesTable("Recall per class", self._open_class)
        self.colleagues = NamesTable("Agreement with each colleague", self._open_colleague)
        for page in (self.matrix, self.recall, self.colleagues):
            self._pages.addWidget(page)
        self.setLayout(
            column(row((self._name, 1), self._leave), self._about, self.chips, (self._pages, 1), spacing=6)
        )

    def show_person(self, judged: Judged, who: int | None) -> None:
        """None is the whole team."""
        self._judged, self._who, fit = judged, who, judged.fit
        self.matrix.setEnabled(False)
        self._counting.start(
            lambda _: Counts.of(answer_table(judged.problem(who), fit.estimate, who), fit.snapshot.classes),
            self._show_counts,
        )
        self.chips.setVisible(who is not None)
        self._leave.setVisible(who is not None)
        self._pages.setCurrentIndex(0 if who is None else self.chips.current)
        if who is None:
            self._name.setText("The whole team")
            self._about.setText("Every answer against the final label. Pick a person to see theirs.")
            return
        judgement = judged.of(who)
        score, self._colleagues = judgement.scores[who], np.flatnonzero(judgement.shared[who])
        self._name.setText(person(fit.snapshot, who))
        self._about.setText(_summary(score))
        self._leave.setText("Put back…" if who in fit.snapshot.left_out else "Leave out…")
        self.recall.show_columns(
            [
                Column("Class", [each.name for each in fit.snapshot.classes]),
                _shares(
                    "Recognised",
                    score.recall,
                    "Recall: the share of this class’s images that they give this class",
                ),
            ]
        )
        self.colleagues.show_columns(
            [
                Column("Colleague", [person(fit.snapshot, other) for other in self._colleagues.tolist()]),
                Column(
                    "Images",
                    judgement.shared[who, self._colleagues],
                    tip="Answered by both, and not because of doubt",
                ),
                _shares("Same answer", judgement.agreement[who, self._colleagues], ""),
            ]
        )

    def _show_counts(self, counts: Counts) -> None:
        self.matrix.setEnabled(True)
        self.matrix.show_counts(counts, "Label", "Answer")

    def _open_cell(self, true: int, given: int) -> None:
        judged, who, snapshot = self._judged, self._who, self._judged.fit.snapshot
        someone = "someone" if who is None else snapshot.annotators[who].name
        show_evidence(
            self._view,
            f"Labelled “{class_name(snapshot, true)}”, and {someone} answered “{class_name(snapshot, given)}”",
            lambda fit, _: Evidence(items_in_cell(judged.problem(who), fit.estimate, who, true, given)),
        )

    def _open_class(self, true: int) -> None:
        if (who := self._who) is None:
            return
        judged, snapshot = self._judged, self._judged.fit.snapshot

        def find(fit: Fit, progress: Progress) -> Evidence:
            votes = Votes.of(judged.problem(who), snapshot.answers.annotator == who)
            return answered(
                fit, who, votes.item[(fit.estimate.labels[votes.item] == true) & (votes.label != true)]
            )

        name = snapshot.annotators[who].name
        show_evidence(
            self._view, f"Labelled “{class_name(snapshot, true)}”, and {name} answered otherwise", find
        )

    def _open_colleague(self, place: int) -> None:
        if (who := self._who) is not None:
            other = int(self._colleagues[place])
            show_evidence(self._view, *disagreements(self._judged.fit, who, other))

    def _offer_leaving(self) -> None:
        if (who := self._who) is None:
            return
        snapshot, desk = self._judged.fit.snapshot, self._view.desk
        annotator, out = snapshot.annotators[who], who not in snapshot.left_out

        def find(fit: Fit, progress: Progress) -> Evidence:
            after = estimate(counting(fit, snapshot.left_out ^ {who}), fit.estimate.method, progress)
            items = changed(fit.estimate, after)
            summary = (
                f"{counted(len(items), 'label')} would change, shown as now → then. "
                f"{'The answers are kept, and you can put them back.' if out else ''}"
            )
            return relabelled(fit, items, fit.estimate.labels, after.labels, summary)

        def act() -> None:
            what = f"leaving out {annotator.name}" if out else f"putting back {annotator.name}"
            desk.edit(desk, what, lambda project: project.curate(snapshot.job).leave_out([annotator.id], out))

        verb = "Leave out" if out else "Put back"
        show_evidence(self._view, f"{verb} {annotator.name}?", find, (verb, act))


def _shares(title: str, values: Floats, tip: str) -> Column:
    no_interval = np.full(len(values), np.nan)
    return IntervalColumn(title, values, low=no_interval, high=no_interval, unknown="not known yet", tip=tip)
