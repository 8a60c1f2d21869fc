"""What the user does with whole conversations: list, search, open, rename, export and delete."""

import asyncio
import os
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import Protocol, TypeVar, assert_never

from saywell.app.conversation import intents
from saywell.app.conversation.projects import ProjectList
from saywell.app.conversation.updates import Archived, ConversationList
from saywell.app.journal import listing
from saywell.app.journal.conversation import Conversation
from saywell.app.journal.store import Journal
from saywell.app.runtime.agents import Agents
from saywell.app.runtime.history.journal_upkeep import JournalUpkeep
from saywell.app.runtime.history.journal_writer import JournalWriter
from saywell.app.runtime.stepper import Stepper
from saywell.app.runtime.tasks import Tasks
from saywell.app.runtime.view_updates import ViewUpdates
from saywell.app.system.atomic import write_atomically
from saywell.app.system.errors import SaywellError
from saywell.app.system.logs import explain

Result = TypeVar("Result")


class ConversationPlaces(Protocol):
    """Where the conversations of each identity belong."""

    def heading_of(self, identity: str) -> str: ...
    async def reopen(self, identity: str) -> None: ...
    async def listed(self) -> ProjectList: ...


class Conversations:
    """It reads on its own thread and connections, so that a search never delays a turn."""

    def __init__(
        self,
        path: Path,
        stepper: Stepper,
        agents: Agents,
        projects: ConversationPlaces,
        journal: JournalWriter,
        upkeep: JournalUpkeep,
        updates: ViewUpdates,
    ) -> None:
        self._path = path
        self._stepper = stepper
        self._agents = agents
        self._projects = projects
        self._journal = journal
        self._upkeep = upkeep
        self._updates = updates
        self._reader = ThreadPoolExecutor(1, "conversations")
        self._tasks, self._writing = Tasks(), Tasks()
        self._query: str | None = None  # None until a window asks for the list
        self._list_due = False
        self._listing = asyncio.Lock()

    async def take(self, intent: intents.ConversationIntent) -> None:
        """Returns once the right conversation is in front. What can take seconds goes on after that."""
        await self._reported(intent, self._take(intent))
        self.refresh()

    def refresh(self) -> None:
        """Show the list anew. Of several requests that pile up, one is carried out."""
        if self._query is not None and not self._list_due:
            self._list_due = True
            self._tasks.spawn(self._list())

    def conversation_grew(self) -> None:
        if not self._query:  # a search reads every word that is stored
            self.refresh()

    async def follow_front(self) -> None:
        """Runs until it is cancelled. The list marks the conversation in front, however it got there."""
        listed = None
        while True:
            await self._stepper.settled(lambda _: self._front_number != listed)  # noqa: B023
            listed = self._front_number
            self.refresh()

    @property
    def _front_number(self) -> int | None:
        return self._journal.number(self._stepper.state.active)

    async def close(self) -> None:
        await self._writing.finish()
        await self._tasks.close()

    async def _take(self, intent: intents.ConversationIntent) -> None:
        match intent:
            case intents.FindConversations():
                self._query = intent.query
            case intents.NewConversation():
                await self._stepper.settled()
                await self._agents.begin_conversation(self._stepper.state.active)
            case intents.OpenConversation():
                opened = await self._open(intent.number)
                showing = self._reveal(intent.turn) if opened else self._archive(intent.number)
                self._tasks.spawn(self._reported(intent, showing))
            case intents.ShowEarlier():
                first = next(iter(self._agents.front_conversation.turns), None)
                self._tasks.spawn(self._reported(intent, self._show_earlier(first)))
            case intents.RenameConversation():
                title = listing.single_spaced(intent.title)[: listing.LONGEST_TITLE]
                self._write(intent, lambda journal: journal.rename(intent.number, title))
            case intents.ExportConversation():
                self._write(intent, lambda journal: _export(intent.path, _archived(journal, intent.number)))
            case intents.DeleteConversation():
                await self._delete(intent.number)
            case _:
                assert_never(intent)

    async def _open(self, number: int) -> bool:
        """Bring it to the front with its agent. False when no agent here may go on with it."""
        await self._stepper.settled()
        async with self._stepper.between_steps():
            stored = await self._journal.find(number)
        if stored.resumable and not self._agents.with_identity(stored.identity):
            await self._projects.reopen(stored.identity)
        async with self._stepper.between_steps():
            agent = self._agents.with_identity(stored.identity) if stored.resumable else None
            if agent is None:
                return False
            if number != self._journal.number(agent):
                await self._agents.change_conversation(agent, number)
            await self._stepper.step(intents.SwitchAgent(agent))
        return True

    async def _delete(self, number: int) -> None:
        """An agent that had it open gets a new one."""
        await self._writing.finish()  # an export of it may be under way
        await self._stepper.settled()
        async with self._stepper.between_steps():
            for agent in self._stepper.state.agents:
                if self._journal.number(agent) == number:
                    await self._agents.change_conversation(agent, None)
            await self._journal.delete(number)
        await self._upkeep.scrub_soon()

    async def _reported(self, intent: intents.ConversationIntent, work: Awaitable[None]) -> None:
        """A failure stays on screen until the same kind of thing is tried again."""
        topic = type(intent).__name__
        self._updates.report(topic, "")
        try:
            await work
        except Exception as error:
            self._updates.report(topic, explain(error))

    def _write(self, intent: intents.ConversationIntent, work: Callable[[Journal], None]) -> None:
        self._writing.spawn(self._reported(intent, self.in_journal(work))).add_done_callback(
            lambda _: self.refresh()
        )

    async def _list(self) -> None:
        async with self._listing:
            self._list_due, query = False, self._query or ""
            with self._updates.reporting("conversation list"):
                self._updates.show(await self._projects.listed())
                found = await self.in_journal(
                    lambda journal: tuple(listing.summaries(journal, query, self._projects.heading_of))
                )
                self._updates.show(ConversationList(found, self._front_number, query, self._journal.numbers))

    async def _archive(self, number: int) -> None:
        self._updates.show(await self.in_journal(lambda journal: _archived(journal, number)))

    async def _reveal(self, turn: int | None) -> None:
        if turn in self._agents.front_conversation.turns:
            self._agents.show_conversation(reveal=turn)
        elif turn is not None:
            await self._show_earlier(turn)

    async def _show_earlier(self, reveal: int | None) -> None:
        past, number = self._agents.front_conversation, self._front_number
        if past.has_earlier and number:
            past.add_earlier(await self.in_journal(lambda journal: Conversation(journal.read(number))))
        if past is self._agents.front_conversation:
            self._agents.show_conversation(reveal if reveal in past.turns else None)

    async def in_journal(self, work: Callable[[Journal], Result]) -> Result:
        def connected() -> Result:
            with closing(Journal(self._path, self._updates.report)) as journal:
                return work(journal)

        return await asyncio.get_running_loop().run_in_executor(self._reader, connected)


def _archived(journal: Journal, number: int) -> Archived:
    from saywell.app.journal.export import as_markdown

    title = listing.title(journal.find(number))
    return Archived(title, as_markdown(title, Conversation(journal.read(number))))


def _export(path: Path, archived: Archived) -> None:
    try:
        write_atomically(path, archived.markdown.replace("\n", os.linesep).encode())
    except OSError as error:
        raise SaywellError(f"The conversation could not be written to {path}: {error.strerror}.") from error
