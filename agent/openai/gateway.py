"""The preset for OpenAI at another address, which may be a gateway to it or any compatible server."""

from collections.abc import AsyncGenerator, Mapping, Sequence
from contextlib import aclosing
from typing import Any

from saywell.agent.http.endpoint import BadResponse
from saywell.agent.http.probe import NOT_THERE
from saywell.agent.model.chat import ChatEvent, Message
from saywell.agent.openai.chat import OpenAIChat
from saywell.agent.responses.chat import ResponsesChat
from saywell.agent.tools.spec import ToolSpec


class _NoResponses(Exception):
    """The server lacks that route, so it has taken nothing."""


class GatewayChat(ResponsesChat, OpenAIChat):
    """Speaks the Responses API, or chat completions once the server has shown that it lacks that."""

    async def complete(
        self,
        messages: Sequence[Message],
        tools: Sequence[ToolSpec] = (),
        extra_body: Mapping[str, Any] | None = None,
    ) -> AsyncGenerator[ChatEvent, None]:
        while True:
            dialect = ResponsesChat if self.route == ResponsesChat.route else OpenAIChat
            try:
                async with aclosing(dialect.complete(self, messages, tools)) as events:
                    async for event in events:
                        yield event
                return
            except _NoResponses:
                self.route = OpenAIChat.route

    def _learn_from(self, refusal: BadResponse) -> None:
        ResponsesChat._learn_from(self, refusal)
        OpenAIChat._learn_from(self, refusal)

    async def _explain(self, answer: BadResponse) -> Exception:
        if answer.status in NOT_THERE and self.route == ResponsesChat.route:
            return _NoResponses()
        return await super()._explain(answer)
