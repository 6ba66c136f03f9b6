"""Check the exports with the programs that they are meant for, on the labelme photos and answers.

Needs crowd-kit, cleanlab, cblearn and datasets beside CrowdDesk:  python -m benchmarks.readers
"""

import os
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import crowddesk
from benchmarks.data import data_folder
from crowddesk.cli.main import main as command
from crowddesk.project.questions import Abstention

# Names that a loader could take for a split, a formula, a path or a missing value.
NAMES = ["train", "=1+1", "../x", "forêt", "<b>x</b>", "test", ".hidden", "__x"]


def run(*words: object) -> None:
    assert command(list(map(str, words))) == 0


def export(what: str, job: str, name: str = "out.csv") -> Path:
    run("export", "p.crowddesk", what, "--job", job, "-o", name)
    return Path(name)


def accuracy(found: pd.Series, truth: pd.Series) -> float:
    share = (found[truth.index] == truth).mean()
    assert share > 0.75, "a plain vote does better, so the export was misread"
    return share


def check_crowd_kit(truth: pd.Series) -> str:
    from crowdkit.aggregation import DawidSkene

    answers = pd.read_csv(export("answers", "scenes"))
    assert answers.label.isna().sum() == 1, "the abstention"
    found = DawidSkene().fit_predict(answers.dropna(subset="label"))
    ours = pd.read_csv(export("labels", "scenes"), index_col="image").label
    columns = pd.read_csv(data_folder() / "labels" / "labelme" / "answers.csv")
    direct = crowddesk.aggregate(columns.task, columns.worker, columns.label, gold=truth[:0])
    assert pd.Series(direct.labels, direct.tasks)[ours.index].eq(ours).mean() > 0.99
    return f"its Dawid-Skene is {accuracy(found, truth):.1%} right"


def check_cleanlab(truth: pd.Series) -> str:
    from cleanlab.multiannotator import get_label_quality_multiannotator

    wide = pd.read_csv(export("wide", "scenes"), index_col="task")
    chances = pd.read_csv(export("labels", "scenes"), index_col="image").filter(like="p_").loc[wide.index]
    result = get_label_quality_multiannotator(wide, chances.to_numpy(), verbose=False)
    found = result["label_quality"].consensus_label
    return f"its consensus is {accuracy(found, truth):.1%} right"


def check_cblearn() -> str:
    """A simulated annotator judges by a number for each image, which the embedding should find again."""
    from cblearn.embedding import SOE
    from cblearn.preprocessing import triplets_from_oddoneout

    run("add-job", "p.crowddesk", "line", "--kind", "centroid", "--sample", 20, "--overlap", 1)
    with crowddesk.Project.open("p.crowddesk") as project:
        project.people.add_simulated("Simulated")
        paths = project.snapshot("line").paths()
        place = dict(zip(paths, np.random.default_rng(0).random(len(paths)), strict=True))
        while question := project.next_question("line", "Simulated"):
            low, middle, high = sorted(question.options, key=place.get)
            project.answer(question, low if 2 * place[middle] > place[low] + place[high] else high)
    triplets = triplets_from_oddoneout(pd.read_csv(export("triplets", "line")).iloc[:, :3].to_numpy())
    found = SOE(n_components=1, n_init=30, random_state=0).fit_transform(triplets)[:, 0]
    index = pd.read_csv(export("ranking", "line"), index_col="image")["index"]
    correlation = abs(np.corrcoef(found[index[paths].astype(int)], list(place.values()))[0, 1])
    assert correlation > 0.8, correlation
    return f"its embedding correlates at {correlation:.2f} with the simulated annotator's scale"


def check_datasets() -> str:
    from datasets import load_dataset

    answers = pd.read_csv(data_folder() / "labels" / "labelme" / "answers.csv")
    answers.assign(label=np.array(NAMES)[answers.label]).to_csv("named.csv", index=False)
    run("import", "p.crowddesk", "named.csv", "--job", "named")
    loaded = load_dataset(
        "imagefolder", data_dir=str(export("folders", "named", "sorted")), cache_dir="cache"
    )
    assert list(loaded) == ["train"]
    images = loaded["train"]
    assert {label.removeprefix("'") for label in images["label"]} == set(NAMES)
    assert len(images) == 1000 and images[0]["image"].size
    return f"{len(images):,} images in one split, with all {len(NAMES)} class names"


def main() -> None:
    data = data_folder().resolve()
    truth = pd.read_csv(data / "labels" / "labelme" / "truth.csv", index_col="task").label
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"CROWDDESK_HOME": folder, "CROWDDESK_DATA": str(data), "HF_HUB_OFFLINE": "1"}
        os.chdir(folder)
        run("new", "p.crowddesk", data / "images" / "labelme")
        run("import", "p.crowddesk", data / "labels" / "labelme" / "answers.csv", "--job", "scenes")
        with crowddesk.Project.open("p.crowddesk") as project:
            project.answer(project.next_question("scenes", "Simulated"), Abstention.CANT_TELL)
        found = {
            "Crowd-Kit": check_crowd_kit(truth),
            "cleanlab": check_cleanlab(truth),
            "cblearn": check_cblearn(),
            "datasets": check_datasets(),
        }
    print(*(f"| {reader} | {result} |" for reader, result in found.items()), sep="\n")


if __name__ == "__main__":
    main()
