"""Puts an MCP server's elicitations to the user whose call it is running."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from mcp_types import ElicitRequestFormParams, ElicitRequestParams, ElicitResult

from saywell.agent.elicitation import Elicited, elicit
from saywell.app.ports.agent import AskUser


@dataclass(eq=False, slots=True)
class _RunningCall:
    ask: AskUser
    deadline: asyncio.Timeout
    forms: set[asyncio.Task[Elicited]] = field(default_factory=set)


_own_call: ContextVar[_RunningCall | None] = ContextVar("own_call", default=None)


class ServerQuestions:
    def __init__(self, server: str, tool_seconds: float) -> None:
        self._server, self._seconds = server, tool_seconds
        self._calls: list[_RunningCall] = []

    @asynccontextmanager
    async def during_call(self, ask: AskUser) -> AsyncIterator[None]:
        """Raises TimeoutError once the server has taken too long. The user may take as long as they like."""
        async with asyncio.timeout(self._seconds) as deadline:
            self._calls.append(call := _RunningCall(ask, deadline))
            token = _own_call.set(call)
            try:
                yield
            finally:
                _own_call.reset(token)
                self._calls.remove(call)
                for form in call.forms:
                    form.cancel()

    async def answer(self, context: object, params: ElicitRequestParams) -> ElicitResult:
        # Before the protocol's version 2026-07-28, a question does not say which call it belongs to.
        call = own if (own := _own_call.get()) in self._calls else next(reversed(self._calls), None)
        if call is None or call.deadline.expired() or not isinstance(params, ElicitRequestFormParams):
            return ElicitResult(action="cancel")
        form = asyncio.create_task(
            elicit(call.ask, params.message, params.requested_schema, server=self._server)
        )
        call.forms.add(form)
        call.deadline.reschedule(None)
        try:
            await asyncio.wait([form])
        finally:
            form.cancel()
            call.forms.remove(form)
            if call in self._calls and not call.forms:
                call.deadline.reschedule(asyncio.get_running_loop().time() + self._seconds)
        answer = Elicited("cancel") if form.cancelled() else form.result()
        return ElicitResult.model_validate({"action": answer.action, "content": answer.content})
