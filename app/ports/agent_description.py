"""How an agent protocol describes itself: by a subclass of AgentSettings, in `description.py` in its folder.

The first paint waits for every description, so each imports its adapter only inside its methods.
"""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, ClassVar, Literal

from saywell.app.ports.agent import Agent
from saywell.app.settings.schema import Variable, key_variable_setting, keyring_setting
from saywell.app.settings.section import Name, NonEmpty, Section
from saywell.app.settings.setting import AgentRole, setting
from saywell.app.system import keys
from saywell.app.system.errors import BadInput
from saywell.app.system.models.hub import MissingModel, OnProgress
from saywell.app.system.network.urls import remote_host


@dataclass(frozen=True, slots=True)
class AgentPreset:
    """A well-known agent or server."""

    name: str
    label: str
    values: Mapping[str, str]  # the settings that it fills in
    lacks_adapter: bool = False  # its program is installed, but not the one through which Saywell starts it


@dataclass(frozen=True, slots=True)
class ProtocolInfo:
    name: str  # the value of `protocol`
    label: str
    new_label: str  # of such an agent, in the dialog's Add menu
    new_name: str  # what that agent is called, before a number
    # A model can also narrate and tidy transcripts. An agent with its own tools cannot be given Saywell's,
    # and so cannot have a colleague.
    kind: Literal["model server", "local model", "agent", "agent with its own tools"]
    presets: Sequence[AgentPreset] = ()

    @property
    def is_model(self) -> bool:
        return self.kind in ("model server", "local model")


@dataclass(frozen=True, slots=True)
class AgentContext:
    name: str
    identity: str
    toolbox: Any  # a Toolbox, which is agent/'s own type
    report: Callable[[str], None]  # shows a problem with its conversation
    progress: OnProgress
    # share(key, make) gives all agents the same thing for a key, and closes it once none asks for it.
    share: Callable[[str, Callable[[], Any]], Any]


@dataclass(frozen=True, slots=True)
class Adapter:
    """An agent that is ready to be made, and what the app must know of it."""

    label: str
    make: Callable[[str | None], Agent]  # from its bookmark
    _: KW_ONLY
    keeps_history: bool  # so a turn that was sent cannot be taken back
    takes_tools: bool  # Saywell's own and the user's MCP tools
    make_chat: Callable[[], Any] | None = None  # a model's Chat, which is agent/'s own type
    folder: str = ""  # where it works
    caveat: str = ""


class AgentSettings(Section):
    """An `[agents.NAME]` section. In the dialog its required settings may still be empty."""

    group = "agent"
    info: ClassVar[ProtocolInfo]

    protocol: Name = setting("", "Protocol", control="choice")
    preset: Name | None = setting(
        None, "Preset", options=(("", "None"),), when=lambda agent: agent.info.presets
    )
    aliases: tuple[NonEmpty, ...] = setting(
        (),
        "Other names",
        "It answers to these too, one on each line.",
        "None",
        group="agent extras",
        reloads=False,
    )
    voice: NonEmpty | None = setting(
        None,
        "Its own voice",
        "A voice of the engine under Voice.",
        "The usual one",
        group="agent extras",
        reloads=False,
    )
    colleague: Name | None = setting(
        None,
        "Colleague",
        "Who takes its background jobs.",
        group="agent extras",
        options=(("", "None"),),
        role=AgentRole("The jobs for “{}”"),
        when=lambda agent: agent.info.kind != "agent with its own tools",
        strict=True,
    )

    @classmethod
    def installed(cls) -> Sequence[AgentPreset]:
        """The presets whose programs are on this computer. They are on offer without being set up."""
        return ()

    @abstractmethod
    def identity(self) -> Sequence[str | None]:
        """What makes it another party, with other conversations. Once released, it must never change."""

    @abstractmethod
    def destination(self) -> str:
        """Who gets the user's words, to end "They will be sent to". Empty if they stay on this computer."""

    @abstractmethod
    def check(self) -> None:
        """Raise SaywellError for a value that would not work. No one is contacted."""

    @abstractmethod
    def missing_model(self) -> MissingModel | None:
        """What its first turn would download."""

    @abstractmethod
    def adapter(self, context: AgentContext) -> Adapter:
        """It is called for every agent at every change of the settings, so the work belongs in `make`."""

    @abstractmethod
    async def test(self) -> str:
        """Try it without giving it a turn. Say what was found to work, or raise SaywellError."""

    async def list_names(self) -> list[str] | None:
        """For a setting whose control is "listed by server", and for `saywell models`."""
        return None

    @property
    def lacks_model(self) -> bool:
        """That is no mistake in the file, since --model can name one."""
        return False

    def require_model(self, name: str) -> None:
        if self.lacks_model:
            raise BadInput(
                f"No model is chosen for {name}. Name one with --model, or in the settings file. "
                "`saywell models`, with the same options, lists the server's."
            )


class ServerAgentSettings(AgentSettings):
    """An agent that is reached at an address."""

    on_server: ClassVar[bool] = True

    url: str = setting("", "Address", placeholder="Its whole address", required="Give the server's address.")
    keyring: bool = keyring_setting("agent")
    api_key_env: Variable | None = key_variable_setting("agent extras")

    @property
    def key(self) -> str | None:
        return keys.key_of(self)

    @property
    def key_hint(self) -> str:
        return keys.key_hint(self, "Agents")

    def destination(self) -> str:
        return remote_host(self.url)

    def check(self) -> None:
        """Every server's address is checked already."""

    def missing_model(self) -> None:
        return None
