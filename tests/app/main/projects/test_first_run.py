"""Who gets the guide, and what a start fetches for someone who has chosen no agent."""

import pytest

from saywell.app.main.commands.app import needs_guide
from saywell.app.main.config import read_config
from saywell.app.main.options import build_parser
from saywell.app.main.setup.connections import ProgramConnections
from tests.rig.service import window


def gets_guide():
    return needs_guide(read_config(build_parser().parse_args([])))


def test_a_connected_terminal_is_a_finished_set_up_unless_the_guide_is_asked_for(machine, monkeypatch):
    monkeypatch.delenv("CLAUDE_CONFIG_DIR", raising=False)
    assert gets_guide()
    ProgramConnections().connect("claude")
    assert not gets_guide()
    machine.configure("window.guided = false")
    assert gets_guide()


@pytest.mark.parametrize(
    ("settings", "arguments", "fetched"),
    [
        ("", [], False),
        ("window.guided = true", [], False),
        ('agent = "builtin"', [], True),
        ("", ["--agent", "builtin"], True),
        ("", ["--model", "smollm2-135m"], True),
    ],
)
async def test_a_start_fetches_the_built_in_model_only_if_it_was_chosen(
    machine, monkeypatch, settings, arguments, fetched
):
    started = []
    monkeypatch.setenv("XDG_CACHE_HOME", str(machine.folder("cache")))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setattr("saywell.app.runtime.live_parts.LiveParts.load", lambda self: None)
    monkeypatch.setattr("saywell.app.runtime.agents.Agents.start_front", lambda self: started.append(True))
    machine.configure(settings)
    async with window(*arguments, warm=True):
        pass
    assert bool(started) == fetched
