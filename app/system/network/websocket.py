"""Opens a websocket to the address that the user gave, and to no other."""

import asyncio
import urllib.request
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from typing import Any

import aiohttp
import httpx

from saywell.app.system.network.certificates import trusted
from saywell.app.system.network.urls import is_loopback

CLOSE_SECONDS = 0.5  # a live server returns a goodbye at once
MAX_REFUSAL_BYTES = 16_000  # an error says what it is at its start

NO_WEBSOCKET = (aiohttp.ClientError, OSError, ValueError)
"""How opening one fails."""


class UpgradeRefused(aiohttp.ClientError):
    """The server answered, but not with a websocket."""

    def __init__(self, status: int, body: bytes) -> None:
        self.status, self.body = status, body


@asynccontextmanager
async def open_websocket(
    url: httpx.URL, headers: Mapping[str, str], **options: Any
) -> AsyncIterator[aiohttp.ClientWebSocketResponse]:
    """`options` are those of aiohttp's `ws_connect`. It begins as HTTP, and so goes through that proxy."""
    direct = is_loopback(url.host) or urllib.request.proxy_bypass(url.host)
    proxy = None if direct else urllib.request.getproxies().get(url.scheme.replace("ws", "http"))
    async with aiohttp.ClientSession(headers=headers, middlewares=[_upgrade_only]) as client:
        socket = await client.ws_connect(str(url), proxy=proxy, ssl=trusted(), **options)
        try:
            yield socket
        finally:
            with suppress(TimeoutError):  # a server that reads nothing would block even the goodbye
                await asyncio.wait_for(socket.close(), CLOSE_SECONDS)


async def _upgrade_only(
    request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType
) -> aiohttp.ClientResponse:
    """Left to itself, aiohttp follows a redirect to any host and throws a refusal's reason away."""
    response = await send(request)
    if response.status == httpx.codes.SWITCHING_PROTOCOLS:
        return response
    async with response:
        raise UpgradeRefused(response.status, await response.content.read(MAX_REFUSAL_BYTES))
