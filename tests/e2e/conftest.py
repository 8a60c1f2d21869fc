import pytest

from tests.rig.app import Saywell
from tests.rig.desktop.display import Display
from tests.rig.sound.room import Echo, Room


@pytest.fixture
def saywell(tmp_path):
    saywell = Saywell(tmp_path / "home")
    # Until a test gives it the virtual room, it has no devices, and so never touches the developer's own.
    (tmp_path / "alsa.conf").write_text("pcm.default { type pulse }")
    saywell.env |= {"ALSA_CONFIG_PATH": str(tmp_path / "alsa.conf"), "PULSE_SERVER": f"unix:{tmp_path}/none"}
    return saywell


@pytest.fixture
def room(saywell):
    """Laptop speakers: all that is played leaks into the microphone."""
    with Room(Echo(delay=0.08, gain=0.5, rt60=0.3)) as room:
        saywell.env = room.env
        yield room


@pytest.fixture
def display():
    with Display() as display:
        yield display
