"""What an agent sends for one reply, or in one go between turns, as the port's events."""

import asyncio
from collections import Counter
from collections.abc import Callable, Sequence

from acp.schema import (
    AgentMessageChunk,
    AgentPlanUpdate,
    AgentThoughtChunk,
    EmbeddedResourceContentBlock,
    PermissionOption,
    ResourceContentBlock,
    TextContentBlock,
    TextResourceContents,
    ToolCallProgress,
    ToolCallStart,
    ToolCallUpdate,
)

from saywell.agent.acp import calls
from saywell.agent.acp.calls import Call
from saywell.agent.acp.keys import Keys
from saywell.agent.port import AgentEvent, Approve, Plan, Reasoning, Text, ToolCall, Verdict
from saywell.agent.text import Mender, storable

DETAILS_SECONDS = 0.1  # OpenCode may send a call's full arguments just after it has asked about it

Chunk = AgentMessageChunk | AgentThoughtChunk
Update = Chunk | AgentPlanUpdate | ToolCallStart | ToolCallProgress


class Output:
    def __init__(self, emit: Callable[[AgentEvent], None], approve: Approve, keys: Keys) -> None:
        self._emit, self._approve, self._keys = emit, approve, keys
        self._text, self._reasoning = _Prose(), _Prose()
        self._message_ids: set[str] = set()
        self._uses = Counter[str]()
        self._shown: dict[str, ToolCall] = {}
        self._questions: dict[asyncio.Future[Verdict], Call] = {}
        self._open: set[Call] = set()
        self.calls: dict[str, Call] = {}  # by the agent's id
        self.last: Update | Call | None = None  # the latest text, plan or new call

    @property
    def asking(self) -> bool:
        return bool(self._questions)

    @property
    def busy(self) -> bool:
        return bool(self._open)

    def owns(self, update: Update | ToolCallUpdate) -> bool:
        """Whether this goes on with a message or a call that began here."""
        if isinstance(update, Chunk):
            return update.message_id in self._message_ids
        return isinstance(update, ToolCallProgress | ToolCallUpdate) and update.tool_call_id in self.calls

    def add(self, update: Update) -> None:
        if isinstance(update, Chunk):
            self._write(update)
        elif isinstance(update, AgentPlanUpdate):
            self.last = update
            self._emit(Plan(tuple((storable(entry.content), entry.status) for entry in update.entries)))
        elif (call := self._call(update, anew=isinstance(update, ToolCallStart))).open:
            call.update(update)
            self._show(call)

    async def ask(
        self, request: ToolCallUpdate, options: Sequence[PermissionOption]
    ) -> PermissionOption | None:
        """The option that says what the user said. None when there is none, or the question was withdrawn."""
        call = self._call(request, anew=True)
        call.ask(request)
        self._show(call)
        question = asyncio.ensure_future(self._question(call))
        self._questions[question] = call
        try:
            await asyncio.wait([question])
        finally:
            question.cancel()
            del self._questions[question]
        if question.cancelled():
            return None
        option = call.option(question.result(), options)
        if option is None or option.kind.startswith("reject"):
            offered = option or question.result() is Verdict.DENIED
            call.refuse(calls.DENIED if offered else calls.NO_SINGLE_APPROVAL)
            self._show(call)  # not every agent reports the end of a call that never ran
        elif call.open:
            call.status = "in_progress"
        return option

    def withdraw_questions(self) -> None:
        for question in self._questions:
            question.cancel()

    async def _question(self, call: Call) -> Verdict:
        await asyncio.sleep(DETAILS_SECONDS)
        return await self._approve(call.event())

    def _write(self, chunk: Chunk) -> None:
        if not (text := _as_text(chunk)):
            return
        if chunk.message_id:
            self._message_ids.add(chunk.message_id)
        prose, other = self._text, self._reasoning
        if isinstance(chunk, AgentThoughtChunk):
            prose, other = other, prose
        else:
            self.last = chunk
        if not chunk.message_id:
            other.end_message()
        if piece := prose.add(text, chunk.message_id):
            self._emit(Text(piece) if prose is self._text else Reasoning(piece))

    def _call(self, update: calls.Update, *, anew: bool) -> Call:
        """`anew` begins another call under the id of a finished one: some models use one id for all."""
        key = update.tool_call_id
        call = self.calls.get(key)
        if call is None or (anew and not call.open):
            self._uses[key] += 1
            self.last = self.calls[key] = call = Call(f"{key}/{self._uses[key]}" if call else key, update)
            self._open.add(call)
            self._text.end_message()
            self._reasoning.end_message()
        return call

    def _show(self, call: Call) -> None:
        if call not in self._open:
            return
        if (event := call.event()) != self._shown.get(call.id):
            self._shown[call.id] = event
            self._emit(event)
        if not call.open:
            self._open.remove(call)
            for question, about in self._questions.items():
                if about is call:
                    question.cancel()
            self._emit(call.result(self._keys))


class _Prose:
    """Messages that come in pieces, with a blank line between one message and the next."""

    def __init__(self) -> None:
        self._mender = Mender()
        self._message_id: str | None = None
        self._begun = self._ended = False

    def end_message(self) -> None:
        self._ended = True

    def add(self, piece: str, message_id: str | None) -> str:
        if self._begun and (self._ended or message_id != self._message_id):
            piece = f"\n\n{piece}"
        self._message_id, self._begun, self._ended = message_id, True, False
        return self._mender.mend(piece)


def _as_text(chunk: Chunk) -> str:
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
