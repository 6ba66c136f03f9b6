"""Running the steps away from the user's own files, and reporting on them."""

import os
import shutil
import sys
import tempfile
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from crowddesk import __version__
from crowddesk.errors import InputError
from crowddesk.gui import display
from crowddesk.images import model

Step = Callable[[Path], str]
"""Works in the given folder, and says what it has checked."""


class Skipped(Exception):
    """A step that cannot be done in this installation, through no fault of it."""


def expect(holds: object, otherwise: str) -> None:
    if not holds:
        raise AssertionError(otherwise)


def run() -> int:
    """Returns the exit status."""
    if display.problem():
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    if reason := display.problem():
        raise InputError(reason)
    from crowddesk.gui.self_test import screens, steps

    print(f"CrowdDesk {__version__} on {sys.platform}", flush=True)
    return run_steps(
        [
            ("Modules", steps.load_modules),
            ("Formats", steps.decode_formats),
            ("Project", steps.make_project),
            ("Picture model", steps.learn_from_pictures),
            ("Answering", screens.answer),
            ("Hand-out", steps.hand_out_and_merge),
            ("Methods", steps.run_methods),
            ("Result views", screens.view_results),
            ("Export and import", steps.export_and_import),
            ("Help", screens.read_help),
        ]
    )


def run_steps(steps: Sequence[tuple[str, Step]]) -> int:
    failed = []
    with _own_folder() as folder:
        for name, step in steps:
            try:
                outcome = f"ok       {name}: {step(folder)}"
            except Skipped as reason:
                outcome = f"skipped  {name}: {reason}"
            except Exception as error:
                outcome = f"FAILED   {name}: {error}"
                failed.append(name)
                print(traceback.format_exc(), file=sys.stderr, flush=True)
            print(outcome, flush=True)
    print(f"The self-test failed: {', '.join(failed)}." if failed else "The self-test passed.")
    return int(bool(failed))


@contextmanager
def _own_folder() -> Iterator[Path]:
    """While it lasts, settings, logs and backups go there too. The user's picture model is copied in."""
    users_model, users_home = model.model_file(), os.environ.get("CROWDDESK_HOME")
    with tempfile.TemporaryDirectory(prefix="crowddesk-self-test-", ignore_cleanup_errors=True) as folder:
        os.environ["CROWDDESK_HOME"] = folder
        try:
            if users_model.is_file() and not model.is_installed():
                shutil.copyfile(users_model, model.model_file())
            yield Path(folder)
        finally:
            del os.environ["CROWDDESK_HOME"]
            if users_home is not None:
                os.environ["CROWDDESK_HOME"] = users_home
