import pytest

from tests.rig.sound.device_thread import linked
from tests.rig.sound.room import Room


@pytest.fixture
def room():
    with Room() as room, room.for_this_process():
        yield room


@pytest.fixture
def app(room, caplog):
    with linked() as app:
        yield app
    assert not [record for record in caplog.get_records("call") if record.levelname == "ERROR"]
