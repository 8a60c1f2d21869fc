"""One conversation in one run of an agent's program: opening it, its options, and its turns."""

import asyncio
from collections.abc import AsyncGenerator, Callable, Mapping
from typing import Any

import acp
from acp.schema import (
    AvailableCommand,
    AvailableCommandsUpdate,
    ConfigOptionUpdate,
    CurrentModeUpdate,
    NewSessionResponse,
    UsageUpdate,
)
from pydantic import ValidationError

from saywell.agent.acp import earlier
from saywell.agent.acp.client import AcpClient
from saywell.agent.acp.connection import AcpConnection
from saywell.agent.acp.failures import AcpFailures, LoginNeeded
from saywell.agent.acp.launch.mcp_servers import passable, server_env
from saywell.agent.acp.launch.program import AcpProgram, Launch
from saywell.agent.acp.options import AcpOptions
from saywell.agent.acp.redaction import Redactor
from saywell.agent.acp.reply.extensions import mode_announced, notice
from saywell.agent.acp.reply.turn import AcpTurn
from saywell.agent.instructions import denial
from saywell.app.conversation.session import (
    ContextUse,
    EarlierConversation,
    OptionKind,
    SessionState,
    SlashCommand,
)
from saywell.app.conversation.tools import Decision, ToolCall
from saywell.app.ports.agent import AgentEvent, Approve, EarlierTurn, Request
from saywell.app.speech.phrases import phrase
from saywell.app.system.errors import AgentError
from saywell.app.system.text import quoted

OPEN_SECONDS = 120.0  # it starts its own MCP servers, and may read a long history
CHOICE_SECONDS = 20.0  # Claude Code tries a model before it takes it
LIST_SECONDS = 30.0  # it reads the beginning of each conversation
MOST_COMMANDS = 1000


class AcpSession:
    def __init__(
        self,
        program: AcpProgram,
        launch: Launch,
        unprompted: Callable[[AgentEvent], None],
        approve: Approve,
        report: Callable[[str], None],
    ) -> None:
        self._launch, self._unprompted, self._approve, self._report = launch, unprompted, approve, report
        self._redactor = Redactor(launch.env, *map(server_env, launch.mcp_servers.values()))
        self._failures = AcpFailures(launch.command[0], self._redactor)
        self._client = AcpClient(
            unprompted, self._ask_between_turns, self._take, self._redactor, launch.folder
        )
        self.connection = AcpConnection(program, self._client, self._failures, launch.folder)
        self._options = AcpOptions(self.connection.request, self._show_state)
        self._context: ContextUse | None = None
        self._commands: tuple[SlashCommand, ...] = ()
        self._replay: earlier.Replay | None = None
        self._shown: SessionState | None = None  # None while it opens, when its mode is not yet the user's
        self._turn: AcpTurn | None = None
        self._reasons: set[asyncio.Task[bool]] = set()

    @property
    def id(self) -> str:
        return self.connection.session_id

    @property
    def name(self) -> str:
        return self._failures.name

    @property
    def alive(self) -> bool:
        return not self.connection.program.fault

    async def open(self, bookmark: str | None, chosen: Mapping[str, str]) -> None:
        """Resume the bookmark's conversation if that can be done, and otherwise begin a new one."""
        await self.connection.initialize()
        servers, left_out = passable(self._launch, self.connection.abilities)
        if left_out:
            self._report(f"{self.name} was not given these MCP servers: {'; '.join(left_out)}.")
        place = {"cwd": str(self._launch.folder), "mcpServers": servers}
        try:
            async with asyncio.timeout(OPEN_SECONDS):
                if bookmark and await self._resume({"sessionId": bookmark, **place}):
                    self.connection.session_id = bookmark
                    self._client.discard_until_quiet()
                else:
                    response = await self.connection.request("session/new", place)
                    self.connection.session_id = NewSessionResponse.model_validate(response).session_id
                    self._options.opened(response)
        except acp.RequestError as error:
            raise self._failures.answered(error) from None
        except (TimeoutError, ConnectionError, ValidationError) as error:
            fault = self.connection.fault(error, OPEN_SECONDS)
            raise self._failures.no_conversation(fault, self.connection.program.error_output) from None
        self._client.session_id = self.id
        await self._restore(chosen)
        self._shown = self._state()
        self._unprompted(self._shown)

    async def earlier_conversations(self) -> list[EarlierConversation]:
        abilities = self.connection.abilities.session_capabilities
        if not (abilities and abilities.list):
            raise AgentError(f"{self.name} does not list its earlier conversations.")
        try:
            async with asyncio.timeout(LIST_SECONDS):
                return await earlier.listed(self.connection, self._launch.folder)
        except acp.RequestError as error:
            raise self._failures.answered(error) from None
        except (TimeoutError, ConnectionError, ValidationError) as error:
            fault = self.connection.fault(error, LIST_SECONDS)
            raise AgentError(f"{self.name} {fault} when asked for its conversations. Try again.") from None

    async def history_of(self, conversation: str) -> list[EarlierTurn]:
        """In place of `open`. The session is good for nothing else afterwards."""
        await self.connection.initialize()
        loads = self.connection.abilities.load_session
        if not (loads or self.connection.resumes):
            raise AgentError(f"{self.name} cannot go back to an earlier conversation.")
        self._replay = earlier.Replay(self._client.new_output)
        params = {"sessionId": conversation, "cwd": str(self._launch.folder), "mcpServers": []}
        try:
            async with asyncio.timeout(OPEN_SECONDS):
                await self.connection.request("session/load" if loads else "session/resume", params)
        except acp.RequestError as error:
            raise self._failures.not_loaded(error) from None
        except (TimeoutError, ConnectionError) as error:
            fault = self.connection.fault(error, OPEN_SECONDS)
            raise self._failures.no_conversation(fault, self.connection.program.error_output) from None
        return await self._replay.turns()

    async def choose(self, kind: OptionKind, value: str) -> None:
        if not self._options.offers(kind, value):
            raise self._failures.refused(kind, value, "it is not on offer")
        before = self._state().option(kind)
        try:
            async with asyncio.timeout(CHOICE_SECONDS):
                await self._options.choose(kind, value)
        except acp.RequestError as error:
            raise self._failures.refused(kind, value, error) from None
        except (TimeoutError, ConnectionError, ValidationError) as error:
            fault = self.connection.fault(error, CHOICE_SECONDS)
            raise self._failures.refused(kind, value, f"it {fault}") from None
        if (option := self._state().option(kind)) and option.current.id != value:
            raise self._failures.refused(kind, value, f"it is using {option.current.label}")
        if before and before.current.unasked and before.current.id != value:
            self._leave_running_mode()

    def _leave_running_mode(self) -> None:
        """Or Codex would go on acting unasked, under a header that says otherwise."""
        preset = self._failures.preset
        if preset and preset.mode_per_prompt and self._turn and self._turn.steerable:
            self._turn.prompt_anew(phrase("mode_changed"))

    async def wait_for_quiet(self) -> None:
        if self._turn:
            await self._turn.over()
        await self._client.wait_for_quiet()
        if self._client.discarding_until_quiet:  # what it is still writing would pass for the next answer
            self.connection.program.end("would not stop writing")

    def reply(self, request: Request, approve: Approve) -> AsyncGenerator[AgentEvent, None]:
        if request.images and not self.connection.takes_images:
            raise AgentError(f"{self.name} does not take images. Send the words without one.")
        self._turn = AcpTurn(self.connection, request, approve)
        return self._turn.events()

    def steer(self, request: Request, approve: Approve) -> AsyncGenerator[AgentEvent, None] | None:
        """The rest of the running reply, which now answers this request. None when it is too late."""
        if not (self.alive and self._turn and self._turn.steerable):
            return None
        self._turn.correct(request, approve)
        return self._turn.events()

    async def close(self) -> None:
        await self.connection.close()

    async def _resume(self, params: dict[str, Any]) -> bool:
        resumes = self.connection.resumes
        if not (resumes or self.connection.abilities.load_session):
            return False
        try:
            response = await self.connection.request("session/resume" if resumes else "session/load", params)
        except acp.RequestError as error:
            if isinstance(self._failures.answered(error), LoginNeeded):
                raise  # the conversation is still there
            return False
        self._options.opened(response or {})
        return True

    async def _restore(self, chosen: Mapping[str, str]) -> None:
        """The model comes first, since the efforts and modes on offer depend on it."""
        restored, refusals = set(), []
        for kind in (OptionKind.MODEL, OptionKind.EFFORT, OptionKind.MODE):
            if kind in chosen and (kind is not OptionKind.EFFORT or self._state().option(kind)):
                try:
                    await self.choose(kind, chosen[kind])
                    restored.add(kind)
                except AgentError as error:
                    refusals.append(str(error))
        mode, asking = self._state().option(OptionKind.MODE), self._options.asking_mode
        if OptionKind.MODE not in restored and mode and mode.current.unasked and asking:
            await self.choose(OptionKind.MODE, asking)  # or misheard words would run unasked
        if refusals:
            self._report(" ".join(refusals))

    def _take(self, update: object) -> bool:
        """Whether the update is about the conversation itself, and so part of no message."""
        match update:
            case _ if self._replay:
                self._replay.take(update)
            case ConfigOptionUpdate():
                self._options.listed(update)
            case CurrentModeUpdate():
                self._options.became("mode", update.current_mode_id)
            case AvailableCommandsUpdate():
                self._commands = tuple(map(_command, update.available_commands[:MOST_COMMANDS]))
                self._show_state()
            case UsageUpdate():
                self._context = ContextUse(update.used, update.size) if update.size > 0 else None
                self._show_state()
            case _ if words := notice(update):
                self._report(f"{self.name}: {self._redactor.quote(words)}.")
            case _ if (mode := mode_announced(update)) and self._options.offers(OptionKind.MODE, mode):
                self._options.became("mode", mode)
            case _:
                return False
        return True

    def _state(self) -> SessionState:
        preset = self._failures.preset
        return SessionState(
            self._options.offered,
            self._context,
            self.connection.steers,
            self._commands,
            self.connection.takes_images,
            reports_subagents=preset is None or preset.reports_subagents,
        )

    def _show_state(self) -> None:
        if self._shown and (state := self._state()) != self._shown:
            self._shown = state
            self._unprompted(state)

    async def _ask_between_turns(self, call: ToolCall) -> Decision:
        """There is no prompt to send a reason in, so it joins the agent's work, or starts some."""
        decision = await self._approve(call)
        if decision.reason and self.connection.steers:
            reason = Request(f"About the call {call.name} {call.arguments}: {denial(decision)}")
            self._reasons.add(sending := asyncio.create_task(self.connection.steer(reason, or_prompt=True)))
            sending.add_done_callback(self._reasons.discard)
        return decision


def _command(offered: AvailableCommand) -> SlashCommand:
    hint = offered.input.root.hint if offered.input else ""
    return SlashCommand(quoted(offered.name).removeprefix("/"), quoted(offered.description), quoted(hint))
