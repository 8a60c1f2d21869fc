"""The app as it runs for months: the assistant, and all that reaches it from outside a conversation."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from saywell.app.conversation import intents
from saywell.app.conversation.updates import Discretion, Update
from saywell.app.core import events
from saywell.app.journal.entries import Heard, Queued, Record, Replied
from saywell.app.main.config import Config
from saywell.app.main.control.server import ControlServer
from saywell.app.main.live_settings import LiveSettings
from saywell.app.main.setup.downloads import for_builtin
from saywell.app.main.wiring import Wiring
from saywell.app.runtime.conversations import Conversations
from saywell.app.runtime.journal_writer import OnRecord
from saywell.app.runtime.tasks import Tasks, explain
from saywell.app.settings.schema import BUILTIN
from saywell.app.system import folders
from saywell.app.system.lock_screen.watch import watch
from saywell.audio.devices.system import SystemBackend

# How soon an edit to a file takes effect, and a disk with room again gets what it has missed.
_ROUND_SECONDS = 1.0


class Service:
    """Made and run on the asyncio thread. Only `post` and `quit` may be called from others."""

    def __init__(
        self, plan: Config, show: Callable[[Update], None], on_record: OnRecord = lambda *_: None
    ) -> None:
        self._on_record = on_record
        wiring = Wiring(show)
        self._assistant = wiring.assemble(plan, SystemBackend(), self._recorded)
        self._settings = LiveSettings(plan, wiring, self._assistant)
        self._library = Conversations(folders.journal_file(), self._assistant)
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
        server = ControlServer(assistant, self._take, self.quit, has_window=self._settings.plan.has_window)
        async with assistant, server.serving():
            if warm:
                await self._warm_up()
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
                await self._warm_up()
            case intents.SettingsChanged():
                self._settings_written.set()
            case intents.Tune():
                agent = self._assistant.state.active
                own = self._settings.plan.settings.agents.get(agent)
                self._assistant.sound.tune(intent.speed, intent.volume)  # even if it cannot be saved
                self._assistant.preferences.tune(intent, agent if own and own.voice else None)
                self._settings_written.set()
            case _ if isinstance(intent, intents.ConversationIntent):
                await self._library.take(intent)
            case _:
                self._assistant.post(intent)

    async def _warm_up(self) -> None:
        plan = self._settings.plan
        settings, front = plan.settings, plan.agents[0]
        # Someone who has skipped the guide may never want the built-in model, so only a turn fetches it.
        skipped = settings.window.guided and not (settings.agent or settings.agents or plan.arguments.agent)
        optional = skipped and front.name == BUILTIN
        to_fetch = await asyncio.to_thread(for_builtin, settings.builtin.model) if optional else []
        self._assistant.warm_up(agent=not to_fetch)

    def _locked(self, locked: bool) -> None:
        self._assistant.post(events.Discreet(Discretion.LOCKED, locked))

    def _recorded(self, agent: str, record: Record) -> None:
        if isinstance(record.entry, Queued | Replied):
            self._library.conversation_grew()
        elif isinstance(record.entry, Heard):  # the next turn has got through, so an earlier error is over
            self._assistant.outlet.report("core", "")
        self._on_record(agent, record)

    async def _follow_settings(self) -> None:
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(_ROUND_SECONDS):
                    await self._settings_written.wait()
            told = self._settings_written.is_set()
            self._settings_written.clear()
            await self._settings.follow(told=told)
            await self._assistant.tend_journal()
            if self._listed != (front := self._assistant.conversation()):
                self._listed = front
                self._library.refresh()
