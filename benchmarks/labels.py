"""Label accuracy, calibration, speed and planning, beside Crowd-Kit.

    python -m benchmarks.labels [PART ...]

It needs crowd-kit, krippendorff, statsmodels and scikit-learn. The parts are listed in `PARTS`; the default is all.
"""

import argparse
import time
import tracemalloc
from dataclasses import replace

import numpy as np

import crowddesk
from benchmarks import labels_teams
from benchmarks.labels_sets import (
    DEEP,
    TWELVE,
    crowd_kit_dawid_skene,
    crowd_kit_frame,
    load,
    measure,
    show,
    simulate,
    smoothed_vote,
)
from crowddesk.methods.labels.agreement import agreement
from crowddesk.methods.labels.annotators import judge
from crowddesk.methods.labels.estimate import estimate
from crowddesk.methods.labels.planner import plan
from crowddesk.methods.planning import Asker, Settings


def seconds(work, *arguments, repeats: int = 3) -> float:
    """The least processor time of a few calls."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work(*arguments)
        times.append(time.process_time() - start)
    return min(times)


def accuracy() -> None:
    show("accuracy, %", "vote", "Crowd-Kit", "auto", "our DS", "our GLAD")
    results, with_gold = [], []
    for name in TWELVE:
        data = load(name)[0]
        ours = [estimate(data.problem(), method).probabilities for method in ("auto", "dawid-skene", "glad")]
        tables = smoothed_vote(data), crowd_kit_dawid_skene(data), *ours
        results.append([measure(table, data.truth) for table in tables])
        with_gold.append(np.mean([given_gold(data, seed) for seed in range(100, 120)], 0))
        show(name, *np.array(results[-1])[:, 0])
    table = np.array(results)
    show("mean", *table.mean(0)[:, 0])
    show("worst loss against the vote", *(table[:, :1, 0] - table[:, :, 0]).max(0))
    show("calibration error", *table.mean(0)[:, 1])
    show("Brier score", *table.mean(0)[:, 2])
    show("auto, 50 gold: accuracy, calibration", *np.mean(with_gold, 0)[:2])
    briers = [
        [measure(smoothed_vote(load(n)[0], extra), load(n)[0].truth)[2] for n in TWELVE] for extra in (0.1, 1)
    ]
    show("Brier, vote smoothed by 0.1 and 1", *np.mean(briers, 1))


def given_gold(data, seed: int) -> np.ndarray:
    """The measures on the other items, when the model is given 50 true labels."""
    gold = np.random.default_rng(seed).choice(np.flatnonzero(data.truth >= 0), 50, replace=False)
    problem, truth = data.problem(), data.truth.copy()
    problem.fixed[gold], truth[gold] = data.truth[gold], -1
    return measure(estimate(problem).probabilities, truth)


def speed() -> None:
    from crowdkit.aggregation import DawidSkene

    show("ms", "Crowd-Kit", "columns", "text lists")
    times = []
    for name in TWELVE:
        frame = crowd_kit_frame(load(name)[0])
        columns = [frame[column] for column in frame]
        lists = [column.astype(str).tolist() for column in columns]
        ours = [seconds(crowddesk.aggregate, *given) for given in (columns, lists)]
        times.append([seconds(DawidSkene().fit_predict, frame), *ours])
        show(name, *1000 * np.array(times[-1]))
    mean = np.exp(np.log(times).mean(0))
    show("times faster, geometric mean", "", *mean[0] / mean[1:])


def glad() -> None:
    from crowdkit.aggregation import GLAD

    show("GLAD", "its ms", "our ms", "its %", "our %")
    rows = []
    for name in TWELVE:
        data = load(name)[0]
        if len(data.item) < 30_000:
            frame, model = crowd_kit_frame(data), GLAD()
            theirs = seconds(model.fit, frame, repeats=1)
            ours = seconds(crowddesk.aggregate, frame.task, frame.worker, frame.label, "glad", repeats=1)
            tables = (
                model.probas_.sort_index().sort_index(axis=1),
                estimate(data.problem(), "glad").probabilities,
            )
            rows.append(
                [1000 * theirs, 1000 * ours, *(measure(np.asarray(t), data.truth)[0] for t in tables)]
            )
            show(name, *rows[-1])
    ratios = np.array([row[0] / row[1] for row in rows])
    show("times faster: geometric mean, least", np.exp(np.log(ratios).mean()), ratios.min())


def replay() -> None:
    show("replay, accuracy in %", "vote of 5", "2.5 each", "no budget", "its cost")
    rng, rows = np.random.default_rng(100), []
    for name in DEEP:
        data = load(name)[0]
        five = np.mean([measure(smoothed_vote(data.cut(5, rng)), data.truth)[0] for _ in range(100)])
        paid = [data.replay(int(2.5 * len(data.truth)), seed) for seed in range(100, 120)]
        free = [data.replay(None, seed) for seed in range(100, 105)]
        scores = [
            np.mean([measure(run.probabilities, data.truth)[0] for run in runs]) for runs in (paid, free)
        ]
        rows.append([five, *scores, np.mean([run.votes.mean() for run in free])])
        show(name, *rows[-1])
    show("mean", *np.mean(rows, 0))


def camera_trap() -> None:
    show("2,000 frames, 90% empty; % missed", "cost", "adaptive", "fixed vote", "fixed auto")
    for errors in (0.05, 0.15):
        for each in (None, 1.5, 2, 3):
            rows = []
            for seed in range(100, 108):
                rng = np.random.default_rng(seed)
                truth = rng.choice(5, 2000, p=[0.9, 0.04, 0.03, 0.02, 0.01])
                data = simulate(rng, truth, np.full(5, errors), 5)
                # An animal is overlooked in one answer of ten, on top of the slips.
                data = replace(data, label=data.label * (rng.random(len(data.label)) > 0.1))
                run = data.replay(each and int(each * 2000), seed)
                cost = run.votes.mean()
                fixed = data.cut(int(cost) + 1, rng)
                last = np.diff(fixed.item, append=-1) != 0
                fixed = fixed.where(~last | (rng.random(len(last)) < cost % 1) | (cost >= 5))
                tables = run.probabilities, smoothed_vote(fixed), estimate(fixed.problem()).probabilities
                rows.append([cost, *(100 - measure(t, np.where(truth > 0, truth, -1))[0] for t in tables)])
            show(f"{errors:.0%} slips, budget {each or 'none'}", *np.mean(rows, 0))


def scale() -> None:
    show("items x answers each, classes, people", "auto s", "its MB", "plan ms", "judge s", "agree s")
    rng = np.random.default_rng(100)
    for n, each, classes, people in (
        (120, 2, 4, 3),
        (100_000, 10, 10, 20),
        (100_000, 2, 10, 5),
        (20_000, 5, 500, 500),
    ):
        problem = simulate(rng, rng.integers(classes, size=n), rng.uniform(0.05, 0.3, people), each).problem()
        tracemalloc.start()
        result = estimate(problem)
        peak = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
        show(
            f"{n:,} x {each}, {classes}, {people}",
            seconds(estimate, problem, repeats=1),
            peak,
            1000 * seconds(plan, problem, Settings(most=12), Asker(0)),
            seconds(judge, problem, result, repeats=1),
            seconds(agreement, problem, repeats=1),
        )


PARTS = {
    "accuracy": accuracy,
    "speed": speed,
    "replay": replay,
    "camera-trap": camera_trap,
    "teams": labels_teams.small_teams,
    "findings": labels_teams.findings,
    "agreement": labels_teams.agreement_figures,
    "scale": scale,
    "glad": glad,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parts = parser.parse_args().parts or PARTS
    if unknown := set(parts) - set(PARTS):
        parser.error(f"there is no part called {unknown.pop()}")
    for part in parts:
        PARTS[part]()
        print()


if __name__ == "__main__":
    main()
