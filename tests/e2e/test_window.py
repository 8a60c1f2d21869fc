"""The real process, models and sound server, and a window under Xvfb."""

import time

import pytest

from tests.rig import recordings
from tests.rig.app import of_kind, served_by, texts, until
from tests.rig.mcp_server import stdio
from tests.rig.recordings import YOUNG_MAN, reading, sounds_like, words_in
from tests.rig.room import RATE
from tests.rig.scripted_model import ScriptedModel, calls, cut, last_user_text, system_text

# Piper never says a sentence twice alike, and a busy machine can starve sound that runs in real time.
pytestmark = pytest.mark.flaky(reruns=1)

RESPONSE = "That line is from a novel by Jane Austen."
REPLY = f"{RESPONSE}\n\n<spoken>It is from a famous book.</spoken>"


def played(room, since):
    recording = room.heard(since)
    sounds = recording.sounds()
    first, last = (int((time - recording.start) * RATE) for time in (sounds[0].start, sounds[-1].end))
    return words_in(recording.samples[max(0, first - RATE // 4) : last + RATE // 4], RATE)


def check_the_turn(saywell, window, room, model, said):
    window.wait_for("cardDelivery", "Heard")
    (heard,) = texts(saywell.journal(), "heard")
    assert recordings.words(heard).startswith("he was not")
    assert recordings.words(heard).endswith("young man")
    assert last_user_text(model.requests[0]) == heard == window.wait_for("words")["text"]
    assert "<spoken>" in system_text(model.requests[0])
    response, card = window.wait_for("response"), window.wait_for("cardText")
    assert (response["text"], card["text"]) == (RESPONSE, "It is from a famous book.")
    assert response["x"] < card["x"]
    time.sleep(0.3)
    assert sounds_like(played(room, since=said.end), "It is from a famous book.")


def test_holding_the_hotkey_over_a_persons_voice_brings_the_answer_to_screen_and_speaker(
    saywell, room, display
):
    with ScriptedModel([REPLY]) as model, saywell.window(display, *served_by(model)) as window:
        assert not saywell.status()["microphone_open"]
        assert room.pactl("list", "short", "source-outputs").count("protocol-native") == 1  # the room's own
        with display.holding("ctrl+alt+space"):
            until(
                lambda: room.pactl("list", "short", "source-outputs").count("protocol-native") == 2, "the mic"
            )
            said = room.say(reading(YOUNG_MAN))
        check_the_turn(saywell, window, room, model, said)


def test_hands_free_the_words_show_live_and_the_open_speakers_start_no_turn(saywell, room, display):
    with ScriptedModel([REPLY]) as model, saywell.window(display, *served_by(model)) as window:
        window.click("listen")
        window.wait_for("status", "Listening")
        time.sleep(1)
        said = room.say(reading(YOUNG_MAN))
        check_the_turn(saywell, window, room, model, said)
        time.sleep(2)
        assert len(model.requests) == 1

        with display.holding("ctrl+alt+space"):
            until(
                lambda: room.say(reading(YOUNG_MAN)) and window.widgets("liveWords")[0]["text"], "live words"
            )


def test_read_full_response_speaks_a_typed_turn_and_reopening_shows_it_in_silence(saywell, room, display):
    with ScriptedModel([RESPONSE]) as model:
        with saywell.window(display, *served_by(model)) as window:
            window.send("Where is that from?")
            window.wait_for("response", RESPONSE)
            assert room.heard().sounds() == []
            window.click("readFull")
            room.wait_for_sound(after=0, timeout=60)
            until(lambda: saywell.status()["activity"] == "idle", "the reading's end")
            time.sleep(0.3)
            assert sounds_like(played(room, since=0), RESPONSE)
        closed, before = room.now(), saywell.journal()
        with saywell.window(display, *served_by(model)) as window:
            window.wait_for("response", RESPONSE)
            saywell.run()  # a second start only raises the window
        assert (room.heard(closed).sounds(), len(model.requests), saywell.journal()) == ([], 1, before)


def test_with_no_sound_devices_the_window_says_so_and_typing_still_works(saywell, display):
    saywell.configure(rig=stdio())
    script = [["Half an", cut()], calls("rig__add", a=2, b=3), "Five."]
    with ScriptedModel(script) as model, saywell.window(display, *served_by(model), "--listen") as window:
        assert "Typing still works" in window.wait_for("problemText", "No microphone")["text"]
        window.send("Add two and three")
        window.wait_for("failure")
        window.click("retry")
        window.wait_for("approvalCall", "b: 3")
        window.click("alwaysAllow")
        window.wait_for("response", "Five.")
    assert of_kind(saywell.journal(), "tool_result")[0]["output"] == "5"
    assert 'allow = ["rig__add"]' in (saywell.home / "settings.toml").read_text()
