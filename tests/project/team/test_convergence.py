"""Copies that are worked on apart and merged in any order end up with the same records and results."""

import os
import random
import shutil
import tempfile
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from unittest import mock

import numpy as np
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule

from crowddesk import Project
from crowddesk.errors import InputError
from crowddesk.project.results import centroid_results, label_results
from crowddesk.project.team.check import check
from crowddesk.project.team.conflicts import open_conflicts, settle_conflicts
from crowddesk.project.team.hand_out import hand_out
from crowddesk.project.team.history import past_merges, revert
from crowddesk.project.team.merge import merge
from crowddesk.project.team.parcel import all_ids
from crowddesk.project.team.ranges import IdRanges
from crowddesk.project.team.reply import send_back
from tests.makers import make_image, make_project, work

COPIES = 4
copies = st.integers(0, COPIES - 1)
names = st.sampled_from(["Ana", " ana", "Anna", "Ben"])
class_names = st.sampled_from(["even", "odd", "ODD", "other"])
jobs = st.sampled_from(["kinds", "typical"])
picks = st.integers(0, 5)


def pick(options, number):
    return options[number % len(options)]


def records(project):
    answers = project.store.answers.all()
    return set(project.store.facts.everything()), answers.take(np.argsort(answers.id)).pack()


def results(project):
    labels, typical = project.snapshot("kinds"), project.snapshot("typical")
    return (
        project.jobs.all(),
        project.people.all(),
        labels.paths(),
        labels.classes,
        labels.record_ids.tolist(),
        label_results(labels).labels.tolist(),
        typical.record_ids.tolist(),
        centroid_results(typical).ranking.tolist(),
        sorted((each.about, len(each.options)) for each in open_conflicts(project).listed),
    )


class Copies(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.stack = ExitStack()
        self.root = Path(self.stack.enter_context(tempfile.TemporaryDirectory()))
        self.copies = []
        self.files = 0
        self.strays = False

    @initialize(seed=st.integers(0, 99))
    def start(self, seed):
        self.stack.enter_context(mock.patch("secrets.randbits", random.Random(seed).getrandbits))
        self.clock = self.stack.enter_context(mock.patch("crowddesk.project.sitting.time")).time
        self.clock.return_value = 1.8e9
        with make_project(self.root / "0", 5) as project:
            project.add_job("kinds", "label", ["even", "odd"], overlap=3)
            job = project.add_job("typical", "centroid", overlap=1)
            project.jobs.update(job, settings=replace(job.settings, passes=1, cycles=3))
        for number in range(1, COPIES):
            shutil.copytree(self.root / "0", self.root / str(number))
        self.copies = [Project.open(self.root / str(number) / "test.crowddesk") for number in range(COPIES)]

    @rule(copy=copies, job=jobs, name=names, choice=picks, count=st.integers(1, 6), undone=st.integers(0, 2))
    def answer_and_undo(self, copy, job, name, choice, count, undone):
        work(self.copies[copy], job, name, lambda question: pick(question.options, choice), count)
        for _ in range(undone):
            self.copies[copy].undo(job, name)

    @rule(years=st.integers(-50, 50))
    def set_the_clock(self, years):
        self.clock.return_value = 1.8e9 + years * 3.15e7

    @rule(copy=copies, which=picks, name=class_names, how=st.sampled_from(["rename", "add", "join", "gold"]))
    def change_a_class(self, copy, which, name, how):
        project = self.copies[copy]
        classes = project.jobs.classes(project.jobs.get("kinds"))
        one = pick(classes.all(), which).id
        with suppress(InputError):  # the name is taken
            if how == "rename":
                classes.rename(one, name)
            elif how == "add":
                classes.add(name)
            elif how == "join":
                classes.join(one, classes.ensure([name])[0])
            else:
                project.curate("kinds").set_gold({int(project.images.index().ids[0]): one})

    @rule(copy=copies, which=picks, name=names, how=st.sampled_from(["rename", "join", "separate", "give"]))
    def change_a_person(self, copy, which, name, how):
        people = self.copies[copy].people
        [named] = people.ensure([name])
        one = pick(sorted(people.names().spelled), which)
        with suppress(InputError):  # the name is taken
            if how == "rename":
                people.rename(one, f"{name} B")
            elif how == "join":
                people.join(one, named)
            elif how == "separate":
                people.separate(one)
            elif sittings := people.sittings():
                people.give_sitting(pick(sittings, which).id, name)

    @rule(copy=copies, name=st.integers(5, 7), picture=st.integers(5, 7))
    def add_an_image(self, copy, name, picture):
        make_image(self.root / str(copy) / "images" / f"img{name}.png", picture)
        self.copies[copy].rescan()

    @rule(copy=copies, overlap=st.integers(1, 3))
    def change_the_overlap(self, copy, overlap):
        job = self.copies[copy].jobs.get("kinds")
        self.copies[copy].jobs.update(job, settings=replace(job.settings, overlap=overlap))

    @rule(copy=copies, into=copies, job=jobs, name=names, choice=picks)
    def hand_out_and_return(self, copy, into, job, name, choice):
        self.files += 1
        [path] = hand_out(self.copies[copy], [name], self.root / f"{self.files}.out", pictures="none")
        with Project.open(path) as theirs:
            work(theirs, job, name, lambda question: pick(question.options, choice), 3)
            send_back(theirs, path.with_suffix(".reply"))
        self.strays |= copy != into
        merge(self.copies[into], [path.with_suffix(".reply")])

    @rule(into=copies, others=st.lists(copies, min_size=1, max_size=3))
    def merge_some(self, into, others):
        expected = IdRanges.union(all_ids(self.copies[each].store) for each in (into, *others))
        merge(self.copies[into], [self.copies[other].path for other in others])
        assert all_ids(self.copies[into].store) == expected

    @rule(into=copies, other=copies)
    def merge_and_revert(self, into, other):
        project = self.copies[into]
        before = records(project)
        if merge(project, [self.copies[other].path]).records:
            revert(project, past_merges(project.store)[0].id)
        # A reply to another copy's hand-out can be about images or classes that only this merge brought.
        assert records(project)[0] >= before[0] if self.strays else records(project) == before

    @rule(copy=copies, which=picks)
    def revert_an_earlier_merge_and_merge_again(self, copy, which):
        project = self.copies[copy]
        if merges := past_merges(project.store):
            self.files += 1
            project.store.database.copy_to(self.root / f"{self.files}.before")
            before, past = records(project), pick(merges, which)
            others = all_ids(project.store) - past.held
            revert(project, past.id)
            assert not others - all_ids(project.store)
            results(project)
            merge(project, [self.root / f"{self.files}.before"])
            assert records(project) == before

    @rule(copy=copies, option=picks)
    def settle(self, copy, option):
        project = self.copies[copy]
        listed = open_conflicts(project).listed
        chosen = [(each, option % len(each.options)) for each in listed if not isinstance(each.rivals, list)]
        settle_conflicts(project, chosen or [(each, option % len(each.options)) for each in listed[:1]])

    @rule(copy=copies)
    def reopen(self, copy):
        self.copies[copy].close()
        self.copies[copy] = Project.open(self.copies[copy].path)

    def teardown(self):
        with self.stack:
            for project in self.copies:
                self.stack.callback(project.close)
            if self.copies:
                self.converge(*self.copies)

    def converge(self, a, b, c, d):
        everything = IdRanges.union(all_ids(project.store) for project in self.copies)
        merge(b, [c.path])
        merge(a, [d.path, b.path, d.path])  # twice, and by way of a third
        merge(d, [b.path])
        merge(d, [a.path])
        merge(c, [a.path, b.path])
        merge(b, [d.path])
        assert all_ids(a.store) == everything
        assert records(a) == records(b) == records(c) == records(d)
        with Project.open(d.path) as afresh:
            assert results(a) == results(b) == results(c) == results(afresh)
        check(a.path)


TestCopies = Copies.TestCase
TestCopies.settings = settings(
    settings.default,
    max_examples=int(os.environ.get("CROWDDESK_EXAMPLES", 6)),
    stateful_step_count=30,
    phases=[Phase.generate],
)
