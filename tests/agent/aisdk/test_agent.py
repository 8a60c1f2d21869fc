"""What AI SDK servers other than pydantic-ai send."""

import pytest

from saywell.agent.aisdk.agent import MAX_BARE_CONTINUATIONS, AiSdkAgent
from saywell.app.conversation.tools import ToolCall, ToolResult, Verdict
from saywell.app.ports.agent import Marked, Retracted, Text
from saywell.app.system.errors import AgentError
from tests.rig.agents.web_agent import DELEGATE, event, stream

STEP = event("start-step")


@pytest.fixture
def adapter():
    return AiSdkAgent


def says(text):
    return [event("text-start", id="0"), event("text-delta", id="0", delta=text), event("text-end", id="0")]


def calls(name, **fields):
    return event("tool-input-available", toolCallId="c", toolName=name, input={"task": "Look"}, **fields)


def returns(output, **fields):
    return event("tool-output-available", toolCallId="c", output=output, **fields)


def finish(reason="stop"):
    return event("finish", finishReason=reason)


DONE = stream(STEP, says("Done."), finish())


@pytest.mark.parametrize(
    ("ending", "message"),
    [
        (finish("length"), "token limit"),
        (finish("content-filter"), "content filter"),
        (finish("interrupted"), "was cut before"),
        (finish("error"), 'reason "error"'),
        (finish("other"), 'reason "other"'),
        ([event("abort"), finish()], "cancelled the run"),
        ([event("tool-input-start", toolCallId="c", toolName="x"), finish()], "middle of a tool call"),
    ],
)
async def test_a_finish_is_not_always_a_good_end(connect, ending, message):
    with pytest.raises(AgentError, match=message):
        await connect(stream(says("<spoken>Done.</spoken>"), ending)).says()


async def test_parts_of_one_step_join_and_steps_are_paragraphs(connect):
    user = connect(stream(STEP, says("It is "), says("4."), STEP, says("Checked."), event("finish")))
    assert await user.says() == "It is 4.\n\nChecked."


@pytest.mark.parametrize("reason", ["tool-calls", None])
async def test_a_server_that_stops_after_its_own_tool_is_asked_to_go_on(connect, reason):
    signed = {"google": {"thoughtSignature": "abc"}}
    step = [STEP, calls("look", providerMetadata=signed), returns("…", preliminary=True), returns({"n": 4})]
    user = connect(stream(event("start", messageId="theirs"), step, finish(reason)), DONE)
    assert await user.says() == "Done."
    assert user.of(ToolResult) == [ToolResult("c", True, '{"n": 4}')]
    part = {"type": "tool-look", "toolCallId": "c", "state": "output-available", "input": {"task": "Look"}}
    parts = [{"type": "step-start"}, part | {"output": {"n": 4}, "callProviderMetadata": signed}]
    assert user.server.requests[1]["messages"][-1] == {"id": "theirs", "role": "assistant", "parts": parts}


async def test_a_server_that_never_gets_past_its_tools_is_stopped(connect):
    user = connect(*[stream(STEP, calls("answer"), returns("4"), finish("tool-calls"))] * 20)
    with pytest.raises(AgentError, match="without answering"):
        await user.says()
    assert len(user.server.requests) == MAX_BARE_CONTINUATIONS + 1


async def test_a_call_that_the_provider_runs_is_not_ours(connect):
    user = connect(stream(STEP, calls("delegate", providerExecuted=True), says("Done."), finish()))
    assert (await user.says(tools=(DELEGATE,)), user.of(ToolResult)) == ("Done.", [])
    assert list(user.server.requests[0]["tools"]) == ["delegate"]


async def test_an_approval_goes_back_with_its_signature(connect):
    asks = event("tool-approval-request", toolCallId="c", approvalId="a", signature="signed")
    user = connect(stream(STEP, calls("erase"), asks, finish("tool-calls")), [returns("Erased"), DONE])
    user.verdicts = [Verdict.APPROVED]
    assert await user.says() == "Done."
    part = user.server.requests[1]["messages"][-1]["parts"][-1]
    assert part["state"] == "approval-responded"
    assert part["approval"] == {"id": "a", "signature": "signed", "approved": True}


async def test_an_approval_that_the_server_settles_is_not_asked(connect):
    asks = event("tool-approval-request", toolCallId="c", approvalId="a", isAutomatic=True)
    denies = event("tool-approval-response", approvalId="a", approved=False)
    user = connect([STEP, calls("erase"), asks, denies, event("tool-output-denied", toolCallId="c"), DONE])
    assert await user.says() == "Done."
    assert (user.asked, user.of(ToolResult)[0].ok) == ([], False)


async def test_a_step_that_is_reset_runs_none_of_its_calls_and_retracts_its_text(connect):
    user = connect(
        stream(STEP, calls("delegate"), says("Five."), event("reset-step"), says("Four."), finish())
    )
    await user.says(tools=(DELEGATE,))
    assert "Started" not in str(user.events)
    assert user.of(Text, ToolCall, Retracted)[1:] == [Text("Five."), Retracted(), Text("Four.")]


async def test_the_text_of_a_later_step_is_a_message_of_its_own(connect):
    user = connect(stream(STEP, says("Looking."), STEP, says("Four."), finish()))
    await user.says()
    assert user.of(Text) == [Text("Looking."), Text("\n\nFour.", new_message=True)]


async def test_data_parts_may_be_rewritten_and_may_follow_the_finish(connect):
    drafts = [event("data-saywell-question", id="q", data={"text": text}) for text in ("Sh", "Shall I?")]
    speech = event("data-saywell-spoken", data={"text": "Done."}, transient=True)
    user = connect(stream(says("Done."), drafts, event("data-saywell-spoken", data=5), finish(), speech))
    await user.says()
    assert user.of(Marked) == [Marked("spoken", "Done."), Marked("question", "Shall I?")]


async def test_the_parts_that_only_the_agents_model_reads_go_back_with_a_tools_result(connect):
    parts = [
        {"type": "custom", "kind": "openai.compaction", "providerMetadata": {"openai": {"itemId": "1"}}},
        {"type": "reasoning-file", "url": "data:,a", "mediaType": "image/png"},
        {"type": "steering-message", "id": "s", "parts": [{"type": "text", "text": "Be quick."}]},
    ]
    user = connect(
        stream(STEP, [event(**part) for part in parts], calls("delegate"), finish("tool-calls")), DONE
    )
    assert await user.says(tools=(DELEGATE,)) == "Done."
    assert user.server.requests[1]["messages"][-1]["parts"][1:4] == parts
