"""Asks for the folder that a coding agent is to work in."""

from pathlib import Path

from saywell.app.system.errors import BadInput
from saywell.app.system.projects.folder import checked_folder, holds_home, started_in
from saywell.ui.settings.controls import FormButton, TextField
from saywell.ui.settings.rows.row import Labelled
from saywell.ui.widgets.dialogs import pick_folder


class FolderRow(Labelled[TextField]):
    def __init__(self) -> None:
        self._browse = FormButton("browse", "Choose…", self._pick, "folder", accessible="Choose a folder")
        super().__init__("projectFolder", "Project folder", TextField("Where it will work"), "", self._browse)
        if not holds_home(here := started_in()):
            self.control.setText(str(here))

    def lacks(self) -> str:
        """Why the folder will not do. The keyboard is then on the way to another."""
        if not (given := self.control.text().strip()):
            self._browse.setFocus()
            return "Choose the folder of a project."
        try:
            if not holds_home(folder := checked_folder(given)):
                return ""
            fault = f"In {folder} the agent would have all your files. Choose the folder of a project."
        except BadInput as error:
            fault = str(error)
        self.control.setFocus()
        return fault

    def _pick(self) -> None:
        pick_folder(self.window(), Path.home(), self._picked)

    def _picked(self, folder: str) -> None:
        self.control.setText(folder)
        self.control.setFocus()  # so that Enter goes on, and does not open the picker again
