"""The protocol `anthropic`: any server that speaks Anthropic's messages."""

from typing import TYPE_CHECKING

from saywell.agent.model.description import ModelServerSettings
from saywell.app.ports.agent_description import AgentPreset, ProtocolInfo

if TYPE_CHECKING:
    from saywell.agent.anthropic.chat import AnthropicChat

_PRESET = AgentPreset(
    "anthropic", "Anthropic", {"url": "https://api.anthropic.com/v1", "api_key_env": "ANTHROPIC_API_KEY"}
)


class AnthropicSettings(ModelServerSettings):
    info = ProtocolInfo(
        "anthropic",
        "Anthropic messages",
        "An Anthropic-compatible server",
        "server",
        "model server",
        [_PRESET],
    )

    def chat_class(self) -> "type[AnthropicChat]":
        from saywell.agent.anthropic.chat import AnthropicChat

        return AnthropicChat
