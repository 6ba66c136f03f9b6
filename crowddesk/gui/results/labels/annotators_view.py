"""The Annotators tab: everyone's figures, what stands out, and one person in detail."""

from dataclasses import dataclass
from functools import partial

from crowddesk.gui.desk import Desk
from crowddesk.gui.kit.widgets import clear, column, frame, label, row, scrolling
from crowddesk.gui.results.labels.evidence import answered, show_evidence
from crowddesk.gui.results.labels.fit import Fit, LabelView
from crowddesk.gui.results.labels.parts import NamesTable, link, paragraph
from crowddesk.gui.results.labels.person import Judged, PersonPanel, counting
from crowddesk.gui.results.labels.wording import person
from crowddesk.gui.results.table import Column, IntervalColumn
from crowddesk.methods.labels.annotators import judge
from crowddesk.methods.labels.findings import Finding, describe
from crowddesk.progress import Progress

_MOST_FINDINGS = 15
_RELIABILITY = (
    "How often they give the right class, averaged over the classes, judged by their colleagues’ answers and by gold. "
    "Images that only they answered do not count. The bar is the 95% interval."
)


@dataclass(frozen=True, kw_only=True)
class _ShareColumn(Column):
    """A share means little without the number that it is of."""

    counts: list[int]

    def text(self, row: int) -> str:
        return f"{self.values[row]:.0%} of {self.counts[row]:,}" if self.is_known(row) else self.unknown


class AnnotatorsView(LabelView[Judged]):
    needs_answers = "This will show each person’s pace and reliability, and what they confuse."

    def __init__(self, desk: Desk, job_id: int) -> None:
        super().__init__(desk, job_id)
        self._judged: Judged
        self.table, self.panel = NamesTable("Annotators"), PersonPanel(self)
        self.table.picked.connect(self._show_chosen)
        self._whole_team = link("Show the whole team", self._unpick)
        self._findings_title, self._findings = label(role="strong"), column(spacing=4)
        top = row(label("Annotators", "heading"), self._whole_team, None, self.export_button("annotators"))
        self._findings_area = scrolling(column(self._findings, None))
        left = column(top, (self.table, 5), 2, self._findings_title, (self._findings_area, 4), spacing=6)
        left.addStretch(0)
        self.content.setLayout(row((frame(left), 6), (self.panel, 5), spacing=20))

    def study(self, fit: Fit, progress: Progress) -> Judged:
        seconds = fit.snapshot.seconds
        team = everyone = fit.once("team", lambda: judge(fit.problem, fit.estimate, seconds, progress))
        if fit.snapshot.left_out:
            everyone = fit.once(
                "everyone", lambda: judge(counting(fit, frozenset()), fit.estimate, seconds, progress)
            )
        return Judged(fit, team, everyone)

    def fill(self, found: Judged) -> None:
        self._judged, snapshot = found, self.fit.snapshot
        people = range(len(snapshot.annotators))
        scores = [found.of(who).scores[who] for who in people]
        self.table.show_columns(
            [
                Column("Name", [person(snapshot, who) for who in people]),
                Column("Answers", [score.answers + score.abstentions for score in scores]),
                Column(
                    "Pace", [score.seconds for score in scores], "{:.1f} s", tip="The median time per answer"
                ),
                _ShareColumn(
                    "Gold",
                    [score.gold.value for score in scores],
                    tip="Accuracy on gold. Reviewed images are the hard ones, so a review lowers it for everyone.",
                    counts=[score.gold.count for score in scores],
                ),
                IntervalColumn(
                    "Reliability",
                    [score.reliability.value for score in scores],
                    low=[score.reliability.low for score in scores],
                    high=[score.reliability.high for score in scores],
                    unknown="not known yet",
                    tip=_RELIABILITY,
                ),
            ],
            [each.id for each in snapshot.annotators],
        )
        self.table.setMaximumHeight((len(people) + 2) * self.table.verticalHeader().defaultSectionSize())
        self._show_chosen()

    def _unpick(self) -> None:
        self.table.selectionModel().clear()
        self._show_chosen()

    def _show_chosen(self) -> None:
        who, judged = self.table.current_row(), self._judged
        self._whole_team.setVisible(who is not None)
        self.panel.show_person(judged, who)
        if who is None:
            findings = sorted(judged.team.findings, key=lambda finding: -len(finding.items))
            scores = judged.team.scores
        else:
            findings = [finding for finding in judged.of(who).findings if finding.annotator == who]
            scores = [judged.of(who).scores[who]]
        some = (
            f" (the largest {_MOST_FINDINGS} of {len(findings):,})" if len(findings) > _MOST_FINDINGS else ""
        )
        self._findings_title.setText(f"Findings{some}")
        clear(self._findings)
        self._findings_area.setMaximumHeight(max(len(findings), 1) * (2 * self.fontMetrics().height() + 18))
        for finding in findings[:_MOST_FINDINGS]:
            sentence = self._sentence(finding)
            evidence = link("See the images", partial(self._open, finding))
            evidence.setAccessibleDescription(sentence)
            line = row((paragraph(sentence, muted=False), 1), evidence)
            line.setContentsMargins(10, 3, 4, 3)
            self._findings.addWidget(frame(line, "warning"))
        if not findings:
            is_known = any(score.reliability.known for score in scores)
            unknown = "Reliability cannot be known yet. It takes images that two people have answered, or some gold."
            self._findings.addWidget(paragraph("Nothing stands out." if is_known else unknown))

    def _sentence(self, finding: Finding) -> str:
        snapshot = self.fit.snapshot
        return f"{person(snapshot, finding.annotator)} {describe(finding, [f'“{c.name}”' for c in snapshot.classes])}"

    def _open(self, finding: Finding) -> None:
        timed = finding.kind == "fast"
        show_evidence(
            self,
            self._sentence(finding),
            lambda fit, _: answered(fit, finding.annotator, finding.items, timed),
        )
