"""The protocol `letta`: an agent on a Letta App Server."""

from contextlib import aclosing

from saywell.app.ports.agent import Agent
from saywell.app.ports.agent_description import Adapter, AgentContext, ProtocolInfo, ServerAgentSettings
from saywell.app.settings.section import NonEmpty
from saywell.app.settings.setting import setting
from saywell.app.system.network.urls import host_of


class LettaSettings(ServerAgentSettings):
    info = ProtocolInfo("letta", "Letta", "A Letta server", "letta", "agent with its own tools")

    agent: NonEmpty | None = setting(
        None, "Letta agent", placeholder="The server's only one", control="listed by server"
    )

    def identity(self) -> tuple[str, str | None]:
        return host_of(self.url), self.agent

    def adapter(self, context: AgentContext) -> Adapter:
        def make(bookmark: str | None) -> Agent:
            from saywell.agent.letta.agent import LettaAgent

            return LettaAgent(self.url, self.agent, bookmark, context.report, self.key)

        return Adapter(context.name, make, keeps_history=True, takes_tools=False)

    async def test(self) -> str:
        """Not by starting its adapter, which would begin a conversation on the server."""
        from saywell.agent.letta import directory
        from saywell.agent.letta.connection import LettaConnection
        from saywell.agent.letta.server import LettaServer

        async with aclosing(await LettaConnection.open(LettaServer(self.url, self.key))) as connection:
            await directory.choose(connection, self.agent)
        return "The server answers, and has the agent."

    async def list_names(self) -> list[str]:
        from saywell.agent.letta.directory import list_agents
        from saywell.agent.letta.server import LettaServer

        return await list_agents(LettaServer(self.url, self.key))
