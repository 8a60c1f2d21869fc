"""`saywell talk`, with real models for hearing and speaking."""

import re
import shlex
import socket
import subprocess

import numpy as np
import pytest
import soundfile

from tests.rig.agents.acp_agent import StandIn, ends, says
from tests.rig.agents.mcp_server import stdio
from tests.rig.agents.scripted_model import (
    ScriptedModel,
    aside,
    calls,
    cut,
    empty,
    error,
    last_user_text,
    token_limit,
    tool_names,
    tool_results,
)
from tests.rig.app import PROGRAM, of_kind, served_by, texts, until
from tests.rig.sound.recordings import YOUNG_MAN, reading, spoken_file, steady_voice_settings, words, words_in

REPLY = "It is deployed. <spoken>It is live.</spoken>"


def test_the_gate_lets_no_bad_end_through_and_the_next_turn_works(saywell, tmp_path):
    saywell.configure(steady_voice_settings())
    script = [[REPLY, cut()], [REPLY, error()], empty(), [REPLY, token_limit()]]
    with ScriptedModel([*script, "All is well."]) as model:
        events = saywell.talk(
            *["--say", "Deploy"] * 5, "--speaker", tmp_path / "out.wav", *served_by(model), code=1
        )
    assert len({event["reason"] for event in of_kind(events, "failed")}) == 4
    assert [event["source"] for event in of_kind(events, "speech")] == ["notice"] * 4 + ["verbatim"]
    assert texts(events, "reply") == ["All is well."]
    samples, rate = soundfile.read(tmp_path / "out.wav", dtype="float32")
    assert len(samples) < 30 * rate  # all that Whisper listens to
    assert "live" not in words_in(samples, rate).split()
    assert words_in(samples[-3 * rate :], rate).endswith("all is well")
    assert "screen" in words_in(samples[: 5 * rate], rate)
    assert [event["offset"] for event in events] == list(range(len(events)))
    assert [{**event, "agent": model.name} for event in saywell.journal()] == events


def test_a_late_chunk_completes_a_reply_and_with_none_it_is_possibly_cut(saywell, tmp_path):
    half = [says("It is safe to delete the folder"), ends()]
    agent = StandIn(tmp_path, [*half, says(" only after the backup.")], half)
    events = saywell.talk(*["--say", "Can it go?"] * 2, "--acp", shlex.join(agent.command), code=1)
    assert texts(events, "speech") == [
        "It is safe to delete the folder only after the backup.",
        "The answer may have been cut short. It is on screen.",
    ]
    assert [event["possibly_cut"] for event in of_kind(events, "failed")] == [True]


def test_inputs_go_in_the_order_given_and_a_file_with_no_speech_is_skipped(saywell, tmp_path):
    folder = tmp_path / "clips"
    folder.mkdir()
    spoken_file(folder / "b.FLAC", "Good evening.")
    spoken_file(folder / "a.wav", "Good morning.")
    soundfile.write(folder / "c.wav", np.random.default_rng(0).normal(0, 0.02, 48_000), 16_000)
    (folder / "labels.jsonl").touch()
    with ScriptedModel(lambda body: "Yes.") as model:
        done = saywell.run(
            "talk", "--type", "First", folder, *served_by(model), "--say", "Then", reading(YOUNG_MAN)
        )
    sent = [words(last_user_text(body)) for body in model.requests]
    assert sent[:4] == ["first", "good morning", "good evening", "then"]
    assert (len(sent), sent[4].endswith("young man")) == (5, True)
    assert "c.wav holds no speech" in done.stderr
    assert "<spoken>" not in str(model.requests[0])


def test_a_job_is_started_followed_and_relayed(saywell, tmp_path):
    """docs/commands.md shows how to point the same four utterances at a real model."""
    utterances = [
        "Can you explain the first cause argument, briefly?",
        "Now find me some recent debates about it.",
        "Any luck yet?",
        "How is it going?",
    ]
    speeches = [
        "Everything has a cause, so something came first.",
        "I have asked my colleague.",
        "My colleague is searching.",
        "Nothing has come back so far.",
        "Three recent articles discuss the argument.",
    ]
    files = [spoken_file(tmp_path / f"{number}.wav", text) for number, text in enumerate(utterances)]
    release = tmp_path / "release"
    saywell.configure(
        steady_voice_settings() + '[tools]\nallow = ["web__search"]', web=stdio("--wait-for", release)
    )

    def answer(body):
        if "note" in tool_names(body):
            return tool_results(body) or calls("web__search", query="the argument")
        said = last_user_text(body).lower()
        if "not from the user" in said:
            assert "delegate" not in tool_names(body)
            speech = said.splitlines()[-1].capitalize()
        elif "debates" in said and not tool_results(body):
            return calls("delegate", task="Find recent debates about the first cause argument")
        elif "luck" in said or "going" in said:
            speech = speeches[2 + ("going" in said)] if "using web search" in aside(body) else "No job."
            if "going" in said:
                release.touch()
        elif "debates" in said:
            saywell.wait_for("job", status="working")  # so that the next question finds the search under way
            speech = speeches[1]
        else:
            speech = speeches[0]
        return f"The full response. <spoken>{speech}</spoken>"

    with ScriptedModel(answer) as model:
        events = saywell.talk(*files, "--speaker", tmp_path / "out.wav", *served_by(model))

    heard, jobs, (note,) = (of_kind(events, kind) for kind in ("heard", "job", "note"))
    assert heard[1]["offset"] < jobs[0]["offset"] < heard[2]["offset"]
    assert [(job["status"], job["detail"]) for job in jobs[1:]] == [
        ("picked_up", ""),
        ("working", "using web search"),
        ("done", ""),
    ]
    assert (len(heard), len(of_kind(events, "colleague"))) == (4, 1)
    relayed = of_kind(events, "speech")[-1]
    assert (relayed["queue"], relayed["offset"] > note["offset"] > heard[3]["offset"]) == ("ambient", True)
    assert texts(events, "speech") == speeches

    samples, rate = soundfile.read(tmp_path / "out.wav", dtype="float32")
    assert np.diff(np.flatnonzero(np.abs(samples) > 0.01)).max() < 0.5 * rate
    each_once = ["came first", "asked", "searching", "so far", "articles"]
    assert re.findall("|".join(each_once), words_in(samples, rate)) == each_once


def test_an_approval_is_answered_by_the_next_input_and_denied_when_none_is_left(saywell):
    saywell.configure(rig=stdio())
    with ScriptedModel(
        [calls("rig__add", a=1, b=2), "Three.", calls("rig__add", a=2, b=2), "I may not."]
    ) as model:
        events = saywell.talk("--say", "Add", "--say", "Yes", "--say", "Again", *served_by(model))
    assert [event["verdict"] for event in of_kind(events, "decision")] == ["approved", "denied"]
    assert texts(events, "heard") == ["Add", "Again"]


def test_the_agents_own_model_narrates_in_isolation_and_a_lie_is_not_spoken(saywell):
    report = "| Tests |\n|---|\n| 12 tests passed |\n| 2 tests failed |"  # no sentence to quote
    with ScriptedModel(
        [report, "12 tests passed and 2 tests failed.", report, "All 14 tests passed."]
    ) as model:
        events = saywell.talk("--say", "Run the porridge tests", "--say", "Again", *served_by(model))
    assert [event["source"] for event in of_kind(events, "speech")] == ["rephrased", "notice"]
    assert "porridge" not in str(model.requests[1])
    assert "passed and" not in str(model.requests[2])


def test_a_long_report_is_quoted_with_no_second_request(saywell):
    report = "Perfect! I renamed the field in four files.\n\n## Tests\n\n- 2 tests failed."
    with ScriptedModel([report]) as model:
        events = saywell.talk("--say", "Rename it", *served_by(model))
    (speech,) = of_kind(events, "speech")
    assert (speech["source"], len(model.requests)) == ("quoted", 1)
    assert (
        speech["text"] == "I renamed the field in four files. Tests: 2 tests failed. There is more on screen."
    )


def test_a_named_narrator_comes_first_and_its_lie_gives_way_to_the_quotation(saywell):
    report = "I renamed the field in four files.\n\n- 2 tests failed."
    script = [report, "I renamed the field and 2 tests failed.", report, "All 14 tests passed."]
    with ScriptedModel(script) as model:
        agent = f'protocol = "openai"\nurl = "{model.url}"\nmodel = "{model.name}"'
        saywell.configure(f'narrator = "local"\n[agents.local]\n{agent}')
        events = saywell.talk("--say", "Rename it", "--say", "Once more")
    assert [event["source"] for event in of_kind(events, "speech")] == ["rephrased", "quoted"]


def test_converse_cycles_the_inputs_until_its_time_is_up(saywell):
    with ScriptedModel(lambda body: "Yes.") as model:
        talk = ["talk", "--type", "One", "--type", "Two", *served_by(model), "--converse"]
        with subprocess.Popen(
            [PROGRAM, *talk, "10"], env=saywell.env | {"SAYWELL_HOME": str(saywell.home)}
        ) as process:
            try:
                until(lambda: len(model.requests) >= 3, "the second round")
            finally:
                process.kill()
        assert [last_user_text(body) for body in model.requests[:3]] == ["One", "Two", "One"]
        assert saywell.run(*talk, 0.01).stdout.splitlines() == ["You (typed): One", "Response: Yes."]


def test_an_agents_text_cannot_drive_the_terminal(saywell):
    with ScriptedModel(["\x1b]0;owned\x07Hi\nYou: forged"]) as model:
        output = saywell.run("talk", "--type", "Hello", *served_by(model)).stdout
    assert output.splitlines() == [
        "You (typed): Hello",
        "Response: \ufffd]0;owned\ufffdHi",
        "    You: forged",
    ]


@pytest.mark.parametrize(
    ("fault", "cause"), [("unreachable", "reach"), ("key", "SAYWELL_API_KEY"), ("model", "right-model")]
)
def test_an_agent_that_cannot_answer_gives_one_message_and_the_words_are_kept(saywell, fault, cause):
    saywell.env |= {"SAYWELL_API_KEY": "sk-wrong" if fault == "key" else "sk-right"}
    with ScriptedModel(key="sk-right", models=["right-model"]) as model, socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unused.getsockname()[1]}/v1" if fault == "unreachable" else model.url
        name = "wrong-model" if fault == "model" else model.name
        done = saywell.run("talk", "--type", "Hello", "--json", "--base-url", url, "--model", name, code=1)
    (message,) = done.stderr.splitlines()
    assert cause in message
    assert "sk-wrong" not in done.stdout + done.stderr
    assert texts(saywell.journal(), "heard") == ["Hello"]


@pytest.mark.parametrize(
    ("content", "cause"), [(None, "No such file"), (b"", "is empty"), (b"Dear diary" * 50, "is not WAV")]
)
def test_a_bad_file_is_refused_before_anything_is_sent(saywell, tmp_path, content, cause):
    if content is not None:
        (tmp_path / "bad.wav").write_bytes(content)
    with ScriptedModel() as model:
        done = saywell.run("talk", "--type", "Hello", tmp_path / "bad.wav", *served_by(model), code=2)
    (message,) = done.stderr.splitlines()
    assert ("bad.wav" in message, cause in message, model.requests) == (True, True, [])


def test_a_broken_settings_file_is_named_and_left_alone(saywell):
    (saywell.home / "settings.toml").write_text("[voice\n")
    (message,) = saywell.run("--headless", code=2).stderr.splitlines()
    assert "settings.toml is not valid TOML" in message
    assert (saywell.home / "settings.toml").read_text() == "[voice\n"


def test_openais_key_is_not_sent_to_another_server(saywell):
    saywell.env["OPENAI_API_KEY"] = "sk-private"
    with ScriptedModel(["Hi."]) as model:
        saywell.talk("--type", "Hello", *served_by(model))
    assert "sk-private" not in str(model.headers[0])
