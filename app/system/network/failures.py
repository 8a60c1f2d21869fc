"""Puts into words the failures that any server can have. Each client adds those of its own protocol."""

from http import HTTPStatus

import httpx

from saywell.app.system.network.api_key import ApiKey

OVERLOADED = 529  # Anthropic's own status

NOT_CONNECTED = (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError)
"""How a request fails when nothing of it was sent."""


def unreachable(server: str, cause: Exception, *, scheme: str = "http", program: str = "it") -> str:
    """Why no connection was made to `server`, such as "model server at http://localhost:8000"."""
    if isinstance(cause, httpx.ProxyError):
        return f"The proxy would not connect to the {server}. Check HTTPS_PROXY."
    if "CERTIFICATE" in str(cause).upper():  # Windows and macOS have their own words
        return (
            f"The certificate of the {server} is not trusted. "
            "Check the address, or add its authority to the system's certificates, or to SSL_CERT_FILE."
        )
    if "[SSL" in str(cause):  # without the bracket, aiohttp's mention of its SSLContext would match
        return f"No secure connection to the {server}. Its address may start with {scheme}://."
    return f"Cannot reach the {server}. Check the address, and that {program} is running."


def refusal(status: int, key: ApiKey, reason: str = "", retry_after: str = "") -> str | None:
    """What the server did, to follow its name. None for a status whose meaning depends on the protocol."""
    if status == HTTPStatus.UNAUTHORIZED:
        return key.rejected
    if status == HTTPStatus.FORBIDDEN:
        return f"denied access (HTTP 403){reason}. Check the API key in {key.hint}."
    if status == HTTPStatus.TOO_MANY_REQUESTS:
        wait = f"{retry_after} seconds" if retry_after.isdecimal() else "a little"
        return f"hit a rate limit or quota (HTTP 429){reason}. Wait {wait}, then try again."
    if status == OVERLOADED:
        return f"is overloaded (HTTP {status}). Wait a little, then try again."
    if status >= HTTPStatus.INTERNAL_SERVER_ERROR:
        return f"failed (HTTP {status}){reason}. Try again, or look at its log."
    return None
