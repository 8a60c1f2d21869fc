"""What every audio device promises. PortAudio reaches the virtual room's sound server through ALSA."""

import subprocess
import threading
import time
from contextlib import closing

import numpy as np
import pytest
import soundfile

from saywell.app.ports.audio import AudioError
from saywell.audio.devices.portaudio import PortAudioBackend
from saywell.audio.devices.system import SystemBackend
from saywell.audio.devices.wav_file import WavFileBackend
from tests.rig.sound.room import RATE, Room

HERTZ = 440
REAL = {"sound server": SystemBackend, "portaudio": PortAudioBackend}


def tone(rate, seconds=0.5):
    return (0.3 * np.sin(2 * np.pi * HERTZ * np.arange(int(seconds * rate)) / rate)).astype(np.float32)


def pitch(samples, rate):
    return np.argmax(np.abs(np.fft.rfft(samples))) * rate / len(samples)


@pytest.fixture(scope="module")
def room():
    with Room() as room, room.for_this_process():
        yield room


def default(devices):
    (name,) = (device.name for device in devices if device.is_default)
    return name


@pytest.fixture(params=[*REAL, "wav file"])
def device(request, tmp_path):
    """The device, and a function that gives what it has played, with the rate."""
    if request.param == "wav file":
        with closing(WavFileBackend(tmp_path / "out.wav", real_time=False)) as file, file.watching(print):
            yield file, lambda: file.close() or soundfile.read(tmp_path / "out.wav")
    else:
        room = request.getfixturevalue("room")
        since, device = room.now(), REAL[request.param]()
        with device.watching(lambda: None):
            yield device, lambda: (room.heard(since).samples, RATE)


def test_the_speaker_plays_what_it_pulls_at_its_rate_and_pulls_nothing_once_closed(device):
    device, played = device
    left, pulls, drained = [np.zeros(0, np.float32)], [], threading.Event()

    def pull(frames):
        pulls.append(frames)
        block, left[0] = left[0][:frames], left[0][frames:]
        if len(block) and not len(left[0]):
            drained.set()
        return block

    with closing(device.open_speaker(pull, default(device.devices().speakers))) as stream:
        left[0] = tone(stream.rate)
        assert drained.wait(10)
        time.sleep(0.3)
        assert not stream.has_ended
    assert stream.has_ended
    count = len(pulls)
    time.sleep(0.1)
    samples, rate = played()
    assert pitch(samples, rate) == pytest.approx(HERTZ, abs=3)
    assert np.sum(samples**2) / rate == pytest.approx(np.sum(tone(rate) ** 2) / rate, rel=0.1)
    assert len(pulls) == count


@pytest.mark.parametrize("device", REAL, indirect=True)
@pytest.mark.parametrize("microphone", ["mic", "other_mic"])
def test_the_microphone_gives_mono_at_its_rate(room, device, microphone):
    (device, _), blocks = device, []
    room.plug("other_mic", default=False)
    room.make_default(microphone)
    name = default(device.devices().microphones) if isinstance(device, PortAudioBackend) else microphone
    with closing(device.open_microphone(blocks.append, name)) as stream:
        room.say(tone(RATE))
        time.sleep(0.1)
    room.unplug("other_mic")
    heard = np.concatenate(blocks)
    assert pitch(heard, stream.rate) == pytest.approx(HERTZ, abs=3)
    assert np.percentile(heard[heard > 0.01], 95) == pytest.approx(0.3, rel=0.1)


@pytest.mark.parametrize("device", REAL, indirect=True)
def test_a_stereo_microphone_with_one_channel_inverted_is_heard(room, device, tmp_path):
    (device, _), blocks = device, []
    soundfile.write(tmp_path / "inverted.wav", np.outer(tone(RATE), [1, -1]), RATE)
    cable = room.pactl("load-module", "module-null-sink", "sink_name=cable", "norewinds=1")
    room.pactl("load-module", "module-remap-source", "source_name=miswired", "master=cable.monitor")
    room.make_default("miswired")
    name = default(device.devices().microphones) if isinstance(device, PortAudioBackend) else "miswired"
    with closing(device.open_microphone(blocks.append, name)):
        subprocess.run(["paplay", "-d", "cable", tmp_path / "inverted.wav"], env=room.env, check=True)
    room.pactl("unload-module", cable)
    room.make_default("mic")
    assert np.concatenate(blocks).max() == pytest.approx(0.3, rel=0.2)


@pytest.mark.parametrize("device", REAL, indirect=True)
def test_a_device_that_is_not_there_does_not_open(device):
    device, _ = device
    with pytest.raises(AudioError, match=r"No microphone could be opened .* Typing still works"):
        device.open_microphone(print, "gone")
    with pytest.raises(AudioError, match="No speaker could be opened"):
        device.open_speaker(print, "gone")


def test_a_device_with_no_microphone_says_so():
    with pytest.raises(AudioError, match="no microphone"):
        WavFileBackend(None, real_time=False).open_microphone(print, "any")
