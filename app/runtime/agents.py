"""The configured agents, each with its runner and its open conversation."""

from collections.abc import Mapping
from pathlib import Path

from saywell.app.conversation.updates import Clear, Update
from saywell.app.core import events
from saywell.app.journal.conversation import Conversation
from saywell.app.ports.audio import Voice
from saywell.app.runtime.agent_runner import AgentRunner
from saywell.app.runtime.journal_writer import JournalWriter
from saywell.app.runtime.parts import AgentParts
from saywell.app.runtime.stepper import Stepper
from saywell.app.runtime.tasks import Tasks, close_all
from saywell.app.runtime.view_updates import ViewUpdates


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

    async def open(self) -> None:
        for agent, parts in self._parts.items():
            await self._journal.resume(agent, parts.identity)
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

    def with_identity(self, identity: str) -> str | None:
        return next((agent for agent, parts in self._parts.items() if parts.identity == identity), None)

    def start_front(self) -> None:
        self._runners[self._front].start()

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
        front = front or (active if active in wanted else next(iter(wanted)))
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
