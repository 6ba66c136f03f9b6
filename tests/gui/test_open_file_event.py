import subprocess
import sys

AS_ON_A_MAC = """
import sys
from PySide6.QtCore import QUrl
from PySide6.QtGui import QFileOpenEvent
from crowddesk.gui import app
from tests.gui.driving import settle

application = app._MacApplication([])
window = app.Window()
application.sendEvent(application, QFileOpenEvent(QUrl.fromLocalFile(sys.argv[1])))
settle()
print(window.workspace.desk.overview.jobs[0].name, flush=True)
app.end(window, 0)
"""


def test_a_file_that_the_finder_names_is_opened(project, pytestconfig):
    command = [sys.executable, "-c", AS_ON_A_MAC, project.path]
    assert subprocess.check_output(command, cwd=pytestconfig.rootpath, text=True).strip() == "kinds"
