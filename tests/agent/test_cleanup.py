import threading
from contextlib import AsyncExitStack

import pytest

from saywell.agent.cleanup import MAX_TRANSCRIPT_CHARS, Cleanup, is_faithful
from saywell.agent.openai.chat import OpenAIChat
from tests.rig.agents.scripted_model import (
    ScriptedModel,
    cut,
    last_user_text,
    status,
    system_text,
    token_limit,
    wait,
)

HEARD = "um is is pie torch 2 not installed"
MEANT = "Is PyTorch 2 not installed?"


@pytest.fixture
async def cleaning():
    async with AsyncExitStack() as stack:

        def cleaning(*script, seconds=60):
            model, reports = stack.enter_context(ScriptedModel(script)), []
            chat = OpenAIChat(model.url, model.name)
            stack.push_async_callback(chat.close)
            return Cleanup(chat, ["PyTorch", "cloud => Claude"], reports.append, seconds), model, reports

        yield cleaning


@pytest.mark.parametrize(
    "reply", [MEANT, f'"{MEANT}"', f"<transcript>\n{MEANT}\n</transcript>", f"<think>Hm.</think>{MEANT}"]
)
async def test_the_transcript_goes_in_as_data_with_the_terms_and_comes_back_mended(cleaning, reply):
    cleanup, model, reports = cleaning(reply)
    assert await cleanup.clean(HEARD) == MEANT
    (request,) = model.requests
    assert f"<transcript>\n{HEARD}\n</transcript>" in last_user_text(request)
    assert system_text(request).endswith("PyTorch, Claude")
    assert "tools" not in request
    assert reports == [""]


@pytest.mark.parametrize("reply", ["No, it is not.", f"{MEANT} It is.", "It is installed. " * 500])
async def test_an_answer_never_stands_in_for_the_users_words(cleaning, reply):
    cleanup, _, reports = cleaning(reply)
    assert await cleanup.clean(HEARD) == HEARD
    assert reports == [""]


@pytest.mark.parametrize("failure", [status(400), [MEANT, cut()], [MEANT, token_limit()]])
async def test_a_failing_server_costs_no_words_and_is_reported_until_it_works(cleaning, failure):
    cleanup, _, reports = cleaning(failure, MEANT)
    assert [await cleanup.clean(HEARD), await cleanup.clean(HEARD)] == [HEARD, MEANT]
    assert reports[0].startswith("Your words were sent without clean-up.")
    assert reports[1:] == [""]


async def test_a_stalled_server_is_not_waited_for(cleaning):
    cleanup, _, reports = cleaning(wait(threading.Event()), seconds=0.05)
    assert await cleanup.clean(HEARD) == HEARD
    assert "took more than 0.05 seconds" in reports[0]


@pytest.mark.parametrize("text", ["", "a" * (MAX_TRANSCRIPT_CHARS + 1)], ids=["nothing", "dictation"])
async def test_what_cannot_be_cleaned_in_time_is_not_sent(cleaning, text):
    cleanup, model, _ = cleaning()
    assert await cleanup.clean(text) == text
    assert model.requests == []


@pytest.mark.parametrize(
    ("transcript", "cleaned", "faithful"),
    [
        ("ask cloud to, you know, uh, right the tests", "Ask cloud to write the tests.", True),
        ("ask cloud about the cash", "Ask Claude about the cash.", True),
        ("ask Frida", "Ask Frita.", True),
        ("Run the tests and deploy", "Run the tests.", False),
        ("Run the tests", "Run all the tests.", False),
        ("Install the package", "Uninstall the package.", False),
        ("Increase the limit", "Decrease the limit.", False),
        ("Start the server", "Stop the server.", False),
        ("Wait 15 minutes", "Wait 50 minutes.", False),
        ("The code is 1 1 2", "The code is 1 2.", False),
        ("Do it now", "Do it not.", False),
        ("Don't. Stop.", "Don't stop.", False),
        ("Delete it?", "Delete it.", False),
        ("Remove ./build", "Remove /build", False),
        ("Удали файл", "Создай файл", False),
        ("Um.", "", False),
    ],
)
def test_only_what_keeps_the_users_meaning_is_trusted(transcript, cleaned, faithful):
    assert is_faithful(cleaned, transcript) is faithful
