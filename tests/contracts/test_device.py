"""What every audio device promises. PortAudio's is the virtual room's sound server."""

import threading
import time
from contextlib import closing

import numpy as np
import pytest
import soundfile

from saywell.audio.devices.portaudio import PortAudioDevice
from saywell.audio.devices.tape import TapeDevice
from saywell.audio.ports import AudioError
from tests.rig.room import RATE, Room

HERTZ = 440


def tone(rate, seconds=0.5):
    return (0.3 * np.sin(2 * np.pi * HERTZ * np.arange(int(seconds * rate)) / rate)).astype(np.float32)


def pitch(samples, rate):
    return np.argmax(np.abs(np.fft.rfft(samples))) * rate / len(samples)


@pytest.fixture(scope="module")
def room():
    with Room() as room, pytest.MonkeyPatch.context() as patch:
        for name in ("PULSE_SERVER", "PULSE_COOKIE", "PULSE_CLIENTCONFIG", "ALSA_CONFIG_PATH"):
            patch.setenv(name, room.env[name])
        yield room


@pytest.fixture(params=["portaudio", "tape"])
def device(request, tmp_path):
    """The device, and a function that gives what it has played, with the rate."""
    if request.param == "tape":
        with closing(TapeDevice(tmp_path / "out.wav", real_time=False)) as tape:
            yield tape, lambda: tape.close() or soundfile.read(tmp_path / "out.wav")
    else:
        room = request.getfixturevalue("room")
        since = room.now()
        yield PortAudioDevice(), lambda: (room.heard(since).samples, RATE)


def test_the_speaker_plays_what_it_pulls_at_its_rate_and_pulls_nothing_once_closed(device):
    device, played = device
    left, pulls, drained = [np.zeros(0, np.float32)], [], threading.Event()

    def pull(frames):
        pulls.append(frames)
        block, left[0] = left[0][:frames], left[0][frames:]
        if len(block) and not len(left[0]):
            drained.set()
        return block

    with closing(device.open_speaker(pull)) as stream:
        left[0] = tone(stream.rate)
        assert drained.wait(10)
        time.sleep(0.3)
    count = len(pulls)
    time.sleep(0.1)
    samples, rate = played()
    assert pitch(samples, rate) == pytest.approx(HERTZ, abs=3)
    assert np.sum(samples**2) / rate == pytest.approx(np.sum(tone(rate) ** 2) / rate, rel=0.1)
    assert len(pulls) == count


def test_the_microphone_gives_mono_at_its_rate(room):
    blocks = []
    with closing(PortAudioDevice().open_microphone(blocks.append)) as stream:
        room.say(tone(RATE))
    assert pitch(np.concatenate(blocks), stream.rate) == pytest.approx(HERTZ, abs=3)


def test_a_device_with_no_microphone_says_so():
    with pytest.raises(AudioError, match="no microphone"):
        TapeDevice(None, real_time=False).open_microphone(print)
