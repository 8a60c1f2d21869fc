"""What Codex asks of the user, and the answer to each in its own words."""

import shlex
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from saywell.agent.elicitation import elicit
from saywell.agent.terminal.codex.items import CodexItem, command_call
from saywell.agent.terminal.requests import AgentQuestions, tool_call
from saywell.app.conversation.tools import Decision, ToolAction, ToolCall, Verdict
from saywell.app.ports.agent import AskUser
from saywell.app.system.text import storable

RpcResult = dict[str, Any]

# Beside a command, these widen what approving it allows.
_WIDENING = ("networkApprovalContext", "additionalPermissions")


@dataclass(frozen=True, slots=True)
class CodexRequest:
    params: dict[str, Any]
    items: Mapping[str, CodexItem]  # that are under way
    folder: Path
    approve: Callable[[ToolCall], Awaitable[Decision]]
    ask: AskUser

    async def command(self) -> RpcResult | None:
        params = self.params
        more = {key: params[key] for key in _WIDENING if params.get(key)}
        more |= {"kind": kind} if (kind := params.get("kind", "command")) != "command" else {}
        name = params.get("approvalId") or params["itemId"]
        call = command_call(name, params.get("command") or "", params.get("cwd") or "", self.folder, more)
        scope, always = _always(params.get("availableDecisions") or ())
        decision = await self.approve(replace(call, always=storable(scope)))
        # Its dialog's only "no" ends the turn. "decline" lets the model go on.
        return _result(decision, {"decision": "accept"}, {"decision": "decline"}, {"decision": always})

    async def file_change(self) -> RpcResult | None:
        item = self.items.get(self.params["itemId"])
        if not (call := item and item.call(self.folder)) or self.params.get("grantRoot"):
            return None  # what it would change is not known, or not all that is asked
        decision = await self.approve(replace(call, always="later changes to these files, until it exits"))
        always = {"decision": "acceptForSession"}
        return _result(decision, {"decision": "accept"}, {"decision": "decline"}, always)

    async def permissions(self) -> RpcResult | None:
        wanted = {key: value for key, value in self.params["permissions"].items() if value}
        call = tool_call(self.params["itemId"], "request_permissions", wanted, ToolAction.SWITCH_MODE)
        granted, none = ({"permissions": each, "scope": "turn"} for each in (wanted, {}))
        return _result(await self.approve(call), granted, none)

    async def questions(self) -> RpcResult | None:
        asked = AgentQuestions.model_validate(self.params)
        answers = await asked.put(self.ask, blocks=self.params.get("isBlocking", True))
        pairs = zip(asked.questions, answers or (), strict=False)
        return (
            None if answers is None else {"answers": {each.id: {"answers": given} for each, given in pairs}}
        )

    async def elicitation(self) -> RpcResult | None:
        """A tool server's form, or the approval of a call to that server."""
        params, server = self.params, self.params["serverName"]
        if params["mode"] != "form":
            return None
        if (params.get("_meta") or {}).get("codex_approval_kind"):
            calls = [item.call(self.folder) for item in self.items.values() if item.server == server]
            if len(calls) != 1 or not calls[0]:
                return None
            return _result(
                await self.approve(calls[0]), {"action": "accept", "content": {}}, {"action": "decline"}
            )
        given = await elicit(self.ask, params["message"], params["requestedSchema"], server=server)
        return None if given.action == "cancel" else {"action": given.action, "content": given.content}


ANSWERED_BY = {
    "item/commandExecution/requestApproval": CodexRequest.command,
    "item/fileChange/requestApproval": CodexRequest.file_change,
    "item/permissions/requestApproval": CodexRequest.permissions,
    "item/tool/requestUserInput": CodexRequest.questions,
    "mcpServer/elicitation/request": CodexRequest.elicitation,
}


def _always(offers: Any) -> tuple[str, object]:
    """The narrowest on offer: what it covers, and the decision."""
    if "acceptForSession" in offers:
        return "this command, until it exits", "acceptForSession"
    for offer in offers:
        match offer:
            case {"acceptWithExecpolicyAmendment": {"execpolicy_amendment": [*words]}}:
                return f"every command that starts with {shlex.join(words)}, in every project", offer
    return "", "accept"


def _result(
    decision: Decision, yes: RpcResult, no: RpcResult, always: RpcResult | None = None
) -> RpcResult | None:
    return {Verdict.APPROVED: yes, Verdict.ALWAYS: always or yes, Verdict.DENIED: no}.get(decision.verdict)
