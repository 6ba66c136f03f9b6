"""One job's progress and main result, as lines of text."""

import math

import numpy as np

from crowddesk.exchange.outcome import Outcome
from crowddesk.progress import Progress
from crowddesk.project.snapshot import Snapshot
from crowddesk.project.status import job_status
from crowddesk.wording import counted, duration, listed

_MOST_ROWS = 12


def job_lines(snapshot: Snapshot, with_results: bool, progress: Progress) -> list[str]:
    job, status = snapshot.job, job_status(snapshot)
    people = sum(map(bool, status.by_annotator.values()))
    counts = [
        counted(status.images, "image"),
        counted(status.answers, "answer"),
        counted(people, "annotator"),
    ]
    counts += [f"{status.cant_tell:,} can't tell"] * bool(status.cant_tell)
    counts += [f"{status.unusable:,} unusable"] * bool(status.unusable)
    lines = [f"{job.name} ({job.kind} job): {job.prompt}", f"  {', '.join(counts)}"]
    if status.finished:
        lines.append("  Finished.")
    else:
        who = f"; there are questions for {listed(status.waiting_for)}" if status.waiting_for else ""
        lines.append(
            f"  About {counted(status.remaining, 'answer')} to go, {duration(status.minutes_left * 60)}{who}."
        )
    if status.closed or not with_results:
        lines += ["  The results are closed until everyone has finished."] * status.closed
        answered = [(name, counted(count, "answer")) for name, count in status.by_annotator.items() if count]
        return lines + _section("Annotators", answered)
    outcome = Outcome(snapshot, progress=progress)
    if status.answers or snapshot.problem.fixed.max(initial=-1) >= 0:
        lines += _RESULTS[job.kind](outcome)
    return lines + (_annotators(outcome) if status.answers else [])


def _labels(outcome: Outcome) -> list[str]:
    estimate, names = outcome.labels, outcome.class_names
    sizes = np.bincount(estimate.labels[estimate.labels >= 0], minlength=len(names)).tolist()
    predicted = np.bincount(estimate.labels[estimate.predicted], minlength=len(names)).tolist()
    rows = [
        (name, counted(size, "image") + (f", {guessed:,} of them predicted" if guessed else ""))
        for name, size, guessed in zip(names, sizes, predicted, strict=True)
    ]
    return _section("Labels", rows)


def _centroid(outcome: Outcome) -> list[str]:
    ranking = outcome.centroid.ranking
    if not len(ranking):
        return []
    lines = [
        f"  Most typical image: {outcome.paths[ranking[0]]}",
        f"  Oddest image: {outcome.paths[ranking[-1]]}",
    ]
    warning = "  The images fall into separate groups, so no one image is typical of them all."
    return lines + [warning] * outcome.centroid.separate_groups


def _clusters(outcome: Outcome) -> list[str]:
    rows = [
        (name, f"{counted(len(members), 'image')}, most typical {outcome.paths[members[0]]}")
        for name, members in zip(outcome.cluster_names, outcome.clusters.members, strict=True)
    ]
    return _section("Clusters", rows)


def _annotators(outcome: Outcome) -> list[str]:
    rows = []
    for person in sorted(outcome.people, key=lambda person: -person.answers):
        known = not math.isnan(person.reliability)
        parts = [counted(person.answers, "answer")]
        parts.append(f"reliability {person.reliability:.2f}" if known else "reliability not known yet")
        rows.append(
            (person.marked_name, ", ".join(parts + ["left out"] * person.left_out + person.findings[:1]))
        )
    return _section("Annotators", rows)


def _section(title: str, rows: list[tuple[str, str]]) -> list[str]:
    width = max((len(name) for name, _ in rows[:_MOST_ROWS]), default=0)
    lines = [f"    {name:<{width}}  {text}" for name, text in rows[:_MOST_ROWS]]
    lines += [f"    and {len(rows) - _MOST_ROWS:,} more"] * (len(rows) > _MOST_ROWS)
    return [f"  {title}", *lines] if rows else []


_RESULTS = {"label": _labels, "centroid": _centroid, "cluster": _clusters}
