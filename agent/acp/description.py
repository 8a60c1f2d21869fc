"""The protocol `acp`: a program that speaks the Agent Client Protocol."""

import asyncio
import json
import re
import shlex
import sys
import tempfile
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from pydantic import BeforeValidator

from saywell.agent.acp.launch import presets
from saywell.app.ports.agent import Agent, deny
from saywell.app.ports.agent_description import (
    Adapter,
    AgentContext,
    AgentPreset,
    AgentSettings,
    ProtocolInfo,
)
from saywell.app.settings.setting import setting
from saywell.app.system import process
from saywell.app.system.errors import SaywellError
from saywell.app.system.paths import expanded
from saywell.app.system.projects.folder import holds_home, started_in
from saywell.app.system.search_path import find_program

if TYPE_CHECKING:
    from saywell.agent.acp.agent import AcpAgent

_PRESETS = {
    each.name: AgentPreset(each.name, each.label, {"command": shlex.join(each.command)})
    for each in presets.PRESETS
}
_NO_FOLDER = (
    "A coding agent needs a project to work in, and is not started in your home folder or above it. "
    "Choose Open folder in the window, or run `saywell ctl open FOLDER`."
)


def _words(command: object) -> object:
    if not isinstance(command, str):
        return command
    words = shlex.shlex(command, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if sys.platform == "win32":
        words.escape = ""  # there, a backslash parts folders
    return list(words)


def _variables(env: object) -> object:
    if not isinstance(env, dict):
        return env
    if unfit := [name for name in env if not re.fullmatch(r"[^=\0]+", name) or "\0" in str(env[name])]:
        raise ValueError(f"{unfit[0]!r} cannot be an environment variable")
    return {
        name: json.dumps(value) if isinstance(value, int | float) else value for name, value in env.items()
    }


@cache
def _agent_class() -> "type[AcpAgent]":
    """Imports the SDK, which blocks.

    The SDK parses its own source. Before Python 3.11.8 that fails if a garbage collection lets another thread
    parse meanwhile, so the collector is paused.
    """
    with process.loading():
        from saywell.agent.acp.agent import AcpAgent
    return AcpAgent


class AcpSettings(AgentSettings):
    info = ProtocolInfo(
        "acp",
        "Agent Client Protocol (a program)",
        "A program that speaks ACP",
        "program",
        "agent with its own tools",
        tuple(_PRESETS.values()),
    )

    command: Annotated[tuple[str, ...], BeforeValidator(_words)] = setting(
        (), "Command", placeholder="opencode acp", control="command", required="Give the program's command."
    )
    folder: Path | None = setting(
        None, "Folder", "A project that is always open.", "The projects that you open"
    )
    env: Annotated[dict[str, str], BeforeValidator(_variables)] = setting(
        {},
        "Environment",
        'Variables for the program, as JSON: {"CODEX_HOME": "${HOME}/work"}.',
        group="agent extras",
    )
    tools: bool = setting(True, "Give it my MCP servers", group="agent extras")

    @property
    def working_folder(self) -> Path:
        return started_in() / expanded(self.folder or Path())

    @property
    def program_name(self) -> str:
        """What an agent that has no section is called."""
        known = (preset.name for preset in presets.PRESETS if preset.command == self.command)
        return next(known, Path(self.command[0]).name)

    @property
    def _lacks_folder(self) -> bool:
        """From a menu or at login, Saywell is started in the home folder or the root."""
        return not self.folder and holds_home(self.working_folder.resolve())

    @classmethod
    def installed(cls) -> list[AgentPreset]:
        return [
            replace(_PRESETS[preset.name], lacks_adapter=not find_program(preset.command[0]))
            for preset in presets.found()
        ]

    def identity(self) -> list[str | None]:
        return ["", None, *self.command, str(self.working_folder)]

    def destination(self) -> str:
        program = Path(self.command[0]).name if self.command else ""
        return program and f"the program {program}, and from there to whichever model it uses"

    def check(self) -> None:
        if self.folder and not self.working_folder.is_dir():
            raise SaywellError(f"There is no folder {self.working_folder}.")

    def missing_model(self) -> None:
        return None

    def adapter(self, context: AgentContext) -> Adapter:
        def make(bookmark: str | None) -> Agent:
            from saywell.app.system.projects.choices import SavedChoices

            if self._lacks_folder:
                raise SaywellError(_NO_FOLDER)
            servers, choices = context.toolbox.servers if self.tools else {}, SavedChoices(context.identity)
            return _agent_class()(self.command, folder, bookmark, context.report, self.env, servers, choices)

        name, folder = context.name, self.working_folder.resolve()  # as the paths of its calls are
        label = f"{_PRESETS[name].label if name in _PRESETS else name} · {folder.name}"
        wide = self.folder and holds_home(folder)
        caveat = f"It works in {folder}, so all your files count as its project." if wide else ""
        return Adapter(label, make, keeps_history=True, takes_tools=False, folder=str(folder), caveat=caveat)

    async def test(self) -> str:
        if self._lacks_folder:
            with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as empty:
                await self.model_copy(update={"folder": Path(empty)}).test()
            return "The program starts. Open a folder for it to work in."
        agent_class = await asyncio.to_thread(_agent_class)
        agent = agent_class(self.command, self.working_folder, None, lambda message: None, self.env)
        try:
            await agent.start(lambda event: None, deny)
        finally:
            await agent.close()
        return f"The program starts, and is ready to work in {self.working_folder}."
