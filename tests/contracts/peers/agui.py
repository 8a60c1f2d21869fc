"""A real pydantic-ai app, over AG-UI."""

from contextlib import nullcontext

from saywell.agent.agui.agent import AgUiAgent
from tests.contracts.peer import Can, Peer
from tests.rig.agents.pydantic_ai_app import serving
from tests.rig.agents.scripted_model import calls


class PydanticAi(Peer):
    group = "pydantic-ai"
    # Neither protocol has an "always", and pydantic-ai cannot encode a lone surrogate.
    can = ~(Can.QUESTIONS | Can.UNPROMPTED | Can.BOOKMARK | Can.ALWAYS | Can.BROKEN_TEXT)
    running = staticmethod(serving)

    def agent(self, bookmark, report):
        return nullcontext(self.adapter(f"{self.server.address}/{self.name}", bookmark))

    def free_call(self):
        return calls("add", a=1200, b=34), "1234"

    def guarded_call(self, token):
        return calls("erase", name=token)

    def has_run(self, token):
        return token in self.server.log.read_text()


class AgUi(PydanticAi):
    name = "agui"
    protocol = "ag-ui"
    adapter = AgUiAgent
    can = PydanticAi.can & ~Can.TELL_LIMIT  # pydantic-ai reports such a run as a success
