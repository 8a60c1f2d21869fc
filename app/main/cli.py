"""The command line. A command's module is imported only when it runs.

`saywell ctl` is bound to keys and polled by status bars, so it has to start nearly as fast as Python does.
Nothing on its way imports argparse, importlib, pathlib, platformdirs or typing, which would double its time.
"""

from __future__ import annotations

import os
import sys
from types import SimpleNamespace

from saywell.app.main.control.actions import CTL_ACTIONS
from saywell.app.system.errors import BadInput, SaywellError
from saywell.app.system.printing import prepare_streams, warn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import Namespace
    from collections.abc import Sequence
    from typing import NoReturn


def parse(argv: Sequence[str]) -> Namespace | SimpleNamespace:
    match argv:
        case ["ctl", action] | ["ctl", action, "--json"] if action in CTL_ACTIONS:
            return SimpleNamespace(command="ctl", action=action, text=[], json="--json" in argv, agent=None)
    from saywell.app.main.options import build_parser

    return build_parser().parse_args(argv)


def run(argv: Sequence[str]) -> int:
    arguments = parse(argv)
    try:
        command = __import__(f"saywell.app.main.commands.{arguments.command or 'app'}", fromlist=["run"])
        return int(command.run(arguments))
    except SaywellError as error:
        warn(str(error))
        return 2 if isinstance(error, BadInput) else 1
    except BrokenPipeError:
        return 141
    except OSError as error:
        warn(str(error))
        return 1
    except KeyboardInterrupt:
        return 130


def main() -> NoReturn:
    prepare_streams()
    code = run(sys.argv[1:])
    try:
        sys.stdout.flush()
    finally:
        # All is saved and closed by now. A worker that is still inside a model or a frozen sound server
        # cannot be interrupted, and an orderly exit would wait for it.
        os._exit(code)
