import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from saywell.agent.http.failures import is_overflow, named_context_tokens
from saywell.agent.model.chat import AssistantMessage, SystemMessage, UserMessage
from saywell.agent.model.fitting import FullPrompt
from saywell.agent.model.layout import PromptLayout
from saywell.agent.model.tokens import CUT_MARK, clip, message_tokens, text_tokens
from saywell.app.conversation.tools import ToolCall, ToolResult
from saywell.app.ports.agent import Accepted, AppTool, Exchange, Request
from tests.rig.agents.scripted_model import calls, error, last_user_text, status, tool_results

LONG = "word " * 5000


def history(turns):
    return tuple(Exchange(f"Question {n}", "answer " * 30) for n in range(turns))


def fit(request, budget, steps=()):
    return FullPrompt(request, PromptLayout(), [SystemMessage("Be brief.")], [], list(steps)).fit(budget)


def refusing_past(characters, refusal):
    return lambda body: refusal if len(json.dumps(body["messages"])) > characters else "Fine."


def test_scripts_that_tokenizers_split_finely_count_for_more():
    assert [text_tokens(text * 7) for text in ("a", "7", "ж", "語", "😀")] == [2, 7, 7, 14, 21]


texts = st.builds(str.__mul__, st.sampled_from(["word ", "語", "1,", "😀a"]), st.integers(1, 600))
uses = st.builds(lambda output: (ToolCall("c", "t", "{}"), ToolResult("c", True, output)), texts)
exchanges = st.builds(Exchange, texts, texts, st.none(), st.lists(uses, max_size=2).map(tuple))


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(exchanges, max_size=8), st.lists(uses, max_size=3), st.integers(400, 6000))
def test_a_prompt_fits_has_the_exact_words_and_never_parts_a_call_from_its_result(earlier, used, budget):
    steps = [message for call, result in used for message in (AssistantMessage("", (call,)), result)]
    messages = fit(Request("Hello", history=tuple(earlier)), budget, steps).messages
    assert message_tokens(messages) <= budget
    assert isinstance(messages[1], UserMessage)
    assert messages[-len(steps) - 1] == UserMessage("Hello")
    calling = [n + 1 for n, message in enumerate(messages) if getattr(message, "calls", ())]
    assert calling == [n for n, message in enumerate(messages) if isinstance(message, ToolResult)]


def test_old_exchanges_go_in_steps_so_that_most_prompts_start_as_the_last_did():
    prompts = [fit(Request("Next", history=history(turns)), 3000).messages for turns in range(40, 140)]
    assert len({messages[1] for messages in prompts}) <= 10
    assert all(message_tokens(messages) > 1800 for messages in prompts)
    assert prompts[-1][-3] == UserMessage("Question 138")


def test_a_turn_reads_no_more_of_a_long_history_than_is_new_or_is_sent():
    recalled = []

    class Counting(PromptLayout):
        def recall(self, request, exchange):
            recalled.append(exchange.user)
            return super().recall(request, exchange)

    for turns in (399, 400):
        recalled.clear()
        messages = FullPrompt(Request("Next", history=history(turns)), Counting(), [], []).fit(3000).messages
    assert recalled == ["Question 399", *(message.text for message in messages[:-1:2])]


def test_the_start_of_an_oversized_last_answer_is_kept():
    messages = fit(Request("Shorter", history=(Exchange("Explain", LONG),)), 1000).messages
    assert messages[1] == UserMessage("Explain")
    assert messages[2].text.startswith("word word")
    assert CUT_MARK in messages[2].text


def test_one_large_old_result_does_not_push_out_the_rest():
    used = (ToolCall("c", "t", "{}"), ToolResult("c", True, LONG))
    request = Request("Next", history=(*history(3), Exchange("Read it", "Done.", None, (used,))))
    assert fit(request, 1000).messages[1] == UserMessage("Question 0")


async def test_a_large_result_is_cut_for_the_model_and_a_small_one_is_not(talk_to):
    async def read(name):
        return LONG if name == "long" else "Short."

    talk = talk_to([[calls("read", name="long"), calls("read", name="short")], "Ok"], context_tokens=1000)
    await talk.says(tools=(AppTool("read", "", "name", read),))
    long, short = tool_results(talk.model.requests[1])
    assert (CUT_MARK in long, short) == (True, "Short.")
    assert 300 < text_tokens(long) < 750
    assert talk.of(ToolResult)[0].output == LONG


async def test_words_that_cannot_fit_give_way_to_their_preview_or_are_refused_unsent(talk_to):
    talk = talk_to(lambda body: last_user_text(body), context_tokens=1000)
    assert "message is too long for the model's context of 1,000 tokens" in await talk.fails(LONG)
    assert talk.model.requests == []
    assert await talk.says(LONG, preview="The start") == "The start"
    assert await talk.says("The whole", preview="The start") == "The whole"


async def test_tools_that_cannot_fit_are_named_as_the_cause(talk_to):
    tools = (AppTool("verbose", LONG, "text", None),)
    assert "tools' descriptions are too long" in await talk_to(context_tokens=1000).fails(tools=tools)


@pytest.mark.parametrize(
    "refusal",
    [
        status(400, "This model's maximum context length is 1000 tokens."),
        status(400, {"error": {"code": "context_length_exceeded"}}),
        status(413, "<html>Too large</html>", "text/html"),
        error("The request exceeds the available context size"),
    ],
)
async def test_a_refusal_for_size_is_retried_smaller_and_remembered(talk_to, refusal):
    talk = talk_to(refusing_past(4000, refusal))
    assert await talk.says(history=history(50)) == "Fine."
    assert (talk.sent[-3]["content"], talk.of(Accepted)) == ("Question 49", [Accepted()])
    tries = len(talk.model.requests)
    await talk.says(history=history(50))
    assert len(talk.model.requests) == tries + 1


async def test_words_that_the_server_refuses_give_way_or_fail_and_cost_no_later_history(talk_to):
    talk = talk_to(refusing_past(4000, status(400, "Prompt is too long")))
    assert "message is too long" in await talk.fails(LONG, history=history(3))
    await talk.says(LONG, preview="The start")
    assert talk.sent[-1]["content"] == "The start"
    await talk.says(history=history(3))
    assert len(talk.sent) == 7


async def test_an_overflow_after_text_is_never_retried(talk_to):
    talk = talk_to([["Half", error("Context size has been exceeded")]])
    assert "Context size has been exceeded" in await talk.fails(history=history(5))
    assert len(talk.model.requests) == 1


@pytest.mark.parametrize(
    "body",
    [
        '{"message":"request (2530 tokens) exceeds the available context size (2048 tokens)","n_ctx":2048}',
        "This model's maximum context length is 2048 tokens. However, you requested 2530 tokens",
        "prompt is too long: 2530 tokens > 2048 maximum",
        "the model is loaded with context length of only 2048 tokens",
    ],
)
def test_a_refusal_may_name_the_size(body):
    assert (is_overflow(400, body), named_context_tokens(body)) == (True, 2048)


def test_a_test_run_that_is_cut_keeps_its_verdict():
    start, end = clip("Collected.\n" + "ok\n" * 10_000 + "3 failed", 100).split(CUT_MARK)
    assert (start[:10], end[-8:]) == ("Collected.", "3 failed")
