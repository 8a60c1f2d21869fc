"""Chat with any server that speaks OpenAI's chat completions."""

import asyncio
from collections.abc import AsyncGenerator, Mapping, Sequence
from http import HTTPStatus
from typing import Any

from httpx_sse import ServerSentEvent

from saywell.agent.model.chat import ChatEvent, ContextOverflow, Message
from saywell.agent.model.discovery import Discovery, discover, model_names
from saywell.agent.model.endpoint import Endpoint, NotAStream, Unreachable
from saywell.agent.model.failures import Failures, is_overflow, may_be_wrong_model, named_context_tokens
from saywell.agent.model.openai_wire import Completion, encode_message, encode_tool
from saywell.agent.model.tokens import message_tokens, spec_tokens
from saywell.agent.port import Accepted, AgentError
from saywell.agent.tools.spec import ToolSpec

DISCOVERY_WAIT_SECONDS = 0.25  # once: a local server answers well within it, and the rest go on unwaited
AFTER_FINISH_SECONDS = 2.0  # an error may still follow the finish reason; some servers never send [DONE]

_ROUTE = "/chat/completions"
_TOO_LONG = "The text is too long for the model's context. Use a model with a larger one."


class OpenAIChat:
    """Makes no connection and raises nothing until it is started or used."""

    def __init__(
        self,
        base_url: str,
        model: str,
        api_key: str | None = None,
        context_tokens: int | None = None,
        extra_body: Mapping[str, Any] | None = None,
        key_hint: str = "OPENAI_API_KEY",
    ) -> None:
        self._base_url = base_url.strip().rstrip("/").removesuffix(_ROUTE)
        self._model = model
        self._key = (api_key or "").strip() or None
        self._key_hint = key_hint
        self._extra_body = dict(extra_body or {})
        self._configured_tokens = context_tokens
        self._refused_tokens: int | None = None
        self._discovery = Discovery(settled=False)
        self._discovering: asyncio.Task[Unreachable | None] | None = None
        self._opened: Endpoint | None = None
        self._started = False

    @property
    def context_tokens(self) -> int | None:
        sizes = (self._configured_tokens or self._discovery.context_tokens, self._refused_tokens)
        return min(filter(None, sizes), default=None)

    async def start(self) -> None:
        if self._started:
            return
        task = self._rediscover()
        self._started, self._refused_tokens = True, None
        await asyncio.wait([task], timeout=DISCOVERY_WAIT_SECONDS)
        if task.done() and not task.cancelled() and (unreachable := task.result()):
            raise unreachable

    async def close(self) -> None:
        self._started = False
        if task := self._discovering:
            task.cancel()
            await asyncio.wait([task])
        endpoint, self._opened, self._discovering = self._opened, None, None
        if endpoint:
            await endpoint.close()

    async def complete(
        self,
        messages: Sequence[Message],
        tools: Sequence[ToolSpec] = (),
        extra_body: Mapping[str, Any] | None = None,
    ) -> AsyncGenerator[ChatEvent, None]:
        # Checked here because some servers would cut the prompt without a word.
        if self.context_tokens and message_tokens(messages) + spec_tokens(tools) > self.context_tokens:
            self._started = False  # ask again next time: the user may now give the server a larger context
            raise ContextOverflow(_TOO_LONG)
        endpoint = self._endpoint
        failures = Failures(endpoint.shown, self._model, self._key_hint, self._key)
        completion = Completion(failures)
        try:
            body = self._body(messages, tools, extra_body or {})
            async with endpoint.stream(endpoint.path + _ROUTE, body) as events:
                yield Accepted()
                while event := await _next(
                    events, AFTER_FINISH_SECONDS if completion.finish_reason else None
                ):
                    if event.data.strip() == "[DONE]":
                        break
                    for piece in completion.take(event.event, event.data):
                        yield piece
        except NotAStream as answer:
            if answer.status >= HTTPStatus.BAD_REQUEST and is_overflow(answer.status, answer.body):
                raise self._overflow(answer.body) from None
            models = await model_names(endpoint) if may_be_wrong_model(answer) else []
            raise failures.answered(answer, models) from None
        except ContextOverflow as overflow:
            raise self._overflow(str(overflow)) from None
        except Unreachable:
            self._started = False  # it may come back with another model
            raise
        if self._started and not self._discovery.settled:
            self._rediscover()
        yield completion.end()

    @property
    def _endpoint(self) -> Endpoint:
        if self._opened is None:
            if self._key and not (self._key.isascii() and self._key.isprintable()):
                raise AgentError(f"The API key in {self._key_hint} holds stray characters. Copy it again.")
            headers = {"authorization": f"Bearer {self._key}"} if self._key else {}
            self._opened = Endpoint(self._base_url, headers)
        return self._opened

    def _body(
        self, messages: Sequence[Message], tools: Sequence[ToolSpec], extra_body: Mapping[str, Any]
    ) -> dict[str, Any]:
        body = {**self._extra_body, **extra_body, "model": self._model, "stream": True}
        body["messages"] = [encode_message(message) for message in messages]
        if tools:
            body["tools"] = [encode_tool(tool) for tool in tools]
        return body

    def _overflow(self, body: str) -> ContextOverflow:
        self._refused_tokens = named_context_tokens(body) or self._refused_tokens
        return ContextOverflow(_TOO_LONG)

    def _rediscover(self) -> asyncio.Task[Unreachable | None]:
        if self._discovering is None or self._discovering.done():
            self._discovering = asyncio.create_task(self._discover(self._endpoint))
        return self._discovering

    async def _discover(self, endpoint: Endpoint) -> Unreachable | None:
        try:
            self._discovery = await discover(endpoint, self._model)
        except Unreachable as error:
            self._started = False
            return error
        return None


async def _next(
    events: AsyncGenerator[ServerSentEvent, None], patience: float | None
) -> ServerSentEvent | None:
    try:
        async with asyncio.timeout(patience):
            return await anext(events, None)
    except TimeoutError:
        return None
