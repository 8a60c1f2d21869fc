"""A device thread on the system's devices with a real player, and a note of all that it does. No models."""

import time
from contextlib import closing, contextmanager

import numpy as np

from saywell.app.ports.audio import Clip
from saywell.app.ports.sound import CaptureMode
from saywell.audio.devices.system import SystemBackend
from saywell.audio.devices.thread import DeviceThread
from saywell.audio.playback.player import Player

LISTENING = CaptureMode(listening=True)
RATE = 48_000


def tone(seconds):
    return (0.3 * np.sin(2 * np.pi * 440 * np.arange(int(seconds * RATE)) / RATE)).astype(np.float32)


def soon(look, patience=20):
    deadline = time.monotonic() + patience
    while not (found := look()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return found


class FakePipeline:
    """Stands where the hearing would."""

    def __init__(self):
        self.mode = None
        self.starts = self.blocks = 0
        self.peak = 0.0

    def set(self, mode):
        self.mode = mode

    def start(self, rate):
        self.starts += 1

    def stop(self):
        self.mode = None

    def playing(self, speech):
        pass

    def hear(self, heard):
        self.blocks += 1
        self.peak = max(self.peak, float(np.abs(heard).max()))


class DeviceThreadProbe:
    def __init__(self, device):
        self.pipeline, self.player = FakePipeline(), Player()
        self.troubles, self.sharing = [], []
        self.trouble = self.speaker_message = ""
        self.unopened = self.is_bluetooth = False
        self.losses = 0
        self.thread = DeviceThread(device, self.player, self.pipeline, self)

    def microphone_trouble(self, message, *, unopened):
        self.unopened, self.trouble = unopened, message
        self.troubles.append(message)

    def microphone_shared(self, programs):
        self.sharing.append(bool(programs))

    def microphone_is_bluetooth(self, on):
        self.is_bluetooth = on

    def speaker_trouble(self, message):
        self.speaker_message = message

    def speaker_lost(self):
        self.losses += 1
        self.player.clear()  # as the app pauses

    def listen(self, mode=LISTENING):
        self.thread.set(speaker=False, hearing=mode)
        self.wait_until_hearing()

    def wait_until_hearing(self):
        before = self.pipeline.blocks
        soon(lambda: self.pipeline.blocks > before + 3 and not self.unopened)

    def play(self, seconds):
        """Returns once it has begun."""
        began = []
        self.thread.speaker_open().result(20)
        self.player.add(Clip(tone(seconds), RATE), lambda: began.append(True), lambda: None)
        soon(lambda: began)


@contextmanager
def device_thread(device=SystemBackend):
    app = DeviceThreadProbe(device())
    with closing(app.thread):
        yield app
