"""Chat with any server that speaks OpenAI's chat completions."""

import re
from collections.abc import AsyncGenerator, Mapping, Sequence
from contextlib import aclosing
from typing import Any

from saywell.agent.http.endpoint import BadResponse
from saywell.agent.model.chat import ChatEvent, Message
from saywell.agent.model.server_chat import ServerChat
from saywell.agent.openai.wire import OpenAICompletion, encode_message, encode_tool
from saywell.agent.tools.spec import ToolSpec

# As DeepSeek and Kimi put it.
_REASONING_MISSING = re.compile(
    r"missing .?reasoning_content|reasoning_content.{0,60}(passed back|missing)", re.I
)


class OpenAIChat(ServerChat):
    route = "/chat/completions"
    _demands_reasoning = False  # in every message of the model's; other servers refuse the field

    async def complete(
        self,
        messages: Sequence[Message],
        tools: Sequence[ToolSpec] = (),
        extra_body: Mapping[str, Any] | None = None,
    ) -> AsyncGenerator[ChatEvent, None]:
        await self._measure(messages, tools)

        def body() -> dict[str, Any]:
            encoded = [encode_message(m, with_reasoning=self._demands_reasoning) for m in messages]
            fields = {**self._extra_body, **(extra_body or {}), "messages": encoded}
            if tools:
                fields["tools"] = list(map(encode_tool, tools))
            if self._limits.cuts_silently:
                fields["stream_options"] = {"include_usage": True}
            return fields

        completion = OpenAICompletion(self.failures)
        async with aclosing(self._stream(body, completion)) as events:
            async for event in events:
                yield event
        yield completion.end()

    def _learn_from(self, refusal: BadResponse) -> None:
        if _REASONING_MISSING.search(refusal.body):
            self._demands_reasoning = True
