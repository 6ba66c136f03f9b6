"""The report's frame: its title, its main figures and the order of its sections."""

import datetime
from importlib.resources import files
from pathlib import Path

import numpy as np

from crowddesk import __version__
from crowddesk.exchange.outcome import Outcome
from crowddesk.exchange.report import methods, results, team
from crowddesk.exchange.report.markup import Html, note, tag
from crowddesk.files import written_whole
from crowddesk.methods.problem import CANT_TELL
from crowddesk.project.status import job_status
from crowddesk.wording import counted, listed

_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"


def write_report(outcome: Outcome, project_name: str, path: Path) -> None:
    job = outcome.snapshot.job
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", content=_POLICY, **{"http-equiv": "Content-Security-Policy"}),
        tag("meta", content="width=device-width, initial-scale=1", name="viewport"),
        tag("title", f"{job.name}: {project_name}"),
        tag("style", Html(files(__package__).joinpath("style.css").read_text("utf-8"))),
    )
    made = f"{datetime.date.today():%d %B %Y}".lstrip("0")
    body = tag(
        "body",
        tag("h1", job.name),
        tag("p.question", job.prompt),
        note(
            f"A {job.kind} job of the project “{project_name}”. Written on {made} by CrowdDesk {__version__}."
        ),
        _figures(outcome),
        *(tag("p.warning", text) for text in _warnings(outcome)),
        *results.sections(outcome),
        *team.sections(outcome),
        *methods.sections(outcome),
    )
    with written_whole(path.resolve()) as draft:
        draft.write_text(f"<!doctype html>\n{tag('html', head, body, lang='en')}\n", "utf-8")


def _figures(outcome: Outcome) -> Html:
    snapshot = outcome.snapshot
    counts = {
        "Images": snapshot.problem.n,
        "Answers": len(snapshot.answers),
        "Annotators": len(outcome.people),
        "Can't tell": np.count_nonzero(snapshot.answers.choice == CANT_TELL),
        "Unusable images": np.count_nonzero(~snapshot.problem.usable),
    }
    return tag("div.figures", *(tag("div", tag("b", f"{count:,}"), name) for name, count in counts.items()))


def _warnings(outcome: Outcome) -> list[str]:
    snapshot, texts = outcome.snapshot, []
    if simulated := [person.name for person in outcome.people if person.simulated]:
        texts.append(f"The answers of {listed(simulated)} are simulated: a program gave them, not a person.")
    # Whoever only imports answers is not waiting for more.
    if outcome.imported < max(len(snapshot.answers), 1) and (remaining := job_status(snapshot).remaining):
        texts.append(f"This job is not finished: it needs about {counted(remaining, 'more answer')}.")
    return texts
