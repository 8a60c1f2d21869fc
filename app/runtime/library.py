"""What the user does with whole conversations: list, search, open, rename, export and delete."""

import asyncio
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path
from typing import TypeVar, assert_never

from saywell.agent.errors import SaywellError
from saywell.app.journal import listing
from saywell.app.journal.conversation import Conversation
from saywell.app.journal.store import Journal, Stored
from saywell.app.runtime.assistant import Assistant
from saywell.app.runtime.tasks import explain
from saywell.ui import intents
from saywell.ui.view import Archived, Conversations

Result = TypeVar("Result")


class Library:
    """It has its own thread and connections, so that a search never delays a turn."""

    def __init__(self, path: Path, assistant: Assistant) -> None:
        self._path = path
        self._assistant = assistant
        self._reader = ThreadPoolExecutor(1, "library")
        self._one_at_a_time = asyncio.Lock()
        self._query: str | None = None  # None until a window asks for the list
        self._list_due = False

    async def take(self, intent: intents.Filing) -> None:
        if isinstance(intent, intents.FindConversations):
            self._query = intent.query
        else:
            async with self._one_at_a_time:
                try:
                    await self._file(intent)
                    self._assistant.outlet.report("conversations", "")
                except Exception as error:
                    self._assistant.outlet.report("conversations", explain(error))
        await self.refresh()

    async def refresh(self) -> None:
        """Show the list anew. Of several requests that pile up, one is carried out."""
        if self._query is None or self._list_due:
            return
        self._list_due = True
        async with self._one_at_a_time:
            self._list_due, query = False, self._query
            found = await self._read(lambda journal: tuple(listing.summaries(journal, query)))
            self._assistant.outlet.show(Conversations(found, self._assistant.conversation(), query))

    async def _file(self, intent: intents.Filing) -> None:
        assistant = self._assistant
        match intent:
            case intents.NewConversation():
                await assistant.change_conversation(assistant.state.active, None)
            case intents.OpenConversation():
                await self._open(intent)
            case intents.ShowEarlier():
                await self._show_earlier(next(iter(assistant.past.turns), None))
            case intents.RenameConversation():
                title = listing.one_line(intent.title)[: listing.LONGEST_TITLE]
                await self._read(lambda journal: journal.rename(intent.number, title))
            case intents.ExportConversation():
                await self._read(lambda journal: _write(intent.path, _archived(journal, intent.number)))
            case intents.DeleteConversation():
                await assistant.leave_conversation(intent.number)
                await self._read(lambda journal: journal.delete(intent.number))
            case intents.FindConversations():
                pass
            case _:
                assert_never(intent)

    async def _open(self, intent: intents.OpenConversation) -> None:
        assistant = self._assistant
        stored = await self._read(lambda journal: _stored(journal, intent.number))
        agent = assistant.agent_with(stored.identity) if stored.resumable else None
        if agent is None:
            assistant.outlet.show(await self._read(lambda journal: _archived(journal, intent.number)))
            return
        await assistant.change_conversation(agent, intent.number)
        if intent.turn in assistant.past.turns:
            assistant.show_conversation(reveal=intent.turn)
        elif intent.turn is not None:
            await self._show_earlier(intent.turn)

    async def _show_earlier(self, reveal: int | None) -> None:
        past, number = self._assistant.past, self._assistant.conversation()
        if past.has_earlier and number:
            past.add_earlier(await self._read(lambda journal: Conversation(journal.read(number))))
        if past is self._assistant.past:
            self._assistant.show_conversation(reveal if reveal in past.turns else None)

    async def _read(self, work: Callable[[Journal], Result]) -> Result:
        def connected() -> Result:
            with closing(Journal(self._path)) as journal:
                return work(journal)

        return await asyncio.get_running_loop().run_in_executor(self._reader, connected)


def _stored(journal: Journal, number: int) -> Stored:
    for stored in journal.stored():
        if stored.number == number:
            return stored
    raise SaywellError("That conversation is no longer stored.")


def _archived(journal: Journal, number: int) -> Archived:
    from saywell.app.journal.export import as_markdown

    title = listing.title(_stored(journal, number))
    return Archived(title, as_markdown(title, Conversation(journal.read(number))))


def _write(path: Path, archived: Archived) -> None:
    """Whole or not at all, so that a full disk does not cost the file that was there."""
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        draft.touch(mode=0o600)
        draft.write_text(archived.markdown, "utf-8")
        draft.replace(path)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        raise SaywellError(f"The conversation could not be written to {path}: {error.strerror}.") from error
