"""Claude Code, Codex, Gemini CLI and OpenCode over the Agent Client Protocol, each in its sandbox."""

from contextlib import contextmanager, nullcontext

from saywell.agent.acp.agent import AcpAgent
from saywell.agent.acp.launch.opencode import asking_env
from saywell.agent.acp.launch.program import Launch
from saywell.app.conversation.session import OptionKind
from tests.contracts.peer import Can, Peer
from tests.rig.agents.acp_relay import lent
from tests.rig.agents.scripted_model import calls
from tests.rig.coding.agents import ClaudeCode, Codex, GeminiCli
from tests.rig.coding.opencode import OpenCode

_ALL_CAN = Can.REASONING | Can.APPROVALS | Can.ALWAYS | Can.BOOKMARK | Can.HANG_UP


class AcpPeer(Peer):
    protocol = "acp"
    program: type

    @classmethod
    @contextmanager
    def running(cls, model, folder):
        real = cls.program(folder, model)
        env = asking_env(Launch(real.command, real.folder, {"HOME": str(real.home)}, {}))
        with lent(real.command, real.folder, env) as real.lent_command:
            yield real

    def agent(self, bookmark, report):
        return nullcontext(AcpAgent(self.server.lent_command, self.server.folder, bookmark, report))

    def carries(self, body, words):
        content = next(m["content"] for m in reversed(self.messages(body)) if m["role"] == "user")
        return words in ([content] if isinstance(content, str) else [part.get("text") for part in content])

    def free_call(self):
        (self.server.folder / "count").write_text("1234")
        return self.server.reads("count"), "1234"

    def guarded_call(self, token):
        # "Always" may cover a program with any arguments for as long as the agent runs, so each has its own.
        script = self.server.folder / token
        script.write_text(f"#!/bin/sh\ntouch {token}.ran\n")
        script.chmod(0o755)
        return self.server.runs(f"./{token}")

    async def question(self, agent, text, labels):
        return self.server.asks(text, labels)

    def has_run(self, token):
        return (self.server.folder / f"{token}.ran").exists()


class ClaudeCodePeer(AcpPeer):
    name = group = "claude"
    program = ClaudeCode
    can = _ALL_CAN | Can.TELL_LIMIT | Can.QUESTIONS


class CodexPeer(AcpPeer):
    name = group = "codex"
    program = Codex
    can = _ALL_CAN | Can.TELL_LIMIT | Can.QUESTIONS

    async def question(self, agent, text, labels):
        await agent.choose(OptionKind.MODE, "plan")
        return await super().question(agent, text, labels)

    def messages(self, body):
        return [{"role": "tool"} | item for item in body["input"]]


class GeminiCliPeer(AcpPeer):
    name = group = "gemini"
    program = GeminiCli
    can = _ALL_CAN & ~Can.REASONING  # it rewrites each thought, and reports a token limit as end_turn

    def free_call(self):
        super().free_call()
        return calls("glob", pattern="count"), "Found 1"  # of a file that it reads, it reports nothing

    def messages(self, body):
        roles = {"model": "assistant", "user": "user"}
        return [{"role": roles[each["role"]], "content": each["parts"]} for each in body["contents"]]


class OpenCodePeer(AcpPeer):
    name = group = "opencode"
    program = OpenCode
    # It retries a cut or empty stream for as long as it takes, and reports a token limit as end_turn.
    can = _ALL_CAN | Can.TELL_ERROR | Can.LONG_TEXT | Can.BROKEN_TEXT
