"""The Agent port over the Agent Client Protocol: a program that keeps its own history and tools."""

import asyncio
import os
from collections.abc import AsyncGenerator, Callable, Mapping, Sequence
from contextlib import aclosing
from pathlib import Path

from saywell.agent.acp.launch import opencode
from saywell.agent.acp.launch.program import AcpProgram, Launch
from saywell.agent.acp.notices import AcpNotices
from saywell.agent.acp.session import AcpSession
from saywell.agent.tools.config import McpServer, expanded_env
from saywell.app.conversation.session import EarlierConversation, OptionKind
from saywell.app.ports.agent import AgentEvent, Approve, Bookmark, EarlierTurn, Request, deny
from saywell.app.system.errors import SaywellError
from saywell.app.system.paths import expanded
from saywell.app.system.projects.choices import SavedChoices
from saywell.app.system.search_path import search_path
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
        mcp_servers: Mapping[str, McpServer] = {},
        choices: SavedChoices | None = None,
    ) -> None:
        inherited = {name: value for name, value in os.environ.items() if name != _OUR_KEY}
        env = {**inherited, "PATH": search_path(), **expanded_env(env)}
        self._launch = Launch(tuple(command), expanded(folder).absolute(), env, mcp_servers)
        self._bookmark = bookmark
        self._notices = AcpNotices(report)
        self._report = self._notices.add
        self._choices = choices
        self._chosen = choices.read() if choices else {}
        self._unprompted: Callable[[AgentEvent], None] = lambda event: None
        self._approve: Approve = deny
        self._session: AcpSession | None = None
        self._choosing = asyncio.Lock()
        self._opening = SharedTask(self._open, "The agent was closed while it was starting. Try again.")

    async def start(self, unprompted: Callable[[AgentEvent], None], approve: Approve) -> None:
        self._unprompted, self._approve = unprompted, approve
        await self._connected()

    async def reply(self, request: Request, approve: Approve) -> AsyncGenerator[AgentEvent, None]:
        self._notices.reply_begins()
        steered = self._session.steer(request, approve) if self._session and request.steers else None
        if steered is None:
            async with self._choosing:  # the words that follow "plan mode" are for that mode
                session = await self._connected()
            await session.wait_for_quiet()
            if not session.alive:  # nothing has been sent yet
                session = await self._connected()
                await session.wait_for_quiet()
            if session.id != self._bookmark:  # only now, since agents do not keep a conversation with no turn
                self._bookmark = session.id
                yield Bookmark(session.id)
        async with aclosing(steered or session.reply(request, approve)) as events:
            async for event in events:
                yield event
        self._notices.reply_ended()

    async def choose(self, kind: OptionKind, value: str) -> None:
        async with self._choosing:
            await (await self._connected()).choose(kind, value)
            self._chosen[kind] = value
            try:
                if self._choices:
                    await asyncio.to_thread(self._choices.write, kind, value)
            except SaywellError as error:
                self._report(str(error))

    async def cancel_subagent(self, subagent: str) -> None:
        if self._session:
            await self._session.connection.cancel(subagent)

    async def earlier_conversations(self) -> list[EarlierConversation]:
        return await (await self._connected()).earlier_conversations()

    async def history_of(self, conversation: str) -> list[EarlierTurn]:
        """In a run of its own, so that the conversation that is open is not disturbed."""
        program = await AcpProgram.start(self._launch.command, self._launch.folder, self._launch.env)
        session = AcpSession(program, self._launch, lambda event: None, deny, self._report)
        try:
            return await session.history_of(conversation)
        finally:
            await session.close()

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
        env = {**self._launch.env, **await asyncio.to_thread(opencode.asking_env, self._launch)}
        session = self._session = AcpSession(
            await AcpProgram.start(self._launch.command, self._launch.folder, env),
            self._launch,
            lambda event: self._unprompted(event),  # `start` may come after the first reply has begun
            lambda call: self._approve(call),
            self._report,
        )
        try:
            await session.open(self._bookmark, self._chosen)
        except BaseException:
            await session.close()
            raise
        if self._bookmark and session.id != self._bookmark:
            self._bookmark = None
            self._report(
                f"{session.name} could not resume this conversation, so it starts with no memory of it."
            )
        return session
