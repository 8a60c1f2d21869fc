"""A message of Saywell's to Letta, from its sending to the end of the turn that takes it up."""

import asyncio
import secrets
from typing import Any

from saywell.agent.instructions import system_reminder
from saywell.agent.letta.turn import LettaTurn
from saywell.app.conversation.tools import Decision, ToolCall
from saywell.app.ports.agent import Aborted, Accepted, AgentEvent, Approve, Finished, Request

_PREFIX = "saywell-"  # by which an earlier connection's messages are known too


def is_ours(client_message_id: str) -> bool:
    return client_message_id.startswith(_PREFIX)


class SentMessage:
    def __init__(self, approve: Approve, orphan_id: str | None = None) -> None:
        self.id = orphan_id or _PREFIX + secrets.token_hex(12)
        self.awaited = not orphan_id  # whether anyone still wants its answer
        self.queue_item: str | None = None  # while it waits in Letta's queue
        self.begun = False  # a turn has taken it up
        self.ended = False  # Letta has no more work on it
        self.events: asyncio.Queue[AgentEvent] = asyncio.Queue()
        self.turn = LettaTurn(self._deliver, self._ask)
        self._approve = approve
        self._accepted = False

    def payload(self, request: Request) -> dict[str, Any]:
        reminder = system_reminder(request)  # Letta's own clients hide such a part
        parts = [reminder, request.text] if reminder else [request.text]
        content = [{"type": "text", "text": part} for part in parts]
        return {
            "kind": "create_message",
            "messages": [{"role": "user", "content": content, "client_message_id": self.id}],
            "exclude_interactive_tools": True,  # they wait for a form that only Letta's own clients show
        }

    def accept(self) -> None:
        if not self._accepted:
            self._accepted = True
            self.events.put_nowait(Accepted())

    def settle(self, outcome: Finished | Aborted) -> None:
        if self.awaited:
            self.awaited = False
            self.events.put_nowait(outcome)

    def _deliver(self, event: AgentEvent) -> None:
        self.accept()  # its sender may not have woken to Letta's acknowledgement yet
        self.events.put_nowait(event)

    async def _ask(self, call: ToolCall) -> Decision:
        await self.events.join()  # the call is on screen before the question about it
        return await self._approve(call)
