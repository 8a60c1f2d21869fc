import pytest

from tests.rig.sound.device_thread import device_thread
from tests.rig.sound.room import Room


@pytest.fixture
def room():
    with Room() as room, room.for_this_process():
        yield room


@pytest.fixture
def app(room, caplog):
    with device_thread() as app:
        yield app
    assert not [record for record in caplog.get_records("call") if record.levelname == "ERROR"]
