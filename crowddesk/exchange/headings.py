"""What the usual column headings mean, in spreadsheets and in other tools' files."""

import re

from crowddesk.images.formats import SUFFIXES

_HEADINGS = {
    "task": """task image img file filename filepath path photo picture item subject object sample question
        url imagefile imagepath imageurl photofile relativepath frame bild datei imagen fichier""",
    "worker": """worker performer annotator rater coder observer labeler labeller user reviewer judge person
        participant reader grader volunteer completedby labelledby labeledby annotatedby who""",
    "label": """label answer class category choice response rating annotation classification grade tag
        species decision vote""",
    "gold": "gold truth groundtruth truelabel goldlabel trueclass correctlabel golden",
    "odd": "odd oddoneout oddone outlier oddimage",
    "seconds": "seconds leadtime worktimeinseconds",
    "status": "assignmentstatus",
    "cancelled": "wascancelled",
    "abstention": "abstention",
    "simulated": "simulated",
    # Neither an annotator's column nor a label. The last three are Label Studio's.
    "aside": """id index no nr row unnamed0 note notes comment comments remark remarks date time timestamp folder
        taken total agreement consensus majority confidence createdat updatedat annotationid""",
}
_ROLES = {heading: role for role, headings in _HEADINGS.items() for heading in headings.split()}
_NUMBERED = re.compile(r"([a-z]+?)[ _.\-]*(\d+|(?<=[ _.\-]).+)")
_IMAGE = re.compile(rf"\.({'|'.join(sorted(SUFFIXES))})(\?.*)?\Z", re.I)
_TASK_PREFIXES = ("input.", "input:", "data.")
_LABEL_PREFIXES = ("answer.", "output:", "choices.")


def plain(heading: str) -> str:
    """Such as "workerid" for "Worker ID"."""
    return re.sub(r"[\W_]+", "", heading.casefold())


def role_of(heading: str) -> str:
    """One of the keys of `_HEADINGS`, or nothing."""
    if heading.casefold().startswith(_LABEL_PREFIXES):
        return "label"
    if heading.casefold().startswith(_TASK_PREFIXES):
        return "task"
    word = plain(heading)
    stem = _ROLES.get(re.sub(r"(ids?|name|s)\Z", "", word), "")
    return _ROLES.get(word) or (stem if stem in ("task", "worker", "label") else "")


def names_an_annotator(heading: str) -> bool:
    """Such as "Rater 2", "label_ana" or "A0001"."""
    match = _NUMBERED.fullmatch(heading.casefold())
    return bool(match and (_ROLES.get(match[1]) in ("worker", "label") or match[1] in ("a", "r", "w")))


def looks_like_image(text: str) -> bool:
    return _IMAGE.search(text) is not None
