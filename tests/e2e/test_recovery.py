"""One `saywell --headless --listen` lives through a bad day, and answers the next question each time."""

import time

import pytest

from tests.rig.agents.scripted_model import ScriptedModel, last_user_text
from tests.rig.app import of_kind, served_by, until
from tests.rig.reruns import real_time_sound, rerun_if_sound_fails
from tests.rig.sound.recordings import synthesized, words
from tests.rig.sound.room import RATE, Room

# After this long, speech is a new turn and not the rest of the last one.
REOPENING = 2.0


@pytest.fixture
def room(saywell):
    """With no echo, which would have to be learned anew for each device."""
    with Room() as room:
        saywell.env = room.env
        yield room


class Day:
    def __init__(self, saywell, room, model):
        self.saywell, self.room, self.model = saywell, room, model
        self.question = synthesized("What time is it?", RATE)
        self.asked = 0
        self.last_asked = 0.0

    def uses(self, *devices):
        until(lambda: self.room.used_by() == set(devices), f"streams on {devices}")

    def complains(self, text):
        until(lambda: text in " ".join(self.saywell.status()["problems"]), text)

    def is_answered(self):
        time.sleep(max(0, self.last_asked + REOPENING + 0.5 - time.monotonic()))
        said = self.room.say(self.question)
        self.asked, self.last_asked = self.asked + 1, time.monotonic()
        self.room.wait_for_sound(after=said.end, timeout=60)
        until(lambda: len(self.model.requests) >= self.asked, "the question")
        until(lambda: self.saywell.status()["activity"] == "listening", "the answer's end")
        with real_time_sound():
            assert words(last_user_text(self.model.requests[-1])) == "what time is it"
        assert (len(self.model.requests), self.saywell.status()["problems"]) == (self.asked, [])


@rerun_if_sound_fails
def test_the_next_question_is_answered_whatever_befalls_the_devices(saywell, room):
    saywell.configure("[hearing]\nask_early = false")  # so that each question is one request
    with ScriptedModel(lambda body: "Noon.") as model:
        day = Day(saywell, room, model)
        with saywell.running("--headless", "--listen", *served_by(model)):
            day.uses("mic", "speaker")
            room.unplug("mic")
            day.complains("No microphone")
            room.unplug("speaker")
            room.plug("speaker")
            room.plug("mic")
            day.uses("mic", "speaker")
            day.is_answered()

            room.plug("other_mic")
            room.plug("other_speaker")
            day.uses("other_mic", "other_speaker")
            day.is_answered()

            room.stop()
            day.complains("sound server")
            room.start()
            day.uses("mic", "speaker")
            day.is_answered()

            room.freeze()
            day.complains("sound server")
            room.thaw()
            day.uses("mic", "speaker")
            day.is_answered()

            lost_headphones_pause_the_speech(saywell, room, day)
            a_call_suspends_listening_and_holds_a_notification(saywell, room, day)
            day.is_answered()

            room.freeze()  # and it still quits
    assert of_kind(saywell.journal(), "failed") == []


def lost_headphones_pause_the_speech(saywell, room, day):
    room.plug("headphones")
    day.uses("mic", "headphones")
    saywell.run("notify", "The report covers three regions, and all of them grew during the last quarter.")
    until(lambda: saywell.status()["activity"] == "speaking", "the notification")
    since = room.now()
    room.unplug("headphones")
    until(lambda: saywell.status()["playback"]["paused"], "the pause")
    day.uses("mic", "speaker")
    time.sleep(0.8)
    with real_time_sound():
        assert (
            sum(sound.end - sound.start for sound in room.heard(since).sounds()) < 0.02
        )  # the player's fade
    saywell.run("ctl", "stop")


def a_call_suspends_listening_and_holds_a_notification(saywell, room, day):
    with room.recorder():
        until(lambda: saywell.status()["discretion"] == ["call"], "the call to be noticed")
        since = room.now()
        saywell.run("notify", "Done.")
        room.say(day.question)
        assert "mic" not in room.used_by()
        assert (saywell.status()["ambient_waiting"], room.heard(since).sounds()) == (1, [])
    room.wait_for_sound(after=since, timeout=30)
    until(lambda: saywell.status()["activity"] == "listening", "listening to go on")
