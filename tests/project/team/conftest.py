import shutil

import pytest

from crowddesk import Project


@pytest.fixture
def copy_of(tmp_path):
    """Opens a plain copy of a project's file, made as a file manager would."""
    opened = []

    def copy_of(project):
        path = shutil.copyfile(project.path, tmp_path / f"copy{len(opened)}.crowddesk")
        opened.append(Project.open(path))
        return opened[-1]

    yield copy_of
    for project in opened:
        project.close()
