import os
import subprocess
import sys
from pathlib import Path

import crowddesk
from crowddesk.folders import user_folder
from crowddesk.gui.self_test.runner import Skipped, expect, run_steps


def test_it_passes_and_leaves_the_users_folders_alone(own_home):
    ended = subprocess.run(
        [sys.executable, "-m", "crowddesk", "--self-test"],
        cwd=Path(crowddesk.__file__).parent.parent,
        capture_output=True,
        encoding="utf-8",
    )
    assert ended.returncode == 0, ended.stdout + ended.stderr
    assert ended.stdout.splitlines()[-1] == "The self-test passed."
    assert "Traceback" not in ended.stderr
    assert not [path for path in own_home.rglob("*") if path.is_file()]


def test_a_failure_is_reported_and_the_rest_still_runs(own_home, capsys):
    used = []

    def skip(folder):
        raise Skipped("not here")

    def write(folder):
        used.append(user_folder("backups"))
        return "written"

    status = run_steps([("One", lambda folder: expect(False, "it broke")), ("Two", skip), ("Three", write)])
    assert status == 1
    assert capsys.readouterr().out.splitlines() == [
        "FAILED   One: it broke",
        "skipped  Two: not here",
        "ok       Three: written",
        "The self-test failed: One.",
    ]
    assert not used[0].exists()
    assert os.environ["CROWDDESK_HOME"] == str(own_home)
