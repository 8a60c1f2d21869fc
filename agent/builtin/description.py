"""The protocol `builtin`: a GGUF model that runs on this computer."""

import ctypes
import sys
from typing import TYPE_CHECKING

from saywell.app.ports.agent_description import Adapter, AgentContext, AgentSettings, ProtocolInfo
from saywell.app.settings.section import NonEmpty, Section
from saywell.app.settings.setting import Option, setting
from saywell.app.system.errors import SaywellError
from saywell.app.system.models.hub import MissingModel

if TYPE_CHECKING:
    from saywell.agent.builtin.catalogue import BuiltinModel


def _resolve(name: str) -> "BuiltinModel":
    from saywell.agent.builtin.catalogue import resolve

    return resolve(name)


def _catalogue(section: Section) -> list[Option]:
    from saywell.agent.builtin.catalogue import catalogue

    return [(model.name, model.label) for model in catalogue()]


class _SharedModel:
    """One copy in memory, whoever uses it. It outlasts each user's `close`."""

    def __init__(self, model: str, context: AgentContext) -> None:
        from saywell.agent.builtin.agent import BuiltinAgent

        self.agent = BuiltinAgent(model, context.progress, context.toolbox)
        self.agent.chat.shared = True

    async def close(self) -> None:
        self.agent.chat.shared = False
        await self.agent.close()


class BuiltinDefaults(Section):
    """The section `[builtin]`, for the agents that name no model of their own."""

    group = "every agent"

    model: NonEmpty = setting(
        "auto",
        "Built-in model",
        "Or type a GGUF file, or a hub name such as owner/repo:Q4_K_M.",
        "Automatic",
        options=lambda section: [("auto", f"Automatic ({_resolve('auto').label})"), *_catalogue(section)],
    )


class BuiltinSettings(AgentSettings):
    info = ProtocolInfo(
        "builtin", "A model on this computer", "A GGUF model on this computer", "local", "local model"
    )

    model: str = setting("", "Model", placeholder="Type its name, or pick it", options=_catalogue)

    def identity(self) -> tuple[str, None]:
        return "", None

    def destination(self) -> str:
        return ""

    def check(self) -> None:
        from saywell.agent.builtin.catalogue import CatalogueModel, LocalModel

        if isinstance(model := _resolve(self.model), LocalModel):
            model.locate(lambda download: None)
        if self.colleague and isinstance(model, CatalogueModel):
            raise SaywellError("The SmolLM2 models cannot call tools, and so cannot have a colleague.")

    def missing_model(self) -> MissingModel | None:
        return _resolve(self.model).missing()

    def adapter(self, context: AgentContext) -> Adapter:
        agent = context.share(self.model, lambda: _SharedModel(self.model, context)).agent
        return Adapter(
            agent.label,
            lambda bookmark: agent,
            keeps_history=False,
            takes_tools=agent.uses_tools,
            make_chat=lambda: agent.chat,
            caveat=agent.caveat,
        )

    async def test(self) -> str:
        self.check()
        if sys.platform == "linux":
            try:
                ctypes.CDLL("libgomp.so.1")
            except OSError:
                raise SaywellError(
                    "The built-in model needs the OpenMP library: sudo apt install libgomp1"
                ) from None
        return f"{_resolve(self.model).label} is on this computer."
