"""What AG-UI servers other than pydantic-ai send."""

import asyncio

import pytest
from ag_ui.core import RunAgentInput

from saywell.agent.agui.agent import AgUiAgent
from saywell.app.conversation.tools import ToolCall, ToolResult, Verdict
from saywell.app.ports.agent import Marked, Reasoning, Retracted, Text
from saywell.app.system.errors import AgentError
from tests.rig.agents.answerer import DECLINES, Answerer, picks
from tests.rig.agents.web_agent import DELEGATE, event, stream

FINISHED = event("RUN_FINISHED")
WORDS = {"id": "renamed", "role": "user", "content": "Hello"}


@pytest.fixture
def adapter():
    return AgUiAgent


def says(text, id="m", **fields):
    return event("TEXT_MESSAGE_CHUNK", messageId=id, delta=text, **fields)


def calls(id, name, arguments="{}"):
    return [
        event("TOOL_CALL_START", toolCallId=id, toolCallName=name),
        event("TOOL_CALL_ARGS", toolCallId=id, delta=arguments),
        event("TOOL_CALL_END", toolCallId=id),
    ]


def interrupted(**interrupt):
    return event("RUN_FINISHED", outcome={"type": "interrupt", "interrupts": [{"id": "i", **interrupt}]})


def snapshot(*messages):
    return event("MESSAGES_SNAPSHOT", messages=messages)


def assistant(id, content, **fields):
    return {"id": id, "role": "assistant", "content": content, **fields}


DONE = stream(says("Done.", "last"), FINISHED)
ASKS = stream(calls("c", "erase"), interrupted(reason="tool_call", toolCallId="c"))


async def test_chunks_need_their_id_only_once_and_parallel_calls_go_back_in_one_message(connect):
    user = connect(
        stream(
            event("REASONING_MESSAGE_CHUNK", messageId="r", delta="H"),
            event("REASONING_MESSAGE_CHUNK", delta="m."),
            event("REASONING_ENCRYPTED_VALUE", subtype="message", entityId="r", encryptedValue="signed"),
            event("TOOL_CALL_CHUNK", toolCallId="a", toolCallName="delegate", delta='{"task":'),
            event("TOOL_CALL_CHUNK", delta='"A"}'),
            event("TOOL_CALL_CHUNK", toolCallId="b", toolCallName="delegate", delta='{"task":"B"}'),
            FINISHED,
        ),
        stream(says("Bo"), event("TEXT_MESSAGE_CHUNK", delta="th."), says("Next.", "other"), FINISHED),
    )
    assert await user.says(voice=True, tools=(DELEGATE,)) == "Both.\n\nNext."
    assert [result.output for result in user.of(ToolResult)] == ["Started: A", "Started: B"]
    sent = RunAgentInput.model_validate(user.server.requests[1])
    assert [m.role for m in sent.messages] == ["user", "user", "reasoning", "assistant", "tool", "tool"]
    assert (sent.messages[2].content, sent.messages[2].encrypted_value) == ("Hm.", "signed")
    assert sent.context[0].value == sent.messages[0].content


async def test_only_the_agents_own_messages_are_its_response(connect):
    user = connect(
        stream(
            says("Hello", "echo", role="user"),
            event("THINKING_TEXT_MESSAGE_CONTENT", delta="Hm."),
            says("<spoken>Mine.</spoken>", "sub", subagentRunId="s"),
            event("CUSTOM", name="saywell-spoken", value="Mine.", subagentRunId="s"),
            event("CUSTOM", name="confetti", value={"text": "Not for us"}),
            event("CUSTOM", name="saywell-spoken", value="Yes."),
            says("Yes, it is."),
            FINISHED,
        )
    )
    assert await user.says() == "Yes, it is."
    assert user.of(Reasoning) == [Reasoning("Hm."), Reasoning("<spoken>Mine.</spoken>")]
    assert user.of(Marked) == [Marked("spoken", "Yes.")]


async def test_a_reply_may_come_in_a_snapshot_alone_and_its_history_stays_silent(connect):
    call = {"id": "c", "type": "function", "function": {"name": "look", "arguments": "{}"}}
    messages = [WORDS | {"id": "old"}, assistant("a0", "Old answer."), WORDS]
    messages += [assistant("a1", None, toolCalls=[call])]
    messages += [{"id": "t", "role": "tool", "toolCallId": "c", "content": "", "error": "Gone"}]
    whole = snapshot(*messages, assistant("a2", "New answer."))
    user = connect(stream(snapshot(*messages), whole, whole, FINISHED))
    await user.says()
    expected = [ToolCall("c", "look", "{}"), ToolResult("c", False, "Gone"), Text("New answer.")]
    assert user.events[1:-1] == expected


@pytest.mark.parametrize(
    "messages",
    [
        [WORDS, assistant("m", "It is 4.")],
        [WORDS, assistant("renamed too", "It is 4.")],
        [WORDS | {"content": "An earlier turn"}, assistant("old", "An earlier answer.")],
    ],
)
async def test_a_snapshot_repeats_nothing(connect, messages):
    assert await connect(stream(says("It is 4."), snapshot(*messages), FINISHED)).says() == "It is 4."


async def test_a_snapshot_completes_a_message_or_withdraws_it(connect):
    final = snapshot(WORDS, assistant("m", "It is 4."))
    user = connect(stream(says("It is"), final, FINISHED), stream(says("It is 5."), final, FINISHED))
    assert await user.says() == "It is 4."
    await user.says()
    assert [type(item) for item in user.events[1:-1]] == [Text, Retracted, Text]


async def test_a_servers_own_call_with_no_result_is_not_ours_once_it_has_gone_on(connect):
    user = connect(stream(calls("c", "look"), says("Done."), FINISHED))
    assert await user.says() == "Done."
    assert user.of(ToolResult) == []


async def test_a_call_that_the_server_names_as_pending_is_answered_whatever_followed_it(connect):
    pending = event("RUN_FINISHED", outcome={"type": "success", "pendingToolCallIds": ["c"]})
    user = connect(stream(calls("c", "confetti"), says("Wait. "), pending), DONE)
    assert (await user.says()).endswith("Done.")


async def test_the_agents_state_goes_back_to_it(connect):
    state = [
        event("STATE_SNAPSHOT", snapshot={"steps": ["a"]}),
        event("STATE_DELTA", delta=[{"op": "add", "path": "/steps/-", "value": "b"}]),
        event("STATE_DELTA", delta=[{"op": "remove", "path": "/no/such"}]),
        event("STATE_DELTA", delta=7),
    ]
    user = connect([state, ASKS], DONE, DONE)
    user.verdicts = [Verdict.APPROVED]
    await user.says()
    await user.says()
    assert [body["state"] for body in user.server.requests] == [{}, *[{"steps": ["a", "b"]}] * 2]


@pytest.mark.parametrize(
    ("schema", "verdict", "payload"),
    [
        (None, Verdict.APPROVED, True),
        ({"type": "boolean"}, Verdict.DENIED, False),
        ({"properties": {"approved": {}}, "required": ["approved"]}, Verdict.ALWAYS, {"approved": True}),
    ],
)
async def test_a_confirmation_is_answered_in_the_shape_it_asks_for(connect, schema, verdict, payload):
    user = connect(stream(interrupted(reason="confirmation", message="Go on?", responseSchema=schema)), DONE)
    user.verdicts = [verdict]
    assert await user.says() == "Done."
    assert "Go on?" in user.asked[0].arguments
    first, second = user.server.requests
    assert second["resume"] == [{"interruptId": "i", "status": "resolved", "payload": payload}]
    assert first["threadId"] == second["threadId"] == user.bookmarks[-1]


@pytest.mark.parametrize(
    ("ending", "message"),
    [
        (event("RUN_FINISHED", outcome={"type": "cancelled"}), "cancelled the run"),
        (event("RUN_FINISHED", outcome={"type": "gave-up"}), 'ended as "gave-up"'),
        (event("RUN_FINISHED", outcome={"type": "success", "pendingToolCallIds": ["x"]}), "never sent"),
        ([event("CUSTOM", name="on_interrupt", value="Sure?"), FINISHED], "emit_interrupt_outcome"),
        (interrupted(reason="langgraph:interrupt", message="Sure?"), "cannot put to you.*Sure"),
        (interrupted(reason="confirmation", responseSchema={"properties": {"cancel": {}}}), "cannot put"),
        (interrupted(reason="tool_call", responseSchema={"type": "string"}), "cannot put"),
        (interrupted(reason="confirmation", expiresAt="2020-01-01T00:00:00Z"), "expired"),
    ],
)
async def test_a_run_that_finishes_without_an_answer_fails(connect, ending, message):
    user = connect(stream(says("<spoken>Done.</spoken>"), ending))
    user.verdicts = [Verdict.APPROVED]
    with pytest.raises(AgentError, match=message):
        await user.says()
    assert len(user.server.requests) == 1


YEAR = {"type": "integer"}


@pytest.mark.parametrize(
    ("schema", "result", "answer"),
    [
        (None, picks("Last year"), {"status": "resolved", "payload": "Last year"}),
        (YEAR, picks("2026"), {"status": "resolved", "payload": 2026}),
        ({"properties": {"year": YEAR}}, picks("2026"), {"status": "resolved", "payload": {"year": 2026}}),
        (YEAR, DECLINES, {"status": "cancelled"}),
    ],
)
async def test_an_interrupt_that_needs_input_is_put_to_the_user(connect, schema, result, answer):
    asks = interrupted(
        reason="input_required", message="Which year?", responseSchema=schema, expiresAt="soon"
    )
    user, answerer = connect(stream(asks), DONE), Answerer(result)
    assert await user.says(ask=answerer.ask) == "Done."
    assert answerer.forms[0].questions[0].text == "Which year?"
    assert user.server.requests[1]["resume"] == [{"interruptId": "i"} | answer]
    RunAgentInput.model_validate(user.server.requests[1])


async def test_chunks_with_no_id_never_mix_a_subagents_words_into_the_answer(connect):
    aside = {"subagentRunId": "s"}
    chunks = [says("It is "), says("Hm", "n", **aside), says("not safe", None), says("m", None, **aside)]
    user = connect(stream(chunks, says(".", None), FINISHED))
    assert await user.says() == "It is not safe."
    assert user.of(Reasoning) == [Reasoning("Hm"), Reasoning("m")]


async def test_a_thread_left_with_an_open_interrupt_is_not_used_again(connect):
    user = connect(ASKS, DONE, bookmark="first")
    user.verdicts = [asyncio.CancelledError()]
    with pytest.raises(asyncio.CancelledError):
        await user.says()
    assert user.bookmarks == [""], "a restart would come back to the blocked thread"
    await user.says()
    after = user.server.requests[1]
    assert (after["threadId"], "resume" in after) == (user.bookmarks[-1], False)
    assert after["threadId"] not in ("", "first")


async def test_an_interrupted_call_that_is_sent_again_is_still_one_call(connect):
    result = event(
        "TOOL_CALL_RESULT", messageId="t", toolCallId="c", content=[{"type": "text", "text": "Ok"}]
    )
    user = connect(ASKS, [calls("c", "erase"), result, DONE])
    user.verdicts = [Verdict.APPROVED]
    await user.says()
    assert user.of(ToolCall, ToolResult) == [ToolCall("c", "erase", "{}"), ToolResult("c", True, "Ok")]
