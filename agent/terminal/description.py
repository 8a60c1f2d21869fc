"""A running terminal, described as the agents of the settings are. No section of the file can name one."""

import hashlib
from pathlib import Path
from typing import Any

from saywell.agent.terminal.program import TerminalProgram
from saywell.app.ports.agent import Agent
from saywell.app.ports.agent_description import Adapter, AgentContext, AgentSettings, ProtocolInfo


def folder_digest(folder: Path) -> str:
    return _digest(str(folder))


def folder_digest_in(identity: str) -> str:
    """Lets a stored conversation find its folder after its terminal has gone."""
    return identity.rpartition(" ")[2].partition(":")[0]


def _digest(text: str) -> str:
    return hashlib.sha256(ascii(text).encode()).hexdigest()[:12]


class TerminalSettings(AgentSettings):
    info = ProtocolInfo("terminal", "In a terminal", "", "", "agent with its own tools")

    terminal: Any  # a Terminal, whose module the first paint need not wait for
    folder: Path
    session: str  # the program's own id for its conversation
    serial: int  # no other terminal of this run has it
    number: int  # among those in its folder, from 1
    shares_session: bool = False  # with one that came earlier, as when both have resumed it

    @property
    def program(self) -> TerminalProgram:
        program: TerminalProgram = self.terminal.program
        return program

    @property
    def journal_identity(self) -> str:
        conversation = _digest(repr(self.identity()))
        return f"{self.folder.name} · {self.program.name} {folder_digest(self.folder)}:{conversation}"

    def identity(self) -> list[str]:
        return [self.session, str(self.serial) * self.shares_session]

    def reloading_values(self) -> dict[str, object]:
        return dict(self)

    def destination(self) -> str:
        return ""

    def check(self) -> None:
        """It runs already."""

    def missing_model(self) -> None:
        return None

    def adapter(self, context: AgentContext) -> Adapter:
        def make(bookmark: str | None) -> Agent:
            from saywell.agent.terminal.agent import AgentInTerminal

            return AgentInTerminal(self.terminal, self.session)

        return Adapter(
            self.program.label, make, keeps_history=True, takes_tools=False, folder=str(self.folder)
        )

    async def test(self) -> str:
        return f"{self.program.label} {self.terminal.version} is followed."
