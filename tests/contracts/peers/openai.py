"""A model behind OpenAI's chat completions, with the tools of a real MCP server."""

from contextlib import asynccontextmanager, contextmanager
from types import SimpleNamespace

from saywell.agent.model.agent import ModelAgent
from saywell.agent.openai.chat import OpenAIChat
from saywell.agent.tools.config import McpServer
from saywell.agent.tools.toolbox import Toolbox
from tests.contracts.peer import Can, Peer
from tests.rig.agents.mcp_server import over_http
from tests.rig.agents.scripted_model import calls


class OpenAI(Peer):
    name = "openai"
    protocol = "openai"
    group = "mcp"
    can = ~(Can.UNPROMPTED | Can.BOOKMARK)

    def chat(self):
        return OpenAIChat(self.model.url, self.model.name)

    @staticmethod
    @contextmanager
    def running(model, folder):
        log = folder / "searches"
        log.touch()
        with over_http("--log", log) as address:
            yield SimpleNamespace(address=address, log=log)

    @asynccontextmanager
    async def agent(self, bookmark, report):
        allowed = {"rig__add", "rig__choose"}
        servers = {"rig": McpServer.model_validate({"url": self.server.address})}
        toolbox = Toolbox(servers, allowed.__contains__, lambda _, problem: report(problem), allowed.add)
        await toolbox.start()
        try:
            yield ModelAgent(self.chat(), toolbox)
        finally:
            await toolbox.close()

    def free_call(self):
        return calls("rig__add", a=1200, b=34), "1234"

    def guarded_call(self, token):
        return calls("rig__search", query=token)

    async def question(self, agent, text, labels):
        return calls("rig__choose", question=text, labels=labels)

    def has_run(self, token):
        return token in self.server.log.read_text()
