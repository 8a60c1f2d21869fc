"""The app as it runs for months: the assistant, and all that reaches it from outside a conversation."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from saywell.app import folders
from saywell.app.control.server import ControlServer
from saywell.app.core import events
from saywell.app.journal.entries import Queued, Record, Replied
from saywell.app.plan import Plan, replan
from saywell.app.presence.watch import watch
from saywell.app.runtime.library import Library
from saywell.app.runtime.recorder import OnRecord
from saywell.app.runtime.tasks import Tasks, explain
from saywell.app.settings.schema import BUILTIN
from saywell.app.setup.downloads import for_builtin
from saywell.app.wiring import Wiring
from saywell.audio.devices.system import SystemDevice
from saywell.ui import intents
from saywell.ui.intents import Switch
from saywell.ui.view import Discretion, Update

# How soon an edit to a file takes effect, and a disk with room again gets what it has missed.
_ROUND_SECONDS = 1.0
_WAITING = "An agent's changed settings take effect when it has finished its work."


class Service:
    """Made and run on the asyncio thread. Only `post` and `quit` may be called from others."""

    def __init__(
        self, plan: Plan, show: Callable[[Update], None], on_record: OnRecord = lambda *_: None
    ) -> None:
        self._plan = plan
        self._on_record = on_record
        self._wiring = Wiring(show)
        self._assistant = self._wiring.assemble(plan, SystemDevice(), self._recorded)
        self._library = Library(folders.journal_file(), self._assistant)
        self._loop = asyncio.get_running_loop()
        self._tasks = Tasks()
        self._intents: asyncio.Queue[intents.Intent] = asyncio.Queue()
        self._quitting = asyncio.Event()
        self._settings_written = asyncio.Event()
        self._listed: int | None = None

    def post(self, intent: intents.Intent) -> None:
        self._loop.call_soon_threadsafe(self._intents.put_nowait, intent)

    def quit(self) -> None:
        self._loop.call_soon_threadsafe(self._quitting.set)

    async def run(self, *, warm: bool = True) -> None:
        """Unless `warm`, no model is fetched until it is needed or the user says to begin."""
        assistant = self._assistant
        server = ControlServer(assistant, self._take, self.quit, has_window=self._plan.has_window)
        async with assistant, server.serving():
            if warm:
                self._warm_up()
            self._tasks.spawn(watch(self._locked, assistant.sound.woke))
            self._tasks.spawn(self._follow_settings())
            self._tasks.spawn(self._take_in_order())
            await self._quitting.wait()
            await self._intents.join()
            await self._tasks.close()
            await self._library.close()

    async def _take_in_order(self) -> None:
        """So that what is sent right after New goes to the new conversation."""
        while True:
            try:
                await self._take(await self._intents.get())
            except Exception as error:
                self._assistant.outlet.report("core", explain(error))
            self._intents.task_done()

    async def _take(self, intent: intents.Intent) -> None:
        match intent:
            case intents.Begin():
                self._warm_up()
            case intents.SettingsChanged():
                self._settings_written.set()
            case intents.Tune():
                agent = self._assistant.state.active
                own = self._plan.settings.agents.get(agent)
                self._assistant.sound.tune(intent.speed, intent.volume)  # even if it cannot be saved
                self._assistant.preferences.tune(intent, agent if own and own.voice else None)
                self._settings_written.set()
            case _ if isinstance(intent, intents.Filing):
                await self._library.take(intent)
            case _:
                self._assistant.post(intent)

    def _warm_up(self) -> None:
        settings, front = self._plan.settings, self._plan.agents[0]
        # Someone who has skipped the guide may never want the built-in model, so only a turn fetches it.
        skipped = settings.window.guided and not (
            settings.agent or settings.agents or self._plan.arguments.agent
        )
        unwanted = skipped and front.name == BUILTIN and for_builtin(settings.builtin.model)
        self._assistant.warm_up(agent=not unwanted)

    def _locked(self, locked: bool) -> None:
        self._assistant.post(events.Discreet(Discretion.LOCKED, locked))

    def _recorded(self, agent: str, record: Record) -> None:
        if isinstance(record.entry, Queued | Replied):
            self._library.conversation_grew()
        self._on_record(agent, record)

    async def _follow_settings(self) -> None:
        seen, pending = _stamps(self._plan), False
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(_ROUND_SECONDS):
                    await self._settings_written.wait()
            told = self._settings_written.is_set()
            self._settings_written.clear()
            stamps = _stamps(self._plan)
            # With no settings file, an editor is in the middle of saving it.
            if stamps[0] and (told or pending or stamps != seen):
                seen, pending = stamps, not await self._apply_settings()
            await self._assistant.tend_journal()
            if self._listed != (front := self._assistant.conversation()):
                self._listed = front
                self._library.refresh()

    async def _apply_settings(self) -> bool:
        """False while they wait for an agent to finish its work."""
        assistant, before = self._assistant, self._plan
        try:
            plan = await asyncio.to_thread(replan, before)
            parts = await asyncio.to_thread(self._wiring.parts, plan)
            front = plan.agents[0].name if plan.agents[0].name != before.agents[0].name else None
            applied = await assistant.use(parts, front)
        except Exception as error:
            assistant.outlet.report("settings", f"{explain(error)} The last good settings stay in force.")
            return True
        assistant.outlet.report("settings", "" if applied else _WAITING)
        self._plan, assistant.preferences.allowed = plan, set(plan.settings.tools.allow)
        for switch in (plan.switches ^ before.switches) & (plan.switches ^ assistant.state.switches):
            if switch is not Switch.LISTEN:  # its setting is for the start alone
                assistant.post(intents.Flip(switch))
        return applied


def _stamps(plan: Plan) -> list[tuple[int, int] | None]:
    return [_stamp(file) for file in plan.files]


def _stamp(file: Path) -> tuple[int, int] | None:
    try:
        stat = file.stat()
    except OSError:
        return None
    return stat.st_mtime_ns, stat.st_size
