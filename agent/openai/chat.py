"""Chat with any server that speaks OpenAI's chat completions."""

from collections.abc import AsyncGenerator, Mapping, Sequence
from contextlib import aclosing
from typing import Any

from saywell.agent.model.chat import ChatEvent, Message
from saywell.agent.model.server_chat import ServerChat
from saywell.agent.openai.wire import OpenAICompletion, encode_message, encode_tool
from saywell.agent.tools.spec import ToolSpec


class OpenAIChat(ServerChat):
    ROUTE = "/chat/completions"

    async def complete(
        self,
        messages: Sequence[Message],
        tools: Sequence[ToolSpec] = (),
        extra_body: Mapping[str, Any] | None = None,
    ) -> AsyncGenerator[ChatEvent, None]:
        await self._measure(messages, tools)
        body = {**self._extra_body, **(extra_body or {}), "messages": list(map(encode_message, messages))}
        if tools:
            body["tools"] = list(map(encode_tool, tools))
        if self._limits.is_ollama:
            body["stream_options"] = {"include_usage": True}
        completion = OpenAICompletion(self.failures)
        async with aclosing(self._stream(body, completion)) as events:
            async for event in events:
                yield event
        yield completion.end()
