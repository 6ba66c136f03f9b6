import os
from pathlib import Path

import pytest
from hypothesis import settings

from tests.makers import make_project

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_home(tmp_path_factory, monkeypatch):
    """Keep settings, logs and backups out of the real user's folders."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("CROWDDESK_HOME", str(home))
    return home


@pytest.fixture
def public_data():
    if "CROWDDESK_DATA" not in os.environ:
        pytest.skip("CROWDDESK_DATA is not set")
    return Path(os.environ["CROWDDESK_DATA"])


@pytest.fixture
def project(tmp_path):
    """Twelve images, and a label job "kinds" with the classes even and odd and an overlap of two."""
    with make_project(tmp_path) as project:
        project.add_job("kinds", "label", ["even", "odd"], overlap=2)
        yield project
