import pytest

from saywell.app.setup.store import FileStore


@pytest.fixture(autouse=True)
def away_from_the_users_own(monkeypatch, tmp_path):
    monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


@pytest.fixture
def store_of(tmp_path):
    def make(text=""):
        path = tmp_path / "settings.toml"
        path.write_bytes(text.encode())
        return FileStore(path)

    return make
