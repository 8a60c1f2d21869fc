"""The scripted model refuses what Anthropic's API refuses, so a reply that ends well kept its rules."""

import threading

import pytest

from saywell.agent.anthropic.chat import MAX_OUTPUT_TOKENS, MAX_REQUESTS, AnthropicChat
from saywell.agent.http import endpoint
from saywell.agent.model import completion, server_chat
from saywell.agent.model.chat import UserMessage
from saywell.agent.tools.spec import ToolSpec
from saywell.app.conversation.tools import ToolCall, ToolResult
from saywell.app.ports.agent import Accepted, AppTool, Exchange, Reasoning
from tests.rig.agents.anthropic_dialect import block, event
from tests.rig.agents.scripted_model import (
    calls,
    cut,
    empty,
    end,
    error,
    finish,
    raw,
    reasoning,
    status,
    token_limit,
    wait,
)

NEVER = threading.Event()
KEY = "sk-ant-very-secret-1234"
CACHED = {"type": "ephemeral"}


@pytest.fixture
def dialect():
    return AnthropicChat


async def note(text):
    return f"Noted {text}"


TOOLS = (AppTool("note", "Take a note.", "text", note),)


def kinds(message):
    return [part["type"] for part in message["content"]]


def use(id, name="note", **input):
    return block({"type": "tool_use", "id": id, "name": name, "input": input})


REFUSAL = {"stop_reason": "refusal", "stop_details": {"type": "refusal", "explanation": "Not that."}}
BAD_ENDS = {
    "cut": (["Half", cut()], "was cut before"),
    "closed without a stop reason": (["Half", end()], "was cut before"),
    "message_stop without a stop reason": (["Half", end(done=True)], "was cut before"),
    "empty stream": (empty(), "empty stream"),
    "no text": ([], "reply was empty"),
    "only thinking": (reasoning("Hmm"), "reply was empty"),
    "overloaded in the stream": (
        ["Half", error("Overloaded", type="overloaded_error")],
        "reply: Overloaded.",
    ),
    "error after the stop reason": (["All", finish(), error("Late")], "during the reply: Late."),
    "error with no event name": (["Half", raw('data: {"error": {"message": "Oops"}}\n\n')], "reply: Oops."),
    "no credit": (status(400, "Your credit balance is too low"), "credit balance is too low"),
    "token limit": (["Half", token_limit()], "token limit"),
    "token limit inside a call": ([calls("note", '{"te'), token_limit()], "token limit"),
    "full context": (["Half", finish("model_context_window_exceeded")], "outgrew the model's context"),
    "refusal": (["Half", finish("refusal")], "The model refused. Put"),
    "explained refusal": ([event("message_delta", delta=REFUSAL), end(done=True)], "refused: Not that. Put"),
    "unknown reason": ([use("a"), finish("schema_enforcement_failed")], '"schema_enforcement_failed"'),
    "tool call that never came": (["Wait", finish("tool_use")], "named none"),
    "garbled": (raw("event: content_block_delta\ndata: {\n\n"), "garbled"),
    "input of no block": (
        event("content_block_delta", index=7, delta={"type": "input_json_delta"}),
        "garbled",
    ),
}


@pytest.mark.parametrize("case", BAD_ENDS)
async def test_each_bad_end_names_its_cause_runs_no_tool_and_the_next_turn_works(talk_to, case):
    reply, cause = BAD_ENDS[case]
    talk = talk_to([reply, "Fine."])
    assert cause in await talk.fails(tools=TOOLS)
    assert not talk.of(ToolCall)
    assert await talk.says() == "Fine."


GOOD_ENDS = {
    "no message_stop": ["Hi", finish(), end()],
    "left open after the stop reason": ["Hi", finish(), wait(NEVER)],
    "cut after message_stop": ["Hi", finish(), event("message_stop"), cut()],
    "stop sequence": ["Hi", finish("stop_sequence")],
    "text in the block's start": block({"type": "text", "text": "H"}, {"type": "text_delta", "text": "i"}),
    "text of no block": event("content_block_delta", index=3, delta={"type": "text_delta", "text": "Hi"}),
    "unknown things": [raw("event: news\ndata: ?\n\n"), block({"type": "odd"}, {"type": "odd_delta"}), "Hi"],
}


@pytest.mark.parametrize("case", GOOD_ENDS)
async def test_servers_may_end_well_in_their_own_way(talk_to, monkeypatch, case):
    monkeypatch.setattr(endpoint, "AFTER_FINISH_SECONDS", 0.1)
    assert await talk_to([GOOD_ENDS[case]]).says() == "Hi"


@pytest.mark.parametrize("piece", ["x" * 60, block({"type": "odd"}), calls("note", text="x" * 60)])
async def test_an_endless_reply_is_cut_off(talk_to, monkeypatch, piece):
    monkeypatch.setattr(completion, "MAX_REPLY_CHARS", 1000)
    assert "passed the limit" in await talk_to([[[piece] * 20, wait(NEVER)]]).fails()


@pytest.mark.parametrize("path", ["", "/", "/v1", "/v1/", "/v1/messages", "?beta=true"])
async def test_the_address_may_be_written_in_several_ways(talk_to, path):
    assert await talk_to(["Hi"], url="http://127.0.0.1:{port}" + path).says() == "Hi"


@pytest.mark.parametrize("url", ["", "localhost:80", "http://", "http://[::1"])
async def test_a_bad_address_says_so(talk_to, url):
    assert "not a valid URL" in await talk_to(url=url).fails()


async def test_the_key_goes_in_both_headers_and_is_never_shown(talk_to):
    talk = talk_to([error(KEY)], server={"key": KEY}, api_key=KEY)
    assert "during the reply: [key]." in await talk.fails()
    assert talk.model.headers[0]["x-api-key"] == KEY
    wrong = await talk_to(server={"key": "right"}, api_key=KEY, key_hint="ANTHROPIC_API_KEY").fails()
    assert wrong.endswith("rejected the API key. Put a valid one in ANTHROPIC_API_KEY.")


async def test_a_wrong_model_name_lists_the_nearest(talk_to):
    assert "It has: haiku, opus." in await talk_to(server={"models": ["opus", "haiku"]}, name="hiku").fails()


async def test_thinking_goes_back_signed_and_in_its_place_through_every_tool_call(talk_to):
    hidden = {"type": "redacted_thinking", "data": "opaque"}
    first = [reasoning("Two ", "notes."), "\n", calls("note", text="a"), block(hidden), use("b", text="b")]
    talk = talk_to([first, [reasoning("One more."), "Next.", calls("note", text="c")], "Done."])
    assert await talk.says(tools=TOOLS, voice=True) == "\nNext.Done."
    assert [kinds(message) for message in talk.sent[1:]] == [
        ["thinking", "tool_use", "redacted_thinking", "tool_use"],
        ["tool_result", "tool_result"],
        ["thinking", "text", "tool_use"],
        ["tool_result"],
    ]
    assert talk.sent[1]["content"][2] == hidden
    assert [result.output for result in talk.of(ToolResult)] == ["Noted a", "Noted b", "Noted c"]
    assert "".join(piece.text for piece in talk.of(Reasoning)) == "Two notes.One more."


async def test_thinking_is_left_out_once_what_it_was_signed_with_has_been_cut(talk_to):
    script = [
        [reasoning("Hmm"), calls("note", text="word " * 500)],
        [reasoning("So"), use("b", text="b")],
        "Done.",
    ]
    talk = talk_to(script, context_tokens=4000)
    await talk.says(
        tools=TOOLS, history=(Exchange("Earlier", "word " * 600), Exchange("Then", "word " * 900))
    )
    assert "Earlier" in str(talk.model.requests[0])
    assert "Earlier" not in str(talk.sent)
    assert [kinds(message) for message in talk.sent[-4::2]] == [["tool_use"], ["thinking", "tool_use"]]


async def test_calls_that_are_malformed_or_share_an_id_go_back_in_a_form_that_the_api_takes(talk_to):
    reply = [calls("note", '{"text": "a'), use("x", "make coffee"), use("x", text="a"), use("", text="b")]
    talk = talk_to([reply, "Sorry."])
    assert await talk.says(tools=TOOLS) == "Sorry."
    assert [part["is_error"] for part in talk.sent[-1]["content"]] == [True, True, False, False]


async def test_history_from_another_server_is_taken_even_when_no_tools_are_offered(talk_to):
    used = tuple((ToolCall(id, "note", ""), ToolResult(id, True, " ")) for id in ("fn.note:0", "fn:note.0"))
    talk = talk_to(["Hi"])
    assert await talk.says(" ", history=(Exchange("", "", tools=used),)) == "Hi"
    [body] = talk.model.requests
    assert ([tool["name"] for tool in body["tools"]], body["tool_choice"]) == (["note"], {"type": "none"})


async def test_a_schema_with_a_combinator_at_its_top_moves_it_to_the_description(talk_to):
    talk = talk_to(["Hi"])
    tool = ToolSpec("find", "Find it.", {"anyOf": [{"required": ["id"]}, {"required": ["name"]}]})
    assert [event async for event in talk.chat.complete([UserMessage("Hello")], [tool])][-1].text == "Hi"
    assert '{"required": ["name"]}' in talk.model.requests[0]["tools"][0]["description"]


async def test_the_tools_and_the_conversation_are_cached_but_a_lone_question_is_not(talk_to):
    talk = talk_to(["Hi", calls("note", text="a"), "Done."], agent={"instructions": "Be brief."})
    await talk.says()
    await talk.says(tools=TOOLS)
    lone, _, last = talk.model.requests
    assert ("cache_control" in str(lone), lone["system"]) == (False, "Be brief.")
    assert (
        last["tools"][-1]["cache_control"] == last["messages"][-1]["content"][-1]["cache_control"] == CACHED
    )
    assert str(last).count("cache_control") == 2


async def test_the_cache_ends_before_what_belongs_to_one_turn(talk_to):
    talk = talk_to(["Hi"])
    await talk.says(history=(Exchange("One", "Two"),), context=("A job is running.",))
    assert [("cache_control" in str(turn), len(turn["content"])) for turn in talk.sent] == [
        (False, 1),
        (True, 1),
        (False, 2),
    ]


async def test_a_paused_turn_that_meets_a_busy_server_is_not_begun_again(talk_to):
    talk = talk_to([["Half", finish("pause_turn")], status(529)])
    assert "is overloaded" in await talk.fails()
    assert len(talk.model.requests) == 2


async def test_a_paused_turn_goes_on_from_what_the_server_wrote(talk_to):
    search = {"type": "server_tool_use", "id": "srvtoolu_1", "name": "web_search", "input": {}}
    found = {"type": "web_search_tool_result", "tool_use_id": "srvtoolu_1", "content": []}
    cited = [{"type": "citations_delta", "citation": {"url": "u"}}, {"type": "text_delta", "text": "Rain. "}]
    paused = [reasoning("Hmm"), block(search, {"type": "input_json_delta", "partial_json": '{"query": "x"}'})]
    resumed = [block(found), block({"type": "text", "text": ""}, *cited), calls("note", text="a")]
    web = {"type": "web_search_20250305", "name": "web_search"}
    talk = talk_to([[paused, finish("pause_turn")], resumed, "Done."], extra_body={"tools": [web]})
    assert await talk.says(tools=TOOLS) == "Rain. Done."
    assert ([call.name for call in talk.of(ToolCall)], len(talk.of(Accepted))) == (["note"], 1)
    second = talk.model.requests[1]
    assert [tool["name"] for tool in second["tools"]] == ["web_search", "note"]
    assert second["messages"][-1]["content"][1:] == [search | {"input": {"query": "x"}}]
    assert talk.sent[1]["content"][2:4] == [
        found,
        {"type": "text", "text": "Rain. ", "citations": [{"url": "u"}]},
    ]


async def test_a_turn_that_pauses_for_ever_or_outgrows_its_context_fails(talk_to):
    paused = ["More.", finish("pause_turn")]
    talk = talk_to([paused] * (MAX_REQUESTS + 1) + [status(400, "prompt is too long")])
    assert "had not finished" in await talk.fails()
    assert "outgrew" in await talk.fails(history=(Exchange("Earlier", "Yes."),))


@pytest.mark.parametrize(
    ("listed", "options", "limit"),
    [
        ({}, {}, MAX_OUTPUT_TOKENS),
        ({"max_input_tokens": 200_000, "max_tokens": 8192}, {}, 8192),
        ({}, {"context_tokens": 1000}, 990),
        ({}, {"extra_body": {"max_tokens": 64_000}}, 64_000),
    ],
)
async def test_the_token_limit_is_one_that_the_model_takes(talk_to, monkeypatch, listed, options, limit):
    monkeypatch.setattr(server_chat, "DISCOVERY_WAIT_SECONDS", 10)
    talk = talk_to(["Hi"], server={"models": [{"id": "m", **listed}]}, **options)
    await talk.says()
    assert talk.model.requests[0]["max_tokens"] == limit


async def test_a_token_limit_that_is_refused_is_lowered_once_and_for_all(talk_to):
    refusal = status(400, "max_tokens: 32000 > 4096, which is the maximum allowed number of output tokens")
    talk = talk_to([refusal, "Hi", refusal])
    assert await talk.says() == "Hi"
    assert "which is the maximum" in await talk.fails()
    assert [body["max_tokens"] for body in talk.model.requests] == [MAX_OUTPUT_TOKENS, 4096, 4096]


@pytest.mark.parametrize(
    "refusal",
    [
        "prompt is too long: 5000 tokens > 2000 maximum",
        "input length and `max_tokens` exceed context limit: 1900 + 32000 > 2000",
    ],
)
async def test_a_prompt_that_is_too_long_is_sent_again_smaller(talk_to, refusal):
    talk = talk_to([status(400, refusal), "Hi"])
    assert await talk.says(history=(Exchange("Earlier", "word " * 300),) * 10) == "Hi"
    assert talk.chat.context_tokens == 2000
    assert talk.model.requests[-1]["max_tokens"] < 2000
