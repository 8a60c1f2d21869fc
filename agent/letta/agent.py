"""The Agent port over Letta's App Server. Letta keeps the history, the memory and the tools."""

import asyncio
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing, suppress

from saywell.agent.letta import directory
from saywell.agent.letta.connection import LettaConnection
from saywell.agent.letta.conversation import LettaConversation
from saywell.agent.letta.server import LettaServer
from saywell.agent.letta.wire import Scope
from saywell.app.ports.agent import AgentEvent, Approve, Bookmark, Request, deny
from saywell.app.system.errors import AgentError
from saywell.app.system.network.sleep import SleepWatch
from saywell.app.system.shared_task import SharedTask

# Background results reach only a client that is connected, so a lost connection is not left to the next turn.
FIRST_RECONNECT_SECONDS = 1.0  # about as long as a server takes to restart
LAST_RECONNECT_SECONDS = 30.0  # cheap enough to keep up for ever

_CLOSED = "The connection to Letta was closed while it was being made. Try again."
_AFRESH = (
    "Letta could not resume the earlier conversation, so a new one has begun. The agent keeps its memory."
)


class LettaAgent:
    """`agent` is a name in any letter case, or an id; with None, the server must have exactly one."""

    def __init__(
        self,
        url: str,
        agent: str | None,
        bookmark: str | None,
        report: Callable[[str], None],
        api_key: str | None = None,
    ) -> None:
        self._url, self._api_key = url, api_key
        self._agent = agent.strip() if agent else None
        self._bookmark, _, self._seen = (bookmark or "").partition(" ")  # a conversation, and a message in it
        self._report = report
        self._unprompted: Callable[[AgentEvent], None] = lambda event: None
        self._approve: Approve = deny
        self._conversation: LettaConversation | None = None
        self._opening = SharedTask(self._open, _CLOSED)
        self._sleep = SleepWatch()
        self._reconnecting: asyncio.Task[None] | None = None

    async def start(self, unprompted: Callable[[AgentEvent], None], approve: Approve) -> None:
        self._unprompted, self._approve = unprompted, approve
        await self._connected()

    async def reply(self, request: Request, approve: Approve) -> AsyncGenerator[AgentEvent, None]:
        if self._sleep.slept() and self._conversation:
            await self._conversation.probe()  # a message sent on a dead connection could not be sent again
        conversation = await self._connected()
        async with aclosing(conversation.reply(request, approve)) as events:
            async for event in events:
                yield event

    async def close(self) -> None:
        reconnecting, self._reconnecting = self._reconnecting, None
        if reconnecting:
            reconnecting.cancel()
        await self._opening.cancel()
        if reconnecting:
            await asyncio.wait([reconnecting])
        conversation, self._conversation = self._conversation, None
        if conversation:
            await conversation.close()

    async def _connected(self) -> LettaConversation:
        if self._conversation and not self._conversation.lost.is_set():
            return self._conversation
        return await self._opening.result()

    async def _open(self) -> LettaConversation:
        if self._conversation:
            await self._conversation.close()
            self._seen = self._conversation.seen or ""
        connection = await LettaConnection.open(LettaServer(self._url, self._api_key))
        try:
            agent_id = await directory.choose(connection, self._agent)
            resumed = await self._resumable(connection, agent_id)
            token = resumed or await _create_conversation(connection, agent_id)
            seen = resumed and self._seen
            scope = Scope(agent_id=agent_id, conversation_id=token)
            conversation = LettaConversation(connection, scope, self._unprompted, self._approve, seen)
            await conversation.join(new=not resumed)
        except BaseException:
            await connection.aclose()
            raise
        if not resumed:
            if self._bookmark:
                self._report(_AFRESH)
            self._unprompted(Bookmark(token))
        # The id holds on to this agent when it is renamed, or when a second one appears.
        self._agent, self._bookmark, self._conversation = agent_id, token, conversation
        self._reconnecting = self._reconnecting or asyncio.create_task(self._stay_connected(conversation))
        return conversation

    async def _resumable(self, connection: LettaConnection, agent_id: str) -> str | None:
        if not self._bookmark:
            return None
        found = (await connection.ask("conversation_retrieve", conversation_id=self._bookmark)).conversation
        return found.id if found and found.agent_id == agent_id else None

    async def _stay_connected(self, conversation: LettaConversation) -> None:
        while True:
            await conversation.lost.wait()
            await conversation.close()  # also tells Letta to stop a turn that would not stop otherwise
            pause = FIRST_RECONNECT_SECONDS
            while conversation.lost.is_set():
                await asyncio.sleep(pause)
                pause = min(2 * pause, LAST_RECONNECT_SECONDS)
                with suppress(AgentError):  # the next reply says what is wrong
                    conversation = await self._connected()


async def _create_conversation(connection: LettaConnection, agent_id: str) -> str:
    answer = await connection.ask("conversation_create", body={"agent_id": agent_id})
    if not answer.conversation:
        raise connection.server.refused("begin a conversation", answer.error)
    return answer.conversation.id
