"""`saywell models`: what a server has to choose from."""

from argparse import Namespace

from saywell.app.main import agents
from saywell.app.main.settings import load_settings
from saywell.app.main.setup.trial import list_names
from saywell.app.runtime.loop import run_async
from saywell.app.system import folders
from saywell.app.system.logs import start_logging
from saywell.app.system.printing import one_line, warn, write


def run(arguments: Namespace) -> int:
    start_logging(folders.log_file())
    names = run_async(list_names(agents.chosen(load_settings(folders.settings_file()), arguments)))
    write("\n".join(map(one_line, names)))
    if not names:
        warn("The server lists none.")
    return 0
