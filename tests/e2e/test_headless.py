"""`saywell --headless`, driven by voice in the virtual room, by `ctl`, `notify` and `mcp`."""

import asyncio
import signal
import stat
import threading
import time

import numpy as np
import psutil
from mcp import Client, StdioServerParameters

from tests.rig.agents.mcp_server import stdio
from tests.rig.agents.scripted_model import ScriptedModel, aside, calls, last_user_text, wait
from tests.rig.app import PROGRAM, of_kind, served_by, texts, until
from tests.rig.reruns import real_time_sound, rerun_if_sound_fails
from tests.rig.sound.recordings import AMIABLE, YOUNG_MAN, reading, synthesized, words
from tests.rig.sound.room import RATE, read_wav

LONG = (
    "The report covers three regions and all of them grew during the last quarter. "
    "The northern region grew fastest because two new warehouses opened there in spring. "
    "The southern region was held back by a shortage of drivers during the harvest."
)


def wait_until_listening(room):
    until(lambda: "mic" in room.used_by(), "the microphone")


@rerun_if_sound_fails
def test_talking_over_open_speakers_stops_the_voice_and_the_agent_learns_what_was_heard(saywell, room):
    with (
        # Not by their order: the reader pauses after "He was not", for which the model may be asked early.
        ScriptedModel(lambda body: "Fine." if "made" in last_user_text(body) else LONG) as model,
        saywell.running("--headless", "--listen", *served_by(model)),
    ):
        wait_until_listening(room)
        room.say(reading(YOUNG_MAN))
        saywell.wait_for("played", delivery="playing")
        time.sleep(2)
        interruption = read_wav(reading(AMIABLE))
        said = room.say(interruption * 0.9 / np.abs(interruption).max())  # over the voice, not under it
        saywell.wait_for("played", delivery="heard")
        with real_time_sound():
            assert room.heard(said.start + 1.5).sounds()[0].start > said.end - 0.5
            assert len(texts(saywell.journal(), "heard")) == 2
            assert "even have been made" in words(last_user_text(model.requests[-1]))
    assert '"The report covers' in aside(model.requests[-1])
    assert "southern" not in aside(model.requests[-1])


@rerun_if_sound_fails
def test_a_seconds_thought_in_mid_sentence_is_one_turn_with_both_halves(saywell, room):
    halves = [synthesized(half, RATE) for half in ("Please book a table.", "Make it for a few people.")]
    with (
        ScriptedModel(lambda body: "Booked.") as model,
        saywell.running("--headless", "--listen", *served_by(model)),
    ):
        wait_until_listening(room)
        room.say(reading(YOUNG_MAN))  # once this is answered, all is loaded
        saywell.wait_for("played", delivery="heard")
        time.sleep(2)
        room.say(np.concatenate([halves[0], np.zeros(int(0.4 * RATE), np.float32), halves[1]]))
        with real_time_sound():
            until(lambda: "people" in last_user_text(model.requests[-1]), "the second half")
            assert "book a table" in words(last_user_text(model.requests[-1]))
    assert [message["role"] for message in model.requests[-1]["messages"]].count("user") == 2


def test_only_what_follows_the_wake_word_is_sent_or_stored(saywell, room):
    saywell.configure('[hearing]\nwake_word = "computer"')
    with (
        ScriptedModel(lambda body: "Noon.") as model,  # the voice dips after "what", so it may be asked early
        saywell.running("--headless", "--listen", *served_by(model)),
    ):
        wait_until_listening(room)
        room.say(np.pad(read_wav(reading(YOUNG_MAN)), (0, 2 * RATE)))
        room.say(synthesized("Computer, what time is it?", RATE))
        saywell.wait_for("reply")
    assert words(last_user_text(model.requests[-1])) == "what time is it"
    assert [words(text) for text in texts(saywell.journal(), "heard")] == ["what time is it"]
    assert "young" not in str((model.requests, saywell.journal()))
    logged = ((saywell.home / "saywell.log").read_text() + saywell.output).lower()
    assert not any(word in logged for word in ("young", "what time", "noon"))


def test_a_spoken_approve_lets_the_tool_run(saywell, room):
    saywell.configure(rig=stdio())
    script = [calls("rig__search", query="owls"), "Found them."]
    with ScriptedModel(script) as model, saywell.running("--headless", "--listen", *served_by(model)):
        saywell.run("ctl", "say", "Look for owls")
        until(lambda: saywell.status()["activity"] == "asking", "the request's end")
        room.say(synthesized("I approve.", RATE))
        saywell.wait_for("reply")
    assert of_kind(saywell.journal(), "tool_result")[0]["ok"]


def test_after_a_kill_the_stop_holds_what_waited_is_held_and_nothing_is_sent(saywell):
    never = threading.Event()
    with ScriptedModel([[wait(never)], ["Half", wait(never)], "Third."]) as model:
        with saywell.running("--headless", *served_by(model)) as process:
            saywell.run("ctl", "type", "One")
            until(lambda: model.requests, "the request")
            saywell.run("ctl", "stop")
            assert model.hung_up.wait(30)
            for text in ("Two", "Three"):
                saywell.run("ctl", "type", text)
            saywell.wait_for("wrote")
            process.kill()
            process.wait()
        with saywell.running("--headless", *served_by(model)):
            assert [(u["words"], u["held"]) for u in saywell.status()["waiting"]] == [("Three", True)]
            assert len(model.requests) == 2
            saywell.run("ctl", "resume")
            saywell.wait_for("reply")
    lines = saywell.run("transcript").stdout.splitlines()
    assert lines[:4] == ["You (typed): One", "Stopped", "You (typed): Two", "Response (incomplete): Half"]
    assert lines[5:] == ["You (typed): Three", "Response: Third."]


def test_notifications_are_ambient_a_flood_is_refused_and_files_are_private_and_wordless(saywell, room):
    saywell.env["SAYWELL_API_KEY"] = "sk-swordfish"
    with ScriptedModel(["Marmalade."]) as model, saywell.running("--headless", *served_by(model)):
        saywell.run("notify", "-", stdin="\ufeffThe kettle is on.\r\n")
        assert saywell.wait_for("speech", text="The kettle is on.")["queue"] == "ambient"
        room.wait_for_sound(after=0, timeout=60)
        saywell.run("ctl", "dnd-toggle")
        results = [saywell.run("notify", "Ping", code=None) for _ in range(30)]
        assert [result.returncode for result in results] == [0] * 29 + [1]
        assert "refused" in results[-1].stderr
        saywell.run("ctl", "say", "Porridge")
        saywell.wait_for("reply", text="Marmalade.")
        assert "already running" in saywell.run("--headless", code=1).stderr
        assert not any(stat.S_IMODE(file.stat().st_mode) & 0o077 for file in saywell.home.iterdir())
    logged = (saywell.home / "saywell.log").read_text() + saywell.output
    assert not any(word in logged for word in ("kettle", "Porridge", "Marmalade", "swordfish"))
    assert not any(b"swordfish" in file.read_bytes() for file in saywell.home.iterdir())
    assert "not running" in saywell.run("ctl", "status", code=1).stderr


def test_an_agent_in_a_terminal_speaks_and_asks_through_the_app(saywell):
    saywell.configure("[voice]\nspeak = false")
    server = StdioServerParameters(command=PROGRAM, args=["mcp"], env={"SAYWELL_HOME": str(saywell.home)})

    async def converse():
        async with Client(server) as client:
            await client.call_tool("notify", {"text": "The build passed."})
            asking = asyncio.create_task(client.call_tool("ask", {"question": "Which branch?"}))
            await asyncio.to_thread(until, lambda: saywell.status()["query"], "the question")
            await asyncio.to_thread(saywell.run, "ctl", "say", "The release branch")
            return await asking, await client.call_tool("ask", {"question": "Sure?", "timeout_seconds": 1})

    with ScriptedModel() as model, saywell.running("--headless", *served_by(model)):
        answered, unanswered = asyncio.run(converse())
        assert saywell.status()["query"] == ""
    assert (answered.content[0].text, unanswered.is_error, model.requests) == ("The release branch", True, [])
    assert texts(saywell.journal(), "reply") == ["The build passed.", "Which branch?", "Sure?"]


def test_the_built_in_model_answers_with_nothing_configured_and_does_not_outlive_a_kill(saywell, room):
    with saywell.running("--headless") as process:
        saywell.run("ctl", "say", "What is the capital of France?")
        speech = saywell.wait_for("speech")
        assert (speech["source"], "Paris" in speech["text"]) == ("authored", True)
        saywell.wait_for("played", delivery="heard")
        children = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(signal.SIGKILL)
        process.wait()
    assert children
    until(
        lambda: not any(child.is_running() and child.status() != "zombie" for child in children), "their end"
    )
