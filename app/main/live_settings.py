"""Keeps the running assistant in step with the settings files."""

import asyncio
from pathlib import Path

from saywell.app.conversation.intents import Flip, Switch
from saywell.app.main.config import Config, reload_config
from saywell.app.main.wiring import Wiring
from saywell.app.runtime.assistant import Assistant
from saywell.app.runtime.parts import Parts
from saywell.app.runtime.tasks import explain

_WAITING = "An agent's changed settings take effect when it has finished its work."


class LiveSettings:
    def __init__(self, plan: Config, wiring: Wiring, assistant: Assistant) -> None:
        self.plan = plan
        self._wiring = wiring
        self._assistant = assistant
        self._seen = _stamps(plan)
        self._waiting: Parts | None = None  # the last good ones, while a busy agent keeps its own
        self._were_busy: set[str] = set()

    async def follow(self, *, told: bool) -> None:
        """Read the files if they have changed, or are `told` to have, and apply what has waited."""
        changes = await self._assistant.preferences.saved()
        stamps = await asyncio.to_thread(_stamps, self.plan)
        try:
            # With no settings file, an editor is in the middle of saving it.
            if stamps[0] and (told or stamps != self._seen):
                self._seen = stamps
                await self._read(changes)
            if self._waiting and self._were_busy - self._busy():
                await self._use(self._waiting)
        except Exception as error:
            self._assistant.outlet.report(
                "settings", f"{explain(error)} The last good settings stay in force."
            )

    async def _read(self, changes: int) -> None:
        assistant, before = self._assistant, self.plan
        plan = await asyncio.to_thread(reload_config, before)
        parts = await asyncio.to_thread(self._wiring.parts, plan)
        if assistant.preferences.changes != changes:  # these would undo a choice made meanwhile
            self._seen = []
            return
        assistant.preferences.allowed = set(plan.settings.tools.allow)
        for switch in (plan.switches ^ before.switches) & (plan.switches ^ assistant.state.switches):
            if switch is not Switch.LISTEN:  # its setting is for the start alone
                assistant.post(Flip(switch))
        await self._use(parts, plan.agents[0].name if plan.agents[0].name != before.agents[0].name else None)
        self.plan = plan
        assistant.outlet.report("settings", "")

    async def _use(self, parts: Parts, front: str | None = None) -> None:
        self._waiting = None
        if not await self._assistant.use(parts, front):
            self._waiting, self._were_busy = parts, self._busy()
        self._assistant.outlet.report("waiting settings", _WAITING if self._waiting else "")

    def _busy(self) -> set[str]:
        state = self._assistant.state
        return {agent for agent, desk in state.agents.items() if desk.at_work or state.capturing}


def _stamps(plan: Config) -> list[tuple[int, int] | None]:
    return [_stamp(file) for file in plan.files]


def _stamp(file: Path) -> tuple[int, int] | None:
    try:
        stat = file.stat()
    except OSError:
        return None
    return stat.st_mtime_ns, stat.st_size
