"""`saywell`, with a window or `--headless`."""

import asyncio
import gc
import signal
import sys
import threading
import time
from argparse import Namespace
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress

from filelock import FileLock, Timeout

from saywell.agent.errors import SaywellError
from saywell.app.control.client import NotRunning, request
from saywell.app.control.server import ControlServer
from saywell.app.folders import running_lock
from saywell.app.journal.entries import Failed, Record
from saywell.app.plan import Plan, make_plan
from saywell.app.runtime.assistant import Assistant
from saywell.app.runtime.loop import run_async
from saywell.app.terminal import Console, Script, warn, write
from saywell.app.wiring import assemble
from saywell.audio.devices.portaudio import PortAudioDevice
from saywell.ui import system
from saywell.ui.view import Update

_QUIT_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
# After a double click, the first instance holds the lock a moment before it answers.
_FIRST_INSTANCE_STARTING = 10.0


def run(arguments: Namespace) -> int:
    lock = FileLock(running_lock(), mode=0o600)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        return _raise_the_open_window(arguments)
    plan = make_plan(arguments)
    with lock:
        (_run_headless if arguments.headless else _run_window)(plan)
    return 0


def _raise_the_open_window(arguments: Namespace) -> int:
    if any(vars(arguments).values()):
        raise SaywellError(
            "Saywell is already running. To start it with these options, first run `saywell ctl quit`."
        )
    deadline = time.monotonic() + _FIRST_INSTANCE_STARTING
    while time.monotonic() < deadline:
        with suppress(NotRunning):
            request("raise")
            return 0
        time.sleep(0.1)
    raise SaywellError("Saywell is running, but did not answer.")


async def _serve(assistant: Assistant, quitting: asyncio.Event, *, has_window: bool) -> None:
    async with assistant, ControlServer(assistant, quitting.set, has_window=has_window).serving():
        assistant.sound.start_hearing()
        assistant.start_voice()
        await quitting.wait()


def _run_headless(plan: Plan) -> None:
    script = Script()

    def tell(agent: str, record: Record) -> None:
        # Its output usually goes to a log, and a log holds no words; a terminal is the user's screen.
        if sys.stdout.isatty():
            with suppress(OSError):  # the terminal has been closed
                write(script.line(record.entry))
        elif isinstance(record.entry, Failed):
            warn(record.entry.reason)

    async def main() -> None:
        quitting = asyncio.Event()
        for number in _QUIT_SIGNALS:
            asyncio.get_running_loop().add_signal_handler(number, quitting.set)
        assistant = assemble(plan, PortAudioDevice(), Console().show, on_record=tell)
        await _serve(assistant, quitting, has_window=False)

    run_async(main())


def _run_window(plan: Plan) -> None:
    system.check()
    from saywell.ui.desktop import Desktop

    # Qt keeps the main thread, and the assistant gets its own.
    started: Future[tuple[Assistant, Callable[[], object]]] = Future()
    finished: Future[None] = Future()
    desktop = Desktop(
        lambda intent: started.result()[0].post(intent),
        plan.settings.hearing.hotkey,
        plan.settings.window.theme,
    )

    async def main(show: Callable[[Update], None]) -> None:
        quitting, loop = asyncio.Event(), asyncio.get_running_loop()
        assistant = assemble(plan, PortAudioDevice(), show)
        started.set_result((assistant, lambda: loop.call_soon_threadsafe(quitting.set)))
        await _serve(assistant, quitting, has_window=True)

    def assistant_thread() -> None:
        try:
            finished.set_result(run_async(main(desktop.post)))
        except BaseException as error:
            if not started.done():
                started.set_exception(error)
            finished.set_exception(error)
        desktop.quit()

    threading.Thread(target=assistant_thread, name="assistant", daemon=True).start()
    _, quit_assistant = started.result()
    for number in _QUIT_SIGNALS:
        signal.signal(number, lambda *_: desktop.quit())
    gc.freeze()  # a full collection over all that is loaded by now would hold up the audio callback
    desktop.run()
    quit_assistant()
    finished.result()
