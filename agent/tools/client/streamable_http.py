"""An MCP server at an address, over streamable HTTP."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import httpx2
from mcp.client.streamable_http import streamable_http_client

from saywell.agent.tools.client.sign_in import SignIn, http_client
from saywell.agent.tools.config import McpServer
from saywell.app.system.errors import SaywellError

CONNECT_SECONDS = 10.0  # a server that takes longer is not there; the callers bound everything else
MAX_EVENT_BYTES = 64_000_000  # an oversized result should arrive and be cut, not break the connection


class HttpTransport:
    def __init__(self, server: McpServer) -> None:
        if server.type == "sse":
            raise SaywellError("Saywell does not speak the old SSE transport. Use its /mcp address instead.")
        self._url = httpx2.URL(server.url or "")
        if self._url.scheme not in ("http", "https") or not self._url.host:
            raise SaywellError("Its address is not a valid URL. Write it like https://example.com/mcp.")
        for name, value in server.headers.items():
            if not (value.isascii() and value.isprintable()):
                raise SaywellError(f'Its header "{name}" holds stray characters. Copy it again.')
        self._headers = httpx2.Headers({name: value.strip() for name, value in server.headers.items()})
        has_key = "authorization" in self._headers or self._url.userinfo
        self.sign_in = None if has_key else SignIn(self._url)
        self.error_output = ""  # about its latest refusal, whose status the SDK does not pass on

    @asynccontextmanager
    async def streams(self) -> AsyncIterator[Any]:
        http = http_client(
            self._url,
            headers=self._headers,
            auth=self.sign_in and self.sign_in.auth,
            timeout=httpx2.Timeout(None, connect=CONNECT_SECONDS),
            event_hooks={"response": [self._note]},
        )
        transport = streamable_http_client(
            str(self._url), http_client=http, max_sse_event_size=MAX_EVENT_BYTES
        )
        async with http, transport as streams:
            yield streams

    async def _note(self, response: httpx2.Response) -> None:
        if response.request.method == "POST":
            status = f"HTTP {response.status_code} {response.reason_phrase}"
            self.error_output = status if response.is_error else ""
