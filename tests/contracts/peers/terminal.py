"""Claude Code, Codex and OpenCode as they run in a terminal. All tests of one go on in the same terminal."""

import asyncio
import json
import socket
from contextlib import asynccontextmanager, contextmanager
from functools import partial

from saywell.agent.terminal.agent import AgentInTerminal
from saywell.agent.terminal.codex.daemon import follow_daemon
from saywell.agent.terminal.plugin import serve_plugin
from saywell.app.main.catalogue import TERMINAL_PROGRAMS
from saywell.app.main.control import relay
from tests.contracts.peer import Can
from tests.contracts.peers.acp import AcpPeer, CodexPeer
from tests.rig.coding.terminals import ClaudeInTerminal, CodexInTerminal, OpenCodeInTerminal, tmux
from tests.rig.waiting import PATIENCE_SECONDS, until

PROGRAMS = {program.name: program for program in TERMINAL_PROGRAMS}
_ALL_CAN = Can.REASONING | Can.APPROVALS | Can.ALWAYS | Can.QUESTIONS | Can.UNPROMPTED | Can.HANG_UP
_ALL_CAN |= Can.TELL_LIMIT


class Listed(list):
    add = list.append

    def report(self, program, problem):
        assert not problem


class TerminalPeer(AcpPeer):
    protocol = "terminal"

    @classmethod
    @contextmanager
    def running(cls, model, folder):
        """A plugin needs a second to connect, so each test borrows the same connection."""
        with tmux(model) as screens:
            screens.connect(cls.program.name)
            home = str(screens.saywell_home)
            invitation = {"relay": {"argv": relay.command(), "cwd": home, "env": {"SAYWELL_HOME": home}}}
            (screens.saywell_home / "invitation.json").write_text(json.dumps(invitation))
            with socket.create_server(f"{home}/control.sock", family=socket.AF_UNIX) as door:
                terminal = screens.open(cls.program, "project").ready()
                door.settimeout(PATIENCE_SECONDS)
                with door.accept()[0] as terminal.link, terminal.link.makefile("rb", 0) as lines:
                    _, terminal.hello = lines.readline(), lines.readline()
                    yield terminal

    async def follow(self, listed):
        reader, loop = asyncio.StreamReader(), asyncio.get_running_loop()
        reader.feed_data(self.server.hello)
        make = partial(asyncio.StreamReaderProtocol, reader)
        transport, protocol = await loop.create_connection(make, sock=self.server.link.dup())
        await serve_plugin(reader, asyncio.StreamWriter(transport, protocol, reader, loop), PROGRAMS, listed)

    @asynccontextmanager
    async def agent(self, bookmark, report):
        listed = Listed()
        following = asyncio.create_task(self.follow(listed))
        try:
            await until(lambda: listed or following.done())
            [terminal] = listed
            yield AgentInTerminal(terminal, terminal.session)
            await until(lambda: terminal.is_free)
        finally:
            following.cancel()
            await asyncio.wait([following])

    def this_turn(self, body):
        messages = self.messages(body)
        last = max((at for at, each in enumerate(messages) if each["role"] == "assistant"), default=-1)
        system = [each for each in messages[:1] if each["role"] == "system"]
        return str([body.get("system"), system, messages[last + 1 :]])

    async def speak_unprompted(self, agent, words):
        self.model.play(words)
        await asyncio.to_thread(self.server.sends, "Has it passed?")


class ClaudeTerminalPeer(TerminalPeer):
    name = group = "claude-terminal"
    program = ClaudeInTerminal
    can = _ALL_CAN


class CodexTerminalPeer(TerminalPeer):
    name = group = "codex-terminal"
    program = CodexInTerminal
    can = _ALL_CAN
    messages = CodexPeer.messages

    @classmethod
    @contextmanager
    def running(cls, model, folder):
        with tmux(model) as screens:
            yield screens.open(cls.program, "project").ready()

    async def follow(self, listed):
        address = self.server.home / "outside/app-server-control/app-server-control.sock"
        await follow_daemon(PROGRAMS["codex"], str(address), listed)

    async def question(self, agent, text, labels):
        if "Plan mode" not in self.server.screen:
            self.server.presses("BTab")
            await asyncio.to_thread(self.server.shows, "Plan mode")
        return self.server.asks(text, labels)


class OpenCodeTerminalPeer(TerminalPeer):
    name = group = "opencode-terminal"
    program = OpenCodeInTerminal
    can = _ALL_CAN | Can.TELL_ERROR | Can.BROKEN_TEXT
