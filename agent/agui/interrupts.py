"""AG-UI's interrupts, as far as a yes or a no can answer them."""

from datetime import UTC, datetime

from saywell.agent.instructions import denial
from saywell.agent.web.dialogue import CamelCaseModel, Json
from saywell.app.conversation.tools import Decision
from saywell.app.system.errors import AgentError


class _Schema(CamelCaseModel):
    type: object = None
    properties: dict[str, object] = {}  # noqa: RUF012 (pydantic copies it)
    required: tuple[str, ...] = ()


class Interrupt(CamelCaseModel):
    id: str
    reason: str
    message: str | None = None
    tool_call_id: str | None = None
    response_schema: _Schema | None = None
    expires_at: datetime | None = None

    def payload(self, decision: Decision) -> object:
        """The answer in the shape that was asked for, or None when that takes more than yes or no."""
        schema, approved = self.response_schema, decision.allows
        if schema is None:
            return {"tool_call": {"approved": approved}, "confirmation": approved}.get(self.reason)
        if schema.type == "boolean":
            return approved
        # Any other flag might mean the opposite, as "cancel" would.
        if "approved" not in schema.properties or set(schema.required) - {"approved"}:
            return None
        explained = not approved and "reason" in schema.properties
        return {"approved": approved} | ({"reason": denial(decision)} if explained else {})

    def resume(self, decision: Decision) -> Json:
        return {"interruptId": self.id, "status": "resolved", "payload": self.payload(decision)}

    def check_expiry(self) -> None:
        if self.expires_at and self.expires_at.astimezone(UTC) < datetime.now(UTC):
            raise AgentError("The agent's request for approval expired before it was answered. Ask again.")
