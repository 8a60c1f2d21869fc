"""The Agent port over the Agent Client Protocol: a program that keeps its own history and tools."""

import asyncio
import os
from collections.abc import AsyncGenerator, Callable, Mapping, Sequence
from contextlib import aclosing
from pathlib import Path

from saywell.agent.acp.session import Session
from saywell.agent.paths import expanded
from saywell.agent.port import AgentError, AgentEvent, Approve, Bookmark, Request, ToolCall, Verdict

_OUR_KEY = "SAYWELL_API_KEY"  # for the user's model server, and no business of an agent's


class AcpAgent:
    """The program gets the user's environment, as from their terminal, and then `env`."""

    def __init__(
        self,
        command: Sequence[str],
        folder: Path,
        bookmark: str | None,
        report: Callable[[str], None],
        env: Mapping[str, str] = {},
    ) -> None:
        self._command = tuple(command)
        self._folder = expanded(folder).absolute()
        self._bookmark = bookmark
        self._report = report
        self._env = {name: value for name, value in os.environ.items() if name != _OUR_KEY} | dict(env)
        self._unprompted: Callable[[AgentEvent], None] = lambda event: None
        self._approve: Approve = _deny
        self._session: Session | None = None
        self._opening: asyncio.Task[Session] | None = None

    async def start(self, unprompted: Callable[[AgentEvent], None], approve: Approve) -> None:
        self._unprompted, self._approve = unprompted, approve
        await self._connected()

    async def reply(self, request: Request, approve: Approve) -> AsyncGenerator[AgentEvent, None]:
        session = await self._connected()
        await session.make_way()
        if not session.alive:  # nothing has been sent yet
            session = await self._connected()
            await session.make_way()
        if session.id != self._bookmark:  # only now, since agents do not keep a conversation with no turn
            self._bookmark = session.id
            yield Bookmark(session.id)
        async with aclosing(session.reply(request, approve)) as events:
            async for event in events:
                yield event

    async def close(self) -> None:
        if self._opening and self._opening.cancel():
            await asyncio.wait([self._opening])
        if self._session:
            await self._session.close()

    async def _connected(self) -> Session:
        """One attempt serves all who wait, and a Stop does not undo it."""
        if self._opening is None or self._opening.done():
            if self._session and self._session.alive:
                return self._session
            self._opening = asyncio.create_task(self._open())
            self._opening.add_done_callback(lambda done: done.cancelled() or done.exception())
        opening = self._opening
        await asyncio.wait([opening])
        if opening.cancelled():
            raise AgentError("The agent was closed while it was starting. Try again.")
        return opening.result()

    async def _open(self) -> Session:
        if self._session:
            await self._session.close()  # two programs must not share a conversation
        session = self._session = await Session.start(
            self._command,
            self._folder,
            self._env,
            lambda event: self._unprompted(event),  # `start` may come after the first reply has begun
            lambda call: self._approve(call),
        )
        try:
            await session.open(self._folder, self._bookmark)
        except BaseException:
            await session.close()
            raise
        if self._bookmark and session.id != self._bookmark:
            self._bookmark = None
            self._report(
                f"{session.name} could not resume this conversation, so it starts with no memory of it."
            )
        return session


async def _deny(call: ToolCall) -> Verdict:
    return Verdict.DENIED
