"""A model is asked during the wait for the end of a turn."""

from dataclasses import replace

import pytest

from saywell.app.conversation.intents import Stop, Switch, SwitchAgent
from saywell.app.conversation.updates import Discretion
from saywell.app.core import effects, events
from tests.rig.chat import Chat


def pause_after(chat, words, hands_free=True):
    capture = chat.user_begins(hands_free)
    chat.user_pauses(capture, words)
    return capture


def test_the_model_is_asked_and_its_speech_synthesized_while_nothing_is_shown_stored_or_played(chat):
    capture = chat.user_begins(hands_free=True)
    status = chat.status
    (asked,) = chat.user_pauses(capture, "What time is it?")
    ahead = chat.do(events.RepliedEarly(asked.run.work, "It is 12:00. <spoken>Noon.</spoken>"))
    assert (ahead, chat.records, chat.status) == ([effects.Prepare("Noon.", "en")], [], status)
    chat.user_ends(capture, "What time is it?")
    assert (chat.early_requests, chat.done(effects.DropEarlyRequest)) == (chat.requests, [])


def test_the_early_request_tells_all_that_the_turn_would(chat):
    chat.user_says("Report")
    chat.agent_answers("The north grew. The south shrank.")
    chat.voice_goes_on()
    chat.wait(1)
    chat.with_options(wake_word="computer")
    chat.user_ends(pause_after(chat, "Computer, and the west?"), "Computer, and the west?")
    (early,) = chat.early_requests
    assert (early, early.text, len(early.history), len(early.context)) == (
        chat.requests[1],
        "and the west?",
        1,
        1,
    )


def test_going_on_drops_the_request_and_its_late_reply(chat):
    capture = pause_after(chat, "Book a table")
    (asked,) = chat.done(effects.RequestEarly)
    assert chat.do(events.CaptureResumed(capture)) == [effects.DropEarlyRequest()]
    assert chat.do(events.RepliedEarly(asked.run.work, "For how many?")) == []
    chat.user_pauses(capture, "Book a table for six")
    chat.user_ends(capture, "Book a table for six")
    assert (chat.early_requests[1:], len(chat.turns)) == (chat.requests, 1)


@pytest.mark.parametrize(
    "event",
    [Stop(), SwitchAgent("other"), *(events.Discreet(reason, on=True) for reason in Discretion)],
    ids=repr,
)
def test_it_is_dropped_at_once_when_the_words_are_no_longer_on_their_way(event):
    chat = Chat("other")
    pause_after(chat, "Book a table")
    assert effects.DropEarlyRequest() in chat.do(event)


def test_nothing_is_synthesized_with_speak_off(chat):
    chat.user_flips(Switch.SPEAK)
    pause_after(chat, "Hello")
    assert chat.do(events.RepliedEarly(chat.done(effects.RequestEarly)[0].run.work, "Hi.")) == []


@pytest.mark.parametrize(
    "options",
    [
        {"asks_early": False},
        {"keeps_history": True},
        {"acts_unasked": True},
        {"cleans_up": True},
        {"wake_word": "computer"},
    ],
    ids=str,
)
def test_these_settings_allow_none(options):
    chat = Chat(**options)
    pause_after(chat, "Book a table")
    assert chat.early_requests == []


def answered(chat):
    chat.user_types("Hello")
    chat.agent_answers("Hello to you.")


def failed(chat):
    chat.user_types("Hello")
    chat.agent_fails()


def asked_by_a_program(chat):
    chat.do(events.AskReceived(1, "Which one?"))
    chat.listen()


def asked_by_a_job(chat):
    chat.with_options(colleague="colleague").user_types("Tidy up")
    chat.agent_delegates("Tidy up")
    chat.agent_answers("Started.")
    chat.agent_asks_to_call("delete", work=chat.job)
    chat.listen()


def speaking(chat):
    chat.user_says("Report")
    chat.agent_answers("The northern region grew fastest this year.")
    chat.voice_goes_on()


@pytest.mark.parametrize(
    ("before", "words"),
    [
        pytest.param(answered, "Copy that", id="a command"),
        pytest.param(failed, "Try again", id="a command that starts a turn"),
        pytest.param(lambda chat: chat.user_flips(Switch.REVIEW), "Book a table", id="Review"),
        pytest.param(asked_by_a_program, "The blue one", id="the answer to a question"),
        pytest.param(asked_by_a_job, "Deny, use the bin", id="the answer to an approval"),
        pytest.param(speaking, "northern region grew fastest", id="an echo"),
        pytest.param(lambda chat: chat.user_types("Work"), "Book a table", id="a busy agent"),
        pytest.param(lambda chat: chat.user_begins(), "Book a table", id="behind other words"),
        pytest.param(lambda chat: None, "Other, book a table", id="for another agent"),
        pytest.param(lambda chat: chat.do(events.Discreet(Discretion.LOCKED, True)), "Hello", id="the lock"),
    ],
)
def test_words_that_would_not_be_sent_now_as_they_are_ask_no_one_and_do_nothing(before, words):
    chat = Chat("other")
    before(chat)
    capture = chat.user_begins(hands_free=True)
    state = chat.state
    assert (chat.user_pauses(capture, words), chat.state) == ([], state)


def test_a_pause_with_the_key_down_asks_no_one(chat):
    pause_after(chat, "Book a table", hands_free=False)
    assert chat.early_requests == []


def test_the_rest_of_a_turn_that_was_answered_too_soon_is_not_asked_with_that_answer_in_its_history(chat):
    chat.user_says("Book a table", hands_free=True)
    chat.agent_answers("For how many?")
    chat.user_ends(pause_after(chat, "for six"), "for six")
    assert (chat.early_requests, chat.sent[1]) == ([], "Book a table for six")


@pytest.fixture
def beside_a_coder():
    chat = Chat("coder")
    coder = chat.state.agents["coder"]
    coder.options = replace(coder.options, keeps_history=True)
    chat.user_flips(Switch.LISTEN)
    return chat


def test_words_that_name_an_agent_with_its_own_history_get_the_long_silence_too(beside_a_coder):
    chat = beside_a_coder
    chat.user_says("Coder, delete the branches", hands_free=True)
    chat.wait(1.1)
    assert chat.sent == []
    chat.wait(0.2)
    assert chat.sent == ["Coder, delete the branches"]


def test_and_reach_it_whole_when_the_user_goes_on_in_that_silence(beside_a_coder):
    chat = beside_a_coder
    chat.user_says("Coder, delete the branches", hands_free=True)
    chat.wait(1)
    capture = chat.user_begins(hands_free=True)
    chat.wait(3)
    chat.user_ends(capture, "that are merged")
    assert chat.sent == ["Coder, delete the branches that are merged"]
