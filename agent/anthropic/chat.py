"""Chat with any server that speaks Anthropic's messages."""

import re
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from typing import Any

from saywell.agent.anthropic.prompt import ContentBlock, encode_prompt, fingerprint, whole_message
from saywell.agent.anthropic.stream import OUTGREW, PAUSED, AnthropicCompletion
from saywell.agent.http.endpoint import BadResponse
from saywell.agent.model.chat import ChatEvent, ContextOverflow, Message, ServerBusy
from saywell.agent.model.server_chat import ServerChat
from saywell.agent.tools.spec import ToolSpec
from saywell.app.conversation.tools import ToolCall
from saywell.app.system.errors import AgentError

API_VERSION = "2026-10-21"  # what Anthropic's Python SDK 2.25 sends, whose types the wire modules follow
MAX_OUTPUT_TOKENS = 32_000  # the dialect demands a limit; this one leaves room for long thinking
MAX_REQUESTS = 10  # for one completion, which the server pauses while it runs tools of its own

_OUTPUT_LIMIT = re.compile(r"max_tokens: \d+ > (\d{1,9}), which is the maximum")


class AnthropicChat(ServerChat):
    """`extra_body` may set `thinking` or `max_tokens`, and its `tools` are offered beside the others."""

    route = "/messages"
    _output_tokens = MAX_OUTPUT_TOKENS  # until a refusal names a lower limit

    async def complete(
        self, messages: Sequence[Message], tools: Sequence[ToolSpec] = ()
    ) -> AsyncGenerator[ChatEvent, None]:
        prompt_tokens = await self._measure(messages, tools)
        blocks: list[ContentBlock] = []
        calls: list[ToolCall] = []

        def body() -> dict[str, Any]:
            prompt = encode_prompt(messages, tools, self._extra_body.get("tools", ()), paused=blocks)
            return {"max_tokens": self._max_tokens(prompt_tokens), **self._extra_body, **prompt}

        for _ in range(MAX_REQUESTS):
            completion = AnthropicCompletion(self.failures)
            try:
                async with aclosing(self._stream(body, completion)) as events:
                    async for event in events:
                        yield event
            except (ContextOverflow, ServerBusy) as refusal:
                if not blocks:
                    raise
                # Part of the reply is on screen, so it cannot be asked for again.
                raise AgentError(OUTGREW if isinstance(refusal, ContextOverflow) else str(refusal)) from None
            completion.check_end()
            blocks += completion.blocks()
            calls += completion.calls()
            if calls or completion.reason != PAUSED:
                yield whole_message(blocks, calls, fingerprint(messages))
                return
        raise AgentError(f"The model had not finished after {MAX_REQUESTS} requests. Ask for a smaller step.")

    def _api_address(self, written: str) -> str:
        """This dialect's addresses are usually written without /v1."""
        address, mark, query = written.partition("?")
        return f"{super()._api_address(address).removesuffix('/v1')}/v1{mark}{query}"

    def _headers(self) -> dict[str, str]:
        # Anthropic's SDK sends the key as a bearer token; servers made for its earlier ones read x-api-key.
        older = {"x-api-key": self._key.value} if self._key else {}
        return self._key.headers() | older | {"anthropic-version": API_VERSION}

    def _max_tokens(self, prompt_tokens: int) -> int:
        """Some servers refuse a limit that would not fit beside the prompt."""
        room = max(self.context_tokens - prompt_tokens, 1) if self.context_tokens else None
        return min(filter(None, (self._output_tokens, self._limits.output_tokens, room)))

    def _learn_from(self, refusal: BadResponse) -> None:
        named = _OUTPUT_LIMIT.search(refusal.body)
        if named and 0 < int(named[1]) < self._output_tokens:
            self._output_tokens = int(named[1])
