"""What can be imported and exported, in the words that the window and `--help` share."""

from typing import NamedTuple

LAYOUTS = {
    "long": "Answers, one in each row",
    "wide": "Answers, a column for each annotator",
    "gold": "Gold labels",
    "triplets": "Odd-one-out answers",
    "facts": "Facts about the images",
}


class Offer(NamedTuple):
    title: str
    summary: str
    kinds: tuple[str, ...]
    """The kinds of job that have it."""
    suffix: str = ".csv"
    """Empty for a folder."""


_ALL = ("label", "centroid", "cluster")
EXPORTS = {
    "labels": Offer("Labels", "Each image's label, confidence and class probabilities", ("label",)),
    "ranking": Offer("Ranking", "The images from typical to odd, with their scores", ("centroid",)),
    "clusters": Offer("Clusters", "Each image's cluster, and how typical of it the image is", ("cluster",)),
    "report": Offer("Report", "Results, annotators and methods on one page that prints", _ALL, ".html"),
    "workbook": Offer("Excel workbook", "All the tables in one file", _ALL, ".xlsx"),
    "folders": Offer("Image folders", "Copies of the images, sorted into folders", ("label", "cluster"), ""),
    "answers": Offer("Answers", "Every answer, one in each row", _ALL),
    "wide": Offer("Answers side by side", "A row for each image, a column for each annotator", ("label",)),
    "annotators": Offer("Annotators", "Each person's answers, pace and reliability", _ALL),
    "confusion": Offer("Confusion matrices", "What each person answers for each class", ("label",)),
    "agreement": Offer("Agreement", "Krippendorff's alpha, and Fleiss' and Cohen's kappa", ("label",)),
    "triplets": Offer("Triplets for cblearn", "Three indices a row, the odd one first", _ALL[1:]),
    "comparisons": Offer("Comparisons for cblearn", "Assignments as anchor, near and far", ("cluster",)),
    "label-studio": Offer("Label Studio", "Tasks with all their annotations", ("label",), ".json"),
}
