import shutil

import numpy as np
import pytest

from crowddesk import Project
from crowddesk.errors import InputError
from crowddesk.methods.planning import Settings
from crowddesk.project.cluster_edits import ClusterEdits, cluster_job
from crowddesk.project.results import cluster_results
from crowddesk.project.status import keeping_going
from tests.makers import make_project, number, work

KINDS = [set(range(kind, 24, 3)) for kind in range(3)]


def far(a, b):
    return 100 * (a % 3 != b % 3) + a * b % 7


def by_thirds(question):
    """An annotator for whom the remainder by three is an image's kind."""
    place = [number(image) for image in question.images]
    if question.kind == "assignment":
        return question.options[int(np.argmin([far(p, place[0]) for p in place[1:]]))]
    return question.options[int(np.argmin([far(place[i - 1], place[i - 2]) for i in range(3)]))]


def answer_more(project, count=60):
    project.jobs.update(project.jobs.get("groups"), settings=keeping_going(project.snapshot("groups"), count))
    assert work(project, "groups", "Ana", by_thirds)


class Seen:
    """The clusters as the lead sees them now, with images by their numbers."""

    def __init__(self, project):
        self.snapshot = project.snapshot("groups")
        self.estimate = cluster_results(self.snapshot)
        self.edits = ClusterEdits(self.snapshot, self.estimate)
        self.numbers = np.array([number(path) for path in self.snapshot.paths()])
        members = [set(self.numbers[items].tolist()) for items in self.estimate.members]
        self.clusters = dict(zip(self.edits.names, members, strict=True))

    def items(self, *numbers):
        return np.flatnonzero(np.isin(self.numbers, numbers))

    def of(self, image):
        return int(self.estimate.assignments[self.items(image)[0]])

    def name(self, image):
        return self.edits.names[self.of(image)]


@pytest.fixture(scope="module")
def answered(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clustered")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CROWDDESK_HOME", str(folder / "home"))
        with make_project(folder, 24) as project:
            project.add_job("groups", "cluster", team=("Ana",), settings=Settings(k=3))
            answer_more(project, 240)
            assert sorted(Seen(project).clusters.values(), key=min) == KINDS
    return folder


@pytest.fixture
def project(answered, tmp_path):
    with Project.open(shutil.copytree(answered, tmp_path / "copy") / "test.crowddesk") as project:
        yield project


def test_a_name_stays_with_its_cluster_as_answers_arrive(project):
    seen = Seen(project)
    seen.edits.rename(project, seen.of(1), "  Ones  &  <b>twos ")
    answer_more(project)
    seen = Seen(project)
    assert seen.clusters["Ones & <b>twos"] == KINDS[1]
    with pytest.raises(InputError, match="already a cluster called"):
        seen.edits.rename(project, seen.of(0), "ones & <B>twos")


def test_a_merge_outlasts_answers_against_it_and_keeps_the_given_name(project):
    seen = Seen(project)
    seen.edits.rename(project, seen.of(0), "Zeros")
    seen = Seen(project)
    seen.edits.merge(project, seen.of(0), seen.of(1))
    answer_more(project)
    assert Seen(project).clusters["Zeros"] == KINDS[0] | KINDS[1]


def test_a_split_outlasts_answers_against_it(project):
    seen = Seen(project)
    part = seen.edits.split_off(seen.of(0))
    seen.edits.move(project, part, None)
    answer_more(project)
    clusters, moved = Seen(project).clusters, set(seen.numbers[part].tolist())
    assert moved and moved < KINDS[0]
    assert (clusters["Cluster 4"], clusters[seen.name(0)]) == (moved, KINDS[0] - moved)


@pytest.mark.parametrize("count", [1, 3, 7])
def test_a_move_takes_just_those_images_and_renumbers_nothing(project, count):
    seen = Seen(project)
    moved = sorted(KINDS[0])[:count]
    seen.edits.move(project, seen.items(*moved), seen.of(1))
    expected = {
        seen.name(0): KINDS[0] - {*moved},
        seen.name(1): KINDS[1] | {*moved},
        seen.name(2): KINDS[2],
    }
    assert Seen(project).clusters == expected
    answer_more(project)
    assert Seen(project).clusters == expected


def test_moves_made_before_the_next_result_all_hold(project):
    seen = Seen(project)
    for image in (0, 3, 6, 9, 12):
        seen.edits.move(project, seen.items(image), seen.of(1))
    clusters = Seen(project).clusters
    assert (clusters[seen.name(0)], clusters[seen.name(1)]) == ({15, 18, 21}, KINDS[1] | {0, 3, 6, 9, 12})


def test_a_name_survives_moving_the_centroid_away(project):
    seen = Seen(project)
    seen.edits.rename(project, seen.of(0), "Zeros")
    seen = Seen(project)
    centroid = seen.estimate.centroids[[seen.of(0)]]
    seen.edits.move(project, centroid, seen.of(1))
    assert Seen(project).clusters["Zeros"] == KINDS[0] - {seen.numbers[centroid[0]]}


def test_undo_and_release_give_the_answers_their_say_again(project):
    seen = Seen(project)
    seen.edits.merge(project, seen.of(0), seen.of(1))()
    assert Seen(project).clusters == seen.clusters
    seen.edits.merge(project, seen.of(0), seen.of(1))
    merged = Seen(project)
    merged.edits.release(project, merged.of(0))
    assert Seen(project).clusters == seen.clusters


def test_named_clusters_become_classes_with_their_centroids_as_examples(project):
    seen = Seen(project)
    seen.edits.rename(project, seen.of(0), "Zeros")
    with pytest.raises(InputError, match="at least two"):
        Seen(project).edits.label_job(range(3))
    seen.edits.rename(project, seen.of(2), "Twos")
    seen = Seen(project)
    job = seen.edits.label_job([seen.of(image) for image in range(3)]).start(project, "labels")
    centroids = seen.snapshot.images[seen.estimate.centroids]
    assert [(each.name, each.example) for each in project.jobs.classes(job).all()] == [
        ("Zeros", centroids[seen.of(0)]),
        ("Twos", centroids[seen.of(2)]),
    ]
    assert (project.snapshot(job).problem.n, job.team) == (24, ("Ana",))


def test_a_cluster_starts_a_centroid_job_and_that_a_cluster_job(project):
    seen = Seen(project)
    draft = seen.edits.centroid_job(seen.of(2))
    name, images, answers = draft.proposal(project)
    typical = project.snapshot(draft.start(project, name))
    assert (images, answers > 0, draft.proposal(project)[0]) == (8, True, f"{name} (2)")
    groups = project.snapshot(cluster_job(typical).start(project, "again"))
    assert (typical.job.kind, groups.job.kind) == ("centroid", "cluster")
    assert set(map(number, typical.paths())) == set(map(number, groups.paths())) == KINDS[2]
