"""HTTP connections that are kept between requests, and let go before they can have gone stale."""

import logging
import os
import socket
import ssl
import sys
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from functools import cache
from typing import Any

import httpx

from saywell.app.system.errors import AgentError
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

UNUSABLE_ENVIRONMENT = (
    "The environment names a proxy or a certificate file that Saywell cannot use. "
    "Check HTTPS_PROXY, ALL_PROXY and SSL_CERT_FILE; the proxy must be an HTTP one."
)

if sys.platform == "darwin":
    _FIRST_PROBE = socket.TCP_KEEPALIVE
else:
    _FIRST_PROBE = socket.TCP_KEEPIDLE

# Below this level they log each address and header, which may hold a key.
logging.getLogger("httpx").setLevel(logging.WARNING)
logging.getLogger("httpcore").setLevel(logging.WARNING)


class Pool:
    """The connections to one server."""

    def __init__(self, url: httpx.URL, headers: Mapping[str, str], timeout: httpx.Timeout) -> None:
        self._local, self._headers, self._timeout = is_loopback(url.host), headers, timeout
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

    def _new_client(self) -> httpx.AsyncClient:
        try:
            return httpx.AsyncClient(
                headers=self._headers,
                timeout=self._timeout,
                limits=httpx.Limits(
                    keepalive_expiry=LOCAL_IDLE_SECONDS if self._local else REMOTE_IDLE_SECONDS
                ),
                verify=authorities(),
                trust_env=not self._local,
            )
        except (ImportError, OSError, ValueError, httpx.InvalidURL):
            raise AgentError(UNUSABLE_ENVIRONMENT) from None


def authorities() -> ssl.SSLContext:
    """The certificates to trust. Reading them holds up the event loop, so it is done once."""
    return _authorities(os.environ.get("SSL_CERT_FILE"), os.environ.get("SSL_CERT_DIR"))


@cache
def _authorities(*_environment: str | None) -> ssl.SSLContext:
    return httpx.create_ssl_context()


def _keep_probing(connection: socket.socket | None) -> None:
    """Set here, since httpx takes socket options only with a transport that ignores the user's proxy."""
    if connection:
        with suppress(OSError):  # the server has closed it already
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, True)
            connection.setsockopt(socket.IPPROTO_TCP, _FIRST_PROBE, PROBE_SECONDS)
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPINTVL, PROBE_SECONDS)
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPCNT, LOST_PROBES)
