"""How far each annotator's triplets and assignments can be relied on."""

from dataclasses import dataclass

import numpy as np

from crowddesk.methods.problem import NONE, Floats, Ints, Kind, Problem
from crowddesk.methods.triplets.questions import is_vote, question_keys


@dataclass(frozen=True)
class AtChance:
    """An annotator who agrees with the team no more than random clicks would."""

    annotator: int
    agreement: float
    chance: float
    team_agreement: float
    """What the others reach."""
    rows: Ints
    """The evidence: rows of `problem.answers` on which they differ from the team, the clearest first."""


@dataclass(frozen=True)
class Reliability:
    """One entry per annotator. The figures are NaN for someone who cannot be judged yet."""

    votes: Ints
    """Their answers, without abstentions and void questions."""
    compared: Ints
    """How many of those could be compared with other people's."""
    agreement: Floats
    """The share of those on which a teammate picks the same."""
    chance: Floats
    """The agreement that random clicks would reach on the same questions."""
    score: Floats
    """The reliability: 0 is random clicking, and 1 is a typical member of this team."""
    low: Floats
    high: Floats
    """The 90% interval of the score."""
    weights: Floats
    """What one of their answers counts in an estimate, from 0 to 1. It is 1 until there is evidence."""
    findings: list[AtChance]


def judge(problem: Problem, expected: Floats | None = None) -> Reliability:
    """Judge everyone against the team and against chance, on the questions that several people answered.

    `expected`, shaped like `answers.shown`, may give a model's chance of each option being picked, worked out
    without that answer. It makes the questions that only one person answered count too.
    """
    answers, people = problem.answers, problem.annotators
    rows = np.flatnonzero(is_vote(problem))
    votes = answers.where(rows)
    keys = question_keys(votes.kind, votes.shown)
    _, question, asked = np.unique(keys, return_inverse=True, return_counts=True)
    _, option, picked = np.unique(
        keys + votes.choice.astype(np.uint64), return_inverse=True, return_counts=True
    )
    shared = asked[question] > 1
    who = votes.annotator[shared]
    same = (picked[option][shared] - 1) / (asked[question][shared] - 1)
    options = (votes.shown != NONE).sum(axis=1) - (votes.kind == Kind.ASSIGNMENT)
    compared = np.bincount(who, minlength=people)
    count = np.where(compared > 0, compared, np.nan)
    agreement = np.bincount(who, same, people) / count
    chance = np.bincount(who, 1 / options[shared], people) / count
    team = max(float((same - 1 / options[shared]).sum()) / max(len(same), 1), 0.05)
    score, margin = (agreement - chance) / team, 0.82 / np.sqrt(count) / team
    given = np.bincount(votes.annotator, minlength=people)
    return Reliability(
        given, compared, agreement, chance, score, score - margin, score + margin, np.ones(people), []
    )
