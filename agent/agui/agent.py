"""AG-UI, the Agent-User Interaction Protocol: version 1.0, and the events of the versions before it."""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import jsonpatch
from jsonpointer import JsonPointerException

from saywell.agent.agui.builder import MessageBuilder
from saywell.agent.agui.interrupts import Interrupt
from saywell.agent.agui.messages import StreamedCall, encode
from saywell.agent.model.completion import object_schema
from saywell.agent.web.agent import WebAgent
from saywell.agent.web.dialogue import (
    CANCELLED,
    CamelCaseModel,
    ClientCall,
    Dialogue,
    Json,
    RunInput,
    ServerApproval,
    failed,
    new_id,
)
from saywell.agent.web.reply_events import ReplyEvents
from saywell.app.system.errors import AgentError

# Declared because a server tells a client of an earlier version that a cancelled run has succeeded.
PROTOCOL_VERSION = "1.0"

_OLD_INTERRUPT = "on_interrupt"  # LangGraph's and CrewAI's custom event, after which the run "finishes"
_REJECTED = "pydantic_ai_model_response_rejected"


class AgUiAgent(WebAgent):
    protocol = "AG-UI"
    _state: "_AgUiState | None" = None

    def _dialogue(self, opening: RunInput, activity: ReplyEvents, quote: Callable[[str], str]) -> Dialogue:
        self._state = self._state or _AgUiState()
        return _AgUiDialogue(opening, activity, quote, self._state)


@dataclass(slots=True)
class _AgUiState:
    """The agent's own, which its client holds for it from run to run."""

    value: Any = field(default_factory=dict)

    def patch(self, operations: Any) -> None:
        # As in the reference client, a patch that does not apply is no reason to lose the reply.
        with suppress(jsonpatch.JsonPatchException, JsonPointerException, TypeError, LookupError):
            self.value = jsonpatch.apply_patch(self.value, operations, in_place=True)


class _RunOutcome(CamelCaseModel):
    type: str = "success"
    interrupts: tuple[Interrupt, ...] = ()
    pending_tool_call_ids: tuple[str, ...] | None = None


class _AgUiDialogue:
    def __init__(
        self, opening: RunInput, activity: ReplyEvents, quote: Callable[[str], str], state: _AgUiState
    ) -> None:
        self.finished = self.blocked = False
        self._opening = opening
        self._activity = activity
        self._quote = quote
        self._state = state
        self._transcript = MessageBuilder([encode(*item) for item in opening.messages().items()], activity)
        self._outcome = _RunOutcome()
        self._decisions: list[tuple[Interrupt, bool]] = []
        self._old_interrupt = False

    def begin(self) -> Json:
        opening = self._opening
        decisions, self._decisions = self._decisions, []
        for interrupt, _ in decisions:
            interrupt.check_expiry()
        self.finished = self._old_interrupt = False
        tools = [
            {"name": tool.name, "description": tool.description, "parameters": object_schema(tool)}
            for tool in opening.tools
        ]
        body = {
            "protocolVersion": PROTOCOL_VERSION,
            "threadId": opening.thread,
            "runId": new_id(),
            "state": self._state.value,
            "messages": self._transcript.encode(),
            "tools": tools,
            # Here too, for servers that read only the last message.
            "context": [{"description": "From Saywell", "value": opening.aside}] if opening.aside else [],
            "forwardedProps": {},
        }
        resume = [interrupt.resume(approved) for interrupt, approved in decisions]
        return body | {"resume": resume} if resume else body

    def take(self, event: Json) -> None:
        match event["type"]:
            case "RUN_STARTED":
                self.finished = False
            case "RUN_FINISHED":
                self._outcome = _RunOutcome.model_validate(event.get("outcome") or {})
                self._transcript.show_calls()
                self.finished = True
                self.blocked = self._old_interrupt or self._outcome.type == "interrupt"
            case "RUN_ERROR":
                raise failed(self._quote(str(event.get("message") or "")))
            case "STATE_SNAPSHOT":
                self._state.value = event.get("snapshot")
            case "STATE_DELTA":
                self._state.patch(event.get("delta"))
            case "CUSTOM":
                self._custom(event)
            case _:
                self._transcript.take(event)

    def end(self) -> Sequence[ServerApproval | ClientCall] | None:
        outcome = self._outcome
        if outcome.type == "cancelled":
            raise AgentError(CANCELLED)
        if outcome.type != "success" and not outcome.interrupts:
            raise AgentError(f'The agent\'s run ended as "{self._quote(outcome.type)}". Look at its log.')
        if self._old_interrupt and not outcome.interrupts:
            raise AgentError(
                "The agent paused for input in a way that is older than AG-UI's interrupts, "
                "which Saywell cannot answer. Turn on emit_interrupt_outcome in the agent."
            )
        interrupted = {interrupt.tool_call_id for interrupt in outcome.interrupts}
        calls = [
            ClientCall(self._transcript.show(call), partial(self._transcript.answer, call))
            for call in self._transcript.open_calls()
            if call.id not in interrupted and self._is_left_to_us(call)
        ]
        if outcome.pending_tool_call_ids and not calls:
            raise AgentError("The agent waits for the result of a call that it never sent. Look at its log.")
        return [*map(self._approval, outcome.interrupts), *calls] or None

    def _custom(self, event: Json) -> None:
        name = str(event.get("name"))
        self._old_interrupt |= name == _OLD_INTERRUPT
        if name == _REJECTED:
            self._transcript.withdraw()
        elif not event.get("subagentRunId"):
            self._transcript.end_chunks()
            self._activity.mark(name, event.get("value"))

    def _is_left_to_us(self, call: StreamedCall) -> bool:
        if call.denied:
            return False
        if self._outcome.pending_tool_call_ids:
            return call.id in self._outcome.pending_tool_call_ids
        # Some servers send no result for a tool of their own, and just go on or come back to it.
        offered = any(tool.name == call.name for tool in self._opening.tools)
        return offered or not (call.passed or call.asked)

    def _approval(self, interrupt: Interrupt) -> ServerApproval:
        if interrupt.payload(True) is None:
            request = self._quote(interrupt.message or interrupt.reason)
            raise AgentError(
                f'The agent asked for more than a yes or a no, which Saywell cannot send: "{request}". '
                "Give it that in your request, and ask again."
            )
        if call := self._transcript.call(interrupt.tool_call_id):
            call.asked = True
            shown = self._transcript.show(call)
        else:
            arguments = json.dumps({"request": interrupt.message or interrupt.reason}, ensure_ascii=False)
            shown = self._activity.call(interrupt.id, "confirmation", arguments)

        def answer(approved: bool) -> None:
            self._decisions.append((interrupt, approved))
            if call is None:
                self._activity.result(shown, True, "Confirmed.")
            else:
                call.denied = not approved

        return ServerApproval(shown, answer)
