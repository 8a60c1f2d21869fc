"""`saywell doctor`: tries each thing that Saywell needs, and says how to mend what fails."""

import logging
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from saywell.app.main import agents
from saywell.app.main.projects import file
from saywell.app.main.projects.roster import Roster, at_start
from saywell.app.main.settings import Settings, load_settings
from saywell.app.main.setup import checks
from saywell.app.main.setup.trial import DEADLINE_SECONDS
from saywell.app.system import folders
from saywell.app.system.errors import SaywellError
from saywell.app.system.logs import explain, start_logging
from saywell.app.system.printing import write
from saywell.app.system.threads import in_daemon_thread
from saywell.ui.wording import counted

# A frozen sound server, or a keyring's unanswered prompt, never ends.
PATIENCE_SECONDS = DEADLINE_SECONDS + 15
TOPIC_WIDTH = 12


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
    devices = settings or Settings()
    yield "Microphone", partial(checks.microphone, devices.hearing.microphone)
    yield "Speaker", partial(checks.speaker, devices.voice.speaker)
    yield "Journal", lambda: checks.journal(folders.journal_file())
    yield "Saywell", checks.running_app
    if settings is None:
        write("\nThe hotkeys, keyring, models and agent are checked once the settings can be read.")
        return
    if not arguments.headless:
        yield "Hotkeys", partial(checks.hotkeys, settings)
    yield "Keyring", partial(checks.keyring, settings)
    projects, _ = file.load(folders.projects_file())
    _, front = at_start(Roster(settings, agents.chosen(settings, arguments), projects), arguments)
    yield "Models", partial(checks.models, settings, front)
    yield "Agent", partial(checks.agent, front)
    name = front.settings.colleague
    if colleague := agents.colleague_option(arguments) or (name and agents.named(settings, name)):
        yield "Colleague", partial(checks.agent, colleague)


def _report(topic: str, check: Callable[[], str]) -> bool:
    running = in_daemon_thread(check, "doctor")
    try:
        error = running.exception(PATIENCE_SECONDS)
    except TimeoutError:
        error = SaywellError(
            f"No answer in {PATIENCE_SECONDS:g} seconds. Restart it, or log out and in again."
        )
    if isinstance(error, OSError):
        error = SaywellError(
            f"{error.filename or 'The system'}: {error.strerror or 'failed'}. Check its permissions."
        )
    head = f"{'FAIL' if error else 'ok':<6}{topic:<{TOPIC_WIDTH}}"
    write(head + (explain(error) if error else running.result()).replace("\n", "\n" + " " * len(head)))
    return not error
