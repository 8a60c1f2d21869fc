"""Follows one of Codex's threads, which is what a terminal shows."""

import secrets
from dataclasses import replace
from functools import partial
from typing import Any

from saywell.agent.calls import plan_of
from saywell.agent.terminal.codex.items import CodexItem
from saywell.agent.terminal.codex.requests import ANSWERED_BY, CodexRequest
from saywell.agent.terminal.codex.subscription import Subscription
from saywell.agent.terminal.program import TerminalProgram
from saywell.agent.terminal.rpc import Incoming, RpcConnection, RpcMessage
from saywell.agent.terminal.terminal import Terminal, TerminalList, TurnEnd
from saywell.agent.terminal.turn import Listener, SentTurn, TerminalTurn
from saywell.app.conversation.tools import Decision, ToolCall, ToolOutput, ToolResult
from saywell.app.ports.agent import Aborted, Finished, Interrupted, Reasoning
from saywell.app.system.text import error_message, error_words, quoted, storable


class _CodexTurn(Incoming):
    id: str
    status: str
    items: list[CodexItem]
    error: Any = None


class _Delta(Incoming):
    item_id: str
    delta: str


class CodexTerminal(Terminal):
    def __init__(self, program: TerminalProgram, version: str, listed: TerminalList, rpc: RpcConnection):
        super().__init__(program, version, listed)
        self._rpc = rpc
        self._subscriptions: dict[str, Subscription] = {}  # its own thread's, and its subagents'
        self._items: dict[str, CodexItem] = {}  # that are under way, a subagent's too
        self._prompts: set[str] = set()  # of this turn
        self._turn_id = self._ended_id = self._sent_id = self._client_id = ""

    @property
    def is_free(self) -> bool:
        """Words that reach Codex while it compacts, or runs a `!` line, never get to the model."""
        own = self._subscriptions.get(self.session)
        return super().is_free and not (own and own.active and not own.waits)

    def subscription(self, thread: str) -> Subscription:
        self._subscriptions[thread] = Subscription(
            self._rpc,
            thread,
            spawn=self._spawn,
            catch_up=partial(self._catch_up, thread),
            on_status=self._status_changed,
            is_needed=lambda: thread == self.session and (self.turn or self.sent or self._requests),
        )
        return self._subscriptions[thread]

    def _status_changed(self) -> None:
        self.waiting(any(each.waits for each in self._subscriptions.values()))
        self._changed.set()

    async def _submit(self, sent: SentTurn) -> None:
        subscription, self._client_id = self._subscriptions[self.session], secrets.token_hex(8)
        # A context that has not changed is not told to the model again, so each has a name of its own.
        told = {f"saywell_{self._client_id}": {"kind": "application", "value": sent.instructions}}
        try:
            await subscription.join_ahead()
            started = await self._rpc.call(
                "turn/start",
                threadId=self.session,
                clientUserMessageId=self._client_id,
                input=[{"type": "text", "text": sent.words}],
                additionalContext=told if sent.instructions else {},
            )
            self._sent_id = started["turn"]["id"]
        finally:
            subscription.adjust()

    async def _interrupt(self) -> None:
        await self._rpc.call("turn/interrupt", threadId=self.session, turnId=self._turn_id)

    def take(self, thread: str, message: RpcMessage) -> None:
        params, turn = message.params or {}, self.turn if thread == self.session else None
        match message.method:
            case method if message.id is not None and method in ANSWERED_BY:
                lasts = thread != self.session or params.get("isBlocking") is False
                self.handle(message.id, partial(self._answer, thread, message), outlasts_turn=lasts)
            case "serverRequest/resolved":
                self.withdraw(params["requestId"])
                self._subscriptions[thread].adjust()
            case "item/started" | "item/completed" as method:
                item = CodexItem.model_validate(params["item"])
                self._item(thread, params["turnId"], item, done=method == "item/completed")
            case "item/agentMessage/delta" | "item/plan/delta" if turn:
                piece = _Delta.model_validate(params)
                turn.wrote(piece.item_id, piece.delta)
            case "item/reasoning/summaryTextDelta" | "item/reasoning/textDelta" if turn:
                turn.emit(Reasoning(storable(_Delta.model_validate(params).delta)))
            case "item/commandExecution/outputDelta" if turn:
                piece = _Delta.model_validate(params)
                turn.emit(ToolOutput(piece.item_id, storable(piece.delta)))
            case "turn/plan/updated" if turn:
                turn.emit(plan_of(params["plan"], "step"))
            case "error" if turn and params["willRetry"]:
                turn.retried()
            case "turn/completed":
                self._catch_up(thread, params["turn"])

    def _catch_up(self, thread: str, given: dict[str, Any]) -> None:
        turn = _CodexTurn.model_validate(given)
        for item in turn.items:
            self._item(thread, turn.id, item, done=item.status != "inProgress")
        if thread != self.session or turn.status == "inProgress" or turn.id == self._ended_id:
            return
        end, self._ended_id = _end(turn), turn.id
        if self.sent and turn.id == self._sent_id:
            self.refused(end.reason if isinstance(end, Aborted) else "Codex did not take the message.")
        elif not self.turn and isinstance(end, Aborted):
            self.began("")
        elif self.turn and isinstance(end, Finished):
            self._report_background_commands(self.turn)
        self.ended(end)
        self._subscriptions[thread].adjust()

    def _report_background_commands(self, turn: TerminalTurn) -> None:
        for call in turn.calls.keys() & self._items.keys():
            if self._items.pop(call).type == "commandExecution":
                turn.returned(ToolResult(call, True, "", in_background=True))

    def _item(self, thread: str, turn_id: str, item: CodexItem, *, done: bool) -> None:
        call = item.call(self.folder)
        if call and not done:
            self._items[item.id] = item
        else:
            self._items.pop(item.id, None)
        if thread != self.session or turn_id == self._ended_id:
            return
        if item.type == "userMessage":
            self._prompted(turn_id, item)
        elif item.type in ("agentMessage", "plan") and done:
            self._running(turn_id).wrote_whole(item.id, item.text)
        elif item.type in ("agentMessage", "plan"):
            self._running(turn_id)
        elif call and item.source != "userShell":  # a `!` line is the user's own, and has no answer
            turn = self._running(turn_id)
            if call.id not in turn.calls or item.type == "webSearch":  # whose query comes late
                turn.called(call)
            if done:
                turn.returned(item.outcome())

    def _prompted(self, turn_id: str, item: CodexItem) -> None:
        if item.id in self._prompts:
            return
        ours = item.client_id == self._client_id
        if self.turn and turn_id == self._turn_id and not (ours and self.sent):
            if not ours:  # as the reason for a denial is
                self.turn.prompted(item.words)
        else:
            self._turn_id, self._prompts = turn_id, set()
            self.began(item.words, ours=ours)
        self._prompts.add(item.id)

    def _running(self, turn_id: str) -> TerminalTurn:
        if self.turn and turn_id == self._turn_id:
            return self.turn
        self._turn_id = turn_id
        return self.began("")

    async def _answer(self, thread: str, message: RpcMessage, listener: Listener) -> bool:
        params, reasons = message.params or {}, []

        async def approve(call: ToolCall) -> Decision:
            decision = await self.approval(
                listener, replace(call, subagent=thread * (thread != self.session))
            )
            reasons.extend([decision.reason] * bool(decision.reason))
            return decision

        request = CodexRequest(params, self._items, self.folder, approve, listener.ask)
        result = await ANSWERED_BY[message.method](request)
        for reason in reasons:  # an answer has no place for it, and the model must have it before it goes on
            await self._logged(self._steer(thread, params["turnId"], reason))
        if result is not None:
            await self._rpc.send(id=message.id, result=result)
        return result is not None

    async def _steer(self, thread: str, turn_id: str, words: str) -> None:
        await self._rpc.call(
            "turn/steer",
            threadId=thread,
            expectedTurnId=turn_id,
            clientUserMessageId=self._client_id,
            input=[{"type": "text", "text": words}],
        )


def _end(turn: _CodexTurn) -> TurnEnd:
    if turn.status == "completed" and not turn.error:
        return Finished()
    if turn.status == "interrupted":
        return Interrupted()
    cause = error_words(turn.error) or turn.status
    return Aborted(f"Codex could not finish: {quoted(error_message(cause) or cause)}.")
