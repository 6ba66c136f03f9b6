"""Which answer records stand: each annotator's latest on each question, unless it was undone."""

import numpy as np

from crowddesk.methods.hashing import mix
from crowddesk.methods.problem import Bools, Ints
from crowddesk.project.answer_records import AnswerRecords, Verdict
from crowddesk.project.ids import Ids


def unreplaced(records: AnswerRecords) -> Bools:
    """The records that no other of these replaces."""
    return ~np.isin(records.id, records.replaces[records.replaces != 0])


def settle(records: AnswerRecords, keys: Ids, annotators: Ids) -> tuple[Bools, list[Ints]]:
    """The rows that stand, and the conflicts among them.

    A conflict is one person answering one question differently in two places that did not know of each
    other. It is given as rows, the standing one first: the longest history, and then the highest id.
    """
    stands = unreplaced(records) & (records.verdict != Verdict.UNDONE)
    who_what = keys + mix(annotators).view(np.int64)
    ordered = np.sort(who_what[stands])
    repeated = ordered[1:][ordered[1:] == ordered[:-1]]
    if not len(repeated):
        return stands, []
    rows = np.flatnonzero(stands & np.isin(who_what, repeated))
    rows = rows[np.lexsort((records.id[rows], records.depth[rows], who_what[rows]))[::-1]]
    first = np.append(True, who_what[rows][1:] != who_what[rows][:-1])
    stands[rows[~first]] = False
    starts, group = np.flatnonzero(first), np.cumsum(first) - 1
    winner = rows[starts][group]
    differs = (records.choice[rows] != records.choice[winner]) | (
        records.verdict[rows] != records.verdict[winner]
    )
    ends = np.append(starts[1:], len(rows))
    return stands, [rows[starts[each] : ends[each]] for each in np.unique(group[differs])]
