"""`saywell doctor`: tries each thing that Saywell needs, and says how to mend what fails."""

import logging
import threading
from argparse import Namespace
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import suppress
from functools import partial

from saywell.app.main import agents
from saywell.app.main.settings import Settings, load_settings
from saywell.app.main.setup import checks
from saywell.app.main.setup.trial import DEADLINE_SECONDS
from saywell.app.system import folders
from saywell.app.system.errors import SaywellError
from saywell.app.system.logs import start_logging
from saywell.app.system.printing import write
from saywell.ui.wording import counted

# A frozen sound server, or a keyring's unanswered prompt, never ends.
PATIENCE_SECONDS = DEADLINE_SECONDS + 15
TOPIC_WIDTH = 12

log = logging.getLogger(__name__)


def run(arguments: Namespace) -> int:
    logging.basicConfig(handlers=[logging.NullHandler()])  # for when the log cannot be opened
    with suppress(OSError):
        start_logging(folders.log_file())
    failed = sum(not _report(topic, check) for topic, check in _checks(arguments))
    write(f"\n{counted(failed, 'thing')} to mend." if failed else "\nAll is well.")
    return 1 if failed else 0


def _checks(arguments: Namespace) -> Iterator[tuple[str, Callable[[], str]]]:
    path = folders.settings_file()
    try:
        settings: Settings | None = load_settings(path)
    except SaywellError:
        settings = None
    yield "Settings", lambda: checks.settings_file(load_settings(path), path)
    if not arguments.headless:
        yield "Window", checks.window
    known = settings or Settings()
    yield "Microphone", partial(checks.microphone, known.hearing.microphone)
    yield "Speaker", partial(checks.speaker, known.voice.speaker)
    yield "Journal", lambda: checks.journal(folders.journal_file())
    yield "Saywell", checks.running_app
    if settings is None:
        write("\nThe hotkeys, keyring, models and agent are checked once the settings can be read.")
        return
    if not arguments.headless:
        yield "Hotkeys", partial(checks.hotkeys, known)
    yield "Keyring", partial(checks.keyring, known)
    front = agents.in_front(known, arguments)
    yield "Models", partial(checks.models, known, front)
    yield "Agent", partial(checks.agent, front)
    name = front.settings.colleague
    if colleague := agents.colleague_option(arguments) or (name and agents.named(known, name)):
        yield "Colleague", partial(checks.agent, colleague)


def _report(topic: str, check: Callable[[], str]) -> bool:
    outcome: Future[tuple[bool, str]] = Future()
    threading.Thread(target=lambda: outcome.set_result(_outcome(check)), daemon=True).start()
    try:
        well, found = outcome.result(PATIENCE_SECONDS)
    except TimeoutError:
        well, found = (
            False,
            f"No answer in {PATIENCE_SECONDS:g} seconds. Restart it, or log out and in again.",
        )
    head = f"{'ok' if well else 'FAIL':<6}{topic:<{TOPIC_WIDTH}}"
    write(head + found.replace("\n", "\n" + " " * len(head)))
    return well


def _outcome(check: Callable[[], str]) -> tuple[bool, str]:
    try:
        return True, check()
    except SaywellError as error:
        return False, str(error)
    except OSError as error:
        return (
            False,
            f"{error.filename or 'The system'}: {error.strerror or 'failed'}. Check its permissions.",
        )
    except Exception as error:  # its words are left out, since they could hold a key
        log.error("A check failed", exc_info=error)
        return False, f"The check itself failed ({type(error).__name__}). The log has the details."
