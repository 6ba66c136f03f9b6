import os
from pathlib import Path

import pytest
from hypothesis import settings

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
