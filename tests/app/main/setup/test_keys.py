import pytest

from saywell.app.main.settings import agent_settings, load_settings
from saywell.app.main.setup.store import FileStore
from saywell.app.ports.settings_store import Asking
from saywell.app.system import keys
from saywell.app.system.errors import SaywellError
from tests.rig.agents.scripted_model import ScriptedModel
from tests.rig.desktop.keyring import secret_service

KEY = "sk-not-for-any-file"
WORK = ("agents", "work")


def test_the_environment_comes_first_and_needs_no_keyring(monkeypatch):
    monkeypatch.setenv("WORK_KEY", KEY)
    assert keys.key_of(agent_settings(url="http://localhost:1", api_key_env="WORK_KEY", keyring=True)) == KEY
    assert keys.key_of(agent_settings(url="http://localhost:1")) is None


def test_with_no_keyring_nothing_is_stored_and_the_variable_is_suggested(monkeypatch):
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.null.Keyring")  # which would take anything
    with pytest.raises(SaywellError, match=r"no usable keyring.*api_key_env") as refusal:
        keys.store_key("http://localhost:1", KEY)
    assert KEY not in str(refusal.value)


def test_a_key_in_the_real_keyring_reaches_its_own_server_alone(store_of, tmp_path, monkeypatch):
    with (
        secret_service(tmp_path / "home") as bus,
        ScriptedModel(key=KEY) as mine,
        ScriptedModel(key=KEY) as other,
    ):
        monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", bus)
        store = store_of(f'[agents.work]\nurl = "{mine.url}"\nmodel = "scripted"\nkeyring = true')
        store.set_key(WORK, f" {KEY}\n")
        assert store.key_source(WORK) == "keyring"
        assert "has the model" in store.test_agent("work")

        moved = FileStore(store.path, Asking.ALWAYS)
        moved.propose([((*WORK, "url"), other.url)])
        with pytest.raises(SaywellError, match="needs an API key"):
            moved.test_agent("work")
        assert not any(KEY.encode() in file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())

        store.write(
            [(("agents", "twin", "url"), mine.url), (("agents", "twin", "keyring"), True), (WORK, None)]
        )
        twin = load_settings(store.path).agents["twin"]
        assert keys.key_of(twin) == KEY
        store.set_key(("agents", "twin"), None)
        assert keys.key_of(twin) is None
