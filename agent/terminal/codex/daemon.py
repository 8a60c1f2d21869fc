"""Finds Codex's daemon, and hands each of its messages to the terminal that it is about."""

import asyncio
import json
import logging
import os
import re
import sys
from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Any

import aiohttp
import psutil

from saywell.agent.terminal.codex.processes import Processes, have_ended, terminal_processes
from saywell.agent.terminal.codex.subscription import Subscription
from saywell.agent.terminal.codex.terminal import CodexTerminal
from saywell.agent.terminal.program import TerminalProgram
from saywell.agent.terminal.rpc import UNREADABLE, CallRefused, Incoming, RpcConnection, RpcMessage
from saywell.agent.terminal.terminal import TerminalList
from saywell.app.system.errors import SaywellError
from saywell.app.system.network.websocket import CLOSE_SECONDS, NO_WEBSOCKET
from saywell.app.system.text import storable

log = logging.getLogger(__name__)

# Nothing announces a daemon, or the end of a terminal's process.
_LOOK_SECONDS = 1.0
_LONGEST_MESSAGE = 64 * 2**20
_GONE = "Codex has ended, or has closed this conversation."


class _Thread(Incoming):
    id: str
    cwd: str
    status: dict[str, Any]
    ephemeral: bool  # such as one that writes a title
    parent_thread_id: str | None = None


async def watch_daemon(program: TerminalProgram, address: Path, listed: TerminalList) -> None:
    """Until it is cancelled.

    A daemon takes the name of its first client, and gives that to the model's server. So Saywell joins it
    only once a terminal has had the time to.
    """
    before = refused = None
    while True:
        found = await asyncio.to_thread(_own_socket, address)
        shown = await asyncio.to_thread(terminal_processes) if found and found != refused else {}
        found = found if shown else None
        if found and found == before:
            try:
                await follow_daemon(program, found[0], listed)
            except SaywellError as error:
                listed.report(program, str(error))
                refused = found
            except NO_WEBSOCKET as error:  # a daemon that was killed leaves its socket
                log.debug("Codex's daemon does not answer", exc_info=error)
        before = found
        await asyncio.sleep(_LOOK_SECONDS)


def _own_socket(address: Path) -> tuple[str, int] | None:
    """Its path, and when it was made. The link leads into /tmp, where another user could get there first."""
    try:
        path = address.resolve()
        about = path.stat()
    except (OSError, RuntimeError):
        return None
    return (str(path), about.st_mtime_ns) if sys.platform != "win32" and about.st_uid == os.getuid() else None


async def follow_daemon(program: TerminalProgram, path: str, listed: TerminalList) -> None:
    timeout = aiohttp.ClientWSTimeout(ws_close=CLOSE_SECONDS)
    async with (
        aiohttp.ClientSession(connector=aiohttp.UnixConnector(path)) as client,
        client.ws_connect("http://localhost/", max_msg_size=_LONGEST_MESSAGE, timeout=timeout) as socket,
    ):
        daemon = CodexDaemon(program, RpcConnection(program.label, socket.send_json, lambda: None), listed)
        parts = daemon.read(socket), daemon.learn_threads(), daemon.watch_processes()
        work = [asyncio.create_task(part) for part in parts]
        reason = _GONE
        try:
            for ended in (await asyncio.wait(work, return_when=asyncio.FIRST_COMPLETED))[0]:
                ended.result()
        except (CallRefused, *UNREADABLE) as error:
            log.warning("A message of Codex's daemon could not be read", exc_info=error)
            reason = program.changed_protocol(daemon.version)
            raise SaywellError(reason) from error
        finally:
            for task in work:
                task.cancel()
            daemon.close(reason)


class CodexDaemon:
    def __init__(self, program: TerminalProgram, rpc: RpcConnection, listed: TerminalList) -> None:
        self._program, self._rpc, self._listed = program, rpc, listed
        self.version = "of an unknown version"
        self._threads: dict[str, Subscription | None] = {}  # None for one that belongs to no terminal
        self._terminals: dict[str, CodexTerminal] = {}  # by their threads, and by those of their subagents
        self._shown_by: dict[CodexTerminal, Processes] = {}  # several, if it is not known which shows it
        self._left: dict[str, Path] = {}  # threads that are still loaded, and may be resumed with no word
        self._unknown = asyncio.Queue[str]()

    async def read(self, socket: aiohttp.ClientWebSocketResponse) -> None:
        async for frame in socket:
            if frame.type is not aiohttp.WSMsgType.TEXT:
                return
            message = RpcMessage.model_validate(json.loads(frame.data))
            if message.method:
                self._take(message, message.params or {})
            else:
                self._rpc.answered(message)
                await asyncio.sleep(0)  # its caller acts on it before the next message is read

    async def learn_threads(self) -> None:
        about = {"name": "saywell", "version": await asyncio.to_thread(version, "saywell")}
        server = await self._rpc.call("initialize", clientInfo=about, capabilities={"experimentalApi": True})
        if found := re.search(r"/(\S+)", server["userAgent"]):
            self.version = found[1]
        self._program.check(self.version)
        await self._rpc.send(method="initialized")
        self._listed.report(self._program, "")
        for thread in sorted((await self._rpc.call("thread/loaded/list"))["data"]):  # ids begin with the time
            self._unknown.put_nowait(thread)
        while True:
            if (thread := await self._unknown.get()) not in self._threads:
                running = await asyncio.to_thread(terminal_processes)
                try:
                    read = await self._rpc.call("thread/read", threadId=thread)
                    self._add(_Thread.model_validate(read["thread"]), running)
                except CallRefused as error:  # it has been closed since
                    log.info("A thread of Codex's could not be read", exc_info=error)

    async def watch_processes(self) -> None:
        """A turn goes on in the daemon when its terminal has closed, and is followed to its end."""
        while True:
            await asyncio.sleep(_LOOK_SECONDS)
            for terminal, processes in list(self._shown_by.items()):
                if terminal.is_free and have_ended(processes):
                    self._leave(terminal)
                    self._remove(terminal)
            running = await asyncio.to_thread(terminal_processes) if self._left else {}
            folders = {running[process] for process in self._unclaimed(running)}
            for thread in sorted(thread for thread, folder in self._left.items() if folder in folders)[-1:]:
                self._unknown.put_nowait(thread)

    def close(self, reason: str) -> None:
        self._rpc.close()
        for terminal in self._shown_by:
            if not terminal.closed:
                terminal.close(reason)

    def _take(self, message: RpcMessage, params: dict[str, Any]) -> None:
        thread = params.get("threadId", "")
        match message.method:
            case "thread/started" if (started := _Thread.model_validate(params["thread"])).ephemeral:
                self._threads[started.id] = None
            case "thread/started":
                self._unknown.put_nowait(params["thread"]["id"])
            case "thread/closed" | "thread/archived" | "thread/deleted":
                self._threads.pop(thread, None)
                self._left.pop(thread, None)
                if (terminal := self._terminals.pop(thread, None)) and terminal.session == thread:
                    self._remove(terminal)
            case "thread/status/changed" if thread not in self._threads:  # one that has been resumed
                self._unknown.put_nowait(thread)
            case "thread/status/changed" if subscription := self._threads[thread]:
                subscription.status_changed(params["status"])
            case _ if (terminal := self._terminals.get(thread)) and not terminal.closed:
                terminal.take(thread, message)

    def _add(self, thread: _Thread, running: Mapping[psutil.Process, Path]) -> None:
        if thread.id in self._threads or thread.status["type"] == "notLoaded":
            return
        if thread.parent_thread_id or thread.ephemeral:
            terminal = self._terminals.get(thread.parent_thread_id or "")
        elif not (terminal := self._terminal_for(thread, running)):
            return
        self._threads[thread.id] = subscription = terminal.subscription(thread.id) if terminal else None
        if terminal and subscription:
            self._terminals[thread.id] = terminal
            subscription.status_changed(thread.status)

    def _terminal_for(self, thread: _Thread, running: Mapping[psutil.Process, Path]) -> CodexTerminal | None:
        """Prefers a new process in the thread's folder, then a known one there, then a new one elsewhere."""
        folder, unclaimed = Path(storable(thread.cwd)).resolve(), self._unclaimed(running)
        beside = {each: by for each, by in self._shown_by.items() if each.folder == folder}
        here = frozenset(p for p in running if running[p] == folder or any(p in by for by in beside.values()))
        if not (processes := (here & unclaimed) or here or unclaimed):
            self._left[thread.id] = folder
            return None
        sole = (each for each, by in self._shown_by.items() if len(here) == 1 and processes <= by)
        if terminal := next((each for each in sole if each.is_free), None):
            self._leave(terminal)
        else:
            terminal = CodexTerminal(self._program, self.version, self._listed, self._rpc)
        self._left.pop(thread.id, None)
        self._shown_by[terminal] = processes
        terminal.show(folder, thread.id)
        return terminal

    def _unclaimed(self, running: Mapping[psutil.Process, Path]) -> Processes:
        return frozenset(running).difference(*self._shown_by.values())

    def _leave(self, terminal: CodexTerminal) -> None:
        self._left[terminal.session] = terminal.folder
        del self._threads[terminal.session], self._terminals[terminal.session]

    def _remove(self, terminal: CodexTerminal) -> None:
        del self._shown_by[terminal]
        terminal.close(_GONE)
