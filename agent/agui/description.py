"""The protocol `ag-ui`: an agent that streams AG-UI events."""

from typing import TYPE_CHECKING

from saywell.agent.web.description import WebAgentSettings
from saywell.app.ports.agent_description import ProtocolInfo

if TYPE_CHECKING:
    from saywell.agent.agui.agent import AgUiAgent


class AgUiSettings(WebAgentSettings):
    info = ProtocolInfo("ag-ui", "AG-UI", "An AG-UI agent", "agent", "agent")

    def agent_class(self) -> "type[AgUiAgent]":
        from saywell.agent.agui.agent import AgUiAgent

        return AgUiAgent
