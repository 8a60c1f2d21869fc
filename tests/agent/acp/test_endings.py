"""Replies that end otherwise than `end_turn` says, in the shapes that the named agents send."""

import asyncio

import pytest

from saywell.agent.acp.reply import messages, turn
from saywell.app.conversation.tools import Verdict
from saywell.app.ports.agent import Aborted, Finished, Reasoning, Retracted, Text
from saywell.app.speech.marks import Marks
from tests.rig.agents.acp_agent import answers, asks, ends, listens, says, starts, update, waits
from tests.rig.agents.acp_user import written
from tests.rig.waiting import until

WELL = [says("Better."), ends()]
CODEX_FAILS = update("session_info_update", _meta={"codex": {"threadStatus": {"type": "systemError"}}})
CODEX_RETRIES = update("session_info_update", _meta={"codex": {"error": {"willRetry": True}}})
GEMINI_RETRIES = update("agent_thought_chunk", content={"type": "text", "text": "Hm."}, _meta={"retry": True})
GEMINI_RESET = {"retry": True, "reset": True}
SERVER_ERROR = '{"type": "error", "error": {"type": "invalid_request_error", "message": "No such model"}}\n\n'


def read(user):
    marks = Marks()
    for event in user.of(Text, Retracted):
        marks = marks.with_text(event) if isinstance(event, Text) else marks.retracted()
    return marks.end()


@pytest.mark.parametrize("message", [None, "m"])
async def test_late_chunks_belong_to_a_reply_that_broke_off(meet, monkeypatch, tmp_path, message):
    monkeypatch.setattr(turn, "LATE_SECONDS", 5)
    late = [says(" only after the backup.", message), says(" Not now.", message)]
    user = await meet(
        [says("It is safe to delete the folder", message), ends(), waits(tmp_path / "go"), *late]
    )
    reply = asyncio.create_task(user.says())
    await until(lambda: user.of(Text))
    await asyncio.sleep(0.02)
    (tmp_path / "go").touch()
    assert await reply == "It is safe to delete the folder only after the backup. Not now."
    assert user.between == []


async def test_another_message_in_that_moment_is_between_turns(meet, monkeypatch):
    monkeypatch.setattr(turn, "LATE_SECONDS", 0.1)
    user = await meet([says("It is safe to", "1"), ends(), says("The build passed.", "2")])
    assert await user.says() == "It is safe to"
    assert written(user.between) == "The build passed."


@pytest.mark.parametrize("reply", ["It is safe.", "Paris", "- one\n- two", "And so <spoken>Yes.</spoken>"])
async def test_a_whole_reply_does_not_wait(meet, monkeypatch, reply):
    monkeypatch.setattr(turn, "LATE_GAP_SECONDS", 3600)
    monkeypatch.setattr(turn, "LATE_SECONDS", 3600)
    user = await meet([says(reply), ends()])
    assert await asyncio.wait_for(user.says(), 10) == reply


async def test_codexs_error_is_a_failure_that_names_its_cause_and_is_no_part_of_the_response(meet):
    user = await meet([says("I began and", "1"), CODEX_FAILS, says(SERVER_ERROR), ends()], WELL)
    assert (await user.is_told()).endswith("failed: No such model. Try again.")
    assert written(user.events) == "I began and"
    assert await user.says() == "Better."


async def test_so_it_is_when_the_text_comes_first_and_between_turns(meet):
    user = await meet([says(SERVER_ERROR), CODEX_FAILS, ends()], [*WELL, says("It is up."), CODEX_FAILS])
    assert "No such model" in await user.is_told()
    await user.says()
    await until(lambda: len(user.between) == 2)
    assert isinstance(user.between[-1], Aborted)


@pytest.mark.parametrize(
    "meta",
    [
        {"error": "Out of credit"},
        {"maker.example/errorMessage": "Out of credit"},
        {"maker": {"failed": True, "error": {"code": 402, "message": "Out of credit"}}},
    ],
)
async def test_an_error_in_the_results_meta_is_a_failure(meet, meta):
    user = await meet([says("I have started the migration."), answers(stopReason="end_turn", _meta=meta)])
    assert "failed: Out of credit." in await user.is_told()


async def test_other_things_there_are_not(meet):
    meta = {"error": None, "errorCount": 2, "a": {"failed": False, "failure": {"severity": "warning"}}}
    user = await meet([says("Done."), answers(stopReason="end_turn", _meta=meta)])
    assert await user.says() == "Done."


async def test_the_answer_is_the_last_message_that_has_an_id(meet):
    user = await meet([says("I will look.", "1"), says("It is down.", "2"), says("Warning: old."), ends()])
    await user.says()
    assert read(user).final_message == "It is down.\n\nWarning: old."


@pytest.mark.parametrize(
    "attempts",
    [
        [says("It is safe."), GEMINI_RETRIES, says("It is not safe.", _meta=GEMINI_RESET)],
        [says("<spoken>Yes.</spoken>"), says("It is not safe.", _meta=GEMINI_RESET)],
        [says("Yes, it is", "1"), CODEX_RETRIES, says("It is not safe.", "2")],
        [says("It is saf", "1"), says("It", "2"), says(" is not safe.", "2")],
    ],
    ids=["Gemini CLI", "only its reset", "Codex", "Claude Code and OpenCode"],
)
async def test_a_draft_that_the_agent_gave_up_leaves_the_response(meet, attempts):
    user = await meet([*attempts, ends()])
    await user.says()
    assert (read(user).response, read(user).spoken) == ("It is not safe.", None)


@pytest.mark.parametrize(
    ("second", "response", "set_aside"),
    [("It is not safe.", "It is not safe.", "It is saf"), ("e. It is.", "It is safe. It is.", "")],
)
async def test_opencode_starts_over_in_the_same_message_after_a_pause(
    meet, monkeypatch, tmp_path, second, response, set_aside
):
    monkeypatch.setattr(messages, "RETRY_SECONDS", 0.02)
    user = await meet([says("It is saf", "1"), waits(tmp_path / "go"), says(second, "1"), ends()])
    reply = asyncio.create_task(user.says())
    await until(lambda: user.of(Text))
    await asyncio.sleep(0.05)
    (tmp_path / "go").touch()
    await reply
    assert (read(user).response, written(user.events, Reasoning).strip()) == (response, set_aside)


async def test_gemini_has_failed_when_none_of_its_attempts_ended(meet):
    nothing = {"quota": {"token_count": {"input_tokens": 0, "output_tokens": 0}}}
    attempts = [says("It is safe."), GEMINI_RETRIES, says("It is safe.", _meta=GEMINI_RESET)]
    user = await meet([*attempts, answers(stopReason="end_turn", _meta=nothing)])
    assert "no complete reply" in await user.is_told()


@pytest.mark.parametrize("reason", ["cancelled", "end_turn"])
async def test_a_reply_that_a_denial_ends_is_finished(meet, reason):
    user = await meet([starts("a"), starts("b"), asks("a"), listens(), ends(reason)])
    user.verdict = Verdict.DENIED
    await user.says()
    assert user.events[-1] == Finished()


@pytest.mark.parametrize(
    ("verdict", "afterwards"), [(Verdict.APPROVED, []), (Verdict.DENIED, [says("Then I will wait.")])]
)
async def test_a_cancel_that_no_denial_caused_is_still_a_failure(meet, verdict, afterwards):
    user = await meet([asks(), listens(), *afterwards, ends("cancelled")])
    user.verdict = verdict
    assert "cancelled the reply" in await user.is_told()


async def test_a_slash_command_may_print_nothing(meet):
    user = await meet([ends()])
    assert await user.says("/plan") == ""
