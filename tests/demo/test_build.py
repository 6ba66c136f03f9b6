from crowddesk import Project
from crowddesk.demo import build
from crowddesk.project.status import job_status


def test_the_demo_has_a_job_of_each_kind_that_a_newcomer_can_join(tmp_path, monkeypatch):
    monkeypatch.setattr(build, "IMAGES_PER_KIND", 6)
    monkeypatch.setattr(build, "TURN", 3)
    monkeypatch.setattr(build, "JOBS", [(job, 12) for job, _ in build.JOBS])
    path = build.make_demo(tmp_path)
    with Project.open(path) as project:
        assert all(person.simulated for person in project.people.all())
        assert [job.kind for job in project.jobs.all()] == ["label", "centroid", "cluster"]
        for job in project.jobs.all():
            status = job_status(project.snapshot(job))
            assert (list(status.by_annotator.values()), status.finished) == ([3] * 4, False)
            question = project.next_question(job, "Newcomer")
            assert project.preview(question.images[0]).width > 100
            project.answer(question, question.options[0])

    with Project.open(build.make_demo(tmp_path)) as project:
        assert job_status(project.snapshot("Groups")).by_annotator["Newcomer"] == 1
