import asyncio
import logging
import sys

import pytest

from saywell.agent.acp import client
from saywell.agent.acp.launch import program
from saywell.agent.acp.reply import ambient, turn
from saywell.agent.tools.config import McpServer
from saywell.app.conversation.tools import Plan, ToolResult, Verdict
from saywell.app.ports.agent import Aborted, Finished, Reasoning, Text
from tests.rig.agents.acp_agent import (
    StandIn,
    amends,
    answers,
    asks,
    complains,
    completes,
    ends,
    errs,
    exits,
    hangs,
    listens,
    prints,
    says,
    starts,
    thinks,
    update,
    waits,
)
from tests.rig.agents.acp_user import written
from tests.rig.waiting import until

WELL = [says("Better."), ends()]


async def test_the_words_and_the_voice_instructions_are_separate_blocks(meet):
    user = await meet(WELL, WELL)
    await user.says("Is it up?", voice=True)
    await user.says("/review")
    (words, aside), typed = (params["prompt"] for params in user.peer.noted("params")[-2:])
    assert (words, typed) == ({"type": "text", "text": "Is it up?"}, [{"type": "text", "text": "/review"}])
    assert "this reply only" in aside["text"]
    assert "<spoken>" in aside["text"]


@pytest.mark.parametrize(
    ("steps", "response"),
    [
        ([says("On", "1"), says("e.", "1"), says("Two.", "2")], "One.\n\nTwo."),
        ([says("One."), starts(), completes(), says("Two.")], "One.\n\nTwo."),
        ([says("One."), thinks("Hm."), says("Two.")], "One.\n\nTwo."),
        ([starts(), says("On"), completes(), says("e.")], "One."),
        ([says("\ud83d"), says("\ude00 \ud800!")], "😀 \ufffd!"),
        ([says("A subagent's.", session="another"), says("Mine.")], "Mine."),
    ],
    ids=["by id", "by a call", "by a thought", "not by a call's end", "split character", "not a subagent's"],
)
async def test_messages_are_kept_apart_and_their_pieces_together(meet, steps, response):
    user = await meet([*steps, ends()])
    assert await user.says() == response


async def test_plans_and_reasoning_are_not_the_response(meet):
    entries = [{"content": "Look", "status": "in_progress", "priority": "high"}]
    user = await meet([thinks("Hm."), update("plan", entries=entries), *WELL])
    assert await user.says() == "Better."
    assert user.of(Reasoning, Plan) == [Reasoning("Hm."), Plan((("Look", "in_progress"),))]


async def test_a_reply_ends_exactly_at_its_response_even_within_one_write(meet):
    user = await meet([*(says(f"{n}. ") for n in range(500)), ends(), says("Afterwards.")], WELL)
    assert (await user.says()).split() == [f"{n}." for n in range(500)]
    assert await user.says() == "Better."
    assert user.between == [Text("Afterwards."), Finished()]


async def test_what_is_unknown_is_ignored_and_reaches_neither_log_nor_terminal(meet, caplog, capfd):
    caplog.set_level(logging.DEBUG)
    odd = [prints("Loaded secret"), prints("[1]"), complains("secret"), update("horoscope", sign="secret")]
    odd += [prints('{"jsonrpc": "2.0", "method": "_vendor/news", "params": {"a": "secret"}}')]
    odd += [prints('{"jsonrpc": "2.0", "id": 7, "method": "fs/read_text_file", "params": {}}'), listens()]
    user = await meet([*odd, *WELL])
    assert await user.says() == "Better."
    assert "secret" not in caplog.text + "".join(capfd.readouterr())


async def test_a_line_of_two_megabytes_arrives_whole(meet):
    user = await meet([says("é\u2028" * 200_000), ends()])
    assert await user.says() == "é\u2028" * 200_000


@pytest.mark.parametrize(
    ("ending", "message"),
    [
        ([ends("max_tokens")], "token limit"),
        ([ends("max_turn_requests")], "limit of steps"),
        ([ends("refusal")], "refused"),
        ([ends("cancelled")], "cancelled the reply"),
        ([ends("bored")], "without saying that it was complete"),
        ([answers()], "without saying that it was complete"),
        ([starts(), ends()], "tool call that never ran"),
        (
            [errs("Internal error", data={"details": "429 Too many requests"})],
            "failed: 429 Too many requests.",
        ),
        ([errs("Authentication required", code=-32000)], "needs you to log in"),
        ([errs("Internal error: Incorrect API key provided: hunter2")], "in a terminal, then try again."),
        ([exits(3)], "exited with code 3"),
        ([prints('{"jsonrpc": "2.0", "meth'), ends()], "broken message"),
        ([prints("y", times=2000)], "not the protocol"),
        ([prints('{"jsonrpc": "2.0", "id": 2, "error": "no"}')], "broken message"),
    ],
)
async def test_a_bad_end_keeps_the_text_says_why_and_the_next_turn_works(meet, ending, message):
    user = await meet([says("<spoken>Done.</spoken>"), *ending], WELL)
    assert message in await user.is_told()
    assert written(user.events) == "<spoken>Done.</spoken>"
    assert await user.says() == "Better."
    assert (user.peer.noted("method").count("session/prompt"), user.between, user.reports) == (2, [], [])


async def test_a_turn_with_nothing_in_it_has_failed(meet):
    user = await meet([thinks("Hm."), ends()])
    assert "without a reply" in await user.is_told()


async def test_a_line_without_end_is_refused(meet, monkeypatch):
    monkeypatch.setattr(program, "MAX_LINE_BYTES", 2**20)
    user = await meet([says("x" * 2**21), ends()])
    assert "over 1 MB" in await user.is_told()


async def test_no_key_shows_in_an_error_or_a_tools_output(meet):
    failure = errs("No credit for correct-horse or sk-proj-abc or https://a.test/?key=AIza1")
    user = await meet([starts(), completes(output="correct-horse"), failure], env={"A_KEY": "correct-horse"})
    assert "No credit for [key] or [key] or https://a.test/?key=[key]." in await user.is_told()
    assert user.of(ToolResult)[0].output == "[key]"


async def test_nor_does_the_key_of_an_mcp_server_that_is_kept_outside_its_entry(user_of, tmp_path):
    (tmp_path / ".env").write_text("DB_PASSWORD=correct-horse\nPAT=battery-staple")
    server = McpServer(
        command=sys.executable, env_file=str(tmp_path / ".env"), env={"A_TOKEN": "${PAT:-none}"}
    )
    printed = completes(output="correct-horse battery-staple ${PAT:-none}")
    peer = StandIn(tmp_path, [starts(), printed, says("Done."), ends()])
    user = user_of(peer.command, tmp_path, mcp_servers={"db": server})
    await user.says()
    assert user.of(ToolResult)[0].output == "[key] [key] ${PAT:-none}"


async def test_a_silent_agent_has_stalled_and_is_started_again(meet, monkeypatch):
    monkeypatch.setattr(turn, "STALL_CHECK_SECONDS", 0.01)
    user = await meet([listens()], WELL)
    with monkeypatch.context() as patch:
        patch.setattr(turn, "STALL_SECONDS", 0.1)
        assert "stalled" in await user.is_told()
    assert await user.says() == "Better."


async def test_neither_a_slow_user_nor_a_slow_tool_is_a_stall(meet, monkeypatch, tmp_path):
    user = await meet([asks(), listens(), waits(tmp_path / "built"), completes(), *WELL])
    user.verdict = None
    reply = asyncio.create_task(user.says())
    monkeypatch.setattr(turn, "STALL_CHECK_SECONDS", 0.01)
    await until(lambda: user.asked)
    monkeypatch.setattr(turn, "STALL_SECONDS", 0.01)
    with monkeypatch.context() as patch:
        patch.setattr(ambient, "TOOL_STALL_SECONDS", 0.01)
        await asyncio.sleep(0.1)
    user.answer.set_result(Verdict.APPROVED)
    await asyncio.sleep(0.1)
    (tmp_path / "built").touch()
    assert await reply == "Better."


async def test_what_follows_a_stop_is_discarded_even_after_its_acknowledgement(meet):
    late = [says(" upon"), asks("d"), ends("cancelled"), says(" a time")]
    user = await meet([says("Once"), starts(), listens(), *late], [amends(status="failed"), *WELL])
    async with user.stopping():
        await until(lambda: user.of(Text))
    assert await user.says() == "Better."
    assert (user.between, user.asked, user.of(ToolResult)) == ([], [], [])
    assert user.peer.noted("result") == [{"outcome": {"outcome": "cancelled"}}]
    assert user.peer.noted("method").count("initialize") == 1


async def test_of_all_past_calls_the_latest_are_remembered(meet, monkeypatch):
    monkeypatch.setattr(client, "REMEMBERED_CALLS", 2)
    user = await meet([*map(starts, "abc"), *WELL], [completes("c"), completes("a"), *WELL])
    await user.says()
    await user.says()
    assert [result.id for result in user.of(ToolResult)] == ["a"]


async def test_an_agent_that_ignores_a_stop_is_ended_and_resumed(meet, monkeypatch):
    monkeypatch.setattr(turn, "CANCEL_SECONDS", 0.05)
    monkeypatch.setattr(program, "EXIT_SECONDS", 0.05)
    user = await meet([says("Once"), hangs()], WELL)
    async with user.stopping():
        await until(lambda: user.of(Text))
    assert await user.says() == "Better."
    assert "session/load" in user.peer.noted("method")


async def test_an_agent_that_writes_on_after_acknowledging_a_stop_is_started_again(meet, monkeypatch):
    user = await meet([says("Once"), listens(), ends("cancelled")], WELL)
    with monkeypatch.context() as patch:
        patch.setattr(client, "DISCARD_SECONDS", 60)  # so that its last word is always a recent one
        async with user.stopping():
            await until(lambda: user.of(Text))
    monkeypatch.setattr(ambient, "SEND_WAIT_SECONDS", 0.5)
    assert await user.says() == "Better."
    assert user.peer.noted("method").count("initialize") == 2


async def test_between_turns_a_quiet_ends_the_message_but_not_while_a_tool_is_open(meet, tmp_path):
    later = [starts(), asks(), listens(), waits(tmp_path / "built"), completes(), says("It passed.")]
    user = await meet([*WELL, *later])
    await user.says()
    await until(lambda: user.asked)
    await asyncio.sleep(ambient.QUIET_SECONDS * 3)
    (tmp_path / "built").touch()
    await until(lambda: Finished() in user.between)
    assert user.between[-3:] == [ToolResult("c", True, "ok"), Text("It passed."), Finished()]


async def test_bookkeeping_between_turns_is_no_message(meet):
    user = await meet([*WELL, update("usage_update", used=1, size=2)], WELL)
    assert [await user.says(), await user.says(), user.between] == ["Better.", "Better.", []]


async def test_a_tool_between_turns_holds_up_no_send_and_its_end_is_not_the_answer(meet, monkeypatch):
    monkeypatch.setattr(ambient, "SEND_WAIT_SECONDS", 3600)
    user = await meet([*WELL, starts(), says("It ", "news")], [says("passed.", "news"), completes(), *WELL])
    await user.says()
    assert await user.says() == "Better."
    await until(lambda: Finished() in user.between)
    assert (written(user.between), user.of(ToolResult)) == ("It passed.", [])


async def test_a_message_that_a_send_cuts_short_is_never_finished(meet, monkeypatch):
    monkeypatch.setattr(ambient, "QUIET_SECONDS", 60)
    monkeypatch.setattr(ambient, "SEND_WAIT_SECONDS", 0.05)
    user = await meet([*WELL, says("It is safe to")], WELL)
    await user.says()
    await user.says()
    assert [type(event) for event in user.between] == [Text, Aborted]


async def test_an_exit_between_turns_aborts_the_message_and_the_next_turn_resumes(meet, monkeypatch):
    monkeypatch.setattr(ambient, "QUIET_SECONDS", 60)
    user = await meet([*WELL, says("It is safe to"), exits(1)], WELL)
    await user.says()
    assert await user.says() == "Better."
    assert [type(event) for event in user.between] == [Text, Aborted]
    assert "exited with code 1" in user.between[-1].reason
