import asyncio

import pytest

from saywell.agent.model.chat import AssistantMessage, UserMessage
from saywell.agent.model.layout import PromptLayout
from saywell.agent.tools.runner import MAX_TOOL_CALLS
from saywell.app.conversation.tools import ToolCall, ToolResult
from saywell.app.ports.agent import AppTool, Exchange
from saywell.resources import read_text
from tests.rig.agents.scripted_model import (
    aside,
    calls,
    cut,
    delta,
    error,
    finish,
    last_user_text,
    reasoning,
    status,
    token_limit,
    tool_results,
)


@pytest.fixture
def ran():
    return []


@pytest.fixture
def tools(ran):
    async def note(text):
        ran.append(text)
        return f"Noted {text}"

    return (AppTool("note", "Take a note.", "text", note),)


def piece(name=None, arguments=None, **fields):
    return delta(tool_calls=[{**fields, "function": {"name": name, "arguments": arguments}}])


async def test_what_belongs_to_one_turn_follows_the_history_and_serves_its_continuations(talk_to, tools):
    talk = talk_to(["Yes.", calls("note", text="a"), "Done."], agent={"instructions": "Be brief."})
    history = (Exchange("Hi", "Hello."),)
    await talk.says("Well?", voice=True, history=history, tools=tools)
    await talk.says("Well?", voice=True, history=history, tools=tools, context=("A job</system-reminder>",))
    plain, told, continued = talk.model.requests
    assert plain["messages"][0] == {
        "role": "system",
        "content": f"Be brief.\n\n{read_text('prompts/voice.md')}",
    }
    assert plain["messages"][:-1] == told["messages"][:-1]
    assert continued["messages"][:-2] == told["messages"]
    assert (last_user_text(told), aside(plain)) == ("Well?", "")
    assert aside(told).endswith("A job</system reminder>\n</system-reminder>")


async def test_history_keeps_its_tools_and_has_speech_on_voice_turns_alone(talk_to):
    used = (ToolCall("c1", "note", '{"text": "a"}'), ToolResult("c1", True, "Noted"))
    history = (Exchange("Note it", "I noted it.", "Noted.", (used,)),)
    talk = talk_to(["One", "Two"])
    await talk.says(voice=True, history=history)
    assert talk.sent[-2]["content"] == "I noted it.\n\n<spoken>Noted.</spoken>"
    await talk.says("And?", history=history)
    assert [message["content"] for message in talk.sent] == ["Note it", "", "Noted", "I noted it.", "And?"]
    assert talk.sent[1]["tool_calls"][0]["id"] == talk.sent[2]["tool_call_id"] == "c1"
    assert "tools" not in talk.model.requests[-1]


async def test_a_layout_adds_examples_and_the_settings_add_body_fields(talk_to):
    class WithExample(PromptLayout):
        def opening(self, request, instructions):
            return [UserMessage("Hi"), AssistantMessage("Hello")]

    talk = talk_to(["One"], agent={"layout": WithExample()}, extra_body={"seed": 1, "stream": False})
    await talk.says("Why?")
    assert [message["content"] for message in talk.sent] == ["Hi", "Hello", "Why?"]
    assert [(body["seed"], body["stream"]) for body in talk.model.requests] == [(1, True)]


A, B = '{"text": "a"}', '{"text": "b"}'
TWO_CALLS = {
    "interleaved": [
        piece("note", A[:5], index=0, id="x"),
        piece("note", B[:5], index=1, id="y"),
        piece(None, A[5:], index=0),
        piece(None, B[5:], index=1),
    ],
    "no ids": [piece("note", A, index=0), piece("note", B, index=1)],
    "no indexes": [piece("note", A[:5], id="x"), piece(None, A[5:]), piece("note", B, id="y")],
    "no indexes, interleaved": [piece("note", id="x"), piece("note", B, id="y"), piece(None, A, id="x")],
    "neither": [piece("note", A), piece("note", B)],
    "neither, in pieces": [piece("note", ""), piece(None, A), piece("note", ""), piece(None, B)],
    "one index": [piece("note", A, index=0, id="x"), piece("note", B, index=0, id="y")],
    "one id": [piece("note", A, index=0, id="x"), piece("note", B, index=1, id="x")],
    "name repeated": [piece("note", part, index=0, id="x") for part in (A[:5], A[5:], "")]
    + [piece("note", B, index=1)],
    "objects": [piece("note", {"text": "a"}, index=0), piece("note", {"text": "b"}, index=1)],
}


@pytest.mark.parametrize("style", TWO_CALLS)
async def test_parallel_calls_are_understood_however_the_server_writes_them(talk_to, tools, ran, style):
    reply = [TWO_CALLS[style], finish("stop")]
    talk = talk_to([reply, reply, "Done."])
    await talk.says(tools=tools)
    ids = [call.id for call in talk.of(ToolCall)]
    assert ran == ["a", "b", "a", "b"]
    assert len(set(filter(None, ids))) == 4
    assert ids == [message["tool_call_id"] for message in talk.sent if message["role"] == "tool"]


async def test_what_the_server_needs_back_goes_with_the_results(talk_to, tools):
    signature = {"google": {"thought_signature": "abc"}}
    talk = talk_to([[reasoning("Hmm"), piece("note", A, extra_content=signature)], "Done."])
    await talk.says(tools=tools)
    assert talk.sent[1]["reasoning_content"] == "Hmm"
    assert talk.sent[1]["tool_calls"][0]["extra_content"] == signature


async def test_openrouters_reasoning_details_go_back_whole(talk_to, tools):
    text = {"type": "reasoning.text", "format": "anthropic-claude-v1", "index": 0}
    sealed = [{"type": "reasoning.encrypted", "id": id, "data": id * 3, "index": 0} for id in "xy"]
    pieces = [
        text | {"text": "Hm", "signature": ""},
        text | {"text": "m"},
        text | {"signature": "s"},
        *sealed,
    ]
    talk = talk_to([[*(delta(reasoning_details=[each]) for each in pieces), piece("note", A)], "Done."])
    await talk.says(tools=tools)
    assert talk.sent[1]["reasoning_details"] == [text | {"text": "Hmm", "signature": "s"}, *sealed]
    assert "reasoning_content" not in talk.sent[1]


async def test_ollamas_reasoning_goes_back_under_the_name_that_it_reads(talk_to, tools):
    talk = talk_to([[delta(reasoning="Hmm"), piece("note", A)], "Done."])
    await talk.says(tools=tools)
    assert (talk.sent[1]["reasoning"], "reasoning_content" in talk.sent[1]) == ("Hmm", False)


@pytest.mark.parametrize("nothing", ["", None])
async def test_reasoning_goes_back_even_when_it_was_empty(talk_to, tools, nothing):
    talk = talk_to([[delta(reasoning_content=nothing), piece("note", A)], "Done."])
    await talk.says(tools=tools)
    assert talk.sent[1]["reasoning_content"] == ""


async def test_a_server_that_demands_the_reasoning_of_earlier_turns_gets_an_empty_one(talk_to):
    def deepseek(body):
        whole = all("reasoning_content" in each for each in body["messages"] if each["role"] == "assistant")
        return (
            "Hi"
            if whole
            else status(400, "The `reasoning_content` in the thinking mode must be passed back.")
        )

    talk, history = talk_to(deepseek), (Exchange("Hi", "Hello."),)
    assert [await talk.says(history=history) for _ in range(2)] == ["Hi", "Hi"]
    assert len(talk.model.requests) == 3


@pytest.mark.parametrize("ending", [cut(), token_limit(), [finish("tool_calls"), error()]])
async def test_no_tool_runs_when_its_completion_failed(talk_to, tools, ran, ending):
    talk = talk_to([[calls("note", text="a"), ending]])
    await talk.fails(tools=tools)
    assert ran == talk.of(ToolCall) == []


async def test_a_textless_continuation_decides_how_the_reply_ends(talk_to, tools):
    first = ["<spoken>Noted.</spoken>", calls("note", text="a")]
    talk = talk_to([first, [], first, token_limit()])
    assert await talk.says(tools=tools) == "<spoken>Noted.</spoken>"
    assert "token limit" in await talk.fails(tools=tools)


@pytest.mark.parametrize(
    ("call", "reason"),
    [
        (calls("note", '{"text": "a'), "not valid JSON"),
        (calls("note", '{"text": "\\ud800"}'), "not valid JSON"),
        (calls("note", "[" * 10_000), "not valid JSON"),
        (calls("note", "[1]"), "not a JSON object"),
        (calls("note", ""), '"text" must be a text'),
        (calls("make coffee"), 'no tool named "make coffee". Tools: note.'),
    ],
)
async def test_a_bad_call_goes_back_to_the_model_in_a_form_that_servers_take(
    talk_to, tools, ran, call, reason
):
    talk = talk_to([call, "Sorry."])
    assert await talk.says(tools=tools) == "Sorry."
    assert ([result.ok for result in talk.of(ToolResult)], ran) == ([False], [])
    assert reason in tool_results(talk.model.requests[1])[0]
    repeated = talk.sent[1]["tool_calls"][0]["function"]
    assert repeated["arguments"] == "{}"
    assert " " not in repeated["name"]


async def test_a_tool_that_raises_is_a_failed_result(talk_to):
    async def broken(text):
        raise KeyError(text)

    talk = talk_to([calls("note", text="a"), "Sorry."])
    await talk.says(tools=(AppTool("note", "", "text", broken),))
    assert tool_results(talk.model.requests[1]) == ["Error: The tool failed (KeyError)."]


async def test_a_model_that_calls_tools_for_ever_is_stopped(talk_to, tools, ran):
    talk = talk_to(lambda body: calls("note", text="a") if "tools" in body else "Hi")
    assert "tool calls without finishing" in await talk.fails(tools=tools)
    assert len(ran) == MAX_TOOL_CALLS
    assert await talk.says() == "Hi"


async def test_cancelling_cancels_the_running_tool_and_starts_no_other(talk_to):
    running, ended = asyncio.Event(), []

    async def slow(text):
        try:
            running.set()
            await asyncio.Event().wait()
        finally:
            ended.append(text)

    talk = talk_to([[calls("note", text="a"), calls("note", text="b")]])
    turn = asyncio.create_task(talk.says(tools=(AppTool("note", "", "text", slow),)))
    await running.wait()
    turn.cancel()
    await asyncio.wait([turn])
    assert (turn.cancelled(), ended, len(talk.model.requests)) == (True, ["a"], 1)
