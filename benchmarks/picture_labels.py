"""What the pictures add to labels, beside Crowd-Kit and cleanlab's CROWDLAB.

    python -m benchmarks.picture_labels

It needs crowd-kit, cleanlab and scikit-learn, and computes the features once.
"""

import warnings

import numpy as np

from benchmarks.data import data_folder
from benchmarks.features import centred, folder_features
from benchmarks.labels_sets import LabelSet, crowd_kit_dawid_skene, load, measure, show, simulate
from crowddesk.methods.labels.estimate import estimate

SEEDS = range(100, 110)


def crowdlab(data: LabelSet, features: np.ndarray) -> tuple[float, float]:
    """With scikit-learn's defaults, and the best in hindsight of four penalties and up to three retrainings."""
    from cleanlab.multiannotator import get_label_quality_multiannotator, get_majority_vote_label
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import StratifiedKFold, cross_val_predict

    wide = np.full((len(data.truth), data.worker.max() + 1), np.nan)
    wide[data.item, data.worker] = data.label
    points, scores = centred(features), []
    for penalty in (1, 0.3, 10, 100):
        labels = get_majority_vote_label(wide)
        for _ in range(3):
            model, folds = LogisticRegression(C=penalty, max_iter=500), StratifiedKFold(5)
            held_out = cross_val_predict(model, points, labels, cv=folds, method="predict_proba")
            found = get_label_quality_multiannotator(wide, held_out, verbose=False)
            labels = found["label_quality"]["consensus_label"].to_numpy()
            scores.append(100 * np.mean(labels == data.truth))
    return scores[0], max(scores)


def ours(data: LabelSet, features: np.ndarray | None) -> np.ndarray:
    return measure(estimate(data.problem(features)).probabilities, data.truth)


def compare(name: str, data: LabelSet, features: np.ndarray) -> None:
    peers = measure(crowd_kit_dawid_skene(data), data.truth)[0], *crowdlab(data, features)
    show(name, *peers, ours(data, None)[0], *ours(data, features)[:2])


def planned(name: str, data: LabelSet, features: np.ndarray, budget: int | None) -> None:
    rows = []
    for seed in SEEDS:
        run = data.replay(budget, seed, features=features, predict=budget is None)
        overall = measure(run.probabilities, data.truth)
        alone = run.probabilities[run.predicted], data.truth[run.predicted]
        rows.append([run.votes.sum(), *overall[:2], measure(*alone)[1] if run.predicted.any() else np.nan])
    answers, accuracy, *calibration = np.nanmean(rows, 0)
    show(name, round(answers), accuracy, min(row[1] for row in rows), *calibration)


def harm(name: str, make) -> None:
    rows = []
    for seed in SEEDS:
        data, features = make(np.random.default_rng(seed))
        trust = estimate(data.problem(features)).pictures.trust
        rows.append([ours(data, None)[0], ours(data, features)[0], trust])
    plain, pictured, trust = np.array(rows).T
    show(name, plain.mean(), pictured.mean(), max((plain - pictured).max(), 0.0), trust.mean())


def main() -> None:
    warnings.filterwarnings("ignore", "breaking ties", module="cleanlab")
    labelme, tasks = load("labelme")
    paths, features = folder_features(data_folder() / "images" / "labelme")
    scenes = features[[paths.index(task) for task in tasks]].astype(np.float32)
    paths, features = folder_features(data_folder() / "images" / "flowers")
    order = np.random.default_rng(0).permutation(len(paths))
    kinds = np.unique([path.split("/")[0] for path in paths], return_inverse=True)[1][order]
    flowers, rng = features[order].astype(np.float32), np.random.default_rng(100)
    sloppy, careful = (0.15, 0.2, 0.25, 0.3, 0.35), (0.03, 0.03, 0.03)

    show("accuracy, %", "Crowd-Kit", "CROWDLAB", "its best", "no pictures", "pictures", "calibration")
    compare("labelme, all 2,547 answers", labelme, scenes)
    for each in (2, 3):
        compare(f"flowers, {each} simulated answers each", simulate(rng, kinds, sloppy, each), flowers)

    print()
    show("chosen by the planner", "answers", "accuracy", "worst", "calibration", "predicted")
    for name, data, points in (
        ("labelme", labelme, scenes),
        ("flowers", simulate(rng, kinds, sloppy, 5), flowers),
    ):
        for budget in (100, 500, None):
            planned(f"{name}, {f'budget {budget}' if budget else 'until sure'}", data, points, budget)

    def unrelated(rng):
        return simulate(rng, rng.integers(5, size=1000), sloppy, 2), flowers

    def bursts(rng):
        frames = np.repeat(flowers[:50], 20, 0) + rng.normal(0, 0.005, flowers.shape)
        return simulate(rng, np.repeat(np.arange(50) % 5, 20), sloppy, 1), frames

    def unseen(overlap):
        return lambda rng: (
            simulate(rng, np.where(rng.random(1000) < 0.03, 5, kinds), careful, overlap),
            flowers,
        )

    def half_seen(rng):
        return simulate(rng, np.where(rng.random(1000) < 0.1, 0, kinds), careful, 2), flowers

    def rare(rng):
        kept = (kinds == 1) | (rng.random(1000) < 0.04)
        return simulate(rng, kinds[kept], careful, 1), flowers[kept]

    print()
    show("no harm: accuracy, %", "no pictures", "pictures", "worst loss", "trust")
    harm("labelme, shuffled features", lambda rng: (labelme, rng.permutation(scenes)))
    harm("classes unrelated to looks", unrelated)
    harm("50 scenes x 20 frames, unrelated", bursts)
    harm("an invisible class, 1 answer each", unseen(1))
    harm("an invisible class, 2 answers each", unseen(2))
    harm("a partly invisible class", half_seen)
    harm("four rare classes, 1 answer each", rare)


if __name__ == "__main__":
    main()
