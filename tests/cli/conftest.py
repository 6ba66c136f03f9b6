import pytest

from crowddesk.cli.main import main
from tests.makers import make_image


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs a command beside six images and their answers, and returns its status, output and errors."""
    monkeypatch.chdir(tmp_path)
    for number in range(6):
        make_image(tmp_path / "photos" / ("even", "odd")[number % 2] / f"{number}.png", number)
    rows = [f"{n}.png,{who},{('even', 'odd')[n % 2]}\n" for n in range(6) for who in ("Ana", "Zoë")]
    (tmp_path / "answers.csv").write_text("task,worker,label\n" + "".join(rows), "utf-8")

    def run(line, expect=0):
        try:
            status = main(line.split())
        except SystemExit as stop:
            status = stop.code
        printed = capsys.readouterr()
        assert bool(status) == bool(expect), printed.err
        return printed

    run("new p.crowddesk photos")
    return run
