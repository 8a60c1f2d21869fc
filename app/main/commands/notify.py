"""`saywell notify`: something for the running app to say when it is quiet."""

from argparse import Namespace

from saywell.app.main.control.actions import ControlAction
from saywell.app.main.control.client import LONGEST_TEXT, check_text, request
from saywell.app.system.errors import BadInput

_STANDARD_INPUT = 0  # by number, since sys.stdin is None when it is closed


def run(arguments: Namespace) -> int:
    text = _standard_input() if arguments.text == ["-"] else " ".join(arguments.text)
    check_text(text)
    request(ControlAction.NOTIFY, text)
    return 0


def _standard_input() -> str:
    with open(_STANDARD_INPUT, encoding="utf-8-sig", closefd=False) as stream:
        try:
            return stream.read(LONGEST_TEXT + 1)
        except UnicodeDecodeError as error:
            raise BadInput("Standard input is not UTF-8 text.") from error
