"""HTTP connections that are kept between requests, and let go before they can have gone stale."""

import logging
import socket
import sys
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import Any, TypeVar

import httpx

from saywell.app.system.errors import AgentError, SaywellError
from saywell.app.system.network.certificates import trusted
from saywell.app.system.network.sleep import SleepWatch
from saywell.app.system.network.urls import is_loopback

# A request on a connection that the server is just closing has an unknown outcome, and cannot be repeated.
# So idle connections are let go before servers do it: after 5 s for local ones, a minute for load balancers.
LOCAL_IDLE_SECONDS = 2.0
REMOTE_IDLE_SECONDS = 50.0
# A model may be silent for minutes. TCP's probes tell that from a connection that died in a sleep or a
# change of network, in about 40 s, and ride out a shorter gap in the Wi-Fi.
PROBE_SECONDS = 10
LOST_PROBES = 3

_Client = TypeVar("_Client", httpx.Client, httpx.AsyncClient)

if sys.platform == "darwin":
    _FIRST_PROBE = socket.TCP_KEEPALIVE
else:
    _FIRST_PROBE = socket.TCP_KEEPIDLE

# Below this level they log each address and header, which may hold a key.
logging.getLogger("httpx").setLevel(logging.WARNING)
logging.getLogger("httpcore").setLevel(logging.WARNING)


class Pool:
    """The connections to one server, which are made anew after a sleep. `options` go to `new_client`."""

    def __init__(
        self, url: httpx.URL, headers: Mapping[str, str], timeout: httpx.Timeout, **options: Any
    ) -> None:
        self._new_client = partial(new_client, httpx.AsyncClient, url, headers, timeout, **options)
        self._sleep = SleepWatch()
        self._requests = 0
        self._client = self._new_client()

    @asynccontextmanager
    async def request(self, method: str, url: httpx.URL, **content: Any) -> AsyncIterator[httpx.Response]:
        """The response, whose body is still to be read."""
        if not self._requests and self._sleep.slept():
            stale, self._client = self._client, self._new_client()
            await stale.aclose()
        self._requests += 1
        try:
            async with self._client.stream(method, url, **content) as response:
                _keep_probing(response.extensions["network_stream"].get_extra_info("socket"))
                yield response
        finally:
            self._requests -= 1

    async def close(self) -> None:
        await self._client.aclose()


def new_client(
    kind: type[_Client],
    url: httpx.URL,
    headers: Mapping[str, str],
    timeout: httpx.Timeout,
    error: type[SaywellError] = AgentError,
    repeatable: bool = False,
) -> _Client:
    """It follows no redirect, and uses no proxy for this machine, so nothing goes anywhere but to `url`.

    With requests that are `repeatable`, a connection is worth keeping though its server may close it.
    """
    local = is_loopback(url.host)
    limits = httpx.Limits(
        keepalive_expiry=LOCAL_IDLE_SECONDS if local and not repeatable else REMOTE_IDLE_SECONDS
    )
    try:
        return kind(headers=headers, timeout=timeout, limits=limits, verify=trusted(), trust_env=not local)
    except (ImportError, OSError, ValueError, httpx.InvalidURL):
        raise error(
            "The environment names a proxy or a certificate file that Saywell cannot use. "
            "Check HTTPS_PROXY, ALL_PROXY and SSL_CERT_FILE; the proxy must be an HTTP one."
        ) from None


async def read_body(response: httpx.Response, into: bytearray, limit: int) -> None:
    """Stops once there are more than `limit` bytes. After a failure, `into` has what had arrived."""
    async for chunk in response.aiter_bytes():
        into += chunk
        if len(into) > limit:
            break


def _keep_probing(connection: socket.socket | None) -> None:
    """Set here, since httpx takes socket options only with a transport that ignores the user's proxy."""
    if connection:
        with suppress(OSError):  # the server has closed it already
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, True)
            connection.setsockopt(socket.IPPROTO_TCP, _FIRST_PROBE, PROBE_SECONDS)
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPINTVL, PROBE_SECONDS)
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPCNT, LOST_PROBES)
