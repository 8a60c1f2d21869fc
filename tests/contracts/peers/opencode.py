"""OpenCode over the Agent Client Protocol."""

from contextlib import contextmanager, nullcontext

from saywell.agent.acp.agent import AcpAgent
from tests.contracts.peer import Can, Peer
from tests.rig.agents.acp_relay import lent
from tests.rig.agents.scripted_model import calls, last_user_text
from tests.rig.coding.opencode import OpenCode


class OpenCodePeer(Peer):
    name = group = "opencode"
    protocol = "acp"
    # It retries a cut or empty stream for as long as it takes, and reports a token limit as end_turn.
    can = Can.REASONING | Can.APPROVALS | Can.ALWAYS | Can.BOOKMARK | Can.HANG_UP | Can.TELL_ERROR
    can |= Can.LONG_TEXT | Can.BROKEN_TEXT

    @staticmethod
    @contextmanager
    def running(model, folder):
        opencode = OpenCode(folder, model)
        with lent(opencode.command, folder) as opencode.lent_command:
            yield opencode

    def agent(self, bookmark, report):
        return nullcontext(AcpAgent(self.server.lent_command, self.server.folder, bookmark, report))

    def carries(self, body, words):
        content = last_user_text(body)
        return words == (content if isinstance(content, str) else content[0]["text"])

    def free_call(self):
        (self.server.folder / "count").write_text("1234")
        return calls("read", filePath="count"), "1234"

    def guarded_call(self, token):
        # "Always" covers a program with any arguments for as long as OpenCode runs, so each has its own.
        script = self.server.folder / token
        script.write_text(f"#!/bin/sh\ntouch {token}.ran\n")
        script.chmod(0o755)
        return calls("bash", command=f"./{token}", description="Leave a mark")

    def has_run(self, token):
        return (self.server.folder / f"{token}.ran").exists()
