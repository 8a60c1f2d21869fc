"""`saywell connect` and `saywell disconnect`: whether Saywell follows a program in its terminals."""

from argparse import Namespace

from saywell.app.main.setup.connections import ProgramConnections
from saywell.app.system import folders
from saywell.app.system.logs import start_logging
from saywell.app.system.printing import write


def run(arguments: Namespace) -> int:
    start_logging(folders.log_file())
    connections, name = ProgramConnections(), " ".join(arguments.program)
    if not name:
        for each, label in connections.names:
            write(f"{each:<10}{label} is {'' if connections.state(each).connected else 'not '}connected.")
    elif arguments.undo:
        write(connections.disconnect(name))
    else:
        lines = connections.connect(name), connections.state(name).changes, connections.stored
        write("\n".join((*lines, f"`saywell disconnect {name}` undoes this.")))
    return 0
