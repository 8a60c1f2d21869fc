import os
import subprocess
import sys

import pytest

# In a process of its own, since Qt looks its settings' folder up once.
OPENS_A_FILE_DIALOG = """
import pathlib, shiboken6
from PySide6.QtWidgets import QApplication, QFileDialog
from saywell.ui.window.saved_state import SavedWindowState

app = QApplication([])
SavedWindowState(pathlib.Path.home() / "saywell/window.ini")
dialog = QFileDialog()
dialog.open()
shiboken6.delete(dialog)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have a file dialog of their own")
def test_qts_file_dialog_keeps_its_history_in_saywells_folder(tmp_path):
    env = os.environ | {"HOME": str(tmp_path), "XDG_CONFIG_HOME": str(tmp_path / "config")}
    subprocess.run([sys.executable, "-c", OPENS_A_FILE_DIALOG], env=env, check=True)
    assert list(tmp_path.rglob("QtProject.conf")) == [tmp_path / "saywell/QtProject.conf"]
