"""Puts each of Letta's permission requests to the user, and sends the answer."""

import asyncio
from collections.abc import Container
from contextlib import suppress
from dataclasses import replace
from typing import Any

from saywell.agent.instructions import denial
from saywell.agent.letta.connection import LettaConnection
from saywell.agent.letta.turn import LettaTurn
from saywell.agent.letta.wire import ControlRequestFrame, Permission
from saywell.app.conversation.tools import Decision, ToolCall, Verdict
from saywell.app.ports.agent import Approve
from saywell.app.system.errors import AgentError


class PermissionRequests:
    def __init__(self, connection: LettaConnection) -> None:
        self._connection = connection
        self._open: dict[str, tuple[LettaTurn, asyncio.Task[None]]] = {}

    def ask(self, frame: ControlRequestFrame, turn: LettaTurn) -> None:
        if frame.request_id not in self._open:  # Letta repeats it whenever a client catches up
            asking = self._answer(frame, turn.asks(frame.request), turn.approve)
            self._open[frame.request_id] = turn, asyncio.create_task(asking)

    def keep_only(self, request_ids: Container[str]) -> None:
        """Any other has been answered, perhaps in another of Letta's clients."""
        for request_id in [found for found in self._open if found not in request_ids]:
            self._open.pop(request_id)[1].cancel()

    def withdraw(self, turn: LettaTurn) -> None:
        self.keep_only({found for found, (asker, _) in self._open.items() if asker is not turn})

    async def _answer(self, frame: ControlRequestFrame, call: ToolCall, approve: Approve) -> None:
        always = (
            "the rule that Letta suggests for calls like this" if frame.request.permission_suggestions else ""
        )
        decision = _decision(await approve(replace(call, always=always)), frame.request)
        payload = {"kind": "approval_response", "request_id": frame.request_id, "decision": decision}
        with suppress(AgentError):  # the turn hears of a lost connection by itself
            await self._connection.ask("input", runtime=frame.runtime.model_dump(), payload=payload)


def _decision(decision: Decision, permission: Permission) -> dict[str, Any]:
    match decision.verdict:
        case Verdict.APPROVED:
            return {"behavior": "allow"}
        case Verdict.ALWAYS:  # Letta saves the one rule that it suggests for this call
            rules = [suggestion.id for suggestion in permission.permission_suggestions[:1]]
            return {"behavior": "allow", "selected_permission_suggestion_ids": rules}
        case _:
            return {"behavior": "deny", "message": denial(decision)}
