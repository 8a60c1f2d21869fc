"""HTTP to a model server or an agent: one request, and its stream of events."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Mapping
from contextlib import aclosing, asynccontextmanager, suppress
from dataclasses import dataclass
from json import dumps, loads
from typing import Any

import httpx
from httpx_sse import EventSource, ServerSentEvent

from saywell.agent.model.chat import MAX_REPLY_CHARS, ReplyTooLong
from saywell.app.system.errors import AgentError
from saywell.app.system.network.connections import Pool, read_body
from saywell.app.system.network.failures import NOT_CONNECTED, unreachable
from saywell.app.system.network.urls import http_url

CONNECT_SECONDS = 10.0  # a server that takes longer is not there
STALL_SECONDS = 300.0  # without one byte; a local model may load, or a hosted one think, for minutes
LOOKUP_SECONDS = 3.0  # for a list of models or the body of an error, which we can do without
AFTER_FINISH_SECONDS = 2.0  # an error or a data part may still follow; some servers never end the stream
DRAIN_SECONDS = 0.05  # the end of a response follows its last event at once, or is not worth the wait
MAX_EVENT_BYTES = 4 * MAX_REPLY_CHARS  # a whole reply in one line of UTF-8
MAX_BODY_BYTES = 8_000_000  # for what is not a stream; a router's list of models runs to megabytes


@dataclass(frozen=True, slots=True)
class ServerKind:
    """How messages name the server, and what they advise about its address."""

    name: str
    example: str  # of an address
    right_address: str  # what to use when an address leads to a web page


MODEL_SERVER = ServerKind(
    "model server", "http://localhost:11434/v1", "its API address, which usually ends in /v1"
)


class Unreachable(AgentError):
    """No connection was made, so nothing was sent."""


class BadResponse(Exception):
    """The server answered, but with an error or a page. HttpFailures explains it."""

    def __init__(self, response: httpx.Response, body: str) -> None:
        super().__init__(response.status_code)
        self.status = response.status_code
        self.headers = response.headers
        self.body = body


class Endpoint:
    def __init__(self, base_url: str, headers: Mapping[str, str], kind: ServerKind = MODEL_SERVER) -> None:
        self._kind = kind
        self._base = http_url(base_url, kind.name, kind.example)
        # For messages: an address may hold a password or a key.
        self.shown = str(self._base.copy_with(userinfo=b"", query=None, fragment=None)).rstrip("/")
        self.path = self._base.path.rstrip("/")
        self._pool = Pool(self._base, headers, httpx.Timeout(STALL_SECONDS, connect=CONNECT_SECONDS))

    async def close(self) -> None:
        await self._pool.close()

    async def look_up(self, path: str, **query: str) -> object:
        """The JSON at a path, or None. Raises only Unreachable."""
        try:
            return await self.fetch(path, LOOKUP_SECONDS, query)
        except Unreachable:
            raise
        except (AgentError, BadResponse):
            return None

    async def fetch(
        self, path: str, seconds: float, query: Mapping[str, str] | None = None, body: object = None
    ) -> object:
        """The JSON at a path, or None when it holds something else. With a body, the request is a POST."""
        url = self._base.copy_with(path=path).copy_merge_params(query or {})
        request = self._pool.request("GET" if body is None else "POST", url, json=body)
        try:
            async with asyncio.timeout(seconds), request as response:
                if not response.is_success:
                    raise BadResponse(response, await _error_body(response))
                content = bytearray()
                await read_body(response, content, MAX_BODY_BYTES)
            return loads(content)
        except (httpx.ReadTimeout, TimeoutError):
            raise AgentError(
                f"The {self._kind.name} at {self.shown} did not answer within {seconds:g} seconds. Try again."
            ) from None
        except httpx.HTTPError as error:
            raise self._failure(error) from None
        except (ValueError, RecursionError):
            return None

    @asynccontextmanager
    async def stream(
        self, path: str, body: Mapping[str, Any], finished: Callable[[], object]
    ) -> AsyncIterator[AsyncGenerator[ServerSentEvent, None]]:
        """Entered once the server has taken the request. Leaving early closes the connection.

        Once `finished()` is true, the events end with the next short silence.
        """
        content = dumps(body, ensure_ascii=False, default=str).encode("utf-8", "replace")
        headers = {"content-type": "application/json", "accept": "text/event-stream, application/json"}
        url = self._base.copy_with(path=path)
        try:
            async with self._pool.request("POST", url, content=content, headers=headers) as response:
                kind = response.headers.get("content-type", "").lower()
                if response.status_code != httpx.codes.OK or "html" in kind or "json" in kind:
                    raise BadResponse(response, await _error_body(response))
                async with aclosing(_events(response, finished)) as events:
                    yield events
                    # llama.cpp promises to keep the connection, and drops it just after each stream.
                    if response.headers.get("server") != "llama.cpp":
                        await _drain(events)
        except httpx.HTTPError as error:
            raise self._failure(error) from None

    def _failure(self, error: httpx.HTTPError) -> AgentError:
        server = f"{self._kind.name} at {self.shown}"
        if isinstance(error, NOT_CONNECTED):
            return Unreachable(unreachable(server, error))
        if isinstance(error, httpx.TimeoutException):
            return AgentError(
                f"The reply stalled: the {server} sent nothing for {STALL_SECONDS:g} seconds. Try again."
            )
        return AgentError(f"The connection to the {server} was cut before the reply ended. Try again.")


async def _error_body(response: httpx.Response) -> str:
    """As much as comes promptly: the status already tells the main thing."""
    body = bytearray()
    with suppress(httpx.HTTPError, TimeoutError):
        async with asyncio.timeout(LOOKUP_SECONDS):
            await read_body(response, body, MAX_BODY_BYTES)
    return body.decode("utf-8", "replace")


async def _drain(events: AsyncIterator[ServerSentEvent]) -> None:
    """Only a response that was read to its end leaves its connection fit to use again."""
    with suppress(httpx.HTTPError, TimeoutError):
        async with asyncio.timeout(DRAIN_SECONDS):
            await anext(events, None)


async def _events(
    response: httpx.Response, finished: Callable[[], object]
) -> AsyncGenerator[ServerSentEvent, None]:
    pending = 0

    async def bounded() -> AsyncIterator[bytes]:
        nonlocal pending
        async for chunk in response.aiter_bytes():
            if (pending := pending + len(chunk)) > MAX_EVENT_BYTES:
                raise ReplyTooLong
            yield chunk
        yield b"\n\n"  # a last event without its blank line may be an error, and must not be lost

    source = httpx.Response(200, headers={"content-type": "text/event-stream"}, content=bounded())
    async with aclosing(EventSource(source).aiter_sse()) as events:
        while True:
            try:
                async with asyncio.timeout(AFTER_FINISH_SECONDS if finished() else None):
                    event = await anext(events)
            except (StopAsyncIteration, TimeoutError):
                return
            pending = 0
            yield event
