"""The report's results, with thumbnails."""

import base64
from collections.abc import Callable, Iterable
from contextlib import suppress

import numpy as np

from crowddesk.errors import InputError
from crowddesk.exchange.outcome import Outcome
from crowddesk.exchange.report.markup import Html, note, table, tag
from crowddesk.images.decode import decode
from crowddesk.images.previews import thumbnail_bytes
from crowddesk.images.scan import locate
from crowddesk.methods.labels.accuracy import Sample, held_out_accuracy
from crowddesk.methods.problem import NONE, Ints
from crowddesk.wording import counted

ROW = 6
"""Thumbnails in a row, as in the style sheet."""
_MOST_GROUPS_SHOWN = 40
_SMALL, _LARGE = 256, 560
_SURE = 0.9

Caption = Callable[[int], str]


def sections(outcome: Outcome) -> list[Html]:
    snapshot = outcome.snapshot
    if not len(snapshot.answers) and snapshot.problem.fixed.max(initial=NONE) == NONE:
        return [tag("h2", "Results"), tag("p", "Nobody has answered yet.")]
    parts = {"label": _labels, "centroid": _ranking, "cluster": _clusters}[snapshot.job.kind](outcome)
    if len(unusable := np.flatnonzero(~snapshot.problem.usable)):
        parts += [
            tag("h2", "Unusable images"),
            note(f"{counted(len(unusable), 'image')} taken out of the job{_at_most(unusable, 2 * ROW)}."),
            _pictures(outcome, unusable[: 2 * ROW], lambda item: outcome.notes.get(item, "")),
        ]
    return parts


def _labels(outcome: Outcome) -> list[Html]:
    estimate, gold = outcome.labels, outcome.snapshot.problem.fixed != NONE
    marks = {"gold": gold, "predicted": estimate.predicted, "tie": estimate.tied}
    order = np.lexsort((outcome.places, -estimate.confidence, estimate.predicted))
    groups = [order[estimate.labels[order] == label] for label in range(len(outcome.class_names))]
    total, largest = sum(map(len, groups)), max(map(len, groups))

    def caption(item: int) -> str:
        return ", ".join(
            [_percent(estimate.confidence[item]), *(name for name in marks if marks[name][item])]
        )

    counts = {f"Under {_SURE:.0%}": estimate.confidence < _SURE}
    counts |= {name.title(): marked for name, marked in marks.items() if marked.any()}
    rows = [
        [
            name,
            f"{len(items):,}",
            _bar(len(items) / max(largest, 1)),
            _percent(estimate.confidence[items].mean()) if len(items) else "–",
            *(f"{marked[items].sum():,}" for marked in counts.values()),
        ]
        for name, items in zip(outcome.class_names, groups, strict=True)
    ]
    headings = ["Class", "Images", "", "Mean confidence", *counts]
    parts = [tag("h2", "Labels"), table(headings, rows, [1, *range(3, len(headings))])]
    if without := int(outcome.snapshot.problem.usable.sum()) - total:
        parts.append(tag("p", f"There is no label yet for {counted(without, 'image')}."))
    parts += _accuracy(outcome)

    parts += [
        tag("h2", "Examples"),
        note("For each class, from its surest image to its least sure, in even steps."),
    ]
    parts += _groups(outcome, zip(outcome.class_names, groups, strict=True), caption)
    doubtful = np.flatnonzero((estimate.labels != NONE) & (estimate.confidence < _SURE))
    if len(doubtful):
        least = doubtful[np.argsort(estimate.confidence[doubtful], stable=True)[:ROW]]
        pictures = _pictures(
            outcome, least, lambda i: f"{outcome.class_names[estimate.labels[i]]}, {caption(i)}"
        )
        parts.append(tag("div.group", tag("h3", "The least sure of all"), pictures))
    return parts


def _accuracy(outcome: Outcome) -> list[Html]:
    weights = outcome.snapshot.gold_weights
    sample = Sample(np.array(list(weights), np.int64), np.array(list(weights.values())))
    found = held_out_accuracy(outcome.snapshot.problem, sample, outcome.labels.method, outcome.progress)
    if not found.known:
        return []
    return [
        tag(
            "p",
            f"Checked against {counted(found.count, 'image')} picked at random and held out of the fit, the labels "
            f"are {found.value:.0%} right (95% interval {found.low:.0%} to {found.high:.0%}).",
        )
    ]


def _ranking(outcome: Outcome) -> list[Html]:
    estimate = outcome.centroid
    ranking = estimate.ranking
    if not len(ranking):
        return []
    rank = dict(zip(ranking.tolist(), range(1, len(ranking) + 1), strict=True))

    def caption(item: int) -> str:
        mark = (
            ", predicted" if estimate.predicted[item] else ", barely seen" * int(estimate.barely_seen[item])
        )
        return f"No. {rank[item]:,}, score {estimate.scores[item]:.3g}{mark}"

    settled = (
        f"With a chance of about {estimate.shortlist_probability:.0%}, the most typical image (the centroid) is "
        f"among a shortlist of {len(estimate.shortlist):,}. A lower score means a more typical image."
    )
    warning = "The answers show separate groups of images, so no one image is typical of them all."
    return [
        tag("h2", "The most typical image"),
        *[tag("p.warning", warning)] * int(estimate.separate_groups),
        note(settled),
        _pictures(outcome, ranking[: 2 * ROW - 3], caption, large=True),
        tag(
            "div.group",
            tag("h3", "From typical to odd"),
            _pictures(outcome, _steps(ranking, 2 * ROW), caption),
        ),
        tag("div.group", tag("h3", "The oddest"), _pictures(outcome, ranking[::-1][:ROW], caption)),
    ]


def _clusters(outcome: Outcome) -> list[Html]:
    estimate = outcome.clusters
    marks = {
        "doubtful": estimate.doubtful,
        "predicted": estimate.predicted,
        "barely seen": estimate.barely_seen,
    }
    centroids = set(estimate.centroids.tolist())

    def caption(item: int) -> str:
        first = "Most typical" if item in centroids else _percent(estimate.confidence[item])
        return ", ".join([first, *[name for name in marks if marks[name][item]][:1]])

    groups = list(zip(outcome.cluster_names, estimate.members, strict=True))
    largest = max(map(len, estimate.members), default=1)
    rows = [
        [
            name,
            f"{len(items):,}",
            _bar(len(items) / largest),
            *(f"{m[items].sum():,}" for m in marks.values()),
        ]
        for name, items in groups
    ]
    parts = [
        tag("h2", "Clusters"),
        table(["Cluster", "Images", "", *map(str.capitalize, marks)], rows, (1, 3, 4, 5)),
    ]
    if without := int((outcome.snapshot.problem.usable & (estimate.assignments == NONE)).sum()):
        parts.append(tag("p", f"There is no cluster yet for {counted(without, 'image')}."))
    explanation = (
        "Each cluster's most typical image, and then its members from typical to odd in even steps, "
    )
    explanation += "with the chance that they belong there."
    return [*parts, tag("h2", "Examples"), note(explanation), *_groups(outcome, groups, caption, large=True)]


def _groups(
    outcome: Outcome, groups: Iterable[tuple[str, Ints]], caption: Caption, large: bool = False
) -> list[Html]:
    filled = [(name, items) for name, items in groups if len(items)]
    shown = set(sorted(range(len(filled)), key=lambda place: -len(filled[place][1]))[:_MOST_GROUPS_SHOWN])
    parts = [
        tag(
            "div.group",
            tag("h3", name, tag("small", counted(len(items), "image"))),
            _pictures(outcome, _steps(items, 2 * ROW - 3 if large else ROW), caption, large),
        )
        for place, (name, items) in enumerate(filled)
        if place in shown
    ]
    return parts + [note(f"Only the {len(shown)} largest of {len(filled):,} are shown.")] * (
        len(shown) < len(filled)
    )


def _steps(items: Ints, count: int) -> Ints:
    """The first, the last, and others evenly between."""
    return items[np.linspace(0, len(items) - 1, min(count, len(items))).round().astype(np.int64)]


def _pictures(outcome: Outcome, items: Ints, caption: Caption, large: bool = False) -> Html:
    """With `large`, the first takes the room of four."""
    figures = []
    for place, item in enumerate(items.tolist()):
        outcome.progress(0, 0)
        is_large, path = large and not place, outcome.paths[item]
        text = tag("figcaption", tag("b", caption(item)), path.rpartition("/")[2], title=path)
        figures.append(
            tag("figure" + ".large" * is_large, _image(outcome, path, _LARGE if is_large else _SMALL), text)
        )
    return tag("div.pictures", *figures)


def _image(outcome: Outcome, path: str, longest: int) -> Html:
    if outcome.facts.folder is not None:
        with suppress(InputError):
            data = thumbnail_bytes(decode(locate(outcome.facts.folder, path), longest), longest)
            return tag("img", src=f"data:image/jpeg;base64,{base64.b64encode(data).decode()}", alt=path)
    return tag("div.absent", "Image not found")


def _bar(share: float) -> Html:
    return tag("span.bar", tag("span", style=f"width:{share:.1%}"))


def _percent(chance: float) -> str:
    """Only what is certain is called 100%."""
    return ">99%" if 0.995 <= chance < 1 else f"{chance:.0%}"


def _at_most(items: Ints, count: int) -> str:
    return f", of which the first {count} are shown" * (len(items) > count)
