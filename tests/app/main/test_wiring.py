"""A change of the settings makes anew what depends on it, and nothing else. No one is contacted."""

import pytest

from saywell.app.main.config import load_config, open_store
from saywell.app.main.options import build_parser
from saywell.app.main.settings import Settings
from saywell.app.main.wiring import Wiring, destinations
from saywell.app.ports.settings_store import Amend
from saywell.app.runtime.preferences import Preferences
from saywell.app.runtime.view_updates import ViewUpdates

SETTINGS = """
[agents.work]
url = "http://localhost:1/v1"
model = "big"
colleague = "coder"
[agents.coder]
command = "coder acp"
[agents.own]
protocol = "builtin"
"""


@pytest.fixture
def parts(tmp_path, monkeypatch):
    monkeypatch.setenv("SAYWELL_HOME", str(tmp_path))
    monkeypatch.setattr("saywell.app.main.config.start_logging", lambda path: None)
    (tmp_path / "settings.toml").write_text(SETTINGS)
    updates = ViewUpdates(print)
    wiring = Wiring(updates, Preferences(print, updates))
    return lambda: wiring.parts(load_config(build_parser().parse_args([])))


def named_parts(parts):
    factories = {name: parts.agents[name].factories for name in ("work", "coder", "own", "builtin")}
    return factories | {"hearing": parts.models, "voice": parts.agents["work"].voice}


@pytest.mark.parametrize(
    ("key", "change", "made_anew"),
    [
        ("window.theme", "dark", set()),
        ("hearing.wake_word", "Frita", set()),
        ("hearing.hotkey", "f9", set()),
        ("voice.speed", 2.0, set()),
        ("agents.work.aliases", Amend(("Office",)), set()),
        ("hearing.language", "de", {"hearing"}),
        ("hearing.judge", "smart-turn", {"hearing"}),
        ("hearing.url", "http://localhost:1/v1", {"hearing"}),
        ("voice.engine", "edge", {"voice"}),
        ("agents.work.voice", "en_US-john-medium", {"voice"}),
        ("agents.work.model", "small", {"work"}),
        ("agents.coder.command", "other acp", {"coder", "work"}),
        ("builtin.model", "smollm2-135m", {"own", "builtin"}),
    ],
)
def test_only_what_depends_on_a_setting_is_made_anew(parts, key, change, made_anew):
    before = named_parts(parts())
    open_store().write([(tuple(key.split(".")), change)])
    assert {name for name, part in named_parts(parts()).items() if part is not before[name]} == made_anew


def test_agents_with_one_built_in_model_share_it_until_none_has_it(parts):
    before = parts()
    assert before.agents["own"].factories.agent.make(None) is before.agents["builtin"].factories.agent.make(
        None
    )
    open_store().write([(("builtin", "model"), "smollm2-135m")])
    (unused,) = before.closable - parts().closable
    assert unused.agent is before.agents["own"].factories.agent.make(None)


@pytest.mark.parametrize(
    ("address", "where"),
    [
        ("https://me:password@speech.example:8443/v1?key=secret", "speech.example:8443"),
        ("https://speech.example/v1", "speech.example"),
        ("http://desktop.example:8000/v1", "desktop.example:8000, unencrypted"),
        ("http://localhost:8000/v1", None),
        ("http://[::1]:8000", None),
    ],
)
def test_the_window_is_told_which_other_machine_gets_the_sound_or_the_text(address, where):
    sound = f"The sound of what you say is sent to {where}." if where else ""
    text = f"The text that is spoken is sent to {where}." if where else ""
    assert destinations(Settings(hearing={"url": address})) == sound
    for engine in ("server", "realtime"):
        assert destinations(Settings(voice={"engine": engine, "url": address})) == text


def test_the_window_is_told_that_microsoft_gets_the_text():
    said = "The text that is spoken is sent to Microsoft's online speech service."
    assert destinations(Settings(voice={"engine": "edge"})) == said
