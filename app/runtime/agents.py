"""The agents of the settings and of the open projects, each with its runner and its open conversation."""

import asyncio
import math
import time
from collections.abc import Mapping
from pathlib import Path

from saywell.app.conversation.updates import Clear, Update
from saywell.app.core import events
from saywell.app.journal.conversation import Conversation
from saywell.app.journal.store import RECENT_TURNS
from saywell.app.ports.audio import Voice
from saywell.app.runtime.history.journal_writer import JournalWriter
from saywell.app.runtime.parts import AgentParts
from saywell.app.runtime.runner.agent_runner import AgentRunner
from saywell.app.runtime.stepper import Stepper
from saywell.app.runtime.tasks import Tasks, close_all
from saywell.app.runtime.view_updates import ViewUpdates
from saywell.app.system.errors import SaywellError

BEGIN_IN_TERMINAL = "Begin a new conversation in the terminal itself. Saywell follows it there."
# Turns read at the start for a project that is not in front: few, for speed. Its agent keeps the history.
_BACKGROUND_TURNS = 10
# A user who goes on to another project within this many seconds was only passing through.
_PASSING = 2.0


class Agents:
    """Its coroutines step the core themselves, so they are awaited between steps."""

    def __init__(
        self, parts: Mapping[str, AgentParts], stepper: Stepper, journal: JournalWriter, updates: ViewUpdates
    ) -> None:
        self._parts = parts
        self._stepper = stepper
        self._journal = journal
        self._updates = updates
        self._runners: dict[str, AgentRunner] = {}
        self._tasks = Tasks()
        self._switched_at = -math.inf
        self._starting: asyncio.Task[None] | None = None

    async def open(self) -> None:
        for agent, parts in self._parts.items():
            in_background = parts.options.program and agent != self._front
            turns = _BACKGROUND_TURNS if in_background else RECENT_TURNS
            await self._journal.resume(agent, parts.identity, turns)
            self._new_runner(agent)
        self.show_front()

    async def close(self) -> None:
        await close_all([self._tasks, *self._runners.values()])

    @property
    def _front(self) -> str:
        return self._stepper.state.active

    @property
    def front_conversation(self) -> Conversation:
        return self._journal.pasts[self._front]

    @property
    def front_folder(self) -> Path | None:
        return self._parts[self._front].folder

    def runner(self, agent: str) -> AgentRunner:
        return self._runners[agent]

    def voice(self, agent: str) -> Voice:
        return self._parts[agent].voice

    def folder(self, agent: str) -> Path | None:
        """None too for one that the settings have just lost."""
        return self._parts[agent].folder if agent in self._parts else None

    def identity(self, agent: str) -> str:
        return self._parts[agent].identity

    def with_identity(self, identity: str) -> str | None:
        return next((agent for agent, parts in self._parts.items() if parts.identity == identity), None)

    def start_front(self) -> None:
        self._runners[self._front].start()

    def follow_front(self) -> None:
        """Start the agent that has come to the front, and end the coding agents that were never used."""
        for key, parts in self._parts.items():
            runner = self._runners[key]
            unused = runner.started and not (runner.has_worked or self._stepper.state.agents[key].at_work)
            if parts.options.program and not parts.options.in_terminal and unused and key != self._front:
                self._new_runner(key)
        hurried, self._switched_at = time.monotonic() < self._switched_at + _PASSING, time.monotonic()
        if self._starting:
            self._starting.cancel()
        wait = _PASSING if hurried and self._parts[self._front].options.program else 0
        self._starting = self._tasks.spawn(self._start_front_in(wait))

    async def _start_front_in(self, seconds: float) -> None:
        await asyncio.sleep(seconds)
        self.start_front()

    async def release(self, agent: str) -> None:
        """End its work and its process, if it is still here. It keeps its conversation."""
        async with self._stepper.between_steps():
            if agent in self._runners and self._runners[agent].started:
                await self.change_conversation(agent, self._journal.number(agent))

    def show_front(self) -> None:
        self.show_conversation()
        self._show_settings()

    def show_conversation(self, reveal: int | None = None) -> None:
        past = self.front_conversation
        updates: list[Update] = [Clear(past.has_earlier, reveal), *past.turns.values(), *past.jobs.values()]
        for update in updates:
            self._updates.show(update)

    def _show_settings(self) -> None:
        self._updates.show(self._parts[self._front].info)
        self._updates.show(self._parts[self._front].desktop)

    async def begin_conversation(self, agent: str) -> None:
        # A terminal's agent would remember what the window no longer shows.
        if self._parts[agent].options.in_terminal:
            raise SaywellError(BEGIN_IN_TERMINAL)
        async with self._stepper.between_steps():
            if self._journal.pasts[agent].length:
                await self.change_conversation(agent, None)

    async def change_conversation(self, agent: str, number: int | None) -> None:
        """None is a new one."""
        await self._stepper.step(events.At(agent, events.ConversationLeft()))
        try:
            await self._journal.open(agent, number)
        finally:  # if it cannot be read, the agent goes on with the one that it had
            self._new_runner(agent)
            if agent == self._front:
                self.show_conversation()
            await self._stepper.step(events.At(agent, events.ConversationOpened()))

    async def replace(self, wanted: Mapping[str, AgentParts], front: str | None) -> None:
        """An agent with the same identity keeps its conversation; with the same factories, its runner."""
        before, active, step = self._parts, self._front, self._stepper.step
        same = {agent for agent, parts in wanted.items() if self.with_identity(parts.identity) == agent}
        for agent in before.keys() - same:
            await step(events.At(agent, events.ConversationLeft()))
        self._parts = wanted
        for agent, parts in wanted.items():
            if agent not in same:
                await self._journal.resume(agent, parts.identity)
            if agent not in before or parts.factories is not before[agent].factories:
                self._new_runner(agent)
        front = next(key for key in (front, active, *wanted) if key and key in wanted)
        await step(events.Configured({agent: parts.options for agent, parts in wanted.items()}, front))
        for agent in wanted.keys() - same:
            await step(events.At(agent, events.ConversationOpened()))
        for agent in before.keys() - wanted.keys():
            self._journal.drop(agent)
            self._tasks.spawn(self._runners.pop(agent).close())
        if front == active and active not in same:
            self.show_conversation()
        self._show_settings()

    def _new_runner(self, agent: str) -> None:
        def post(event: events.Event) -> None:
            # What a replaced runner has left to say may belong to a conversation that is over.
            self._stepper.post(events.At(agent, event), lambda: self._runners.get(agent) is runner)

        async def take_over(old: AgentRunner) -> None:
            await old.close()
            if old.started and agent == self._front:
                self._updates.report("agent", "")
                self.start_front()

        if old := self._runners.get(agent):
            self._tasks.spawn(take_over(old))
        factories, past = self._parts[agent].factories, self._journal.pasts[agent]
        runner = self._runners[agent] = AgentRunner(factories, past, post, self._updates.report)
        if self._parts[agent].options.in_terminal:  # it is followed whether it is in front or not
            runner.start()
