import pytest

from saywell.ui.hotkeys import grab, thread
from tests.rig.app import PATIENCE


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    """On a busy machine too, the keys are taken when `grab` returns and free when `close` does."""
    monkeypatch.setattr(grab, "GRAB_SECONDS", PATIENCE)
    monkeypatch.setattr(thread, "CLOSE_SECONDS", PATIENCE)
