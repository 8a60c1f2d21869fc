"""The Agent port over the Agent Client Protocol: a program that keeps its own history and tools."""

import os
from collections.abc import AsyncGenerator, Callable, Mapping, Sequence
from contextlib import aclosing
from pathlib import Path

from saywell.agent.acp.session import AcpSession
from saywell.app.ports.agent import AgentEvent, Approve, Bookmark, Request, deny
from saywell.app.system.children import search_path
from saywell.app.system.paths import expanded
from saywell.app.system.shared_task import SharedTask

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
        inherited = {name: value for name, value in os.environ.items() if name != _OUR_KEY}
        self._env = {**inherited, "PATH": search_path(), **env}
        self._unprompted: Callable[[AgentEvent], None] = lambda event: None
        self._approve: Approve = deny
        self._session: AcpSession | None = None
        self._opening = SharedTask(self._open, "The agent was closed while it was starting. Try again.")

    async def start(self, unprompted: Callable[[AgentEvent], None], approve: Approve) -> None:
        self._unprompted, self._approve = unprompted, approve
        await self._connected()

    async def reply(self, request: Request, approve: Approve) -> AsyncGenerator[AgentEvent, None]:
        session = await self._connected()
        await session.wait_for_quiet()
        if not session.alive:  # nothing has been sent yet
            session = await self._connected()
            await session.wait_for_quiet()
        if session.id != self._bookmark:  # only now, since agents do not keep a conversation with no turn
            self._bookmark = session.id
            yield Bookmark(session.id)
        async with aclosing(session.reply(request, approve)) as events:
            async for event in events:
                yield event

    async def close(self) -> None:
        await self._opening.cancel()
        if self._session:
            await self._session.close()

    async def _connected(self) -> AcpSession:
        if self._session and self._session.alive and not self._opening.running:
            return self._session
        return await self._opening.result()

    async def _open(self) -> AcpSession:
        if self._session:
            await self._session.close()  # two programs must not share a conversation
        session = self._session = await AcpSession.start(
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
