"""Finds a project's files in a response, such as `cart.py:3`. Only one that exists becomes a link."""

import re
from urllib.parse import unquote

from PySide6.QtCore import QUrl

from saywell.app.conversation.turns import Turn
from saywell.app.system.paths import project_file

_IN_A_PATH = r"[\w./\\@+-]"
FILE_MENTION = re.compile(
    rf"(?<!{_IN_A_PATH})((?:[A-Za-z]:(?=[/\\]))?(?={_IN_A_PATH}*[./\\:]\w){_IN_A_PATH}*\w(?::\d+(?:[-:]\d+)?)?)"
)
_PATH_AND_LINE = re.compile(r"(.+?)(?:(?::|#L)(\d{1,9})(?:[-–:]L?\d+)?)?")
_LONGEST = 1000


class FileLinks:
    def __init__(self, turn: Turn | None = None) -> None:
        self.turn = turn

    def address(self, mention: str) -> str:
        """A file's URL with the line as its fragment, or nothing."""
        turn, found = self.turn, _PATH_AND_LINE.fullmatch(mention[:_LONGEST])
        if not (turn and turn.project and found and re.search(r"[./\\:]", mention)):
            return ""
        file = project_file(turn.project, found[1])
        if file is None:  # agents leave out the folders of a file that they have just worked on
            endings = (f"/{found[1]}", f"\\{found[1]}")
            touched = {path for use in turn.tools for path in use.call.paths if path.endswith(endings)}
            file = project_file(turn.project, touched.pop()) if len(touched) == 1 else None
        if file is None:
            return ""
        address = QUrl.fromLocalFile(file)
        address.setFragment(found[2] or "1")
        return bytes(address.toEncoded().data()).decode()

    def of_target(self, target: str) -> str:
        """For a Markdown link."""
        return self.address(unquote(re.sub("^file://(?:/(?=[A-Za-z]:))?", "", target)))
