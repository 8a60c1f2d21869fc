"""AG-UI's interrupts, which a yes or a no answers, or a form."""

from contextlib import suppress
from datetime import UTC, datetime

from saywell.agent.elicitation import Elicited
from saywell.agent.instructions import denial
from saywell.agent.web.dialogue import CamelCaseModel, Json
from saywell.app.conversation.tools import Decision
from saywell.app.system.errors import AgentError

_ONLY_FIELD = "answer"  # of the form for a schema that is no object


class Interrupt(CamelCaseModel):
    id: str
    reason: str
    message: str | None = None
    tool_call_id: str | None = None
    response_schema: Json | None = None
    expires_at: object = None

    def payload(self, decision: Decision) -> object:
        """The answer in the shape that was asked for, or None when that takes more than yes or no."""
        approved = decision.allows
        match self.response_schema:
            case None:
                return {"tool_call": {"approved": approved}, "confirmation": approved}.get(self.reason)
            case {"type": "boolean"}:
                return approved
            # Any other flag might mean the opposite, as "cancel" would.
            case {"properties": {"approved": _} as fields} as schema:
                if schema.get("required") in (None, [], ["approved"]):
                    explained = not approved and "reason" in fields
                    return {"approved": approved} | ({"reason": denial(decision)} if explained else {})
        return None

    @property
    def form(self) -> Json | None:
        """Never for a call's approval, which has stricter rules than a question."""
        # Without a schema only this reason asks for words. Elsewhere, "no" might be taken for true.
        schema = self.response_schema or ({"type": "string"} if self.reason == "input_required" else None)
        if schema is None or self.reason == "tool_call":
            return None
        return (
            schema
            if "properties" in schema
            else {"properties": {_ONLY_FIELD: schema}, "required": [_ONLY_FIELD]}
        )

    def decided(self, decision: Decision) -> Json:
        return self._resolved(self.payload(decision))

    def filled_in(self, form: Elicited) -> Json:
        if form.content is None:
            return {"interruptId": self.id, "status": "cancelled"}
        whole = "properties" in (self.response_schema or {})
        return self._resolved(form.content if whole else form.content.get(_ONLY_FIELD))

    def check_expiry(self) -> None:
        with suppress(ValueError, OverflowError):  # the protocol leaves its form open
            if datetime.fromisoformat(str(self.expires_at)).astimezone(UTC) < datetime.now(UTC):
                raise AgentError("The agent's request expired before it was answered. Ask again.")

    def _resolved(self, payload: object) -> Json:
        return {"interruptId": self.id, "status": "resolved", "payload": payload}
