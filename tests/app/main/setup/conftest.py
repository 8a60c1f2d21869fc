import pytest

from saywell.app.main.setup.store import FileStore
from saywell.app.ports.settings_store import Asking


@pytest.fixture(autouse=True)
def away_from_the_users_own(monkeypatch, tmp_path, request):
    monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:")
    if "real_cache" not in request.fixturenames:
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


@pytest.fixture
def real_cache():
    """A test that asks for this has the models that other tests have fetched. The rest have none."""


@pytest.fixture
def store_of(tmp_path):
    def make(text="", asking=Asking.AS_NEEDED):
        path = tmp_path / "settings.toml"
        path.write_bytes(text.encode())
        return FileStore(path, asking)

    return make
