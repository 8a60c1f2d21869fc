"""`saywell`, with a window or `--headless`. The window comes first, and the assistant's imports after it."""

import os
import signal
import sys
import threading
import time
from argparse import Namespace
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import closing, suppress
from functools import cache, partial
from typing import TYPE_CHECKING

from filelock import FileLock, Timeout

from saywell.app.conversation.intents import Intent
from saywell.app.conversation.updates import Update
from saywell.app.main.config import Config, open_store, read_config, with_projects
from saywell.app.main.control.actions import ControlAction
from saywell.app.main.control.client import NotRunning, request
from saywell.app.main.desktop_settings import desktop_settings
from saywell.app.runtime.loop import run_async
from saywell.app.system import folders, process
from saywell.app.system.errors import SaywellError
from saywell.app.system.printing import warn, write
from saywell.app.system.projects.folder import checked_folder
from saywell.app.system.search_path import ask_the_shell
from saywell.app.system.threads import in_daemon_thread
from saywell.ui.desktop import requirements

if TYPE_CHECKING:
    from saywell.app.main.service import Service

_QUIT_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]
# Another instance holds the lock a while before it answers as it starts, and after it has stopped as it ends.
_OTHER_INSTANCE_BUSY = 20.0


def run(arguments: Namespace) -> int:
    lock = FileLock(folders.running_lock(), mode=0o600)
    try:
        if _become_the_one_instance(lock, arguments):
            if _started_from_a_menu() or not (arguments.headless or sys.stderr.isatty()):
                ask_the_shell()
            config = read_config(arguments)
            process.switch_threads_often()
            (_run_headless if arguments.headless else _run_window)(config)
    except SaywellError as error:
        if not arguments.headless and _started_from_a_menu():
            _show_fatal(str(error))
        raise
    finally:
        lock.release()
    return 0


def _become_the_one_instance(lock: FileLock, arguments: Namespace) -> bool:
    """False when another one runs, which then gets the folder and raises its window."""
    deadline = time.monotonic() + _OTHER_INSTANCE_BUSY
    while time.monotonic() < deadline:
        with suppress(Timeout):
            lock.acquire(blocking=False)
            return True
        handed_over = (
            ("hidden", "folder", "agent", "headless") if arguments.folder is not None else ("hidden",)
        )
        if any(value for option, value in vars(arguments).items() if option not in handed_over):
            raise SaywellError(
                "Saywell is already running. To start it with these options, first run `saywell ctl quit`."
            )
        with suppress(NotRunning):
            _hand_over(arguments)
            return False
        time.sleep(0.1)
    raise SaywellError("Saywell is running, but did not answer. End its process, and start it again.")


def _hand_over(arguments: Namespace) -> None:
    if arguments.folder is None:
        request(ControlAction.STATUS if arguments.hidden else ControlAction.RAISE)
    else:
        opened = request(ControlAction.OPEN, str(checked_folder(arguments.folder)), arguments.agent or "")
        if opened["has_window"] and not (arguments.hidden or arguments.headless):
            request(ControlAction.RAISE)


def _started_from_a_menu() -> bool:
    """Then no one reads standard error. Linux's launchers say so; elsewhere, the program is the sign."""
    launched = {"GIO_LAUNCHED_DESKTOP_FILE", "DESKTOP_STARTUP_ID", "XDG_ACTIVATION_TOKEN", "JOURNAL_STREAM"}
    windowed = sys.platform != "linux" and (getattr(sys, "frozen", False) or sys.executable.endswith("w.exe"))
    return not sys.stderr.isatty() and bool(windowed or launched & os.environ.keys())


def _show_fatal(message: str) -> None:
    with suppress(SaywellError):  # that there is no display may be the very trouble
        requirements.check()
        from saywell.ui.desktop.desktop import show_fatal

        show_fatal(message)


def _on_quit_signals(quit_app: Callable[[], None]) -> None:
    for number in _QUIT_SIGNALS:
        signal.signal(number, lambda *_: quit_app())


def _run_headless(config: Config) -> None:
    from saywell.app.journal.entries import Failed, Record
    from saywell.app.main.console import Console
    from saywell.app.main.dialogue import DialogueFormatter
    from saywell.app.main.service import Service

    dialogue = DialogueFormatter()

    def print_record(agent: str, record: Record) -> None:
        # Its output usually goes to a log, and a log holds no words; a terminal is the user's screen.
        if sys.stdout.isatty():
            with suppress(OSError):  # the terminal has been closed
                write(dialogue.line(record.entry))
        elif isinstance(record.entry, Failed):
            warn(record.entry.reason)

    async def main() -> None:
        service = Service(with_projects(config), Console().show, print_record)
        _on_quit_signals(service.quit)
        await service.run()

    run_async(main())


def _run_window(config: Config) -> None:
    # It may wait for the user's shell, which the first paint should not.
    whole_config = cache(partial(with_projects, config))
    if config.arguments.folder is not None:
        whole_config()  # so that a folder which cannot be opened is refused before any window
    requirements.check()
    with process.loading():
        from saywell.ui.desktop.desktop import Desktop

    guide = needs_guide(config)
    service = _ServiceThread(whole_config, warm=not guide)
    desktop = Desktop(
        service.post,
        desktop_settings(config.settings, config.front),
        open_store,
        guide=guide,
        offers_model=True,
        hidden=config.arguments.hidden,
        remember_in=folders.control_folder() / "window.ini",
    )
    _on_quit_signals(desktop.quit)
    desktop.run(shown=lambda: service.start(desktop.post, desktop.quit))
    service.close()


class _ServiceThread:
    """Qt keeps the main thread, and the service gets its own. What is asked before it runs waits for it."""

    def __init__(self, config: Callable[[], Config], *, warm: bool) -> None:
        self._config, self._warm = config, warm
        self._service: Future[Service] = Future()
        self._finished: Future[None] | None = None
        self._order = threading.Lock()

    def post(self, intent: Intent) -> None:
        self._when_running(lambda service: service.post(intent))

    def start(self, show: Callable[[Update], None], ended: Callable[[], None]) -> None:
        async def serve() -> None:
            with process.loading():
                from saywell.app.main.service import Service

                service = Service(self._config(), show)
            with self._order:
                self._service.set_result(service)
            await service.run(warm=self._warm)

        self._finished = in_daemon_thread(lambda: run_async(serve()), "assistant")
        self._finished.add_done_callback(lambda finished: ended())

    def close(self) -> None:
        if self._finished:
            self._when_running(lambda service: service.quit())
            self._finished.result()

    def _when_running(self, call: "Callable[[Service], None]") -> None:
        with self._order:
            self._service.add_done_callback(lambda running: call(running.result()))


def needs_guide(config: Config) -> bool:
    """Nothing has been set up, connected, asked for or said yet, or the user wants the guide again."""
    if any(vars(config.arguments).values()):
        return False
    if (guided := config.settings.window.guided) is not None:
        return not guided
    if config.has_chosen_agent or config.roster.known.projects:
        return False
    from saywell.agent.terminal.connections import connected
    from saywell.app.journal.store import Journal

    if connected():
        return False
    with closing(Journal(folders.journal_file())) as journal:
        return journal.latest() is None
