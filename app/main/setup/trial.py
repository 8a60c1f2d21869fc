"""Whether an agent would answer, found out without giving it a turn."""

import asyncio
import os
from contextlib import aclosing
from http import HTTPStatus

from saywell.agent.anthropic import chat as anthropic
from saywell.agent.builtin.catalogue import LocalModel, resolve
from saywell.agent.http.endpoint import MODEL_SERVER, BadResponse, Endpoint, ServerKind
from saywell.agent.http.failures import HttpFailures
from saywell.agent.model import listing
from saywell.app.main import adapters
from saywell.app.main.agents import AgentConfig
from saywell.app.main.setup.downloads import for_builtin
from saywell.app.main.setup.faults import MODEL_SERVERS
from saywell.app.ports.agent import deny
from saywell.app.system.errors import AgentError, BadInput
from saywell.app.system.keys import key_hint, key_of
from saywell.app.system.network.api_key import ApiKey
from saywell.app.system.network.urls import split_url
from saywell.ui.settings.wording import listed

DEADLINE_SECONDS = 45.0  # a coding agent may take half a minute over its first start
KNOCK_SECONDS = 10.0  # a refusal needs no model, so it comes at once
NAMES_SHOWN = 8  # of a list that may run to hundreds

_ROUTES = {"openai": "/chat/completions", "anthropic": "/messages"}
_KEPT_OUT = (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN)
_NOT_UNDERSTOOD = (HTTPStatus.BAD_REQUEST, HTTPStatus.UNPROCESSABLE_ENTITY)
_NOT_THERE = (HTTPStatus.NOT_FOUND, HTTPStatus.METHOD_NOT_ALLOWED)
_BEHIND_A_PROXY = (HTTPStatus.BAD_GATEWAY, HTTPStatus.SERVICE_UNAVAILABLE, HTTPStatus.GATEWAY_TIMEOUT)


async def try_agent(choice: AgentConfig, builtin_model: str) -> str:
    """What was found to work, or SaywellError."""
    try:
        async with asyncio.timeout(DEADLINE_SECONDS):
            match choice.settings.protocol:
                case "openai" | "anthropic":
                    return await _try_model(choice)
                case "acp":
                    return await _try_program(choice)
                case "letta":
                    return await _try_letta(choice)
                case "ag-ui" | "ai-sdk":
                    return await _try_route(choice)
                case "builtin":
                    return _try_builtin(choice.settings.model or builtin_model)
    except TimeoutError:
        raise AgentError(
            f"The agent did not answer within {DEADLINE_SECONDS:g} seconds. Check that it works by itself."
        ) from None


async def list_models(choice: AgentConfig) -> list[str]:
    """A model server's models, or a Letta server's agents."""
    if choice.settings.protocol == "letta":
        return await adapters.letta_agent(choice, lambda message: None, bookmark=None).list_agents()
    if choice.settings.protocol not in MODEL_SERVERS:
        raise BadInput(
            f"{choice.name} is not a server with a list of models. Choose one with --agent or --base-url."
        )
    chat = adapters.chat(choice)
    try:
        return await chat.list_models()
    finally:
        await chat.close()


async def _try_model(choice: AgentConfig) -> str:
    model = choice.settings.model
    async with aclosing(_Visit(choice, MODEL_SERVER)) as visit:
        # Some servers list their models for anyone, so the list does not prove the key.
        status = await visit.knock(visit.endpoint.path + _ROUTES[choice.settings.protocol])
        try:
            names = listing.names(await listing.list_entries(visit.endpoint))
        except BadResponse as answer:
            if not (model and status in _NOT_UNDERSTOOD and answer.status in _NOT_THERE):
                raise visit.failures.unlisted(answer) from None
            return f"The server answers. It lists no models, so the name “{model}” could not be checked."
    if model and any(_serves(name, model) for name in names):
        return f"The server answers, and has the model “{model}”."
    if model and len(names) == 1 and names[0].lower().endswith(".gguf"):
        return f"The server answers, with its one model, {names[0]}."  # llama.cpp takes any name
    problem = f"has no model “{model}”" if model else "no model is chosen"
    some = ", ".join(names[:NAMES_SHOWN]) + (" and more" if names[NAMES_SHOWN:] else "")
    remedy = f"Choose one of its own: {some}." if names else "It lists none: give it one first."
    raise AgentError(f"The server answers, but {problem}. {remedy}")


def _serves(name: str, model: str) -> bool:
    """Servers also take a name without Ollama's ":latest", Anthropic's date or Google's "models/"."""
    stem, _, date = name.rpartition("-")
    short = (name, name.removesuffix(":latest"), name.removeprefix("models/"))
    return model in short or (stem == model and date.isdecimal() and len(date) == len("YYYYMMDD"))


async def _try_route(choice: AgentConfig) -> str:
    protocol = choice.settings.protocol
    party = ServerKind("agent", "http://localhost:8000/agent", f"the address of its {protocol} route")
    async with aclosing(_Visit(choice, party)) as visit:
        status = await visit.knock(split_url(choice.settings.url).path or "/")
    if status in _NOT_THERE or HTTPStatus.MULTIPLE_CHOICES <= status < HTTPStatus.BAD_REQUEST:
        raise AgentError(f"The server answered HTTP {status} there. Use {party.right_address}.")
    if status in _BEHIND_A_PROXY:
        raise AgentError(f"The server answered HTTP {status}. Check that the agent behind it is running.")
    return "The agent's address answers. With this protocol, only a turn can show more."


class _Visit:
    def __init__(self, choice: AgentConfig, party: ServerKind) -> None:
        self._settings = settings = choice.settings
        key = ApiKey(key_of(settings), key_hint(settings, "Agents"))
        headers = anthropic.headers(key) if settings.protocol == "anthropic" else key.headers()
        self.endpoint = Endpoint(settings.url, headers, party)
        self.failures = HttpFailures(self.endpoint.shown, settings.model, key, party)

    async def aclose(self) -> None:
        await self.endpoint.close()

    async def knock(self, path: str) -> int:
        """The status for an empty request, which holds no turn. Raises if the key is refused."""
        try:
            await self.endpoint.fetch(path, KNOCK_SECONDS, body={})
        except BadResponse as refusal:
            if refusal.status in _KEPT_OUT:
                raise AgentError(f"{self.failures.answered(refusal, ())}{self._unset()}") from None
            return refusal.status
        return HTTPStatus.OK

    def _unset(self) -> str:
        variable = self._settings.api_key_env
        if variable and not self._settings.keyring and not os.environ.get(variable):
            return " That variable is not set for Saywell; a key can also be entered in Settings."
        return ""


async def _try_program(choice: AgentConfig) -> str:
    from saywell.agent.acp.agent import AcpAgent

    agent = AcpAgent(choice.settings.command, choice.folder, None, lambda message: None)
    try:
        await agent.start(lambda event: None, deny)
    finally:
        await agent.close()
    return f"The program starts, and is ready to work in {choice.folder}."


async def _try_letta(choice: AgentConfig) -> str:
    """Not by starting its adapter, which would begin a conversation on the server."""
    from saywell.agent.letta import directory
    from saywell.agent.letta.connection import LettaConnection
    from saywell.agent.letta.server import LettaServer

    server = LettaServer(choice.settings.url, key_of(choice.settings))
    async with aclosing(await LettaConnection.open(server)) as connection:
        await directory.choose(connection, choice.settings.agent)
    return "The server answers, and has the agent."


def _try_builtin(name: str) -> str:
    if isinstance(model := resolve(name), LocalModel):
        model.locate(lambda download: None)
    if downloads := for_builtin(name):
        return f"Its model is not here yet. The first use downloads {listed(downloads)}."
    return f"{model.label} is on this computer."
