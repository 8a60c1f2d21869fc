"""`saywell notify`: something for the running app to say when it is quiet."""

import sys
from argparse import Namespace

from saywell.agent.errors import BadInput
from saywell.app.commands.ctl import check_text
from saywell.app.control.client import LONGEST_TEXT, request


def run(arguments: Namespace) -> int:
    text = _standard_input() if arguments.text == ["-"] else " ".join(arguments.text)
    check_text(text)
    request("notify", text)
    return 0


def _standard_input() -> str:
    with open(sys.stdin.fileno(), encoding="utf-8-sig", closefd=False) as stream:
        try:
            return stream.read(LONGEST_TEXT + 1)
        except UnicodeDecodeError as error:
            raise BadInput("Standard input is not UTF-8 text.") from error
