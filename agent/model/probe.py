"""Finds out whether a model server takes the key and has the model, without running the model."""

from http import HTTPStatus

from saywell.agent.http.endpoint import BadResponse
from saywell.agent.http.probe import NOT_THERE, empty_request
from saywell.agent.model import listing
from saywell.agent.model.server_chat import ServerChat
from saywell.app.system.errors import AgentError

NAMES_SHOWN = 8  # of a list that may run to hundreds

_NOT_UNDERSTOOD = (HTTPStatus.BAD_REQUEST, HTTPStatus.UNPROCESSABLE_ENTITY)


async def find_model(chat: ServerChat, model: str) -> str:
    # Some servers list their models for anyone, so the list does not prove the key.
    status = await empty_request(chat.endpoint, chat.endpoint.path + chat.route, chat.failures)
    try:
        names = listing.names(await listing.list_entries(chat.endpoint))
    except BadResponse as answer:
        if not (model and status in _NOT_UNDERSTOOD and answer.status in NOT_THERE):
            raise chat.failures.unlisted(answer) from None
        return f"The server answers. It lists no models, so the name “{model}” could not be checked."
    if model and any(listing.answers_to(name, model) for name in names):
        return f"The server answers, and has the model “{model}”."
    if model and len(names) == 1 and names[0].lower().endswith(".gguf"):
        return f"The server answers, with its one model, {names[0]}."  # llama.cpp takes any name
    problem = f"has no model “{model}”" if model else "no model is chosen"
    some = ", ".join(names[:NAMES_SHOWN]) + (" and more" if names[NAMES_SHOWN:] else "")
    remedy = f"Choose one of its own: {some}." if names else "It lists none: give it one first."
    raise AgentError(f"The server answers, but {problem}. {remedy}")
