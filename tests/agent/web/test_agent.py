"""What both protocols share: threads, history, limits, and servers that misbehave."""

import json
import logging
import threading

import pytest

from saywell.agent.agui.agent import AgUiAgent
from saywell.agent.aisdk.agent import AiSdkAgent
from saywell.agent.http import endpoint
from saywell.agent.tools.runner import MAX_TOOL_CALLS
from saywell.agent.web import reply_events
from saywell.app.conversation.tools import ToolCall, ToolResult
from saywell.app.ports.agent import Exchange, Finished
from saywell.app.system.errors import AgentError
from saywell.app.system.text import MAX_RESULT_CHARS
from tests.rig.agents.scripted_model import ScriptedModel, cut, raw, status, wait
from tests.rig.agents.web_agent import DELEGATE, User, address, event, stream

KEY = "sk-very-secret"


@pytest.fixture(params=[AgUiAgent, AiSdkAgent])
def adapter(request):
    return request.param


# Each protocol ignores the other's events, so one stream serves both.
def says(text):
    return [event("TEXT_MESSAGE_CHUNK", messageId="m", delta=text), event("text-delta", id="t", delta=text)]


def calls(id, name, **arguments):
    return [
        event("TOOL_CALL_CHUNK", toolCallId=id, toolCallName=name, delta=json.dumps(arguments)),
        event("tool-input-available", toolCallId=id, toolName=name, input=arguments),
    ]


def returns(id, output):
    return [
        event("TOOL_CALL_RESULT", messageId="r", toolCallId=id, content=output),
        event("tool-output-available", toolCallId=id, output=output),
    ]


def fails(message):
    return [event("RUN_ERROR", message=message), event("error", errorText=message)]


FINISH = [event("RUN_FINISHED"), event("finish", finishReason="stop")]
HELLO = stream(says("Hello."), FINISH)


def threads(user):
    return [body.get("threadId") or body["id"] for body in user.server.requests]


async def test_a_conversation_keeps_one_thread_and_its_bookmark_resumes_it(connect):
    user = connect(HELLO, HELLO)
    await user.says()
    await user.says()
    [bookmark] = user.bookmarks
    later = connect(HELLO, bookmark=bookmark)
    await later.says()
    assert (threads(user) + threads(later), later.bookmarks) == ([bookmark] * 3, [])


async def test_a_long_history_keeps_its_newest_turns_and_their_ids(connect):
    history = tuple(Exchange(f"Question {n}?", "word " * 500) for n in range(200))
    user = connect(HELLO, HELLO)
    await user.says("x " * 100_000, history=history)
    await user.says(history=history)
    first, second = (body["messages"] for body in user.server.requests)
    assert first[:-1] == second[:-1]
    assert "x " * 100_000 in str(first[-1])
    assert "Question 199?" in str(second)
    assert len(str(second)) < 100_000


async def test_a_server_that_remembers_gets_the_history_only_with_a_new_thread(connect):
    user = connect(HELLO, HELLO, remembers=True)
    for _ in range(2):
        await user.says(history=(Exchange("Earlier", "Yes."),))
    assert [len(body["messages"]) for body in user.server.requests] == [3, 1]


@pytest.mark.parametrize(
    ("run", "message"),
    [
        (stream(says("Half")), "ended before its reply did"),
        ([says("Half"), cut()], "was cut"),
        (stream(says("Half"), raw("data: {oops\n\n"), FINISH), "garbled"),
        (stream(says("Half"), says(5), FINISH), "garbled"),
        (stream(says("Half"), raw(f"data: {'[' * 100_000}\n\n")), "garbled"),
        (stream(says("Half"), fails("Out of luck"), FINISH), "failed: Out of luck. Try"),
        (stream(says("Half"), FINISH, fails("Not saved")), "failed: Not saved"),
        (stream(says("Half"), raw("event: error\ndata: Overloaded\n\n"), FINISH), "Overloaded"),
        (stream(says("Half"), FINISH, event("RUN_STARTED"), event("start")), "ended before"),
    ],
)
async def test_a_bad_end_keeps_the_partial_text_and_the_next_turn_works(connect, run, message):
    user = connect(run, HELLO)
    with pytest.raises(AgentError, match=message):
        await user.says()
    assert (user.text, user.of(Finished), len(user.server.requests)) == ("Half", [], 1)
    assert await user.says() == "Hello."


@pytest.mark.parametrize(
    ("run", "message"),
    [
        (stream(), "sent no events"),
        (stream(raw("Plain text, not events")), "sent no events"),
        (stream(says(" "), FINISH), "reply was empty"),
        (status(200, "<html>", "text/html"), "not a stream"),
        (status(422), "could not read the request"),
        (status(429, headers={"retry-after": "7"}), "Wait 7 seconds"),
        (status(500, "The model gpt-9 does not exist"), "could not use its model"),
        (status(503), "HTTP 503"),
    ],
)
async def test_no_reply_at_all_is_explained_and_not_sent_again(connect, run, message):
    user = connect(run, HELLO)
    with pytest.raises(AgentError, match=message):
        await user.says()
    assert len(user.server.requests) == 1
    assert await user.says() == "Hello."


async def test_unknown_events_and_keepalives_are_ignored(connect):
    noise = [raw(": ping\n\n"), raw("junk\n\n"), raw("data: [1]\n\n"), event("NEW", delta=5), event(None)]
    assert await connect(stream(noise, says("Hello."), noise, FINISH)).says() == "Hello."


async def test_a_stall_ends_the_reply(connect, monkeypatch):
    monkeypatch.setattr(endpoint, "STALL_SECONDS", 0.3)
    with pytest.raises(AgentError, match="stalled"):
        await connect([says("Half"), wait(threading.Event())]).says()


async def test_a_stream_left_open_after_its_finish_has_ended_well(connect, monkeypatch):
    monkeypatch.setattr(endpoint, "AFTER_FINISH_SECONDS", 0.05)
    assert await connect([says("Hello."), FINISH, wait(threading.Event())]).says() == "Hello."


async def test_an_agent_that_is_down_says_so_and_is_used_once_it_is_up(adapter):
    with ScriptedModel() as gone:
        user = User(adapter(address(gone), None), gone)
    with pytest.raises(AgentError, match="Cannot reach"):
        await user.agent.start(None, None)
    with ScriptedModel([HELLO], port=gone.port):
        assert await user.says() == "Hello."
    await user.agent.close()


@pytest.mark.parametrize("url", ["", "localhost:8000", "http://[bad", "file:///agent"])
async def test_a_bad_address_is_refused(adapter, url):
    with pytest.raises(AgentError, match=r"The agent's address is not a valid URL.*:8000/agent"):
        await adapter(url, None).start(None, None)


async def test_a_failure_names_the_agent_and_no_model_server(connect):
    with pytest.raises(AgentError, match=r"^The agent at \S+ failed \(HTTP 500\)"):
        await connect([status(500, "Broken")]).says()
    with pytest.raises(AgentError, match=r"^The connection to the agent at \S+ was cut"):
        await connect([says("Half"), cut()]).says()


async def test_the_key_is_sent_and_never_shown(connect, caplog):
    caplog.set_level(logging.DEBUG)
    with pytest.raises(AgentError, match=r"rejected the API key.*MY_KEY") as rejected:
        await connect(key="another", api_key=KEY, key_hint="MY_KEY").says()
    with pytest.raises(AgentError, match="failed: I know") as echoed:
        await connect(stream(fails(f"I know {KEY}")), key=KEY, api_key=KEY).says()
    assert KEY not in f"{rejected.value} {echoed.value} {caplog.text}"


async def test_all_text_is_storable_and_results_are_bounded(connect):
    tool = [calls("\ud800", "\ud800", a="\ud800"), returns("\ud800", "\ud800" + "x" * 2_000_000)]
    user = connect(stream(tool, says("split \ud83d"), says("\ude00, alone \ud800!"), FINISH))
    assert await user.says() == "split 😀, alone \ufffd!"
    [call], [result] = user.of(ToolCall), user.of(ToolResult)
    assert (call.id + call.name + call.arguments + result.output).encode()
    assert len(result.output) < MAX_RESULT_CHARS + 100


async def test_an_endless_reply_is_cut_off(connect, monkeypatch):
    monkeypatch.setattr(reply_events, "MAX_REPLY_CHARS", 100)
    with pytest.raises(AgentError, match="passed the limit"):
        await connect(stream([says("more ")] * 30, FINISH)).says()


async def test_an_agent_that_calls_for_ever_under_one_id_is_stopped(connect):
    user = connect(*[stream(calls("same", "delegate", task="Look"), FINISH)] * (MAX_TOOL_CALLS + 5))
    with pytest.raises(AgentError, match=f"more than {MAX_TOOL_CALLS} tool calls"):
        await user.says(tools=(DELEGATE,))
    assert len({result.id for result in user.of(ToolResult)}) == MAX_TOOL_CALLS


async def test_a_tool_that_we_lack_gets_an_error_result(connect):
    user = connect(stream(calls("c", "confetti"), FINISH), HELLO)
    assert await user.says() == "Hello."
    assert not user.of(ToolResult)[0].ok
    assert "There is no tool named" in str(user.server.requests[1]["messages"][-1])


async def test_a_call_in_a_run_that_failed_is_not_run(connect):
    user = connect(stream(calls("c", "delegate", task="Look"), fails("Oops"), FINISH))
    with pytest.raises(AgentError):
        await user.says(tools=(DELEGATE,))
    assert user.of(ToolResult) == []


async def test_a_continuation_that_fails_fails_the_turn(connect):
    first = stream(says("<spoken>Done.</spoken>"), calls("c", "delegate", task="Look"), FINISH)
    user = connect(first, status(500))
    with pytest.raises(AgentError, match="HTTP 500"):
        await user.says(tools=(DELEGATE,))
    assert user.of(Finished) == []
