"""Follows Claude Code by the events that resources/plugins/claude.js passes on."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, Literal

from saywell.agent.calls import plan_of, tells_of_background, tells_of_denial
from saywell.agent.instructions import denial
from saywell.agent.terminal.claude.calls import ClaudeDialog, ClaudeToolUse
from saywell.agent.terminal.plugin import PluginTerminal
from saywell.agent.terminal.requests import AgentQuestions
from saywell.agent.terminal.rpc import Incoming
from saywell.agent.terminal.terminal import TurnEnd
from saywell.agent.terminal.turn import Listener, SentTurn, TerminalTurn
from saywell.app.conversation.tools import ToolResult, Verdict
from saywell.app.ports.agent import Aborted, Finished, Interrupted, Reasoning
from saywell.app.system.errors import AgentError
from saywell.app.system.text import quoted, storable, tool_output

_TYPED = ("composer", "bridge")  # the origins that are the user: at the prompt, or by Remote Control
_DECLINED = "The user declined to answer."


class _Origin(Incoming):
    kind: str = ""
    name: str = ""  # of a plugin
    model: str = ""


class _TurnStart(Incoming):
    turn_id: str
    text: str
    origin: _Origin = _Origin()


class _Chunk(Incoming):
    kind: Literal["text", "thinking"]
    step: int
    index: int  # of its block
    text: str


class _ModelRequest(Incoming):
    index: int
    answer: str
    stop_reason: str | None


class _TurnComplete(Incoming):
    reason: str


class _RowMessage(Incoming):
    content: list[dict[str, Any]]


class _TranscriptRow(Incoming):
    door: str
    origin: _Origin
    message: _RowMessage
    agent_id: str = ""


class _ToolReturn(Incoming):
    tool_use_id: str
    content: str | list[dict[str, Any]] = ""
    is_error: bool = False


class _Activity(Incoming):
    status: str
    waiting_for: str = ""


@dataclass(slots=True)
class _OpenDialog:
    call: str
    shown: bool  # the program has said that it waits


class ClaudeTerminal(PluginTerminal):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._turn_id = self._error = ""
        self._last_request: _ModelRequest | None = None
        self._block = (-1, 0)  # the step and the index of the latest text
        self._uses: dict[str, ClaudeToolUse] = {}  # that have not returned, a subagent's too
        self._dialogs: dict[int, _OpenDialog] = {}
        self._at_dialog = False

    async def _submit(self, sent: SentTurn) -> None:
        match await self._rpc.call("submit", text=sent.words, instructions=sent.instructions):
            case {"drop": str(reason)}:
                raise AgentError(f"Claude Code did not take the message: {quoted(reason)}.")

    async def _interrupt(self) -> None:
        await self._rpc.call("abort", turnId=self._turn_id)

    def take(self, method: str, params: dict[str, Any]) -> None:
        match method:
            case "turn.start":
                self._start(_TurnStart.model_validate(params))
            case "chunk" if self.turn:
                self._stream(self.turn, _Chunk.model_validate(params))
            case "turn.step":
                self._last_request = _ModelRequest.model_validate(params)
            case "session.append":
                self._append(_TranscriptRow.model_validate(params))
            case "turn.complete" if self.turn:
                self.ended(self._end(self.turn, _TurnComplete.model_validate(params).reason))
            case "session.state":
                self._activity_changed(_Activity.model_validate(params))
            case "dialog":
                self._open(ClaudeDialog.model_validate(params))
            case "dialog.closed":
                self._dialogs.pop(params["dialog"], None)
                self.withdraw(params["dialog"])

    def _start(self, start: _TurnStart) -> None:
        if self.turn and start.turn_id == self._turn_id:  # the plugin repeats it after each hello
            return
        self._turn_id, self._error, self._last_request, self._block = start.turn_id, "", None, (-1, 0)
        ours = (start.origin.kind, start.origin.name) == ("plugin", "saywell")
        self.began(start.text if ours or start.origin.kind in _TYPED else "", ours=ours)

    def _stream(self, turn: TerminalTurn, chunk: _Chunk) -> None:
        if chunk.kind == "thinking":
            turn.emit(Reasoning(storable(chunk.text)))
            return
        step, index = self._block
        apart = step == chunk.step and chunk.index > index + 1  # by a tool that the server has run
        self._block = chunk.step, chunk.index
        turn.wrote(str(chunk.step), "\n\n" * apart + chunk.text)

    def _append(self, row: _TranscriptRow) -> None:
        turn = None if row.agent_id else self.turn
        for block in row.message.content:
            match block:
                case {"type": "text", "text": str(text)} if turn and row.origin.model == "<synthetic>":
                    self._error = text
                case {"type": "text", "text": str(text)} if turn and row.origin.kind in _TYPED:
                    turn.prompted(text)
                case {"type": "tool_use", "name": "TodoWrite", "input": {"todos": [*steps]}} if turn:
                    turn.emit(plan_of(steps, "content"))
                case {"type": "tool_use"}:
                    use = ClaudeToolUse.model_validate(block)
                    self._uses[use.id] = use
                    if turn and use.id not in turn.calls:
                        turn.called(use.call(self.folder))
                case {"type": "tool_result"}:
                    self._returned(turn, _ToolReturn.model_validate(block))

    def _returned(self, turn: TerminalTurn | None, result: _ToolReturn) -> None:
        use = self._uses.pop(result.tool_use_id, None)
        for number, dialog in self._dialogs.items():
            if dialog.call == result.tool_use_id:
                self.withdraw(number)
        parts = [{"text": result.content}] if isinstance(result.content, str) else result.content
        output = tool_output("\n".join(str(part["text"]) for part in parts if "text" in part))
        ok, is_command = not result.is_error, use is not None and use.name == "Bash"
        denied, goes_on = not ok and tells_of_denial(output), is_command and tells_of_background(output)
        if turn:
            turn.returned(ToolResult(storable(result.tool_use_id), ok, output, denied, goes_on))

    def _end(self, turn: TerminalTurn, reason: str) -> TurnEnd:
        last = self._last_request
        stop = last and last.stop_reason
        # Escape at a dialog also ends a turn with the reason "answer", but in the middle of its calls.
        if reason == "aborted" or (reason == "answer" and stop == "tool_use"):
            return Interrupted()
        if last and reason == "answer" and stop in ("end_turn", "stop_sequence"):
            turn.wrote_whole(str(last.index), last.answer)
            return Finished()
        cause = quoted(self._error or (stop if reason == "answer" and stop else reason))
        return Aborted(f"Claude Code could not finish: {cause}.")

    def _activity_changed(self, activity: _Activity) -> None:
        """A yes in the terminal tells the plugin nothing, but the program stops waiting."""
        self._at_dialog = activity.status == "waiting"
        for number, dialog in self._dialogs.items():
            if dialog.shown and not self._at_dialog:
                self.withdraw(number)
            dialog.shown |= self._at_dialog
        self.waiting(self._at_dialog and activity.waiting_for != "dialog open")  # which the user has opened

    def _open(self, dialog: ClaudeDialog) -> None:
        """A dialog has no call id. Its arguments are what would run, even if a hook has changed them."""
        taken = {each.call for each in self._dialogs.values()}
        uses = [use for use in self._uses.values() if use.name == dialog.tool_name and use.id not in taken]
        same = next((use for use in uses if use.input == dialog.tool_input), uses[0] if uses else None)
        call = same.id if same else f"dialog {dialog.dialog}"
        self._dialogs[dialog.dialog] = _OpenDialog(call, self._at_dialog)
        self.handle(dialog.dialog, partial(self._answer, dialog, call), outlasts_turn=bool(dialog.agent_id))

    async def _answer(self, dialog: ClaudeDialog, call: str, listener: Listener) -> bool:
        if dialog.tool_name == "AskUserQuestion":
            decision = await _answers(dialog, listener)
        else:
            decision = await self._decision(dialog, call, listener)
        await self._rpc.call("answer", dialog=dialog.dialog, decision=decision)
        return decision is not None

    def withdraw(self, key: Hashable) -> None:
        super().withdraw(key)
        if key in self._dialogs:  # with no decision, the plugin stops waiting and leaves it to the terminal
            self._spawn(self._rpc.send(method="answer", params={"dialog": key}))

    async def _decision(self, dialog: ClaudeDialog, call: str, listener: Listener) -> dict[str, Any] | None:
        given, (scope, rules) = dialog.tool_input, dialog.always
        elsewhere = dialog.tool_name == "Bash" and Path(dialog.cwd) != self.folder
        use = ClaudeToolUse(
            id=call, name=dialog.tool_name, input=given | ({"cwd": dialog.cwd} if elsewhere else {})
        )
        asked = replace(await use.call_that_asks(Path(dialog.cwd)), always=scope, subagent=dialog.agent_id)
        decision = await self.approval(listener, asked)
        if decision.allows:
            always = {"updatedPermissions": rules} if decision.verdict is Verdict.ALWAYS else {}
            return {"behavior": "allow", "updatedInput": given, **always}
        return {"behavior": "deny", "message": denial(decision)} if decision.denies else None


async def _answers(dialog: ClaudeDialog, listener: Listener) -> dict[str, Any] | None:
    asked = AgentQuestions.model_validate(dialog.tool_input)
    if not (answers := await asked.put(listener.ask)):
        return None if answers is None else {"behavior": "deny", "message": _DECLINED}
    given = {each.question: ", ".join(words) for each, words in zip(asked.questions, answers, strict=True)}
    return {"behavior": "allow", "updatedInput": dialog.tool_input | {"answers": given}}
