from types import SimpleNamespace

import pytest

from crowddesk.gui.kit.widgets import column
from tests.gui.driving import settle
from tests.gui.results.labels.teams import labelled_project


@pytest.fixture
def show(open_desk, tmp_path):
    """Shows a view of a made-up label job. `snapshot()` reads what is in the file afterwards."""

    def show(view_class, prepare=None, **options):
        with labelled_project(tmp_path, **options) as project:
            if prepare:
                prepare(project)
        desk = open_desk(project.path)
        job, host = desk.overview.jobs[0], desk.parent()
        view = view_class(desk, job.id)
        host.setLayout(column(view))
        host.resize(1020, 560)
        host.show()
        host.activateWindow()
        settle()
        return SimpleNamespace(view=view, desk=desk, host=host, snapshot=lambda: desk.snapshot(job.id))

    return show
