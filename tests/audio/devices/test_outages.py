"""The sound server dies or freezes, or the machine sleeps."""

import threading
from unittest.mock import MagicMock

import psutil
import pytest

from saywell.app.ports.audio import AudioError
from saywell.audio.devices import probes
from tests.rig.sound.device_thread import LISTENING, device_thread, soon, tone


def held():
    """Not the room's own pipes and threads, which come and go with its server."""
    threads = [thread for thread in threading.enumerate() if thread.name.startswith("sound")]
    return len(threads), psutil.Process().num_fds()


def test_a_server_that_dies_again_and_again_is_found_each_time_and_nothing_piles_up(room, app):
    app.listen()
    app.play(60)
    threads, descriptors = held()
    for _ in range(3):
        room.stop()
        soon(lambda: "sound server is not answering" in app.trouble)
        with pytest.raises(AudioError, match="sound server"):
            app.thread.speaker_open().result(20)
        room.start()
        app.wait_until_hearing()
        room.wait_for_sound(after=room.now())
    room.say(tone(0.2))
    soon(lambda: app.pipeline.peak > 0.2 and not app.trouble)
    assert (app.losses, app.pipeline.mode) == (0, LISTENING)
    soon(lambda: held()[0] <= threads and held()[1] <= descriptors)


def test_a_frozen_server_holds_nothing_up_and_is_left_when_it_is_killed(room):
    with device_thread() as app:
        app.listen()
        room.freeze()
        soon(lambda: "sound server is not answering" in app.trouble)
        for _ in range(50):  # were each to wait for the server, this would take minutes
            app.thread.set(speaker=True, hearing=LISTENING)
        with pytest.raises(AudioError, match="sound server"):
            app.thread.speaker_open().result(20)
        room.stop()
        room.start()
        app.wait_until_hearing()

        room.freeze()
        with pytest.raises(AudioError, match="sound server"):
            probes.speakers()
    assert not {"sound", "sound stream"} & {thread.name for thread in threading.enumerate()}


def test_after_sleep_both_streams_are_new(room, app):
    def streams():
        lines = (room.pactl("list", "short", kind) for kind in ("sink-inputs", "source-outputs"))
        return {line for each in lines for line in each.splitlines()}

    app.listen()
    soon(lambda: room.used_by() == {"mic", "speaker"})
    before = streams()
    app.thread.reopen()
    soon(lambda: len(streams() - before) == 2 and len(streams()) == len(before))
    app.wait_until_hearing()
    assert (app.losses, app.troubles) == (0, [])


def test_any_error_in_opening_the_speaker_reaches_whoever_waits_for_it():
    backend = MagicMock(**{"devices.side_effect": KeyError})
    with device_thread(lambda: backend) as app, pytest.raises(KeyError):
        app.thread.speaker_open().result(20)
