"""The UI message stream of the AI SDK, versions 5 to 7: what `useChat` talks to."""

import json
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from saywell.agent.aisdk.messages import STEP_START, MessagePart, encode, result_fields
from saywell.agent.instructions import denial
from saywell.agent.web.agent import WebAgent
from saywell.agent.web.dialogue import (
    CANCELLED,
    CamelCaseModel,
    ClientCall,
    Json,
    RunInput,
    ServerApproval,
    WebDialogue,
    new_id,
)
from saywell.agent.web.reply_events import ReplyEvents
from saywell.app.conversation.tools import Decision, ToolResult
from saywell.app.system.errors import AgentError
from saywell.app.system.text import StreamedText

# By default a server stops after each step of tool calls, and its client sends the results back.
# Few, because a server that answers through a tool ends every run that way.
MAX_BARE_CONTINUATIONS = 8

_DONE = (None, "stop", "tool-calls")  # the first releases of version 5 give no reason
_NOT_DONE = {
    "length": "The agent's model hit its token limit before it finished. Ask for less, or raise the limit.",
    "interrupted": "The stream of the agent's model was cut before the reply ended. Try again.",
    "content-filter": "A content filter stopped the agent's reply. Put the request another way.",
}
_REJECTED = "data-model-response-rejected"  # pydantic-ai's, when a validator has refused a draft
_OPEN = ("input-streaming", "input-available", "approval-requested", "approval-responded")
# What an approval must carry back for the server to trust it, and under which name.
_APPROVAL_FIELDS = {
    "approvalDescriptor": "descriptor",
    "inputSchemaInput": "inputSchemaInput",
    "signature": "signature",
    "isAutomatic": "isAutomatic",
}


class _TextChunk(CamelCaseModel):
    id: str = ""
    delta: str = ""
    provider_metadata: Json | None = None


class _ToolChunk(CamelCaseModel):
    tool_call_id: str
    tool_name: str | None = None
    input: Any = None
    output: Any = None
    error_text: str = ""
    approval_id: str | None = None
    dynamic: bool | None = None
    preliminary: bool | None = None
    provider_executed: bool | None = None
    provider_metadata: Json | None = None


class _AiSdkDialogue(WebDialogue):
    def __init__(self, run_input: RunInput, events: ReplyEvents, quote: Callable[[str], str]) -> None:
        super().__init__(run_input, events, quote)
        self._messages = encode(run_input.messages())
        self._id = new_id()  # every run adds to this one message
        self._parts: list[MessagePart] = []
        self._step = 0  # where in the parts the current step begins
        self._texts: dict[tuple[str, str], MessagePart] = {}
        self._data_parts: dict[tuple[str, str | None], MessagePart] = {}
        self._tools: dict[str, MessagePart] = {}  # the latest with each id
        self._reason: object = None
        self._bare_continuations = 0

    def begin(self) -> Json:
        self.finished, self._reason = False, None
        body: Json = {"id": self._run_input.thread, "trigger": "submit-message", "messages": self._messages}
        if self._parts:
            answer = {"id": self._id, "role": "assistant", "parts": [part.encode() for part in self._parts]}
            body |= {"messages": [*self._messages, answer], "messageId": self._id}
            self._start_step(marked=False)
        # The protocol cannot offer tools. This is where assistant-ui puts them, and its servers look.
        offer = self._run_input.offer()
        return body | {"tools": offer} if offer else body

    def take(self, event: Json) -> None:
        match kind := event["type"]:
            case "start":
                self.finished, self._id = False, str(event.get("messageId") or self._id)
            case "start-step":
                self.finished = False
                self._start_step(marked=True)
            case _ if kind in ("reset-step", _REJECTED):
                self._reset_step()
            case "text-start" | "text-delta" | "text-end":
                self._text("text", kind, _TextChunk.model_validate(event))
            case "reasoning-start" | "reasoning-delta" | "reasoning-end":
                self._text("reasoning", kind, _TextChunk.model_validate(event))
            case "tool-input-start" | "tool-input-available" | "tool-input-error":
                self._input(kind, _ToolChunk.model_validate(event))
            case "tool-output-available" | "tool-output-error" | "tool-output-denied":
                self._output(kind, _ToolChunk.model_validate(event))
            case "tool-approval-request":
                self._approval_request(_ToolChunk.model_validate(event), event)
            case "tool-approval-response":
                self._approval_response(event)
            case "finish":
                self._finish(event.get("finishReason"))
            case "error":  # `finish` follows it as if all were well
                raise self._failed(event.get("errorText"))
            case "abort":
                raise AgentError(CANCELLED)
            case "custom" | "file" | "reasoning-file" | "steering-message":  # its model needs these back
                self._parts.append(MessagePart(event))
            case _ if kind.startswith("data-"):
                self._data(kind, event)

    def end(self) -> Sequence[ServerApproval | ClientCall] | None:
        if waiting := [each for part in self._tools.values() if (each := self._pending(part))]:
            return waiting
        if self._reason != "tool-calls" and not self._ends_in_call():
            return None
        self._bare_continuations += 1
        if self._bare_continuations > MAX_BARE_CONTINUATIONS:
            raise AgentError(
                f"The agent stopped after its tools {MAX_BARE_CONTINUATIONS + 1} times without answering. "
                "Have it answer in text, and let it take more steps (stopWhen)."
            )
        return []

    def _finish(self, reason: object) -> None:
        if reason not in _DONE:
            other = f'The agent stopped early, for the reason "{self._quote(str(reason))}". Look at its log.'
            raise AgentError(_NOT_DONE.get(str(reason), other))
        self.finished, self._reason = True, reason or self._reason

    def _ends_in_call(self) -> bool:
        """Tells what a server that gives no reason would have called "tool-calls"."""
        said = (part for part in reversed(self._parts[self._step :]) if part.shown or part.text)
        last = next(said, None)
        return self._reason is None and bool(last and last.shown and not last.fields.get("providerExecuted"))

    def _start_step(self, marked: bool) -> None:
        if marked:
            self._parts.append(MessagePart(STEP_START))
        self._step = len(self._parts)
        self._texts.clear()

    def _reset_step(self) -> None:
        dropped, self._parts[self._step :] = self._parts[self._step :], []
        self._texts.clear()
        for part in dropped:
            self._tools.pop(part.fields.get("toolCallId", ""), None)
            if part.shown:
                self._events.result(part.shown, False, "The agent withdrew this call.")
        if dropped:
            self._events.withdraw()

    def _text(self, type: str, kind: str, chunk: _TextChunk) -> None:
        part = self._texts.get((type, chunk.id))
        if part is None or kind.endswith("-start"):
            part = self._texts[type, chunk.id] = MessagePart({"type": type}, StreamedText())
            self._parts.append(part)
        if chunk.provider_metadata:  # a provider's signature, without which it refuses the next run
            part.fields["providerMetadata"] = chunk.provider_metadata
        piece = part.text.add(chunk.delta) if part.text else ""
        if type == "text":
            self._events.text(self._step, piece)  # citations split one sentence into several parts
        else:
            self._events.reasoning(piece)

    def _data(self, kind: str, event: Json) -> None:
        id = event.get("id") if isinstance(event.get("id"), str) else None
        self._events.mark(kind.removeprefix("data-"), event.get("data"), id)
        if event.get("transient"):
            return
        part = self._data_parts.get((kind, id)) if id else None
        if part is None:
            part = self._data_parts[kind, id] = MessagePart(
                {"type": kind, "id": id} if id else {"type": kind}
            )
            self._parts.append(part)
        part.fields["data"] = event.get("data")

    def _input(self, kind: str, chunk: _ToolChunk) -> None:
        if not chunk.tool_name:
            raise ValueError("a call needs a name")
        part = self._tools.get(chunk.tool_call_id)
        if part is None or part.fields["state"] not in _OPEN:
            static = {"type": f"tool-{chunk.tool_name}"}
            named = {"type": "dynamic-tool", "toolName": chunk.tool_name} if chunk.dynamic else static
            part = MessagePart(named | {"toolCallId": chunk.tool_call_id, "state": "input-streaming"})
            self._tools[chunk.tool_call_id] = part
            self._parts.append(part)
        if chunk.provider_executed:
            part.fields["providerExecuted"] = True
        if chunk.provider_metadata:
            part.fields["callProviderMetadata"] = chunk.provider_metadata
        if kind == "tool-input-start":
            return
        part.fields["input"] = {} if chunk.input is None else chunk.input
        if "approval" not in part.fields:  # pydantic-ai sends a call again once it has been approved
            part.fields["state"] = "input-available"
        part.shown = self._events.call(
            chunk.tool_call_id, chunk.tool_name, _readable(part.fields["input"]), part.shown
        )
        if kind == "tool-input-error":
            self._output("tool-output-error", chunk)

    def _output(self, kind: str, chunk: _ToolChunk) -> None:
        part = self._tools.get(chunk.tool_call_id)
        if part is None or part.shown is None or chunk.preliminary:
            return
        part.fields["state"] = kind.removeprefix("tool-")
        if chunk.provider_metadata and kind != "tool-output-denied":
            part.fields["resultProviderMetadata"] = chunk.provider_metadata
        if kind == "tool-output-available":
            part.fields["output"] = chunk.output
            self._events.result(part.shown, True, _readable(chunk.output))
        elif kind == "tool-output-error":
            part.fields["errorText"] = chunk.error_text
            self._events.result(part.shown, False, chunk.error_text)
        else:
            self._events.result(part.shown, False, "The agent's server denied this call.")

    def _approval_request(self, chunk: _ToolChunk, event: Json) -> None:
        part = self._tools.get(chunk.tool_call_id)
        if part is None or part.shown is None or not chunk.approval_id:
            raise ValueError("an approval needs a call to show")
        carried = {name: event[key] for key, name in _APPROVAL_FIELDS.items() if key in event}
        part.fields |= {"state": "approval-requested", "approval": {"id": chunk.approval_id, **carried}}

    def _approval_response(self, event: Json) -> None:
        """The server has decided by a rule of its own."""
        for part in reversed(self._tools.values()):
            if "approval" in part.fields and part.fields["approval"]["id"] == event.get("approvalId"):
                part.fields["state"] = "approval-responded"
                part.fields["approval"]["approved"] = event.get("approved") is True
                if event.get("providerExecuted"):
                    part.fields["providerExecuted"] = True
                return

    def _pending(self, part: MessagePart) -> ServerApproval | ClientCall | None:
        state, call = part.fields["state"], part.shown
        if call is None:
            raise AgentError("The agent finished in the middle of a tool call. Try again.")
        if state == "approval-requested":
            return ServerApproval(call, partial(_decide, part))
        if part.fields.get("providerExecuted"):
            return None
        approved = state == "approval-responded" and part.fields["approval"]["approved"]
        if state == "input-available" or (approved and call.name in self._run_input.offer()):
            return ClientCall(call, partial(_answer, part))
        return None


class AiSdkAgent(WebAgent):
    protocol, dialogue = "AI SDK", _AiSdkDialogue


def _decide(part: MessagePart, decision: Decision) -> None:
    part.fields["state"] = "approval-responded"
    part.fields["approval"] |= (
        {"approved": True} if decision.allows else {"approved": False, "reason": denial(decision)}
    )


def _answer(part: MessagePart, result: ToolResult) -> None:
    part.fields |= result_fields(result)


def _readable(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
