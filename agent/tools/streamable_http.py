"""An MCP server at an address, over streamable HTTP."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import httpx2
from mcp.client.streamable_http import streamable_http_client

from saywell.agent.tools.config import McpServer
from saywell.app.system.errors import SaywellError
from saywell.app.system.network.urls import is_loopback

CONNECT_SECONDS = 10.0  # a server that takes longer is not there; the callers bound everything else
MAX_EVENT_BYTES = 64_000_000  # an oversized result should arrive and be cut, not break the connection


class HttpTransport:
    def __init__(self, server: McpServer) -> None:
        self._server = server
        self.error_output = ""  # about its latest refusal, whose status the SDK does not pass on

    @asynccontextmanager
    async def streams(self) -> AsyncIterator[Any]:
        if self._server.type == "sse":
            raise SaywellError("Saywell does not speak the old SSE transport. Use its /mcp address instead.")
        url = httpx2.URL(self._server.url or "")
        if url.scheme not in ("http", "https") or not url.host:
            raise SaywellError("Its address is not a valid URL. Write it like https://example.com/mcp.")
        for name, value in self._server.headers.items():
            if not (value.isascii() and value.isprintable()):
                raise SaywellError(f'Its header "{name}" holds stray characters. Copy it again.')
        http = httpx2.AsyncClient(
            headers={name: value.strip() for name, value in self._server.headers.items()},
            timeout=httpx2.Timeout(None, connect=CONNECT_SECONDS),
            # A client with a transport of its own ignores the environment's proxies.
            transport=httpx2.AsyncHTTPTransport() if is_loopback(url.host) else None,
            event_hooks={"response": [self._note]},
        )
        transport = streamable_http_client(str(url), http_client=http, max_sse_event_size=MAX_EVENT_BYTES)
        async with http, transport as streams:
            yield streams

    async def _note(self, response: httpx2.Response) -> None:
        if response.request.method == "POST":
            status = f"HTTP {response.status_code} {response.reason_phrase}"
            self.error_output = status if response.is_error else ""
