"""Whose each frame is, in exact orderings."""

import pytest

from saywell.app.conversation.tools import ToolCall, ToolResult, Verdict
from saywell.app.ports.agent import Aborted, Accepted, Finished, Retracted, Text
from saywell.app.system.errors import AgentError
from saywell.app.system.text import MAX_RESULT_CHARS
from tests.rig.agents.letta_stand_in import SCOPE, asks, delta, finished, loop, says
from tests.rig.agents.letta_user import User, stop
from tests.rig.waiting import until


async def test_only_the_agents_own_assistant_messages_are_text(letta, user):
    reply = user.says()
    await letta.send(
        loop("r1", await letta.message()),
        delta("r1", "user_message", content="An echo."),
        delta("r1", "system_message", content="A reminder."),
        delta("r1", "reasoning_message", reasoning="Hmm."),
        delta("r1", "summary_message", summary="So far."),
        says("r1", "A subagent's words.") | {"subagent_id": "sub-1"},
        says("r1", "Another conversation.") | {"runtime": SCOPE | {"conversation_id": "conv-2"}},
        delta("r1", "hologram_message", content={"new": "shape"}),
        {"type": "invented_next_year"},
        says("r1", "The answer."),
        finished("r1"),
    )
    assert (await reply, user.between) == ("The answer.", [])


async def test_a_background_turn_that_ends_after_our_acknowledgement_is_not_our_answer(letta, user):
    reply = user.says()
    ours = await letta.message()
    await letta.send(loop("r1"), says("r1", "The build passed."), finished("r1"))
    await letta.send(loop("r2", ours), says("r2", "It is noon."), finished("r2"))
    assert (await reply, user.between) == ("It is noon.", [Text("The build passed."), Finished()])


async def test_deltas_that_overtake_their_status_wait_for_it(letta, user):
    reply = user.says()
    await letta.send(
        says("r1", "It is "), loop("r1", await letta.message()), says("r1", "noon."), finished("r1")
    )
    assert (await reply, user.between) == ("It is noon.", [])


async def test_a_message_that_joins_a_background_turn_owns_only_what_follows(letta, user):
    await letta.send(loop("r1"), says("r1", "Checking the build."))
    reply = user.says()
    await letta.send(loop("r2", await letta.message()), says("r2", "It is noon."), finished("r2"))
    assert await reply == "It is noon."
    assert [type(event) for event in user.between] == [Text, Aborted]


async def test_stragglers_of_a_stopped_turn_go_nowhere(letta, user):
    reply = user.says()
    await letta.send(loop("r1", await letta.message()), says("r1", "Once"))
    await until(lambda: user.of(Text))
    await stop(reply)
    assert [command["run_id"] for command in letta.got("abort_message")] == ["r1"]
    reply = user.says()
    ours = await letta.message()
    await letta.send(says("r1", " upon"), asks("c1", command="rm x"), finished("r1"), says("r1", " a time"))
    await letta.send(loop("r2", ours), finished("r1"), says("r2", "Noon."), finished("r2"))
    assert (await reply, user.between, user.asked) == ("Noon.", [], [])


async def test_a_failure_before_any_run_ends_the_reply(letta, user):
    letta.answers["input"] = {"accepted": True, "disposition": "queued"}
    reply = user.says()
    failure = delta(None, "loop_error", client_message_ids=[await letta.message()])
    await letta.send(failure, finished(None, "error", error="No model is connected"))
    with pytest.raises(AgentError, match="No model is connected"):
        await reply


async def test_a_message_that_someone_takes_out_of_the_queue_fails(letta, user):
    reply = user.says()
    removal = {"client_message_id": await letta.message(), "disposition": "cancelled"}
    await letta.send({"type": "update_queue", "queue": [], "removed": [removal]})
    with pytest.raises(AgentError, match="out of Letta's queue"):
        await reply


@pytest.mark.parametrize("reason", ["cancelled", "max_steps", "requires_approval", "invented_next_year"])
async def test_only_a_good_reason_finishes(letta, user, reason):
    reply = user.says()
    await letta.send(loop("r1", await letta.message()), says("r1", "Done."), finished("r1", reason))
    with pytest.raises(AgentError):
        await reply
    assert user.events == [Accepted(), Text("Done.")]


async def test_a_retry_before_any_text_does_no_harm(letta, user):
    reply = user.says()
    ours = await letta.message()
    await letta.send(loop("r1", ours), delta("r1", "error_message", message="Busy"), delta("r1", "retry"))
    await letta.send(loop("r2", ours), says("r2", "Noon."), finished("r2"))
    assert await reply == "Noon."


async def test_a_background_draft_that_letta_abandons_is_retracted(letta, user):
    await letta.send(loop("r1"), says("r1", "It passed"), delta("r1", "retry"))
    await letta.send(loop("r2"), says("r2", "It failed."), finished("r2"))
    await until(lambda: Finished() in user.between)
    assert [type(event) for event in user.between] == [Text, Retracted, Text, Finished]


async def test_the_answer_after_commentary_is_a_message_of_its_own(letta, user):
    reply = user.says()
    ours = await letta.message()
    pieces = [("1", "Looking."), ("2", "No"), ("2", "on.")]
    deltas = [delta("r1", "assistant_message", id=message, content=text) for message, text in pieces]
    await letta.send(loop("r1", ours), *deltas, finished("r1"))
    assert await reply == "Looking.\n\nNoon."
    assert [piece.new_message for piece in user.of(Text)] == [False, True, False]


async def test_a_retracted_draft_is_no_answer(letta, user):
    reply = user.says()
    ours = await letta.message()
    await letta.send(loop("r1", ours), says("r1", "Noon."), delta("r1", "retry"))
    await letta.send(loop("r2", ours), finished("r2"))
    with pytest.raises(AgentError, match="empty reply"):
        await reply


async def test_the_second_half_of_a_message_is_never_passed_on(letta):
    letta.replay = [loop("r1")]
    async with User(letta.url) as user:
        await letta.send(says("r1", "safe to deploy."), finished("r1"))
        await letta.send(loop("r2"), says("r2", "A whole one."), finished("r2"))
        await until(lambda: Finished() in user.between)
        assert user.between == [Text("A whole one."), Finished()]


async def test_an_earlier_connections_turn_is_stopped_unheard(letta):
    letta.replay = [asks("c1", command="rm x"), loop("r1", "saywell-earlier")]
    async with User(letta.url) as user:
        await until(lambda: letta.got("abort_message"))
        assert (user.between, user.asked) == ([], [])


async def test_a_background_turn_asks_once_however_often_letta_repeats_it(letta, user):
    await letta.send(loop("r1"), asks("c1", command="make"), asks("c1", command="make"), says("r1", "."))
    await until(lambda: Text(".") in user.between)
    user.verdict.set_result(Verdict.DENIED)
    await until(lambda: letta.got("input"))
    assert user.asked == user.between[:1] == [ToolCall("c1", "Bash", '{"command":"make"}', action="execute")]
    assert [command["payload"]["decision"]["behavior"] for command in letta.got("input")] == ["deny"]


async def test_a_call_in_pieces_arrives_whole_and_its_result_is_bounded_and_storable(letta, user):
    reply = user.says()
    await letta.send(
        loop("r1", await letta.message()),
        delta("r1", "tool_call_message", tool_call={"tool_call_id": "c1", "name": "search"}),
        delta("r1", "tool_call_message", tool_call={"arguments": '{"q": "\ud83d'}),
        delta("r1", "tool_call_message", tool_calls=[{"tool_call_id": "c1", "arguments": '\ude00"}'}]),
        delta(
            "r1", "tool_return_message", tool_call_id="c1", status="success", tool_return="\ud800x" * 10**6
        ),
        finished("r1"),
    )
    await reply
    [result] = user.of(ToolResult)
    assert user.of(ToolCall) == [ToolCall("c1", "search", '{"q": "😀"}')]
    assert result.output.startswith("\ufffdx")
    assert result.output.split("\n")[1:] == [
        "[Cut here: the result had 2,000,000 characters.]",
        "\ufffdx" * (MAX_RESULT_CHARS // 4),
    ]


async def test_a_result_that_was_under_way_at_the_connection_is_told_when_it_has_ended(letta):
    woken = {"id": "m2", "message_type": "user_message", "content": "<task-notification>"}
    stored = [woken, {"id": "m1"}]
    letta.replay = [loop("run")]
    letta.answers["conversation_messages_list"] = {"success": True, "messages": stored}
    async with User(letta.url, bookmark="conv-1 m1") as user:
        await until(lambda: letta.got("conversation_messages_list"))
        stored.insert(0, {"id": "m3", "message_type": "assistant_message", "content": "It is not safe."})
        await letta.send(says("run", " safe."), finished("run"))
        await until(lambda: user.bookmark == "conv-1 m3")
    assert (user.between[0], user.between[1].possibly_whole, user.between[2:]) == (
        Text("It is not safe."),
        True,
        [],
    )
