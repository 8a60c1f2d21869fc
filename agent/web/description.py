"""What the protocols of agents behind one HTTP route have in common. Each adds its WebAgent."""

from abc import abstractmethod
from typing import TYPE_CHECKING

from saywell.app.ports.agent import Agent
from saywell.app.ports.agent_description import Adapter, AgentContext, ServerAgentSettings
from saywell.app.settings.setting import setting
from saywell.app.system.network.urls import host_of, split_url

if TYPE_CHECKING:
    from saywell.agent.web.agent import WebAgent


class WebAgentSettings(ServerAgentSettings):
    remembers: bool = setting(False, "The server stores its threads", group="agent extras")
    # Not by default, since some such agents fail when they are offered any.
    tools: bool = setting(False, "Offer it my MCP tools", group="agent extras")

    @abstractmethod
    def agent_class(self) -> "type[WebAgent]": ...

    def identity(self) -> list[str | None]:
        host = host_of(self.url)
        return [host, None, split_url(self.url).path] if host else [host, None]

    def adapter(self, context: AgentContext) -> Adapter:
        def make(bookmark: str | None) -> Agent:
            toolbox = context.toolbox if self.tools else None
            return self.agent_class()(self.url, bookmark, toolbox, self.key, self.key_hint, self.remembers)

        return Adapter(context.name, make, keeps_history=self.remembers, takes_tools=True)

    async def test(self) -> str:
        from saywell.agent.web.route import AgentRoute

        route = AgentRoute(self.url, self.info.name, self.key, self.key_hint)
        try:
            await route.probe()
        finally:
            await route.close()
        return "The agent's address answers. With this protocol, only a turn can show more."
