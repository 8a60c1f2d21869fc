"""A Chat with a model server, in any dialect: its key, its models, its context and its streams."""

import asyncio
import itertools
from collections.abc import AsyncGenerator, Callable, Mapping, Sequence
from contextlib import aclosing
from http import HTTPStatus
from typing import Any

from saywell.agent.http.busy import is_busy, retry_after
from saywell.agent.http.endpoint import BadResponse, Endpoint, Unreachable
from saywell.agent.http.failures import HttpFailures, is_overflow, may_be_wrong_model, named_context_tokens
from saywell.agent.model import ollama
from saywell.agent.model.chat import Chat, ContextOverflow, Message, ServerBusy
from saywell.agent.model.completion import Completion
from saywell.agent.model.discovery import OLLAMA_DEFAULT_TOKENS, ModelLimits, discover
from saywell.agent.model.listing import list_entries, look_up_entries, names
from saywell.agent.model.tokens import message_tokens, spec_tokens
from saywell.agent.tools.spec import ToolSpec
from saywell.app.ports.agent import Accepted, Reasoning, Text
from saywell.app.system.errors import AgentError
from saywell.app.system.network.api_key import ApiKey

DISCOVERY_WAIT_SECONDS = 0.25  # once: a local server answers well within it, and the rest go on unwaited
MAX_CORRECTIONS = 2  # of one request, each after a refusal that said what the server wants

_TOO_LONG = "The text is too long for the model's context. Use a model with a larger one."


class ServerChat(Chat):
    """Makes no connection and raises nothing until it is started or used. A dialect adds `complete`."""

    route: str  # of the dialect, after the server's address

    def __init__(
        self,
        base_url: str,
        model: str,
        api_key: str | None = None,
        context_tokens: int | None = None,
        extra_body: Mapping[str, Any] | None = None,
        key_hint: str = "the agent's settings",
    ) -> None:
        self._base_url = self._api_address(base_url.strip())
        self._model = model
        self._key = ApiKey(api_key, key_hint)
        self._extra_body = dict(extra_body or {})
        self._configured_tokens = context_tokens
        self._refused_tokens: int | None = None
        self._limits = ModelLimits(settled=False)
        self._discovering: asyncio.Task[Unreachable | None] | None = None
        self._opened: Endpoint | None = None
        self._started = False
        self._has_replied = False  # until then, Ollama may tell the context that another program chose

    @property
    def context_tokens(self) -> int | None:
        sizes = (self._configured_tokens or self._limits.context_tokens, self._refused_tokens)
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

    async def list_models(self) -> list[str]:
        """The names in the server's own order, or AgentError. Needs no model and no `start`."""
        try:
            return names(await list_entries(self.endpoint))
        except BadResponse as answer:
            raise self.failures.unlisted(answer) from None

    def _api_address(self, written: str) -> str:
        """People paste the whole address as often as its base."""
        address, mark, query = written.partition("?")
        return address.rstrip("/").removesuffix(self.route) + mark + query

    def _headers(self) -> dict[str, str]:
        return self._key.headers()

    @property
    def endpoint(self) -> Endpoint:
        if self._opened is None:
            self._opened = Endpoint(self._base_url, self._headers())
        return self._opened

    @property
    def failures(self) -> HttpFailures:
        return HttpFailures(self.endpoint.shown, self._model, self._key)

    async def _measure(self, messages: Sequence[Message], tools: Sequence[ToolSpec]) -> int:
        """The prompt's size. It is checked here because some servers would cut it without a word."""
        tokens = message_tokens(messages) + spec_tokens(tools)
        if tokens > (self.context_tokens or tokens) and not (self._configured_tokens or self._limits.settled):
            self._limits = await discover(self.endpoint, self._model, load=True)
        if tokens > (self.context_tokens or tokens) or await self._would_be_cut(messages, tools):
            self._started = False  # ask again next time: the user may now give the server a larger context
            raise ContextOverflow(_TOO_LONG)
        return tokens

    async def _would_be_cut(self, messages: Sequence[Message], tools: Sequence[ToolSpec]) -> bool:
        """Our count is an estimate, so Ollama is asked whenever the prompt might not fit."""
        first_look = None if self._has_replied else self._discovering
        if first_look and ollama.most_tokens(messages, tools) > OLLAMA_DEFAULT_TOKENS:
            await asyncio.wait([first_look])
        if not self._limits.is_ollama:
            return False
        if self._has_replied and ollama.most_tokens(messages, tools) <= (self._limits.context_tokens or 0):
            return False
        if cut := await ollama.would_cut(self.endpoint, self._model, messages, tools):
            await self._learn_the_context()
        return cut

    async def _check_nothing_was_dropped(self, completion: Completion) -> None:
        """When a reply fills the context, such a server forgets part of the prompt and writes on."""
        if self._has_replied and completion.tokens <= (self._limits.context_tokens or 0):
            return
        if (context := await self._learn_the_context()) and completion.tokens > context:
            raise AgentError(
                f"The reply outgrew the model's context of {context:,} tokens, and the server may have "
                f"gone on without part of the prompt. Ask for less, or {self._limits.to_enlarge}."
            )

    async def _learn_the_context(self) -> int | None:
        """The server has just loaded the model, so its word holds over a larger size in the settings."""
        self._limits = await discover(self.endpoint, self._model)
        told = self._limits.told_context_tokens
        self._refused_tokens = told if self._configured_tokens else None
        return told

    async def _stream(
        self, body: Callable[[], Mapping[str, Any]], completion: Completion
    ) -> AsyncGenerator[Accepted | Text | Reasoning, None]:
        """One request, sent again if its refusal changes `body()`. Then `completion` knows how it ended."""
        for corrections in itertools.count():
            try:
                async with aclosing(self._request(sent := body(), completion)) as events:
                    async for event in events:
                        yield event
                return
            except BadResponse as refusal:
                if malformed := refusal.status == HTTPStatus.BAD_REQUEST:
                    self._learn_from(refusal)
                if not malformed or corrections == MAX_CORRECTIONS or body() == sent:
                    raise await self._explain(refusal) from None

    def _learn_from(self, refusal: BadResponse) -> None:
        """A dialect notes here what this server wants otherwise, as its HTTP 400 tells."""

    async def _request(
        self, body: Mapping[str, Any], completion: Completion
    ) -> AsyncGenerator[Accepted | Text | Reasoning, None]:
        endpoint, body = self.endpoint, {**body, "model": self._model, "stream": True}
        try:
            async with endpoint.stream(endpoint.path + self.route, body, lambda: completion.reason) as events:
                yield Accepted()
                async for event in events:
                    for piece in completion.take(event.event, event.data):
                        yield piece
                    if completion.over:
                        break
        except ContextOverflow as overflow:
            raise self._overflow(str(overflow)) from None
        except Unreachable:
            self._started = False  # it may come back with another model
            raise
        if self._limits.cuts_silently and completion.tokens:
            await self._check_nothing_was_dropped(completion)
        self._has_replied = True
        if self._started and not self._limits.settled:
            self._rediscover()

    async def _explain(self, answer: BadResponse) -> Exception:
        if answer.status >= HTTPStatus.BAD_REQUEST and is_overflow(answer.status, answer.body):
            return self._overflow(answer.body)
        if is_busy(answer):
            return ServerBusy(str(self.failures.answered(answer)), retry_after(answer.headers))
        models = names(await look_up_entries(self.endpoint)) if may_be_wrong_model(answer) else []
        return self.failures.answered(answer, models)

    def _overflow(self, body: str) -> ContextOverflow:
        self._refused_tokens = named_context_tokens(body) or self._refused_tokens
        return ContextOverflow(_TOO_LONG)

    def _rediscover(self) -> asyncio.Task[Unreachable | None]:
        if self._discovering is None or self._discovering.done():
            self._discovering = asyncio.create_task(self._discover(self.endpoint))
        return self._discovering

    async def _discover(self, endpoint: Endpoint) -> Unreachable | None:
        try:
            self._limits = await discover(endpoint, self._model)
        except Unreachable as error:
            self._started = False
            return error
        return None
