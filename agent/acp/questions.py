"""The agent's questions to the user. They come as elicitations, which name a conversation but no turn."""

import asyncio
from collections.abc import Mapping

from acp.schema import (
    AcceptElicitationResponse,
    CancelElicitationResponse,
    DeclineElicitationResponse,
    ElicitationSchema,
)

from saywell.agent.elicitation import Elicited, elicit
from saywell.app.ports.agent import AskUser, ask_no_one

ElicitationResponse = AcceptElicitationResponse | DeclineElicitationResponse | CancelElicitationResponse
CANCELLED = CancelElicitationResponse(action="cancel")


class AcpQuestions:
    def __init__(self) -> None:
        self.ask: AskUser = ask_no_one  # of the latest request
        self._open: dict[asyncio.Task[Elicited], bool] = {}  # and whether the turn waits for it

    @property
    def asking(self) -> bool:
        return bool(self._open)

    async def put(
        self, message: str, schema: ElicitationSchema, meta: Mapping[str, object], *, in_turn: bool
    ) -> ElicitationResponse:
        blocks = in_turn and not _works_on(meta)
        fields = schema.model_dump(by_alias=True, exclude_none=True)
        form = asyncio.create_task(elicit(self.ask, message, fields, blocks=blocks))
        self._open[form] = blocks
        try:
            await asyncio.wait([form])
        finally:
            form.cancel()
            del self._open[form]
        if form.cancelled() or form.result().action == "cancel":
            return CANCELLED
        if form.result().action == "decline":
            return DeclineElicitationResponse(action="decline")
        return AcceptElicitationResponse.model_validate(
            {"action": "accept", "content": form.result().content}
        )

    def withdraw(self, *, only_the_turns: bool) -> None:
        for form, blocks in self._open.items():
            if blocks or not only_the_turns:
                form.cancel()


def _works_on(meta: Mapping[str, object]) -> bool:
    """Codex can ask without waiting. It takes the answer into this turn, or into one of its own."""
    match meta:
        case {"codex": {"delivery": "async"}}:
            return True
    return False
