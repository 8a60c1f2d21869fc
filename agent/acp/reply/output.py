"""Turns an agent's updates, for one reply or one message between turns, into the port's events."""

import asyncio
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from acp.schema import (
    AgentMessageChunk,
    AgentPlanUpdate,
    AgentThoughtChunk,
    EmbeddedResourceContentBlock,
    PermissionOption,
    ResourceContentBlock,
    SessionInfoUpdate,
    TextContentBlock,
    TextResourceContents,
    ToolCallProgress,
    ToolCallStart,
    ToolCallUpdate,
)

from saywell.agent.acp.redaction import Redactor
from saywell.agent.acp.reply import calls, extensions
from saywell.agent.acp.reply.calls import AcpToolCall
from saywell.agent.acp.reply.messages import MessageAssembler, ParagraphJoiner
from saywell.app.conversation.tools import Decision, Plan, ToolCall, ToolOutput, Verdict
from saywell.app.ports.agent import AgentEvent, Approve, Reasoning
from saywell.app.speech.endings import Ending
from saywell.app.system.text import SEARCHED_CHARS, storable

DETAILS_SECONDS = 0.1  # OpenCode may send a call's full arguments just after it has asked about it

ContentChunk = AgentMessageChunk | AgentThoughtChunk
SessionUpdate = ContentChunk | AgentPlanUpdate | ToolCallStart | ToolCallProgress | SessionInfoUpdate


class AcpOutput:
    def __init__(
        self, emit: Callable[[AgentEvent], None], approve: Approve, redactor: Redactor, folder: Path
    ) -> None:
        self._emit, self._approve, self.redactor, self._folder = emit, approve, redactor, folder
        self.messages, self._reasoning = MessageAssembler(emit), ParagraphJoiner()
        self._message_ids: set[str] = set()
        self._corrected_ids: set[str] = set()
        self._uses = Counter[str]()
        self._shown: dict[str, ToolCall] = {}
        self._questions: dict[asyncio.Future[Decision], AcpToolCall] = {}
        self._open: set[AcpToolCall] = set()
        self.calls: dict[str, AcpToolCall] = {}  # by the agent's id
        self.last: SessionUpdate | AcpToolCall | None = None  # the latest text, plan or new call
        self.denied = False  # the user has denied a call, and the agent has begun nothing since
        self.retried = False  # Gemini CLI has asked its model again
        self._cause: str | None = None  # what Codex has written since its thread failed

    @property
    def failure(self) -> str | None:
        """Why the agent has failed, when it has said that it has."""
        return None if self._cause is None else self._cause or self.messages.latest

    @property
    def asking(self) -> bool:
        return bool(self._questions)

    @property
    def busy(self) -> bool:
        return bool(self._open)

    def owns(self, update: SessionUpdate | ToolCallUpdate) -> bool:
        """Whether this goes on with a message or a call that began here."""
        if isinstance(update, ContentChunk):
            return update.message_id in self._message_ids
        return isinstance(update, ToolCallProgress | ToolCallUpdate) and update.tool_call_id in self.calls

    def goes_on_with(self, update: SessionUpdate | ToolCallUpdate) -> bool:
        """Whether this may be a late part of the reply."""
        return self.owns(update) or (
            isinstance(update, ContentChunk) and not (update.message_id and self.last)
        )

    def start_over(self) -> None:
        """The user has corrected the turn, so the rest of a message that was begun answers nothing."""
        self._corrected_ids = set(self._message_ids)
        self.messages, self._reasoning = MessageAssembler(self._emit), ParagraphJoiner()
        self.last = None

    def add(self, update: SessionUpdate) -> None:
        if extensions.thread_failed(update.field_meta):
            self._cause = self._cause or ""
        if isinstance(update, ContentChunk):
            self._write(update)
        elif isinstance(update, SessionInfoUpdate):
            if extensions.tries_again(update.field_meta) and self.messages.ending is not Ending.WHOLE:
                self.messages.retract()
        elif isinstance(update, AgentPlanUpdate):
            self.last = update
            self._emit(Plan(tuple((storable(entry.content), entry.status) for entry in update.entries)))
        elif (call := self._call(update, anew=isinstance(update, ToolCallStart))).open:
            printed = call.update(update)
            self._show(call, printed)

    async def ask(
        self, request: ToolCallUpdate, options: Sequence[PermissionOption]
    ) -> PermissionOption | None:
        """The option that says what the user said. None when there is none, or the question was withdrawn."""
        call = self._call(request, anew=True)
        call.ask(request)
        self._show(call)
        question = asyncio.ensure_future(self._question(call, options))
        self._questions[question] = call
        try:
            await asyncio.wait([question])
        finally:
            question.cancel()
            del self._questions[question]
        if question.cancelled():
            return None
        option = call.option(question.result().verdict, options)
        if option is None or option.kind.startswith("reject"):
            self.denied = not question.result().allows
            call.refuse(calls.DENIED if self.denied else calls.NO_SINGLE_APPROVAL)
            self._show(call)  # not every agent reports the end of a call that never ran
        elif call.open:
            call.status = "in_progress"
        return option

    def report_background_commands(self) -> None:
        for call in self.calls.values():
            call.turn_ended()
            self._show(call)

    def withdraw_questions(self) -> None:
        for question in self._questions:
            question.cancel()

    async def _question(self, call: AcpToolCall, options: Sequence[PermissionOption]) -> Decision:
        await asyncio.sleep(DETAILS_SECONDS)
        await call.compare_with_disk()
        await call.complete_plan(options)
        self._show(call)
        option = call.option(Verdict.ALWAYS, options)
        always = storable(option.name) if option and option.kind == "allow_always" else ""
        return await self._approve(replace(call.event(), always=always))

    def _write(self, chunk: ContentChunk) -> None:
        thought = isinstance(chunk, AgentThoughtChunk)
        if (extensions.gives_up_draft if thought else extensions.starts_over)(chunk.field_meta):
            self.retried = True
            self.messages.retract()
        if not (text := _as_text(chunk)) or chunk.message_id in self._corrected_ids:
            return
        if chunk.message_id:
            self._message_ids.add(chunk.message_id)
        else:
            (self.messages.paragraphs if thought else self._reasoning).end_message()
        if thought:
            if piece := self._reasoning.add(text, chunk.message_id):
                self._emit(Reasoning(piece))
        elif self._cause is not None:
            self._cause = (self._cause + text)[:SEARCHED_CHARS]
        else:
            self.last, self.denied = chunk, False
            self.messages.add(text, chunk.message_id)

    def _call(self, update: calls.CallUpdate, *, anew: bool) -> AcpToolCall:
        """`anew` begins another call under the id of a finished one: some models use one id for all."""
        key = update.tool_call_id
        call = self.calls.get(key)
        if call is None or (anew and not call.open):
            self._uses[key] += 1
            self.last = self.calls[key] = call = AcpToolCall(
                f"{key}/{self._uses[key]}" if call else key, update, self.redactor, self._folder
            )
            self._open.add(call)
            self.denied = False
            if not call.sets_plan:
                self.messages.tool_called()
            self._reasoning.end_message()
        return call

    def _show(self, call: AcpToolCall, printed: str = "") -> None:
        if call not in self._open:
            return
        is_row = not call.sets_plan or call.status == "failed"
        if is_row and (event := call.event()) != self._shown.get(call.id):
            self._shown[call.id] = event
            self._emit(event)
        if is_row and printed and call.open:
            self._emit(ToolOutput(call.id, printed))
        if not call.open:
            self._open.remove(call)
            for question, about in self._questions.items():
                if about is call:
                    question.cancel()
            self._emit(call.result() if is_row else call.plan())


NewOutput = Callable[[Callable[[AgentEvent], None], Approve], AcpOutput]


def _as_text(chunk: ContentChunk) -> str:
    match chunk.content:
        case (
            TextContentBlock(text=text)
            | EmbeddedResourceContentBlock(resource=TextResourceContents(text=text))
        ):
            return text
        case ResourceContentBlock(name=name, uri=uri):
            return f"[{name}](<{uri}>)"
        case other:
            return f"[{other.type} not shown]"
