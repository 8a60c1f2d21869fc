"""`saywell notify`: something for the running app to say when it is quiet."""

from argparse import Namespace

from saywell.agent.errors import BadInput
from saywell.app.commands.ctl import check_text
from saywell.app.control.client import LONGEST_TEXT, request

_STANDARD_INPUT = 0  # by number, since sys.stdin is None when it is closed


def run(arguments: Namespace) -> int:
    text = _standard_input() if arguments.text == ["-"] else " ".join(arguments.text)
    check_text(text)
    request("notify", text)
    return 0


def _standard_input() -> str:
    with open(_STANDARD_INPUT, encoding="utf-8-sig", closefd=False) as stream:
        try:
            return stream.read(LONGEST_TEXT + 1)
        except UnicodeDecodeError as error:
            raise BadInput("Standard input is not UTF-8 text.") from error
