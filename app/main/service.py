"""The long-running app: takes the user's intents, and follows the settings, the lock screen and `ctl`."""

import asyncio
from collections.abc import Callable

from saywell.app.conversation import intents
from saywell.app.conversation.projects import ProjectIntent
from saywell.app.conversation.updates import Discretion, Update
from saywell.app.core import events
from saywell.app.journal.entries import Heard, Queued, Record, Replied, TypedInTerminal
from saywell.app.main.assembly import Assembly
from saywell.app.main.config import Config
from saywell.app.main.control.server import ControlServer
from saywell.app.main.live_settings import LiveSettings
from saywell.app.main.projects.live import Projects
from saywell.app.main.projects.terminals import TerminalProjects
from saywell.app.main.settings import BUILTIN
from saywell.app.runtime.file_finder import FileFinder
from saywell.app.runtime.history.conversations import Conversations
from saywell.app.runtime.history.earlier import AgentHistory
from saywell.app.runtime.history.journal_writer import OnRecord
from saywell.app.runtime.tasks import Tasks
from saywell.app.system import folders
from saywell.app.system.lock_screen.watch import watch
from saywell.app.system.logs import explain
from saywell.app.system.projects.editor import open_in_editor
from saywell.audio.devices.system import SystemBackend


class Service:
    """Made and run on the asyncio thread. Only `post` and `quit` may be called from others."""

    def __init__(
        self, config: Config, show: Callable[[Update], None], on_record: OnRecord = lambda *_: None
    ) -> None:
        self._on_record = on_record
        built = Assembly(config, SystemBackend(), show, self._recorded)
        self._assistant, self._stepper, self._updates = built.assistant, built.stepper, built.updates
        self._agents, self._parts, self._sound = built.agents, built.parts, built.sound
        self._preferences, self._upkeep = built.preferences, built.upkeep
        self._settings = LiveSettings(
            config, built.wiring, built.parts, built.stepper, built.preferences, built.updates
        )
        projects = self._projects = Projects(self._settings, built.stepper, built.agents, built.updates)
        self._conversations = Conversations(
            folders.journal_file(),
            built.stepper,
            built.agents,
            projects,
            built.journal,
            built.upkeep,
            built.updates,
        )
        self._settings.on_change = self._conversations.refresh
        self._history = AgentHistory(built.stepper, built.agents, self._conversations, built.updates)
        self._terminals = TerminalProjects(self._settings, built.stepper, built.updates)
        self._server = ControlServer(
            built.stepper,
            built.agents,
            projects,
            self._history,
            self._terminals.followed,
            built.asks,
            built.updates,
            self._take,
            self.quit,
            config.has_window,
        )
        self._files = FileFinder(built.updates)
        self._loop = asyncio.get_running_loop()
        self._intents: asyncio.Queue[intents.Intent] = asyncio.Queue()
        self._quitting = asyncio.Event()

    def post(self, intent: intents.Intent) -> None:
        self._loop.call_soon_threadsafe(self._intents.put_nowait, intent)

    def quit(self) -> None:
        self._loop.call_soon_threadsafe(self._quitting.set)

    async def run(self, *, warm: bool = True) -> None:
        """Unless `warm`, no model is fetched until it is needed or the user says to begin."""
        async with self._assistant, self._server.serving(), self._terminals.following():
            if warm:
                await self._warm_up()
            tasks = Tasks()
            tasks.spawn(watch(self._locked, self._sound.reopen_devices))
            tasks.spawn(self._settings.watch())
            tasks.spawn(self._parts.use_when_free())
            tasks.spawn(self._upkeep.run())
            tasks.spawn(self._conversations.follow_front())
            tasks.spawn(self._projects.follow_front())
            tasks.spawn(self._take_in_order())
            await self._quitting.wait()
            await self._intents.join()
            await self._stepper.settled()
            await self._projects.note_front()
            await tasks.close()
            await self._history.close()
            await self._files.close()
            await self._conversations.close()

    async def _take_in_order(self) -> None:
        """So that what is sent right after New goes to the new conversation."""
        while True:
            try:
                await self._take(await self._intents.get())
            except Exception as error:
                self._updates.report("core", explain(error))
            self._intents.task_done()

    async def _take(self, intent: intents.Intent) -> None:
        match intent:
            case intents.Begin():
                await self._settings.catch_up()  # or it would fetch what the user has just turned down
                await self._warm_up()
            case intents.TryVoice():
                await self._settings.catch_up()
                self._parts.try_voice()
            case intents.TryAgain("agent"):
                self._updates.report("agent", "")
                await self._agents.release(self._stepper.state.active)  # which then starts it anew
            case intents.TryAgain():
                self._updates.report(intent.topic, "")
                self._parts.load()
            case intents.SettingsChanged():
                self._settings.written()
            case intents.OpenFile():
                editor = self._settings.config.settings.window.editor or ""
                with self._updates.reporting("editor"):
                    await asyncio.to_thread(open_in_editor, editor, intent.project, intent.path, intent.line)
            case intents.FindFiles():
                self._files.find(self._agents.front_folder, intent.query)
            case intents.ListEarlier() | intents.ResumeEarlier():
                self._history.take(intent)
            case intents.Tune():
                agent = self._stepper.state.front.own_name
                own = self._settings.config.settings.agents.get(agent)
                self._sound.tune(intent.speed, intent.volume)  # even if it cannot be saved
                self._preferences.tune(intent, agent if own and own.voice else None)
                self._settings.written()
            case intents.IgnoreRecorder():
                ignored = self._settings.config.settings.hearing.ignored_programs
                self._sound.ignore_recorders([*ignored, intent.program])  # even if it cannot be saved
                self._preferences.ignore_recorder(intent.program)
                self._settings.written()
            case _ if isinstance(intent, ProjectIntent):
                self._updates.report("project", "")  # so that the same mistake is told again
                with self._updates.reporting("project"):
                    await self._projects.take(intent)
            case _ if isinstance(intent, intents.ConversationIntent):
                await self._conversations.take(intent)
            case _:
                self._stepper.post(intent)

    async def _warm_up(self) -> None:
        config = self._settings.config
        front = config.agents[0]
        # Someone who has not chosen the built-in model may never want it, so only a turn fetches it.
        optional = front.name == BUILTIN and not config.has_chosen_agent
        if not optional or await asyncio.to_thread(front.settings.missing_model) is None:
            self._agents.start_front()
        self._parts.warm_up()

    def _locked(self, locked: bool) -> None:
        self._stepper.post(events.Discreet(Discretion.LOCKED, locked))

    def _recorded(self, agent: str, record: Record) -> None:
        if isinstance(record.entry, Queued | TypedInTerminal | Replied):
            self._conversations.conversation_grew()
        elif isinstance(record.entry, Heard):  # the next turn has got through, so an earlier error is over
            self._updates.report("core", "")
        self._on_record(agent, record)
