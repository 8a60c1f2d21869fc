"""Another program records, on a real sound server."""

import time
from concurrent.futures import ThreadPoolExecutor

from saywell.audio.devices import probes
from tests.rig.sound.device_thread import soon


def shared():
    return {device.name for device in probes.microphones() if device.recorders}


def test_a_call_is_noticed_with_the_microphone_closed_and_a_blip_is_not(room, app):
    with room.recorder():
        soon(lambda: "mic" in shared())
    time.sleep(1.3)
    assert app.sharing == []
    with room.recorder():
        soon(lambda: app.sharing)
    with room.recorder():  # the call moves to another room
        time.sleep(2)
        assert app.sharing == [True]
    soon(lambda: app.sharing == [True, False])
    assert room.used_by() == set()


def test_only_a_program_that_records_this_microphone_or_a_filter_over_it_is_a_call(room, app):
    import pulsectl

    room.plug("other_mic", default=False)
    room.pactl("load-module", "module-remap-source", "source_name=cleaned", "master=mic")
    room.pactl("load-module", "module-null-sink", "sink_name=elsewhere")
    room.pactl("load-module", "module-loopback", "source=mic", "sink=elsewhere")
    app.listen()
    with (
        room.recorder("mic", "--property=application.id=org.gnome.VolumeControl"),
        room.recorder("other_mic"),
    ):
        soon(lambda: room.used_by("parec") >= {"mic", "other_mic"})
        assert shared() == {"other_mic", "room.monitor"}  # the room itself records the second

    with pulsectl.Pulse("a meter") as meter, ThreadPoolExecutor() as pool:
        pool.submit(meter.get_peak_sample, "mic", 1.0)
        soon(lambda: room.used_by("a meter"))
        assert "mic" not in shared()

    for source in ("mic", "cleaned"):
        soon(lambda: "mic" not in shared())
        with room.recorder(source):
            soon(lambda: shared() == {"mic", "cleaned", "room.monitor"})


def test_a_headset_is_known_by_its_name(room, app):
    app.listen()
    assert not app.is_bluetooth
    room.pactl("load-module", "module-remap-source", "source_name=bluez_input.00_11", "master=mic")
    room.make_default("bluez_input.00_11")
    soon(lambda: app.is_bluetooth)
