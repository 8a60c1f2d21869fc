"""The real process, models and sound server, and a window under Xvfb."""

import subprocess
import sys
import threading
import time
from contextlib import ExitStack

from tests.rig.agents.mcp_server import stdio
from tests.rig.agents.scripted_model import (
    ScriptedModel,
    calls,
    cut,
    last_user_text,
    system_text,
    tool_names,
    tool_results,
    wait,
)
from tests.rig.app import of_kind, served_by, texts, until
from tests.rig.reruns import real_time_sound, rerun_if_sound_fails
from tests.rig.sound import recordings
from tests.rig.sound.recordings import YOUNG_MAN, reading, steady_voice_settings, words_in
from tests.rig.sound.room import RATE

RESPONSE = "That line is from a novel about two sisters."
REPLY = f"{RESPONSE}\n\n<spoken>It is from a famous book.</spoken>"


def played(room, since):
    time.sleep(0.3)  # the last samples are still on their way through the sound server
    recording = room.heard(since)
    sounds = recording.sounds()
    first, last = (int((time - recording.start) * RATE) for time in (sounds[0].start, sounds[-1].end))
    return words_in(recording.samples[max(0, first - RATE // 4) : last + RATE // 4], RATE)


def check_the_turn(saywell, window, room, model, said):
    window.wait_for("cardDelivery", "Heard")
    (heard,) = texts(saywell.journal(), "heard")
    with real_time_sound():
        assert recordings.words(heard).startswith("he was not")
        assert recordings.words(heard).endswith("young man")
    assert last_user_text(model.requests[-1]) == heard == window.wait_for("words")["text"]
    assert "<spoken>" in system_text(model.requests[-1])
    response, card = window.wait_for("response"), window.wait_for("cardText")
    assert (response["text"], card["text"]) == (RESPONSE, "It is from a famous book.")
    assert response["x"] < card["x"]
    with real_time_sound():
        assert played(room, since=said.end).endswith("it is from a famous book")


@rerun_if_sound_fails
def test_holding_the_hotkey_over_a_persons_voice_brings_the_answer_to_screen_and_speaker(
    saywell, room, display
):
    saywell.configure(steady_voice_settings())
    with ScriptedModel([REPLY]) as model, saywell.window(display, *served_by(model)) as window:
        assert not saywell.status()["microphone_open"]
        assert room.pactl("list", "short", "source-outputs").count("protocol-native") == 1  # the room's own
        with display.holding("ctrl+alt+space"):
            until(
                lambda: room.pactl("list", "short", "source-outputs").count("protocol-native") == 2, "the mic"
            )
            said = room.say(reading(YOUNG_MAN))
        check_the_turn(saywell, window, room, model, said)


@rerun_if_sound_fails
def test_hands_free_the_words_show_live_and_the_open_speakers_start_no_turn(saywell, room, display):
    saywell.configure(steady_voice_settings())
    # The reader pauses after "He was not", for which the model may be asked early.
    with ScriptedModel(lambda body: REPLY) as model, saywell.window(display, *served_by(model)) as window:
        window.click("listen")
        window.wait_for("status", "Listening")
        until(lambda: "mic" in room.used_by(), "the microphone")
        said = room.say(reading(YOUNG_MAN))
        check_the_turn(saywell, window, room, model, said)
        time.sleep(2)
        with real_time_sound():
            assert texts(saywell.journal(), "heard") == [last_user_text(model.requests[-1])]

        with display.holding("ctrl+alt+space"):
            until(
                lambda: room.say(reading(YOUNG_MAN)) and window.widgets("liveWords")[0]["text"], "live words"
            )


@rerun_if_sound_fails
def test_read_full_response_speaks_a_typed_turn_and_reopening_shows_it_in_silence(saywell, room, display):
    saywell.configure(steady_voice_settings())
    with ScriptedModel([RESPONSE]) as model:
        with saywell.window(display, *served_by(model)) as window:
            window.send("Where is that from?")
            window.wait_for("response", RESPONSE)
            assert room.heard().sounds() == []
            window.click("readFull")
            room.wait_for_sound(after=0, timeout=60)
            until(lambda: saywell.status()["activity"] == "idle", "the reading's end")
            with real_time_sound():
                assert played(room, since=0) == recordings.words(RESPONSE)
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


def test_a_mornings_work_with_the_line_a_job_two_agents_and_the_list_of_conversations(
    saywell, display, tmp_path
):
    def answer(body):
        said = last_user_text(body)
        if "note" in tool_names(body) or said.endswith("Think"):
            return wait(threading.Event())
        if said.endswith("Research it") and not tool_results(body):
            return calls("delegate", task="Find debates")
        return f"{body['model']} answers {said.split()[-1]}."

    def answer_dialog(keys, title, text):
        display.press(keys)
        display.focus(display.wait_for_window(title))
        display.type(text)
        display.press("Return")
        display.wait_until_gone(title)
        display.focus(main)

    with ScriptedModel(answer) as model:
        agents = (
            f'[agents.{name}]\nprotocol = "openai"\nurl = "{model.url}"\nmodel = "{name}"' for name in "ab"
        )
        saywell.configure("\n".join(('agent = "a"', *agents)), rig=stdio())
        with saywell.window(display) as window:
            main = display.wait_for_window()
            for text in ("Think", "Forget this"):
                window.send(text)
            window.click("discard")
            window.wait_for("outcome", "Withdrawn")
            window.send("Talk about Lisbon")
            window.click("stopAndSend")
            window.wait_for("response", "a answers Lisbon.")

            window.send("Research it")
            window.click("jobsTitle")
            window.click("cancelJob")
            window.wait_for("jobStatus", "Cancelled")

            window.click("agentMenu")
            display.press("Down", "Down", "Return")
            window.wait_for("welcome")
            window.send("Hello")
            window.wait_for("response", "b answers Hello.")
            window.wait_for("conversationList", "a|Think|b|Hello")

            display.press("ctrl+f")
            display.type("lisbon")
            until(lambda: window.wait_for("conversationList")["text"] == "Think", "the search")
            display.press("Return")
            window.wait_for("response", "a answers Lisbon.")
            window.click("clearSearch")
            window.wait_for("conversationList", "Hello")

            answer_dialog("F2", "Rename", "Trip")
            window.wait_for("conversationList", "Trip")
            answer_dialog("ctrl+s", "Export", f"{tmp_path}/trip")
            until((tmp_path / "trip.md").exists, "the export")

            display.press("ctrl+n")
            window.wait_for("welcome")
            display.press("ctrl+f", "Down", "End", "Delete")
            window.click("agree")
            until(lambda: window.wait_for("conversationList")["text"] == "Trip", "the deletion")
    assert "a answers Lisbon." in (tmp_path / "trip.md").read_text()
    assert "Forget this" not in str(model.requests)


def test_a_reviewed_transcript_is_answered_aloud_with_the_sentence_marked_paused_and_skipped(
    saywell, room, display
):
    first, second = (
        "It is from a famous book, which many people have read at school and more have seen as a film.",
        "Jane Austen wrote it.",
    )
    reply = f"{RESPONSE}\n\n<spoken>{first} {second}</spoken>"
    saywell.configure()
    with ScriptedModel([reply]) as model, saywell.window(display, *served_by(model)) as window:

        def wait_for_mark(sentence):
            until(lambda: window.wait_for("cardText")["marked"] == sentence, f"the mark on {sentence!r}")

        window.click("review")
        display.press("ctrl+t")
        window.wait_for("microphone", "open")
        until(lambda: "mic" in room.used_by(), "the microphone")
        room.say(reading(YOUNG_MAN))
        display.press("ctrl+t")
        window.wait_for("input", "young man")
        assert model.requests == []
        display.press("Return")
        wait_for_mark(first)
        display.press("ctrl+p")
        window.wait_for("status", "Paused")
        display.press("alt+Up")
        until(lambda: "speed = 1.1" in (saywell.home / "settings.toml").read_text(), "the speed to be kept")
        window.click("skip")
        wait_for_mark(second)


def test_the_window_takes_a_turn_while_the_users_shell_is_still_starting(saywell, display, tmp_path):
    shell = tmp_path / "shell"
    shell.write_text('#!/bin/sh\nuntil [ -e "$0.go" ]; do sleep 0.05; done\ntouch "$0.answered"\n')
    shell.chmod(0o700)
    saywell.env = display.env(saywell.env) | {"SHELL": str(shell), "SAYWELL_HOME": str(saywell.home)}
    patient = "from saywell.app.system import search_path; search_path.SHELL_SECONDS = 600"
    program = [sys.executable, "-P", "-c", f"{patient}; from saywell.app.main.cli import main; main()"]
    with (
        ScriptedModel(["Hello."]) as model,
        subprocess.Popen([*program, *served_by(model)], env=saywell.env, stderr=subprocess.DEVNULL) as app,
        ExitStack() as at_the_end,
    ):
        at_the_end.callback(app.kill)
        try:
            display.focus(display.wait_for_window("Saywell"))
            display.type("Hi")
            display.press("Return")
        finally:
            shell.with_suffix(".go").touch()
        assert last_user_text(until(lambda: model.requests, "the request")[0]) == "Hi"
    assert shell.with_suffix(".answered").exists()
