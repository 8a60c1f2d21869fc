"""The conversations that a coding agent keeps itself: listing them, and going on with one here."""

import asyncio
import time
from collections.abc import Iterator, Sequence

from saywell.app.conversation.intents import ListEarlier, OpenConversation, ResumeEarlier
from saywell.app.conversation.session import EarlierConversation
from saywell.app.conversation.tools import Plan, ToolCall, ToolResult
from saywell.app.conversation.turns import Origin
from saywell.app.conversation.updates import EarlierConversations, Progress
from saywell.app.journal import entries as e
from saywell.app.journal import listing
from saywell.app.journal.store import Journal
from saywell.app.ports.agent import CodingAgent, EarlierTurn, Reasoning, Retracted, Text
from saywell.app.runtime.agents import Agents
from saywell.app.runtime.history.conversations import Conversations
from saywell.app.runtime.stepper import Stepper
from saywell.app.runtime.tasks import Tasks
from saywell.app.runtime.view_updates import ViewUpdates
from saywell.app.speech.marks import Marks
from saywell.app.system.errors import SaywellError
from saywell.app.system.logs import explain

_OPENING = "Opening the earlier conversation"


class AgentHistory:
    """Of the agent in front."""

    def __init__(
        self, stepper: Stepper, agents: Agents, conversations: Conversations, updates: ViewUpdates
    ) -> None:
        self._stepper, self._agents = stepper, agents
        self._conversations, self._updates = conversations, updates
        self._listed: dict[str, EarlierConversation] = {}
        self._resuming = asyncio.Lock()
        self._tasks = Tasks()

    def take(self, intent: ListEarlier | ResumeEarlier) -> None:
        """The agent takes seconds, for which no other intent must wait."""
        self._tasks.spawn(
            self._show() if isinstance(intent, ListEarlier) else self._open(intent.conversation)
        )

    async def listed(self) -> list[EarlierConversation]:
        found = await (await self._coding_agent()).earlier_conversations()
        self._listed = {each.id: each for each in found}
        return found

    async def resume(self, conversation: str) -> None:
        """One that is stored here already is opened as it is. Any other is stored first."""
        async with self._resuming:
            front = self._stepper.state.front  # the user may switch while its agent starts
            agent = await self._coding_agent()
            identity, bookmark = self._agents.identity(front.name), e.Bookmarked("agent", conversation)
            number = await self._conversations.in_journal(
                lambda journal: journal.bookmarked(identity, bookmark)
            )
            if number is None:
                turns = await agent.history_of(conversation)
                known = self._listed.get(conversation, EarlierConversation(conversation, ""))
                number = await self._conversations.in_journal(
                    lambda journal: _store(journal, identity, known, turns, front.options.folder)
                )
                self._conversations.refresh()
            now = self._stepper.state.agents.get(front.name)
            if now and now.live_turn and now.live_turn.id != (front.turn and front.turn.id):
                raise SaywellError("A turn has begun meanwhile. The earlier conversation waits in the list.")
            await self._conversations.take(OpenConversation(number))

    async def close(self) -> None:
        await self._tasks.close()

    async def _coding_agent(self) -> CodingAgent:
        front = self._stepper.state.front
        if not front.options.program:
            raise SaywellError(
                "Only a coding agent has earlier conversations of its own. Open a project first."
            )
        return await self._agents.runner(front.name).coding_agent()

    async def _show(self) -> None:
        try:
            self._updates.show(EarlierConversations(tuple(await self.listed())))
        except Exception as error:
            self._updates.show(EarlierConversations((), explain(error)))

    async def _open(self, conversation: str) -> None:
        self._updates.report("earlier", "")  # so that the same failure is told again
        self._updates.show(Progress(_OPENING, 0, None))
        with self._updates.reporting("earlier"):
            await self.resume(conversation)
        self._updates.show(Progress(_OPENING, 0, None, finished=True))


def _store(
    journal: Journal, identity: str, known: EarlierConversation, turns: Sequence[EarlierTurn], project: str
) -> int:
    """The entries never pass through the core, so nothing of them is spoken or sent."""
    entries = [entry for number, turn in enumerate(turns, 1) for entry in _entries(number, turn, project)]
    entries.append(e.Bookmarked("agent", known.id))
    when = known.time or time.time()
    stored = journal.begin(identity, resumable=True)
    journal.append(stored, [e.Record(offset, when, entry) for offset, entry in enumerate(entries)])
    journal.rename(stored, known.title[: listing.LONGEST_TITLE])
    return stored


def _entries(number: int, turn: EarlierTurn, project: str) -> Iterator[e.Entry]:
    yield e.Queued(number, turn.words, Origin.TYPED)
    yield e.Heard(number, turn.words, Origin.TYPED, project=project)
    marks = shown = Marks()
    calls = set()
    for event in turn.events:
        match event:
            case Text():
                marks = marks.with_text(event)
            case Retracted():
                marks = marks.retracted()
            case Reasoning():
                yield e.Thought(number, event.text)
            case Plan():
                yield e.Planned(number, event)
            case ToolCall():
                marks = marks if event.id in calls else marks.tool_called()
                calls.add(event.id)
                if change := marks.response_change(shown):
                    yield e.Wrote(number, *change)
                shown = marks
                yield e.ToolCalled.of(number, event)
            case ToolResult():
                yield e.ToolReturned.of(number, event)
    reply = marks.end()
    yield e.Replied(number, reply.response, reply.question)
