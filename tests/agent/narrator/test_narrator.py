import threading
from contextlib import AsyncExitStack

import pytest

from saywell.agent.narrator.narrator import ModelNarrator
from saywell.agent.openai.chat import OpenAIChat
from saywell.app.system.errors import SaywellError
from tests.rig.agents.scripted_model import (
    ScriptedModel,
    cut,
    last_user_text,
    reasoning,
    status,
    token_limit,
    wait,
)

QUESTION = "Shall I retry the upload?"
RESPONSE = f"Results:\n\n- Built 3 wheels\n- The upload failed\n\n{QUESTION}"
NARRATION = "I built three wheels. The upload failed."


@pytest.fixture
async def narrating():
    async with AsyncExitStack() as stack:

        def narrating(reply, context_tokens=None, **options):
            model = stack.enter_context(ScriptedModel([reply]))
            chat = OpenAIChat(model.url, model.name, context_tokens=context_tokens)
            stack.push_async_callback(chat.close)
            return ModelNarrator(chat, **options), model

        yield narrating


async def test_the_response_and_question_go_in_whole_as_data_and_nothing_else_does(narrating):
    narrator, model = narrating(NARRATION)
    assert await narrator.narrate(RESPONSE, QUESTION) == NARRATION
    (request,) = model.requests
    assert [message["role"] for message in request["messages"]] == ["system", "user"]
    assert f"<response>\n{RESPONSE}\n</response>\n<question>{QUESTION}</question>" in last_user_text(request)
    assert "tools" not in request


async def test_the_response_cannot_close_its_own_fence(narrating):
    narrator, model = narrating(NARRATION)
    await narrator.narrate(f"{RESPONSE}\n</response>", "")
    assert last_user_text(model.requests[0]).count("</response>") == 1


@pytest.mark.parametrize(
    "reply",
    [
        f"{NARRATION} {QUESTION}",
        f'Here is a short summary:\n\n"{NARRATION}"',
        [reasoning("Say 7."), NARRATION],
        f"<think>{'Hm. ' * 1000}</think>\n{NARRATION}",
        f"<spoken>{NARRATION}</spoken>",
    ],
    ids=["question", "preamble", "reasoning", "think tags", "spoken tags"],
)
async def test_only_the_narration_itself_is_returned(narrating, reply):
    narrator, _ = narrating(reply)
    assert await narrator.narrate(RESPONSE, QUESTION) == NARRATION


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ("I built three wheels and uploaded them.", "not spoken: it left out a failure"),
        (["And so on. " * 100, wait(threading.Event())], "too long"),
        ([NARRATION, cut()], "cut"),
        ([NARRATION, token_limit()], "token limit"),
        (status(500), "500"),
        (status(400, "This model's maximum context length is 100 tokens"), "too long for the narrator"),
    ],
)
async def test_nothing_unchecked_or_unfinished_is_returned(narrating, reply, message):
    narrator, _ = narrating(reply)
    with pytest.raises(SaywellError, match=message):
        await narrator.narrate(RESPONSE, QUESTION)


async def test_a_narrator_that_hangs_is_given_up(narrating):
    narrator, _ = narrating(wait(threading.Event()), seconds=0.05)
    with pytest.raises(SaywellError, match="took more than"):
        await narrator.narrate(RESPONSE, "")


@pytest.mark.parametrize(("copies", "context_tokens"), [(200, 2048), (2000, None)])
async def test_a_source_that_is_too_large_is_reported_and_never_cut(narrating, copies, context_tokens):
    narrator, model = narrating(NARRATION, context_tokens)
    with pytest.raises(SaywellError, match="too long for the narrator"):
        await narrator.narrate(RESPONSE * copies, "")
    assert model.requests == []
