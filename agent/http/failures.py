"""Turns a server's error responses into messages for the user."""

import json
import math
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches
from http import HTTPStatus

from saywell.agent.http.busy import retry_after
from saywell.agent.http.endpoint import MODEL_SERVER, BadResponse, ServerKind
from saywell.app.system.errors import AgentError
from saywell.app.system.network.api_key import ApiKey
from saywell.app.system.network.failures import refusal
from saywell.app.system.text import SEARCHED_CHARS, error_message, error_words

MAX_LISTED_MODELS = 10  # a router has hundreds, so the nearest names are listed

_ABOUT_THE_ACCOUNT = (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN, HTTPStatus.TOO_MANY_REQUESTS)
_OVERFLOW = re.compile(
    r"context[ _](length|size|window|limit)|maximum (context|prompt|model) length|(prompt|input) is too long"
    r"|input token count|too many (input )?tokens|reduce the length|`inputs` tokens|>= n_ctx",
    re.IGNORECASE,
)
_CONTEXT_SIZE = re.compile(
    r'(?:"n_ctx": ?|>= n_ctx(?: \(|: )|context (?:length|size|window) (?:is |of |\()(?:only )?'
    r"|tokens > |context limit: \d+ \+ \d+ > )(\d{3,9})\b"
)
_BAD_KEY = re.compile(r"(invalid|incorrect|valid)[ _]api[ _]key|api[ _]key.{0,12}(invalid|not valid)", re.I)
_BAD_MODEL = re.compile(
    r"model.{0,120}(not[ _]found|not exist)|(invalid|unknown|no such|not a valid)[ _]model", re.IGNORECASE
)


def is_overflow(status: int, body: str) -> bool:
    if status == HTTPStatus.TOO_MANY_REQUESTS:  # "too many tokens" a minute is not about the context
        return False
    return status == HTTPStatus.REQUEST_ENTITY_TOO_LARGE or bool(_OVERFLOW.search(body[:SEARCHED_CHARS]))


def named_context_tokens(body: str) -> int | None:
    match = _CONTEXT_SIZE.search(body[:SEARCHED_CHARS])
    return int(match[1]) if match else None


def may_be_wrong_model(answer: BadResponse) -> bool:
    return answer.status == HTTPStatus.NOT_FOUND or bool(_BAD_MODEL.search(answer.body[:SEARCHED_CHARS]))


@dataclass(frozen=True, slots=True)
class HttpFailures:
    address: str
    model: str
    key: ApiKey
    kind: ServerKind = MODEL_SERVER

    def quote(self, text: str) -> str:
        return self.key.quote(text)

    def in_stream(self, body: str) -> AgentError:
        return AgentError(f"The {self.kind.name} failed during the reply{self._reason(body)}. Try again.")

    def answered(self, answer: BadResponse, models: Sequence[str] = ()) -> AgentError:
        return AgentError(f"The {self.kind.name} at {self.address} {self._what_it_did(answer, models)}")

    def unlisted(self, answer: BadResponse) -> AgentError:
        if not may_be_wrong_model(answer):
            return self.answered(answer)
        return AgentError(
            f"The server at {self.address} has no list of models (HTTP {answer.status}). "
            "Check the address, which usually ends in /v1, or type the model's name."
        )

    def _what_it_did(self, answer: BadResponse, models: Sequence[str]) -> str:
        status, reason = answer.status, self._reason(answer.body)
        if _BAD_KEY.search(answer.body[:SEARCHED_CHARS]):
            return self.key.rejected
        if may_be_wrong_model(answer) and status not in _ABOUT_THE_ACCOUNT:
            return self._not_found(answer, models)
        if usual := refusal(status, self.key, reason, str(math.ceil(retry_after(answer.headers)) or "")):
            return usual
        if "/v1/responses" in answer.body[:SEARCHED_CHARS]:
            return f'refused the request{reason}. Give the agent the protocol "responses".'
        if location := answer.headers.get("location"):
            target = self.quote(location.partition("?")[0])
            return f"redirects to {target}. If you trust that address, use it instead."
        if "html" in answer.headers.get("content-type", ""):
            return f"answered with a web page. Use {self.kind.right_address}."
        if status != HTTPStatus.OK:
            return f"refused the request (HTTP {status}){reason}. Check the agent's settings."
        if reason:
            return f"answered with an error{reason}. Check the address and the model's name."
        return "answered with plain JSON, not a stream. Use a server that supports streaming."

    def _not_found(self, answer: BadResponse, models: Sequence[str]) -> str:
        if models and self.model not in models:
            nearest = get_close_matches(self.model, models, MAX_LISTED_MODELS, cutoff=0)
            more = f" and {len(models) - len(nearest)} more" if len(models) > len(nearest) else ""
            return f'has no model "{self.model}". It has: {self.quote(", ".join(nearest))}{more}.'
        check = "the address" if self.address.endswith("/v1") else "the address, which may lack /v1"
        if not models:
            check = f'the model name "{self.model}", and {check}'
        return f"answered HTTP {answer.status}{self._reason(answer.body)}. Check {check}."

    def _reason(self, body: str) -> str:
        message = _upstream_cause(body) or error_message(body)
        if message is None:
            message = "" if body.lstrip().startswith("<") else body
        return self.key.reason(message)


def _upstream_cause(body: str) -> str:
    """OpenRouter's own message is only "Provider returned error". The provider's is JSON or plain text."""
    with suppress(ValueError, RecursionError):
        match json.loads(body):
            case {"error": {"metadata": {"raw": raw}}} | {"metadata": {"raw": raw}}:
                return (error_message(raw) or raw) if isinstance(raw, str) else error_words(raw)
    return ""
