import subprocess
import sys

PROGRAM = """
import sys, threading

def watch(event, arguments):
    uses_qt = event == "exec" and "gui" in Path(arguments[0].co_filename).parts[-4:]
    if uses_qt and threading.current_thread() is not threading.main_thread():
        print("off the main thread:", arguments[0].co_filename)

from pathlib import Path
sys.addaudithook(watch)
from crowddesk.gui import app
from crowddesk.gui.window import Window
from tests.gui.driving import settle

application, window = app.start(), Window()
settle()
window.reopen(Path(sys.argv[1]))
settle()
window.workspace.show_results()
settle()
print("tabs:", window.workspace.lead.page.tabs.count() > 0, flush=True)
app.end(window, 0)
"""


def test_screens_are_imported_on_the_main_thread_only(project, pytestconfig):
    command = [sys.executable, "-c", PROGRAM, project.path]
    run = subprocess.run(command, capture_output=True, text=True, cwd=pytestconfig.rootpath, check=True)
    assert run.stdout.splitlines() == ["tabs: True"]
