"""A server's list of its models. Every dialect keeps it at /models, and some servers give it in pages."""

import re
from typing import Any
from urllib.parse import parse_qsl

from saywell.agent.http.endpoint import LOOKUP_SECONDS, BadResponse, Endpoint, Unreachable
from saywell.app.system.errors import AgentError
from saywell.app.system.text import storable

LIST_SECONDS = 15.0  # for each page of a list that the user is waiting for
MAX_PAGES = 50  # a thousand models at Anthropic's twenty a page

ModelEntry = dict[str, Any]


async def list_entries(endpoint: Endpoint, seconds: float | None = None) -> list[ModelEntry]:
    """Raises BadResponse for a bad status, and AgentError for all else."""
    found: list[ModelEntry] = []
    query: dict[str, str] | None = {}
    for _ in range(MAX_PAGES):
        page = await endpoint.fetch(f"{endpoint.path}/models", seconds or LIST_SECONDS, query)
        if not isinstance(page, list) and not (isinstance(page, dict) and "data" in page):
            raise AgentError(
                f"The server at {endpoint.shown} gave no list of models. "
                "Check the address, which usually ends in /v1, or type the model's name."
            )
        found += entries(page)
        asked, query = query, _next_query(page)
        if not query or query == asked:
            return found
    raise AgentError(
        f"The list of models at {endpoint.shown} has over {MAX_PAGES} pages. Type the model's name."
    )


async def look_up_entries(endpoint: Endpoint) -> list[ModelEntry]:
    """For a list that we can do without. Raises only Unreachable."""
    try:
        return await list_entries(endpoint, LOOKUP_SECONDS)
    except Unreachable:
        raise
    except (AgentError, BadResponse):
        return []


def entries(listing: object, key: str = "data") -> list[ModelEntry]:
    found = listing.get(key) if isinstance(listing, dict) else listing
    return [entry for entry in found if isinstance(entry, dict)] if isinstance(found, list) else []


def names(found: list[ModelEntry]) -> list[str]:
    return list(dict.fromkeys(storable(entry["id"]) for entry in found if isinstance(entry.get("id"), str)))


def answers_to(listed: str, model: str) -> bool:
    """Servers also take a name without Google's "models/", Ollama's ":latest" or Anthropic's date."""
    return bool(re.fullmatch(rf"(models/)?{re.escape(model)}(:latest|-\d{{8}})?", listed))


def _next_query(page: object) -> dict[str, str] | None:
    match page:
        case {"has_more": True, "last_id": str(last)}:  # Anthropic
            return {"after_id": storable(last)}
        case {"links": {"next": str(link)}}:  # OpenRouter; only its query, so that the key goes nowhere else
            return dict(parse_qsl(storable(link).partition("?")[2]))
        case _:
            return None
