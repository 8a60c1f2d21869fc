"""From the settings and the command line to the agent, its colleague and the narrator."""

import os
from argparse import Namespace
from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import urlsplit

from saywell.agent.errors import BadInput
from saywell.agent.hub import OnProgress
from saywell.agent.model.chat import Chat
from saywell.agent.port import Agent
from saywell.agent.tools.toolbox import Toolbox
from saywell.app.settings import BUILTIN, Builtin, ModelServer, Settings

_KEY_VARIABLE = "SAYWELL_API_KEY"


@dataclass(frozen=True, slots=True)
class Choice:
    """An agent as the user has described it."""

    name: str | None  # None for one that is given on the command line alone
    settings: ModelServer | Builtin

    @property
    def identity(self) -> str:
        """Whose conversation this is. Another server is another party, whatever its name."""
        if isinstance(self.settings, Builtin):
            return BUILTIN
        return f"{self.name or self.settings.model} at {_host(self.settings.base_url)}"


@dataclass(frozen=True, slots=True)
class Member:
    """An agent that is ready to be made, and what the app must know of it."""

    label: str
    make: Callable[[], Agent]
    make_chat: Callable[[], Chat]
    uses_tools: bool = True
    narrates_by_default: bool = True
    caveat: str = ""


def named(settings: Settings, name: str) -> Choice:
    name = name.lower()
    if name in settings.agents:
        return Choice(name, settings.agents[name])
    if name == BUILTIN:
        return Choice(name, settings.builtin)
    raise BadInput(
        f'There is no agent "{name}". The settings file has: {", ".join([*settings.agents, BUILTIN])}.'
    )


def choose(settings: Settings, arguments: Namespace) -> Choice:
    model = (arguments.model or "").strip()
    if arguments.base_url is not None:
        if arguments.agent:
            raise BadInput("Give either --agent or --base-url, not both.")
        if not model:
            raise BadInput("--base-url needs --model, with the model's name on that server.")
        if not _host(arguments.base_url):
            raise BadInput("--base-url needs a whole address, such as http://localhost:11434/v1.")
        return Choice(
            None,
            ModelServer(base_url=arguments.base_url, model=model, api_key_env=_key_for(arguments.base_url)),
        )
    choice = named(settings, arguments.agent or settings.agent or next(iter(settings.agents), BUILTIN))
    return Choice(choice.name, choice.settings.model_copy(update={"model": model})) if model else choice


def _key_for(url: str) -> str:
    """OpenAI's key goes to OpenAI alone: many shells have it set, and any other server could keep it."""
    to_openai = url.lower().startswith("https://") and _host(url) == "api.openai.com"
    return "OPENAI_API_KEY" if to_openai and _KEY_VARIABLE not in os.environ else _KEY_VARIABLE


def _host(url: str) -> str:
    try:
        return urlsplit(url.strip()).netloc.rpartition("@")[2].lower()
    except ValueError:
        return ""


def member(choice: Choice, toolbox: Toolbox, progress: OnProgress) -> Member:
    if isinstance(choice.settings, Builtin):
        return _builtin(choice.settings, toolbox, progress)
    return _on_server(choice.name, choice.settings, toolbox)


def _on_server(name: str | None, server: ModelServer, toolbox: Toolbox) -> Member:
    from saywell.agent.model.agent import ModelAgent
    from saywell.agent.model.openai import OpenAIChat

    def make_chat() -> Chat:
        key = os.environ.get(server.api_key_env) if server.api_key_env else None
        hint = server.api_key_env or f"the variable that api_key_env names in [agents.{name}]"
        return OpenAIChat(server.base_url, server.model, key, server.context_tokens, key_hint=hint)

    label = f"{name} · {server.model}" if name else server.model
    return Member(label, lambda: ModelAgent(make_chat(), toolbox, server.instructions), make_chat)


def _builtin(settings: Builtin, toolbox: Toolbox, progress: OnProgress) -> Member:
    from saywell.agent.builtin.agent import BuiltinAgent

    # One model in memory serves the agent, its colleague and the narrator.
    agent = BuiltinAgent(settings.model, progress, toolbox)
    return Member(agent.label, lambda: agent, lambda: agent.chat, agent.uses_tools, False, agent.caveat)
