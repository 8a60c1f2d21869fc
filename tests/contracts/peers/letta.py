"""Letta's real App Server, with its local backend and its own tools."""

import secrets
from contextlib import asynccontextmanager, contextmanager

from saywell.agent.letta.agent import LettaAgent
from saywell.app.conversation.tools import Decision, Verdict
from saywell.app.ports.agent import Request
from tests.contracts.peer import Can, Peer
from tests.rig.agents.letta_server import LettaServer
from tests.rig.agents.scripted_model import calls, last_user_text

KEY = "a-token-that-only-these-tests-know"


class Letta(Peer):
    name = group = "letta"
    protocol = "letta"
    # It repeats a request whose stream is cut or empty, with growing pauses (test_letta.py has a cut one),
    # and after a Stop it hangs up on the model only at the next token.
    can = ~(
        Can.QUESTIONS
        | Can.APP_TOOLS
        | Can.HISTORY
        | Can.ONE_TRY
        | Can.TELL_CUT
        | Can.TELL_EMPTY
        | Can.HANG_UP
    )

    @staticmethod
    @contextmanager
    def running(model, folder):
        with LettaServer(model, folder, KEY) as server:
            server.ids = {name: server.create_agent(name) for name in ("Frita", "Otto")}
            yield server

    @asynccontextmanager
    async def agent(self, bookmark, report):
        yield LettaAgent(self.server.url, "Frita", bookmark, report, KEY)

    @staticmethod
    def side_reply(body):
        return None if body.get("tools") else "A summary."  # when it compacts a long history

    def carries(self, body, words):
        content = last_user_text(body)
        return content == words or content[-1] == {"type": "text", "text": words}

    def free_call(self):
        (note := self.server.work / "note.txt").write_text("plum pudding")
        return calls("Read", file_path=str(note)), "plum pudding"

    def guarded_call(self, token):
        return calls("Bash", command=f"touch {token}", description="Make a file")

    def has_run(self, token):
        return (self.server.work / token).exists()

    async def speak_unprompted(self, agent, words):
        """A command in the background ends after its turn has, and Letta wakes the agent to say so."""
        gate = self.server.work / secrets.token_hex(4)
        command = f"until [ -e {gate} ]; do sleep 0.05; done"
        self.model.play(calls("Bash", command=command, description="Build", run_in_background=True), "Begun.")
        async for _ in agent.reply(Request("Build it"), approved):
            pass
        self.model.play(words)
        gate.touch()


async def approved(call):
    return Decision(Verdict.APPROVED)
