"""From an agent's settings to its adapter. Each is imported only when it is first used."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, assert_never

from saywell.agent.acp.presets import PRESETS as PROGRAMS
from saywell.agent.model.chat import Chat
from saywell.agent.tools.toolbox import Toolbox
from saywell.app.main.agents import AgentConfig
from saywell.app.ports.agent import Agent
from saywell.app.runtime.view_updates import ViewUpdates
from saywell.app.system.errors import BadInput
from saywell.app.system.keys import key_hint, key_of

if TYPE_CHECKING:
    from saywell.agent.anthropic.chat import AnthropicChat
    from saywell.agent.builtin.agent import BuiltinAgent
    from saywell.agent.letta.agent import LettaAgent
    from saywell.agent.openai.chat import OpenAIChat


@dataclass(frozen=True, slots=True)
class Adapter:
    """An agent that is ready to be made, and what the app must know of it."""

    label: str
    make: Callable[[str | None], Agent]  # from its bookmark
    make_chat: Callable[[], Chat] | None = None  # for a model, which can also narrate
    takes_tools: bool = False  # Saywell's own and the user's MCP tools
    caveat: str = ""


class Adapters:
    def __init__(self, toolbox: Toolbox, outlet: ViewUpdates, builtin_model: str) -> None:
        self._toolbox = toolbox
        self._outlet = outlet
        self._builtin_model = builtin_model
        self._builtins: dict[str, BuiltinAgent] = {}  # one model in memory, whoever uses it
        self._built: dict[tuple[str, str], Adapter] = {}

    def of(self, choice: AgentConfig) -> Adapter:
        """The same one for as long as the agent's settings are the same."""
        described = (choice.name, choice.settings.model_dump_json())
        if described not in self._built:
            self._built[described] = self._build(choice)
        return self._built[described]

    def _build(self, choice: AgentConfig) -> Adapter:
        settings, toolbox = choice.settings, self._toolbox
        report = partial(self._outlet.report, f"conversation {choice.name}")
        match settings.protocol:
            case "openai" | "anthropic":
                label = choice.name if choice.name == settings.model else f"{choice.name} · {settings.model}"
                return Adapter(
                    label, partial(_model_agent, choice, toolbox), partial(chat, choice), takes_tools=True
                )
            case "acp":
                label = next((preset.label for preset in PROGRAMS if preset.name == choice.name), choice.name)
                return Adapter(f"{label} · {choice.folder.name}", partial(_acp_agent, choice, report))
            case "letta":
                return Adapter(choice.name, partial(letta_agent, choice, report))
            case "ag-ui" | "ai-sdk":
                return Adapter(
                    choice.name,
                    partial(_web_agent, choice, toolbox if settings.tools else None),
                    takes_tools=True,
                )
            case "builtin":
                agent = self._builtin(settings.model or self._builtin_model)
                return Adapter(
                    agent.label, lambda _: agent, lambda: agent.chat, agent.uses_tools, agent.caveat
                )
            case _:
                assert_never(settings.protocol)

    async def close(self) -> None:
        for agent in self._builtins.values():
            agent.chat.shared = False
            await agent.close()

    def _builtin(self, model: str) -> "BuiltinAgent":
        from saywell.agent.builtin.agent import BuiltinAgent

        if model not in self._builtins:
            self._builtins[model] = BuiltinAgent(model, self._outlet.progress, self._toolbox)
            self._builtins[model].chat.shared = True
        return self._builtins[model]


def _key_hint(choice: AgentConfig) -> str:
    return key_hint(choice.settings, "Agents")


def check_model(choice: AgentConfig) -> None:
    if choice.settings.protocol in ("openai", "anthropic") and not choice.settings.model:
        raise BadInput(
            f"No model is chosen for {choice.name}. Name one with --model, or in the settings file. "
            "`saywell models`, with the same options, lists the server's."
        )


def chat(choice: AgentConfig) -> "OpenAIChat | AnthropicChat":
    from saywell.agent.anthropic.chat import AnthropicChat
    from saywell.agent.openai.chat import OpenAIChat

    settings = choice.settings
    dialect = AnthropicChat if settings.protocol == "anthropic" else OpenAIChat
    key = key_of(settings)
    return dialect(
        settings.url, settings.model, key, settings.context_tokens, settings.extra_body, _key_hint(choice)
    )


def _model_agent(choice: AgentConfig, toolbox: Toolbox, bookmark: str | None) -> Agent:
    from saywell.agent.model.agent import ModelAgent

    check_model(choice)
    return ModelAgent(chat(choice), toolbox, choice.settings.instructions)


def _acp_agent(choice: AgentConfig, report: Callable[[str], None], bookmark: str | None) -> Agent:
    from saywell.agent.acp.agent import AcpAgent

    return AcpAgent(choice.settings.command, choice.folder, bookmark, report)


def letta_agent(choice: AgentConfig, report: Callable[[str], None], bookmark: str | None) -> "LettaAgent":
    from saywell.agent.letta.agent import LettaAgent

    settings = choice.settings
    return LettaAgent(settings.url, settings.agent, bookmark, report, key_of(settings))


def _web_agent(choice: AgentConfig, toolbox: Toolbox | None, bookmark: str | None) -> Agent:
    from saywell.agent.agui.agent import AgUiAgent
    from saywell.agent.aisdk.agent import AiSdkAgent

    settings = choice.settings
    adapter = AgUiAgent if settings.protocol == "ag-ui" else AiSdkAgent
    return adapter(settings.url, bookmark, toolbox, key_of(settings), _key_hint(choice), settings.remembers)
