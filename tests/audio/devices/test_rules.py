"""What no virtual device can show: jacks, cards, and how long a silence is."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from saywell.app.ports.audio import AudioError, Clip
from saywell.app.ports.devices import Device, DeviceList
from saywell.audio.devices.output import SpeakerOutput
from saywell.audio.devices.pulse.device_list import read_devices
from saywell.audio.devices.recorders import Recorders
from saywell.audio.devices.selection import MicrophonePicker, is_lost
from saywell.audio.devices.silence import SilenceDetector
from saywell.audio.playback.player import Player

JACK, BUILT_IN = "analog-output-headphones", "analog-output-speaker"
MIC = Device("mic", "Microphone", is_default=True)
MONITOR = Device("speaker.monitor", "Monitor", is_default=True, is_monitor=True)
VIRTUAL = Device("null.monitor", "Virtual", is_default=True, is_monitor=True, is_virtual=True)


def sink(active, *, unavailable=(), name="laptop", card=0):
    """As the server describes one, and then read."""
    ports = {
        port: SimpleNamespace(name=port, available="no" if port in unavailable else "unknown")
        for port in (JACK, BUILT_IN, active)
    }
    found = SimpleNamespace(
        index=0, name=name, description=name, driver="module-alsa-card.c", card=card, state="running",
        proplist={}, port_list=ports.values(), port_active=ports[active],
    )  # fmt: skip
    return read_devices(SimpleNamespace(default_sink_name=name), [found], [], []).speakers[0]


ON_HEADPHONES, ON_LOUDSPEAKERS = sink(JACK, unavailable=[BUILT_IN]), sink(BUILT_IN, unavailable=[JACK])
BLUETOOTH = sink("headset-output", name="bluez_sink.a2dp", card=1)


@pytest.mark.parametrize(
    ("before", "after", "lost"),
    [
        pytest.param(ON_HEADPHONES, [ON_LOUDSPEAKERS], True, id="the jack is pulled"),
        pytest.param(
            ON_HEADPHONES, [sink(JACK, unavailable=[JACK])], True, id="and the port has yet to switch"
        ),
        pytest.param(ON_LOUDSPEAKERS, [ON_HEADPHONES], False, id="the jack is plugged in"),
        pytest.param(ON_LOUDSPEAKERS, [sink(BUILT_IN, unavailable=[BUILT_IN])], False, id="and has yet to"),
        pytest.param(ON_HEADPHONES, [sink(BUILT_IN)], False, id="the user picks another port"),
        pytest.param(ON_LOUDSPEAKERS, [sink(JACK, name="jack")], False, id="the card swaps in its jack"),
        pytest.param(sink(JACK, name="jack"), [ON_LOUDSPEAKERS], True, id="and swaps it out"),
        pytest.param(
            BLUETOOTH, [replace(BLUETOOTH, name="handsfree")], False, id="a headset's other profile"
        ),
        pytest.param(BLUETOOTH, [ON_HEADPHONES], True, id="other headphones lie on the desk"),
        pytest.param(BLUETOOTH, [], True, id="nothing is left"),
    ],
)
def test_a_speaker_is_lost_when_it_is_unplugged(before, after, lost):
    assert is_lost(before, after) == lost


def picks(*device_lists, chosen=None):
    picker, names = MicrophonePicker(), []
    for microphones in device_lists:
        try:
            names.append(picker.pick(microphones, chosen).name)
        except AudioError:
            names.append(None)
    return names


def other(device):
    return replace(device, is_default=False)


def test_a_monitor_is_used_only_if_it_was_meant_to_be():
    assert picks([MONITOR]) == [None]
    assert picks([MONITOR], chosen="absent") == [None]
    assert picks([MONITOR], chosen=MONITOR.name) == [MONITOR.name]
    assert picks([VIRTUAL]) == [VIRTUAL.name]
    assert picks([MIC, other(VIRTUAL)], [VIRTUAL]) == ["mic", None]
    assert picks([other(MIC), MONITOR], [MONITOR]) == [MONITOR.name, MONITOR.name]
    empty_jack = replace(other(MIC), port="front", unplugged_ports=frozenset(["front"]))
    assert picks([empty_jack, MONITOR]) == [None]


def test_the_monitor_is_not_heard_while_a_microphone_has_yet_to_become_the_default():
    assert picks([MONITOR], [other(MIC), MONITOR], [MIC, other(MONITOR)]) == [None, None, "mic"]


def test_a_filter_that_is_moved_to_the_monitor_is_no_longer_a_microphone():
    assert picks([MIC], [replace(MIC, is_monitor=True)]) == ["mic", None]


@pytest.mark.parametrize("corked", [False, True])
def test_a_paused_recording_is_not_a_call(corked):
    source = SimpleNamespace(
        index=0, name="mic", description="", card=0, owner_module=1, monitor_of_sink=0xFFFFFFFF, mute=0,
        proplist={}, port_list=[], port_active=None, volume=SimpleNamespace(values=[1.0]),
    )  # fmt: skip
    recording = SimpleNamespace(source=0, client=7, corked=corked, resample_method="copy", proplist={})
    devices = read_devices(SimpleNamespace(default_source_name="mic"), [], [source], [recording])
    assert bool(devices.microphones[0].recorders) != corked


def test_a_call_beside_an_ignored_program_still_counts():
    recorders, both = Recorders(), frozenset({"obs", "zoom"})
    recorders.ignore(["OBS"])
    assert [recorders.update(both, now) for now in (0, 0.9, 1, 2)] == [False, False, True, False]
    assert recorders.in_a_call == {"zoom"}
    assert [recorders.update(both - {"zoom"}, now) for now in (3, 4.4, 4.5)] == [False, False, True]
    assert (recorders.in_a_call, recorders.is_changing) == (set(), False)


def test_zeros_are_trouble_until_a_microphone_has_given_sound():
    watch = SilenceDetector()
    watch.start("headset")
    watch.hear(4, any_sound=False)
    assert not watch.is_silent
    watch.hear(2, any_sound=False)
    assert watch.is_silent
    watch.hear(0.02, any_sound=True)
    watch.start("headset")
    watch.hear(3600, any_sound=False)
    assert not watch.is_silent
    watch.start("webcam")
    watch.hear(6, any_sound=False)
    assert watch.is_silent


@pytest.mark.parametrize(
    ("zeros", "spoke", "silent"), [(2, False, True), (0.3, False, False), (2, True, False)]
)
def test_after_that_only_a_whole_press_of_zeros_is(zeros, spoke, silent):
    watch = SilenceDetector()
    watch.hear(0.02, any_sound=True)
    watch.key(down=True)
    watch.hear(0.02, any_sound=spoke)
    watch.hear(zeros, any_sound=False)
    assert not watch.is_silent
    watch.key(down=False)
    assert watch.is_silent == silent


@pytest.mark.parametrize("wake_seconds", [0, 0.7])
def test_the_first_word_waits_for_the_speaker_to_wake_and_the_next_does_not(wake_seconds):
    pulls, reference, player = [], [], Player()
    system = SimpleNamespace(
        devices=lambda: DeviceList(
            speakers=(Device("tv", "TV", is_default=True, wake_seconds=wake_seconds),)
        ),
        open_speaker=lambda pull, name: pulls.append(pull) or SimpleNamespace(rate=1000, has_ended=False),
    )
    output = SpeakerOutput(system, player, None, reference.append, moved=None)
    for lead_in in (int(wake_seconds * 10), 0):
        output.open()
        player.add(Clip(np.ones(100, np.float32), 1000), lambda: None, lambda: None)
        reference.clear()
        played = [pulls[-1](100).sum() for _ in range(lead_in + 1)]
        assert played == [clip.samples.sum() for clip in reference] == [0] * lead_in + [100]
