"""AG-UI, the Agent-User Interaction Protocol: version 1.0, and the events of the versions before it."""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

import jsonpatch
from jsonpointer import JsonPointerException

from saywell.agent.agui.builder import MessageBuilder
from saywell.agent.agui.interrupts import Interrupt
from saywell.agent.agui.messages import StreamedCall, encode
from saywell.agent.elicitation import Elicited
from saywell.agent.web.agent import WebAgent
from saywell.agent.web.dialogue import (
    CANCELLED,
    CamelCaseModel,
    ClientCall,
    Json,
    Pending,
    RunInput,
    ServerApproval,
    ServerForm,
    WebDialogue,
    new_id,
)
from saywell.agent.web.reply_events import ReplyEvents
from saywell.app.conversation.tools import Decision, Verdict
from saywell.app.system.errors import AgentError

# Declared because a server tells a client of an earlier version that a cancelled run has succeeded.
PROTOCOL_VERSION = "1.0"

_OLD_INTERRUPT = "on_interrupt"  # LangGraph's and CrewAI's custom event, after which the run "finishes"
_REJECTED = "pydantic_ai_model_response_rejected"


class _RunOutcome(CamelCaseModel):
    type: str = "success"
    interrupts: tuple[Interrupt, ...] = ()
    pending_tool_call_ids: tuple[str, ...] | None = None


class _AgUiDialogue(WebDialogue):
    def __init__(self, run_input: RunInput, events: ReplyEvents, quote: Callable[[str], str]) -> None:
        super().__init__(run_input, events, quote)
        self._state = run_input.state
        self._builder = MessageBuilder([encode(*item) for item in run_input.messages().items()], events)
        self._outcome = _RunOutcome()
        self._answers: list[tuple[Interrupt, Json]] = []
        self._old_interrupt = False

    def begin(self) -> Json:
        run_input = self._run_input
        answers, self._answers = self._answers, []
        for interrupt, _ in answers:
            interrupt.check_expiry()
        self.finished = self._old_interrupt = False
        body = {
            "protocolVersion": PROTOCOL_VERSION,
            "threadId": run_input.thread,
            "runId": new_id(),
            "state": self._state.value,
            "messages": self._builder.encode(),
            "tools": [{"name": name, **tool} for name, tool in run_input.offer().items()],
            # Here too, for servers that read only the last message.
            "context": [{"description": "From Saywell", "value": run_input.instructions}]
            if run_input.instructions
            else [],
            "forwardedProps": {},
        }
        return body | {"resume": [answer for _, answer in answers]} if answers else body

    def take(self, event: Json) -> None:
        match event["type"]:
            case "RUN_STARTED":
                self.finished = False
            case "RUN_FINISHED":
                self._outcome = _RunOutcome.model_validate(event.get("outcome") or {})
                self._builder.show_calls()
                self.finished = True
                self.blocked = self._old_interrupt or self._outcome.type == "interrupt"
            case "RUN_ERROR":
                raise self._failed(event.get("message"))
            case "STATE_SNAPSHOT":
                self._state.value = event.get("snapshot")
            case "STATE_DELTA":
                # As in the reference client, a patch that does not apply is no reason to lose the reply.
                with suppress(jsonpatch.JsonPatchException, JsonPointerException, TypeError, LookupError):
                    self._state.value = jsonpatch.apply_patch(
                        self._state.value, event["delta"], in_place=True
                    )
            case "CUSTOM":
                self._custom(event)
            case _:
                self._builder.take(event)

    def end(self) -> Sequence[Pending] | None:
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
            ClientCall(self._builder.show(call), partial(self._builder.answer, call))
            for call in self._builder.open_calls()
            if call.id not in interrupted and self._is_left_to_us(call)
        ]
        if outcome.pending_tool_call_ids and not calls:
            raise AgentError("The agent waits for the result of a call that it never sent. Look at its log.")
        return [*map(self._pending, outcome.interrupts), *calls] or None

    def _custom(self, event: Json) -> None:
        name = str(event.get("name"))
        self._old_interrupt |= name == _OLD_INTERRUPT
        if name == _REJECTED:
            self._builder.withdraw()
        elif not event.get("subagentRunId"):
            self._builder.end_chunks()
            self._events.mark(name, event.get("value"))

    def _is_left_to_us(self, call: StreamedCall) -> bool:
        if call.denied:
            return False
        if self._outcome.pending_tool_call_ids:
            return call.id in self._outcome.pending_tool_call_ids
        # Some servers send no result for a tool of their own, and just go on or come back to it.
        return call.name in self._run_input.offer() or not (call.passed or call.asked)

    def _pending(self, interrupt: Interrupt) -> ServerApproval | ServerForm:
        if interrupt.payload(Decision(Verdict.APPROVED)) is not None:
            return self._approval(interrupt)
        request = interrupt.message or interrupt.reason
        unanswerable = AgentError(
            f'The agent asked for something that Saywell cannot put to you: "{self._quote(request)}". '
            "Give it that in your request, and ask again."
        )
        if interrupt.form is None:
            raise unanswerable
        if call := self._builder.call(interrupt.tool_call_id):
            call.asked = True

        def answer(form: Elicited) -> None:
            if form.action == "cancel":
                raise unanswerable
            self._answers.append((interrupt, interrupt.filled_in(form)))

        return ServerForm(request, interrupt.form, answer)

    def _approval(self, interrupt: Interrupt) -> ServerApproval:
        if call := self._builder.call(interrupt.tool_call_id):
            call.asked = True
            shown = self._builder.show(call)
        else:
            arguments = json.dumps({"request": interrupt.message or interrupt.reason}, ensure_ascii=False)
            shown = self._events.call(interrupt.id, "confirmation", arguments)

        def answer(decision: Decision) -> None:
            self._answers.append((interrupt, interrupt.decided(decision)))
            if call is None:
                self._events.result(shown, True, "Confirmed.")
            else:
                call.denied = not decision.allows

        return ServerApproval(shown, answer)


class AgUiAgent(WebAgent):
    protocol, dialogue = "AG-UI", _AgUiDialogue
