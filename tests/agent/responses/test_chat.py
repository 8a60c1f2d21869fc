import json

import pytest
from openai.types.responses.response_create_params import ResponseCreateParamsStreaming
from pydantic import TypeAdapter

from saywell.agent.openai.chat import OpenAIChat
from saywell.agent.openai.gateway import GatewayChat
from saywell.agent.responses.chat import ResponsesChat
from saywell.app.conversation.tools import ToolCall, ToolResult
from saywell.app.main.settings import agent_settings
from saywell.app.ports.agent import AppTool, Exchange, Reasoning, Text
from tests.rig.agents.scripted_model import calls, cut, empty, end, error, raw, reasoning, status, token_limit


@pytest.fixture
def dialect():
    return ResponsesChat


async def note(text):
    return f"Noted {text}"


TOOLS = (AppTool("note", "Take a note.", "text", note),)


def event(kind, **fields):
    return raw(f"data: {json.dumps({'type': kind, **fields})}\n\n")


def item(type, **fields):
    return [
        event(f"response.output_item.{stage}", item={"type": type, **fields}) for stage in ("added", "done")
    ]


def message(text, **fields):
    return item("message", role="assistant", content=[{"type": "output_text", "text": text}], **fields)


def ending(word="completed", **response):
    return [event(f"response.{word}", response={"status": word, **response}), end()]


BAD_ENDS = {
    "cut": (["Half", cut()], "was cut before"),
    "every item done, but not the response": ([message("All."), end()], "was cut before"),
    "[DONE] alone": (["Half", raw("data: [DONE]\n\n"), end()], "was cut before"),
    "empty stream": (empty(), "empty stream"),
    "only reasoning": (reasoning("Hmm"), "reply was empty"),
    "failed": (["Half", error("Out of memory")], "during the reply: Out of memory."),
    "failed with no reason": (["Half", ending("failed")], 'the reason "failed"'),
    "error event": (["Half", event("error", code="server_error", message="Oops")], "reply: Oops."),
    "token limit": (["Half", token_limit()], "token limit"),
    "token limit inside a call": ([calls("note", '{"te'), token_limit()], "token limit"),
    "content filter": (
        ["Half", ending("incomplete", incomplete_details={"reason": "content_filter"})],
        "filter",
    ),
    "completed, but cancelled": (["Half", ending(status="cancelled")], 'the reason "cancelled"'),
    "completed, but not its message": ([message("Half", status="incomplete"), ending()], '"incomplete"'),
    "refusal": ([event("response.refusal.delta", delta="Not that."), ending()], "refused: Not that."),
    "unstreamed refusal": (
        [item("message", content=[{"type": "refusal", "refusal": "No."}]), ending()],
        ": No.",
    ),
    "garbled": (event("response.output_item.done", item=3), "garbled"),
}


@pytest.mark.parametrize("case", BAD_ENDS)
async def test_each_bad_end_names_its_cause_and_the_next_turn_works(talk_to, case):
    reply, cause = BAD_ENDS[case]
    talk = talk_to([reply, "Fine."])
    assert cause in await talk.fails(tools=TOOLS)
    assert not talk.of(ToolCall)
    assert await talk.says() == "Fine."


@pytest.mark.parametrize(
    "reply",
    [
        [message("Hi"), ending()],
        ending(output=[{"type": "message", "content": [{"type": "output_text", "text": "Hi"}]}]),
        ["Hi", ending(output=[{"type": "message", "content": [{"type": "output_text", "text": "Hi"}]}])],
        [item("web_search_call", status="failed"), event("keepalive"), "Hi"],
    ],
    ids=["only in its item", "only at the end", "streamed and at the end", "after a search that failed"],
)
async def test_the_text_arrives_once_wherever_the_server_puts_it(talk_to, reply):
    assert await talk_to([reply]).says() == "Hi"


async def test_the_answer_after_commentary_is_a_message_of_its_own(talk_to):
    talk = talk_to(
        [[message("Let me see.", phase="commentary"), message("Yes.", phase="final_answer"), ending()]]
    )
    await talk.says()
    assert talk.of(Text) == [Text("Let me see."), Text("\n\nYes.", new_message=True)]


async def test_nothing_is_stored_so_the_reasoning_goes_back_with_the_tools_result(talk_to):
    thought = {"id": "rs_1", "summary": [], "encrypted_content": "sealed"}
    call = {"id": "fc_1", "call_id": "c1", "name": "note", "arguments": '{"text": "a"}'}
    first = [
        item("reasoning", **thought),
        item("reasoning", id="rs_2", summary=[]),
        message("Noting.", phase="commentary"),
        item("function_call", **call),
        ending(),
    ]
    talk = talk_to([first, [reasoning("Hmm"), "Done."]])
    await talk.says(tools=TOOLS)
    body = talk.model.requests[1]
    assert (body["store"], body["include"]) == (False, ["reasoning.encrypted_content"])
    _, sealed, said, called, result = body["input"]
    assert (sealed, called) == ({"type": "reasoning"} | thought, {"type": "function_call"} | call)
    assert (said["phase"], result["call_id"], result["output"]) == ("commentary", "c1", "Noted a")
    assert talk.of(Reasoning) == [Reasoning("Hmm")]


async def test_a_request_has_the_types_of_openais_own_sdk(talk_to):
    used = (ToolCall("c1", "note", "{"), ToolResult("c1", False, "Not JSON"))
    history = (Exchange("Note it", "I could not.", tools=(used,)),) * 3
    talk = talk_to([["Hi", ending(prompt_cache_options={"mode": "implicit"})], "Hi"], name="gpt-test")
    for _ in range(2):
        await talk.says(voice=True, context=("A job is running.",), history=history, tools=TOOLS)
    adapter = TypeAdapter(ResponseCreateParamsStreaming)
    for body in talk.model.requests:
        assert json.loads(adapter.dump_json(adapter.validate_python(body), warnings=False)) == body
    # Only a model that has shown that it takes them gets breakpoints, before what belongs to this turn.
    marked = [
        ["breakpoint" in str(each) for each in body["input"] if each.get("role") == "user"]
        for body in talk.model.requests
    ]
    assert marked == [[False] * 4, [False, True, True, False]]


async def test_a_model_that_cannot_encrypt_reasoning_is_not_asked_again(talk_to):
    refusal = {
        "error": {"message": "Encrypted content is not supported with this model.", "param": "include"}
    }
    talk = talk_to([status(400, refusal), "One", "Two"])
    assert [await talk.says(), await talk.says()] == ["One", "Two"]
    assert ["include" in body for body in talk.model.requests] == [True, False, False]


async def test_extra_fields_that_were_written_for_chat_completions_keep_their_meaning(talk_to):
    search = {"type": "web_search"}
    extra = {"max_tokens": 9, "reasoning_effort": "low", "reasoning": {"summary": "auto"}, "tools": [search]}
    talk = talk_to(["Hi"], extra_body=extra)
    await talk.says(tools=TOOLS)
    [body] = talk.model.requests
    assert (body["max_output_tokens"], body["reasoning"]) == (9, {"effort": "low", "summary": "auto"})
    assert (body["tools"][0], body["tools"][1]["name"]) == (search, "note")
    assert not body.keys() & {"max_tokens", "reasoning_effort"}


@pytest.mark.parametrize(
    ("section", "chat"),
    [
        ({"preset": "openai"}, ResponsesChat),
        ({"url": "https://API.openai.com/v1/"}, ResponsesChat),
        ({"url": "https://eu.api.openai.com/v1"}, ResponsesChat),
        ({"url": "http://localhost:8080/v1/responses"}, ResponsesChat),
        ({"url": "http://localhost:8080/v1", "protocol": "responses"}, ResponsesChat),
        ({"url": "https://api.openai.com/v1/chat/completions"}, OpenAIChat),
        ({"url": "https://api.openai.com.example.com/v1"}, OpenAIChat),
        ({"preset": "openrouter"}, OpenAIChat),
        ({"preset": "openai", "url": "https://example.com/v1"}, GatewayChat),
    ],
)
def test_which_sections_speak_it(section, chat):
    assert agent_settings(**section).chat_class() is chat


@pytest.mark.parametrize("dialect", [GatewayChat])
@pytest.mark.parametrize(("pages", "field"), [({}, "input"), ({"/v1/responses": status(404)}, "messages")])
async def test_the_preset_at_another_address_speaks_what_that_server_has(talk_to, pages, field):
    talk = talk_to([calls("note", text="a"), "Done."], server={"pages": pages})
    assert await talk.says(tools=TOOLS) == "Done."
    assert [field in body for body in talk.model.requests] == [True, True]
