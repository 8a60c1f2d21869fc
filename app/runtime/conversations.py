"""What the user does with whole conversations: list, search, open, rename, export and delete."""

import asyncio
import os
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import TypeVar, assert_never

from saywell.app.conversation import intents
from saywell.app.conversation.updates import Archived, ConversationList
from saywell.app.journal import listing
from saywell.app.journal.conversation import Conversation
from saywell.app.journal.store import Journal
from saywell.app.runtime.assistant import Assistant
from saywell.app.runtime.tasks import Tasks, explain
from saywell.app.system.atomic import write_atomically
from saywell.app.system.errors import SaywellError

Result = TypeVar("Result")


class Conversations:
    """It has its own thread and connections, so that a search never delays a turn."""

    def __init__(self, path: Path, assistant: Assistant) -> None:
        self._path = path
        self._assistant = assistant
        self._reader = ThreadPoolExecutor(1, "library")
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

    async def close(self) -> None:
        await self._writing.finish()
        await self._tasks.close()

    async def _take(self, intent: intents.ConversationIntent) -> None:
        assistant = self._assistant
        match intent:
            case intents.FindConversations():
                self._query = intent.query
            case intents.NewConversation():
                await assistant.new_conversation()
            case intents.OpenConversation():
                opened = await assistant.open_conversation(intent.number)
                showing = self._reveal(intent.turn) if opened else self._archive(intent.number)
                self._tasks.spawn(self._reported(intent, showing))
            case intents.ShowEarlier():
                first = next(iter(assistant.past.turns), None)
                self._tasks.spawn(self._reported(intent, self._show_earlier(first)))
            case intents.RenameConversation():
                title = listing.one_line(intent.title)[: listing.LONGEST_TITLE]
                self._write(intent, lambda journal: journal.rename(intent.number, title))
            case intents.ExportConversation():
                self._write(intent, lambda journal: _export(intent.path, _archived(journal, intent.number)))
            case intents.DeleteConversation():
                await self._writing.finish()  # an export of it may be under way
                await assistant.delete_conversation(intent.number)
            case _:
                assert_never(intent)

    async def _reported(self, intent: intents.ConversationIntent, work: Awaitable[None]) -> None:
        """A failure stays on screen until the same kind of thing is tried again."""
        topic = type(intent).__name__
        self._assistant.outlet.report(topic, "")
        try:
            await work
        except Exception as error:
            self._assistant.outlet.report(topic, explain(error))

    def _write(self, intent: intents.ConversationIntent, work: Callable[[Journal], None]) -> None:
        self._writing.spawn(self._reported(intent, self._in_journal(work))).add_done_callback(
            lambda _: self.refresh()
        )

    async def _list(self) -> None:
        async with self._listing:
            self._list_due, query = False, self._query or ""
            outlet = self._assistant.outlet
            try:
                found = await self._in_journal(lambda journal: tuple(listing.summaries(journal, query)))
            except Exception as error:
                outlet.report("conversation list", explain(error))
            else:
                outlet.report("conversation list", "")
                outlet.show(ConversationList(found, self._assistant.conversation(), query))

    async def _archive(self, number: int) -> None:
        self._assistant.outlet.show(await self._in_journal(lambda journal: _archived(journal, number)))

    async def _reveal(self, turn: int | None) -> None:
        if turn in self._assistant.past.turns:
            self._assistant.show_conversation(reveal=turn)
        elif turn is not None:
            await self._show_earlier(turn)

    async def _show_earlier(self, reveal: int | None) -> None:
        past, number = self._assistant.past, self._assistant.conversation()
        if past.has_earlier and number:
            past.add_earlier(await self._in_journal(lambda journal: Conversation(journal.read(number))))
        if past is self._assistant.past:
            self._assistant.show_conversation(reveal if reveal in past.turns else None)

    async def _in_journal(self, work: Callable[[Journal], Result]) -> Result:
        def connected() -> Result:
            with closing(Journal(self._path, self._assistant.outlet.report)) as journal:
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
