"""The protocol `ai-sdk`: an agent that streams the AI SDK's UI messages."""

from typing import TYPE_CHECKING

from saywell.agent.web.description import WebAgentSettings
from saywell.app.ports.agent_description import ProtocolInfo

if TYPE_CHECKING:
    from saywell.agent.aisdk.agent import AiSdkAgent


class AiSdkSettings(WebAgentSettings):
    info = ProtocolInfo("ai-sdk", "AI SDK UI message stream", "An AI SDK agent", "agent", "agent")

    def agent_class(self) -> "type[AiSdkAgent]":
        from saywell.agent.aisdk.agent import AiSdkAgent

        return AiSdkAgent
