"""An App Server's address and token, and its failures as messages for the user."""

from http import HTTPStatus

import httpx

from saywell.app.system.errors import AgentError
from saywell.app.system.network.api_key import ApiKey
from saywell.app.system.network.failures import refusal, unreachable
from saywell.app.system.network.urls import http_url
from saywell.app.system.network.websocket import UpgradeRefused

_STOP_REASONS = {
    "cancelled": "Letta's reply was stopped from elsewhere. Retry to ask again.",
    "max_tokens_exceeded": "Letta's model reached its token limit before the reply ended. "
    "Ask for less, or raise the limit in Letta.",
    "max_steps": "Letta reached its limit of steps before the reply ended. Ask it to go on.",
}


class LettaServer:
    def __init__(self, url: str, key: str | None) -> None:
        self.url = _websocket_url(url)
        self._key = ApiKey(key, "the Letta agent's settings")
        self.headers, self.quote = self._key.headers(), self._key.quote
        self.shown = f"Letta server at {self.url.copy_with(query=None)}"  # a proxy's key may be in the query

    def refused(self, what: str, error: str | None) -> AgentError:
        reason = self.quote(error) or "it gave no reason"
        return AgentError(f"The {self.shown} would not {what}: {reason}. Try again, or look at its log.")

    def ended_badly(self, stop_reason: str, error: str | None) -> str:
        failed = f"Letta failed during the reply: {self.quote(error or stop_reason)}. Try again."
        return _STOP_REASONS.get(stop_reason, failed)

    def unreachable(self, error: Exception) -> AgentError:
        if isinstance(error, UpgradeRefused):
            return AgentError(f"The {self.shown} {self._answered(error.status)}")
        return AgentError(unreachable(self.shown, error, scheme="ws", program="`letta server`"))

    def _answered(self, status: int) -> str:
        if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
            problem = "rejected the token" if self._key else "needs a token"
            return f"{problem} (HTTP {status}). Give the one from its --ws-token-file as the agent's API key."
        other = f"opened no websocket (HTTP {status}). Use the address that `letta server --listen` prints."
        return refusal(status, self._key) or other


def _websocket_url(written: str) -> httpx.URL:
    url = http_url(written, "Letta server", "ws://127.0.0.1:4500", websocket=True)
    if url.userinfo:
        raise AgentError("The Letta server's address cannot hold a password. Give it as the API key.")
    url = url.copy_with(scheme=url.scheme.replace("http", "ws"), fragment=None)
    return url.copy_with(path="/ws") if url.path == "/" else url
