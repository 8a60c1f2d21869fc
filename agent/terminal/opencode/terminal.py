"""Follows OpenCode by the events that resources/plugins/opencode.js passes on.

It follows one session: the one that the user last sent a message to.
"""

import asyncio
from dataclasses import replace
from functools import partial
from typing import Any

from pydantic import Field

from saywell.agent.calls import plan_of
from saywell.agent.instructions import denial
from saywell.agent.terminal.opencode.calls import OpenCodePermission, OpenCodeToolState
from saywell.agent.terminal.plugin import PluginTerminal
from saywell.agent.terminal.requests import AgentQuestions
from saywell.agent.terminal.rpc import Incoming
from saywell.agent.terminal.terminal import TurnEnd
from saywell.agent.terminal.turn import Listener, SentTurn, TerminalTurn
from saywell.app.conversation.tools import Verdict
from saywell.app.ports.agent import Aborted, Finished, Interrupted, Reasoning
from saywell.app.system.text import error_words, quoted, storable

_REPLIES = {Verdict.APPROVED: "once", Verdict.ALWAYS: "always", Verdict.DENIED: "reject"}
# A request may come a moment before its call's arguments.
_ARGUMENTS_SECONDS = 1.0


class _SessionMessage(Incoming):
    id: str
    role: str
    system: str = ""
    summary: Any = None  # True for one that compacts the history
    finish: str = ""
    error: dict[str, Any] | None = None


class _MessagePart(Incoming):
    id: str
    type: str
    message: str = Field(alias="messageID")
    text: str = ""
    synthetic: bool = False
    time: dict[str, Any] = {}  # noqa: RUF012 (pydantic copies it)
    tool: str = ""
    call: str = Field("", alias="callID")
    state: OpenCodeToolState | None = None


class OpenCodeTerminal(PluginTerminal):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._followed = ""
        # User messages whose text may yet come. OpenCode repeats an old one when its summary changes.
        self._prompts: dict[str, _SessionMessage] = {}
        self._reply: _SessionMessage | None = None  # the latest of this turn
        self._summary = ""  # the latest message that compacts the history, which may outlast a prompt
        self._error: dict[str, Any] | None = None
        self._busy = False
        self._dialogs: dict[str, bool] = {}  # that are open, and whether each is a question
        self._kinds: dict[str, str] = {}  # of the parts that are streamed
        self._tools: dict[str, _MessagePart] = {}  # that are running, a subagent's too

    async def _submit(self, sent: SentTurn) -> None:
        """To the session on screen, with the agent and the model of its last message."""
        shown = await self._rpc.call("shown")
        if not (session := shown.get("session")):
            session = (await self._rpc.call("session.create"))["id"]
            await self._rpc.call("show", sessionID=session)
        self._followed, last = session, shown.get("prompt") or {}
        model = dict(last.get("model") or {})
        fields = {"variant": model.pop("variant", None), "model": model, "agent": last.get("agent")}
        await self._rpc.call(
            "session.promptAsync",
            sessionID=session,
            parts=[{"type": "text", "text": sent.words}],
            **{key: value for key, value in (fields | {"system": sent.instructions}).items() if value},
        )

    async def _interrupt(self) -> None:
        """An abort alone would leave its dialogs on the screen."""
        turn, dialogs, self._dialogs = self.turn, self._dialogs, {}
        for request, is_question in dialogs.items():
            method, how = (
                ("question.reject", {}) if is_question else ("permission.reply", {"reply": "reject"})
            )
            await self._logged(self._rpc.call(method, requestID=request, **how))
        if self.turn is turn:  # a rejection may have ended it
            await self._rpc.call("session.abort", sessionID=self._followed)

    def take(self, method: str, params: dict[str, Any]) -> None:
        session, root = params.get("sessionID"), params.get("root")
        is_followed = session == self._followed
        match method:
            case "start.page" if self.is_free:
                self._followed = ""
                self.show(self.folder, params["session"])
            case "message.updated":
                self._message(_SessionMessage.model_validate(params["info"]), params)
            case "message.part.updated":
                self._part(_MessagePart.model_validate(params["part"]), params)
            case "message.part.delta" if is_followed and self.turn:
                self._delta(self.turn, params["partID"], params["delta"])
            case "todo.updated" if is_followed and self.turn:
                self.turn.emit(plan_of(params["todos"], "content"))
            case "session.status" if is_followed:
                self._status(params["status"]["type"])
            case "session.error" if is_followed:
                self._failed(params.get("error") or {})
            case "permission.asked" | "question.asked" if root == self._followed:
                answer = self._permit if method == "permission.asked" else self._answer
                self._dialogs[params["id"]] = method == "question.asked"
                self.handle(params["id"], partial(answer, params))
            case "permission.replied" | "question.replied" | "question.rejected":
                self._dialogs.pop(params["requestID"], None)
                self.withdraw(params["requestID"])

    def _message(self, message: _SessionMessage, params: dict[str, Any]) -> None:
        session = params["sessionID"]
        if message.role == "user":
            # One that is typed on the start page comes before its session is shown.
            if session == params["root"] and params.get("shown") in (None, session):
                self._prompts[message.id] = message
        elif session == self._followed and not (self._reply and message.id < self._reply.id):
            if not self._reply or message.id != self._reply.id:
                self._error = None  # it has got past that, as by compacting its history
            self._reply = message
            if message.summary is True:
                self._summary = message.id

    def _part(self, part: _MessagePart, params: dict[str, Any]) -> None:
        session = params["sessionID"]
        if part.state and part.state.status == "running":
            self._tools[part.call] = part
            self._changed.set()
        elif part.state:
            self._tools.pop(part.call, None)
        if prompt := self._prompts.get(part.message):
            if part.type == "text" and not part.synthetic:
                del self._prompts[prompt.id]
                self._prompted(session, prompt, part.text)
        elif session == self._followed and part.message != self._summary:
            if not self.turn and part.type == "step-start":
                self.began("")
            if self.turn:
                self._wrote(self.turn, part)

    def _prompted(self, session: str, prompt: _SessionMessage, words: str) -> None:
        sent = self.sent if session == self._followed else None
        ours = bool(sent and (words == sent.words or (prompt.system and prompt.system == sent.instructions)))
        if session != self._followed:
            self._followed, self._busy = session, False
            self._dialogs = {}  # or a Stop in this conversation would reject the other's
            self.show(self.folder, session)
        if self.turn and not ours:
            self.turn.prompted(words)
        else:
            self._reply, self._error, self._kinds = None, None, {}
            self.began(words, ours=ours)

    def _wrote(self, turn: TerminalTurn, part: _MessagePart) -> None:
        self._kinds[part.id] = part.type
        if part.type == "text" and "end" in part.time:
            turn.wrote_whole(part.id, part.text)
        elif part.state and part.state.status != "pending" and part.tool != "todowrite":
            call = part.state.call(part.call, part.tool, self.folder)
            if call.id not in turn.calls or call.diff:
                turn.called(call)
            if part.state.status != "running":
                turn.returned(part.state.outcome(part.call))

    def _delta(self, turn: TerminalTurn, part: str, piece: str) -> None:
        if self._kinds.get(part) == "text":
            turn.wrote(part, piece)
        elif self._kinds.get(part) == "reasoning":
            turn.emit(Reasoning(storable(piece)))

    def _status(self, status: str) -> None:
        was_busy, self._busy = self._busy, status != "idle"
        if status == "retry" and self.turn:
            self.turn.retried()
        elif status == "idle" and (was_busy or self._reply):  # a turn that was stopped says so twice
            self.ended(self._end())

    def _failed(self, error: dict[str, Any]) -> None:
        self._error = error
        if not self._busy and isinstance(end := self._end(), Aborted):  # as with no model: it never started
            self.ended(end)
            self.refused(end.reason)

    def _end(self) -> TurnEnd:
        reply = self._reply
        error = self._error or (reply and reply.error) or {}
        finish = reply.finish if reply else ""
        if error.get("name") == "MessageAbortedError" or (not error and finish in ("", "tool-calls")):
            return Interrupted()  # a call that is rejected in the terminal ends the turn
        if not error and finish == "stop":
            return Finished()
        cause = error_words(error.get("data")) or error.get("name") or f"its model ended with “{finish}”"
        return Aborted(f"OpenCode could not finish: {quoted(cause)}.")

    async def _permit(self, params: dict[str, Any], listener: Listener) -> bool:
        asked = OpenCodePermission.model_validate(params)
        call = (asked.tool or {}).get("callID", asked.id)
        try:
            async with asyncio.timeout(_ARGUMENTS_SECONDS):
                await self._until(lambda: call in self._tools)
            tool, state = self._tools[call].tool, self._tools[call].state
        except TimeoutError:  # so the request itself is all that can be shown
            tool, state = "permission", None
        state = state or OpenCodeToolState(status="running", input=asked.metadata)
        subagent = params["sessionID"] * (params["sessionID"] != self._followed)
        decision = await self.approval(
            listener, replace(asked.call(call, tool, state, self.folder), subagent=subagent)
        )
        if reply := _REPLIES.get(decision.verdict):
            told = {"message": denial(decision)} if decision.denies else {}  # with none, the turn would end
            await self._rpc.call("permission.reply", requestID=asked.id, reply=reply, **told)
        return bool(reply)

    async def _answer(self, params: dict[str, Any], listener: Listener) -> bool:
        answers = await AgentQuestions.model_validate(params).put(listener.ask)
        if answers is not None:  # rejecting it would end the turn, so declining leaves each unanswered
            given = answers or [[] for _ in params["questions"]]
            await self._rpc.call("question.reply", requestID=params["id"], answers=given)
        return answers is not None
