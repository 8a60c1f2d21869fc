"""Chat with any server that speaks OpenAI's Responses API. The server is asked to store nothing."""

from collections.abc import AsyncGenerator, Mapping, Sequence
from contextlib import aclosing
from typing import Any

from saywell.agent.http.endpoint import BadResponse
from saywell.agent.model.chat import ChatEvent, Message
from saywell.agent.model.server_chat import ServerChat
from saywell.agent.responses.prompt import encode_input, encode_tool
from saywell.agent.responses.stream import ResponsesCompletion
from saywell.agent.tools.spec import ToolSpec

# Fields of chat completions that have another name here, since `extra_body` may have been written for those.
_RENAMED = {"max_tokens": "max_output_tokens", "max_completion_tokens": "max_output_tokens"}
_NESTED = {"reasoning_effort": ("reasoning", "effort"), "verbosity": ("text", "verbosity")}


class ResponsesChat(ServerChat):
    """The `tools` of `extra_body`, such as a web search, are offered beside the others."""

    route = "/responses"
    _encrypts_reasoning = True  # until a model that does not reason refuses to be asked for that
    _takes_breakpoints = False  # until a response shows it, since older models refuse them

    async def complete(
        self, messages: Sequence[Message], tools: Sequence[ToolSpec] = ()
    ) -> AsyncGenerator[ChatEvent, None]:
        await self._measure(messages, tools)
        extra = _translated(self._extra_body)

        def body() -> dict[str, Any]:
            include = {"include": ["reasoning.encrypted_content"]} if self._encrypts_reasoning else {}
            offered = [*extra.get("tools", ()), *map(encode_tool, tools)]
            prompt = {"input": encode_input(messages, breakpoints=self._takes_breakpoints)}
            return {"store": False, **include, **extra, **prompt} | ({"tools": offered} if offered else {})

        completion = ResponsesCompletion(self.failures)
        async with aclosing(self._stream(body, completion)) as events:
            async for event in events:
                yield event
        self._takes_breakpoints = completion.has_cache_options
        yield completion.end(extra.get("max_output_tokens"), self._limits.told_context_tokens)

    def _learn_from(self, refusal: BadResponse) -> None:
        if '"include' in refusal.body:
            self._encrypts_reasoning = False


def _translated(extra_body: Mapping[str, Any]) -> dict[str, Any]:
    body = {_RENAMED.get(key, key): value for key, value in extra_body.items() if key not in _NESTED}
    for key, (outer, inner) in _NESTED.items():
        if key in extra_body and isinstance(others := body.get(outer, {}), dict):
            body[outer] = {inner: extra_body[key]} | others
    return body
