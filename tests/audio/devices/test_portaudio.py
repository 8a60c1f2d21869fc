"""The device thread with no sound server to watch. ALSA's configuration stands for the sound cards."""

from pathlib import Path

import pytest

from saywell.audio.devices import portaudio
from saywell.audio.devices.portaudio import PortAudioBackend
from tests.rig.sound.device_thread import device_thread, soon


@pytest.fixture
def cards(room, monkeypatch):
    """Call it with the room's devices that ALSA should list beside its default."""
    configuration = Path(room.env["ALSA_CONFIG_PATH"])
    bare = configuration.read_text()

    def cards(*names):
        new = configuration.with_suffix(".new")  # ALSA goes by the inode and whole seconds
        new.write_text(bare + "".join(f"pcm.{name} {{ type pulse device {name} }}\n" for name in names))
        new.replace(configuration)

    monkeypatch.setattr(portaudio.platform, "devices", lambda: (configuration, configuration.read_text()))
    return cards


def test_a_card_that_comes_is_used_and_one_that_goes_pauses_the_speech(room, cards):
    room.plug("headphones", default=False)
    with device_thread(PortAudioBackend) as app:
        app.thread.choose(None, "headphones")
        app.listen()
        soon(lambda: app.speaker_message)

        cards("headphones")
        soon(lambda: not app.speaker_message)
        app.wait_until_hearing()
        app.play(30)
        assert (app.losses, room.heard().sounds()) == (0, [])

        cards()
        soon(lambda: app.losses == 1 and app.speaker_message)
        app.wait_until_hearing()
        app.play(1)
        room.wait_for_sound(after=room.now())
