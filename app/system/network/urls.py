"""Parses a server's address as the user wrote it."""

import ipaddress
from contextlib import suppress
from typing import TYPE_CHECKING
from urllib.parse import SplitResult, urlsplit

from saywell.app.system.errors import AgentError, SaywellError

if TYPE_CHECKING:
    import httpx

_PORTS = {"http": 80, "ws": 80, "https": 443, "wss": 443}


def split_url(url: str) -> SplitResult:
    """Its parts as they are written, which are all empty when it is no URL."""
    try:
        return urlsplit(url.strip())
    except ValueError:
        return urlsplit("")


def host_of(url: str) -> str:
    """With the port, if one is written. Stored conversations are found by this, so it must not change."""
    return split_url(url).netloc.rpartition("@")[2].lower()


def origin_of(url: str) -> str:
    """Scheme, host and port. A stored key is bound to this, so it must not change."""
    parts = split_url(url)
    with suppress(ValueError):
        if parts.scheme in _PORTS and (host := parts.hostname):
            port = _PORTS[parts.scheme] if parts.port is None else parts.port
            return f"{parts.scheme}://{f'[{host}]' if ':' in host else host}:{port}"
    raise SaywellError("Give the server's whole address, such as https://example.com/v1.")


def same_origin(url: str, other: str) -> bool:
    with suppress(SaywellError):
        return origin_of(url) == origin_of(other)
    return False


def is_loopback(host: str) -> bool:
    """Whether it is this machine. A proxy would take it for itself, and would see the user's words."""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.rstrip(".").rpartition(".")[2] == "localhost"
    return address.is_loopback or address.is_unspecified  # servers announce themselves as 0.0.0.0


def is_openai(url: str) -> bool:
    """Its own API, in any region, which has moved on from what compatible servers still speak."""
    return f".{split_url(url).hostname}".endswith(".api.openai.com")


def remote_host(url: str) -> str:
    """The server as the user is told of it. Empty for this machine, and for what is no address."""
    try:
        origin = split_url(origin_of(url))
    except SaywellError:
        return ""
    if is_loopback(origin.hostname or ""):
        return ""
    host = origin.netloc.removesuffix(f":{_PORTS[origin.scheme]}")
    return host if origin.scheme in ("https", "wss") else f"{host}, unencrypted"


def http_url(
    written: str, whose: str, example: str, error: type[SaywellError] = AgentError, *, websocket: bool = False
) -> "httpx.URL":
    """The URL to send requests to. A `websocket` may also be given as ws://, which begins as HTTP."""
    import httpx  # reading the settings needs the rest of this module, and should not wait for it

    with suppress(httpx.InvalidURL, ValueError):
        url = httpx.URL(written.strip())
        if websocket:
            url = url.copy_with(scheme=url.scheme.replace("ws", "http"))
        if url.scheme in ("http", "https") and url.host and "%" not in url.host and (url.port or 0) < 2**16:
            return url
    raise error(f"The {whose}'s address is not a valid URL. Write it like {example}.")
