"""Devices come, go and are chosen, on a real sound server."""

import time

import pytest

from saywell.app.ports.audio import AudioError
from saywell.app.ports.sound import CaptureMode
from saywell.audio.devices import probes
from tests.rig.sound.device_thread import LISTENING, device_thread, soon, tone


def test_an_unplugged_microphone_is_not_swapped_for_the_speakers_monitor(room, app):
    app.listen()
    app.play(30)
    room.unplug("mic")
    soon(lambda: "No microphone is connected" in app.trouble)
    assert room.pactl("get-default-source") == "speaker.monitor"
    assert (app.unopened, app.pipeline.peak, room.used_by()) == (True, 0, {"speaker"})

    room.plug("mic")
    app.wait_until_hearing()
    assert (app.trouble, app.pipeline.mode, app.pipeline.peak) == ("", LISTENING, 0)


def test_nor_is_it_heard_through_a_filter_that_was_over_the_microphone(room, app):
    room.pactl("load-module", "module-remap-source", "source_name=cleaned", "master=mic")
    room.make_default("cleaned")
    app.listen()
    soon(lambda: room.used_by() == {"cleaned", "speaker"})
    room.unplug("mic")
    soon(lambda: "No microphone is connected" in app.trouble and room.used_by() == {"speaker"})


def test_each_press_with_no_microphone_is_refused_and_the_message_stays_until_there_is_one(room):
    room.unplug("mic")
    with device_thread() as app:
        for _ in range(2):
            app.thread.set(speaker=False, hearing=CaptureMode(key_down=True))
            app.thread.set(speaker=False, hearing=None)
        soon(lambda: len(app.troubles) == 2)
        assert (app.unopened, app.pipeline.blocks) == (True, 0)
        room.plug("mic")
        soon(lambda: not app.trouble)
        assert room.used_by() == set()


def test_a_monitor_that_the_user_made_the_default_or_chose_is_heard(room, app):
    room.make_default("room.monitor")
    app.listen()
    soon(lambda: room.used_by() == {"room.monitor", "speaker"})
    room.unplug("mic")
    app.thread.choose("speaker.monitor", None)
    app.play(5)
    soon(lambda: app.pipeline.peak > 0.2 and room.used_by() == {"speaker.monitor", "speaker"})
    assert not any(app.troubles)


def test_both_streams_follow_the_default_with_a_new_echo_canceller_and_no_pause(room, app):
    app.listen()
    app.play(30)
    room.plug("other_mic")
    soon(lambda: room.used_by() == {"other_mic", "speaker"} and app.pipeline.starts == 2)
    room.plug("other_speaker")
    soon(lambda: room.used_by() == {"other_mic", "other_speaker"} and app.pipeline.starts == 3)
    room.wait_for_sound(after=room.now() + 0.2)
    room.say(tone(0.2))
    soon(lambda: app.pipeline.peak > 0.2)
    assert (app.losses, app.troubles) == (0, [])


def test_speech_on_lost_headphones_does_not_go_on_from_the_loudspeakers(room, app):
    room.plug("headphones")
    app.thread.choose(None, "headphones")
    app.play(30)
    room.unplug("headphones")
    soon(lambda: room.used_by() == {"speaker"})
    time.sleep(0.8)
    assert app.losses == 1
    assert sum(sound.end - sound.start for sound in room.heard().sounds()) < 0.02  # the player's fade
    app.play(1)
    room.wait_for_sound(after=room.now())


def test_the_default_stands_in_for_a_chosen_device_until_it_is_back(room, app):
    app.thread.choose("other_mic", "headphones")
    app.listen()
    soon(lambda: "speaker that you chose is not connected" in app.speaker_message)
    assert "microphone that you chose is not connected" in app.trouble
    assert (app.unopened, room.used_by()) == (False, {"mic", "speaker"})

    room.plug("other_mic", default=False)
    room.plug("headphones", default=False)
    soon(lambda: room.used_by() == {"other_mic", "headphones"} and not app.trouble + app.speaker_message)
    app.thread.choose(None, None)
    soon(lambda: room.used_by() == {"mic", "speaker"})
    assert app.losses == 0


def test_a_muted_or_silent_microphone_is_named_and_still_heard(room, app):
    app.listen()
    room.pactl("set-source-mute", "mic", "1")
    soon(lambda: "is muted" in app.trouble)
    room.pactl("set-source-mute", "mic", "0")
    soon(lambda: not app.trouble)

    app.listen(CaptureMode(listening=True, key_down=True))
    time.sleep(1.3)
    app.listen()
    soon(lambda: "only silence" in app.trouble)
    assert (app.unopened, app.pipeline.mode) == (False, LISTENING)
    room.say(tone(0.1))
    soon(lambda: not app.trouble)


def test_only_a_suspended_speaker_needs_time_to_wake_and_a_television_needs_more(room):
    def wake_seconds():
        return {device.name: device.wake_seconds for device in probes.speakers()}

    room.pactl("load-module", "module-null-sink", "sink_name=tv.hdmi-stereo")
    assert wake_seconds()["speaker"] == 0
    for sink in ("speaker", "tv.hdmi-stereo"):
        room.pactl("suspend-sink", sink, "1")
    assert 0 < wake_seconds()["speaker"] < wake_seconds()["tv.hdmi-stereo"]


def test_the_devices_are_listed_and_tried_while_the_device_thread_uses_them(room, app):
    app.listen()
    microphones = [(device.name, device.is_default) for device in probes.microphones()]
    assert microphones == [("mic", True), ("room.monitor", False), ("speaker.monitor", False)]
    assert [device.name for device in probes.speakers() if device.is_default] == ["speaker"]
    probes.probe_speaker(None)
    assert probes.probe_microphone(None, 0.1) == 0
    app.play(30)
    assert probes.probe_microphone("speaker.monitor", 0.3) == pytest.approx(0.3, abs=0.02)
    with pytest.raises(AudioError, match="headphones is not connected"):
        probes.probe_speaker("headphones")
    assert app.pipeline.starts == 1
