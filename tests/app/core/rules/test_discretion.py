import pytest

from saywell.app.conversation.intents import Part, Read, Switch, TalkKey
from saywell.app.conversation.updates import Alert, Discretion
from saywell.app.core import events

CALL, LOCKED = Discretion.CALL, Discretion.LOCKED
either = pytest.mark.parametrize("reason", Discretion)


@either
def test_listening_is_suspended_and_comes_back_by_itself(chat, reason):
    chat.user_flips(Switch.LISTEN)
    chat.do(events.Discreet(reason, on=True))
    assert not chat.status.microphone_open
    chat.do(events.Discreet(reason, on=False))
    assert chat.status.activity == "listening"


@either
def test_answers_and_notifications_wait_until_it_is_over(chat, reason):
    chat.user_says("What is my salary?")
    chat.do(events.Discreet(reason, on=True))
    chat.agent_answers("A lot.")
    chat.do(events.Notified("The test came back."))
    assert (chat.listen(), chat.done(Alert)) == ([], [])
    chat.do(events.Discreet(reason, on=False))
    assert chat.listen() == ["A lot.", "The test came back."]
    assert chat.done(Alert) == [Alert("The test came back.")]


def test_unlocking_during_a_call_releases_nothing(chat):
    for reason in Discretion:
        chat.do(events.Discreet(reason, on=True))
    chat.do(events.Notified("Secret."))
    chat.do(events.Discreet(LOCKED, on=False))
    assert (chat.listen(), chat.done(Alert)) == ([], [])


def test_an_answer_that_a_call_cuts_into_goes_on_afterwards(chat):
    chat.user_says("Count")
    chat.agent_answers("One. Two.")
    chat.voice_goes_on()
    chat.do(events.Discreet(CALL, on=True))
    assert chat.playing is None
    chat.do(events.Discreet(CALL, on=False))
    assert chat.listen() == ["One.", "Two."]


def test_during_a_call_the_key_and_a_reading_still_work(chat):
    chat.do(events.Discreet(CALL, on=True))
    chat.do(TalkKey(down=True))
    assert chat.status.microphone_open
    chat.user_says("Hello")
    chat.do(TalkKey(down=False))
    chat.agent_answers("Hi.")
    chat.listen()
    chat.do(Read(Part.SPEECH))
    assert chat.listen() == ["Hi."]


def test_a_question_asked_with_the_key_during_a_call_is_answered_aloud_with_its_request(chat):
    chat.do(events.Discreet(CALL, on=True))
    chat.do(events.Notified("Secret."))
    chat.user_says("What is the total?")
    chat.agent_asks_to_call("search")
    assert chat.listen() == ["The agent wants to use search.", "Approve or deny?"]
    chat.user_says("Approve")
    chat.agent_answers("Forty.")
    assert chat.listen() == ["Forty."]


def test_an_answer_asked_for_in_one_call_is_not_spoken_in_the_next_or_behind_the_lock(chat):
    chat.do(events.Discreet(CALL, on=True))
    chat.user_says("What is my salary?")
    chat.do(events.Discreet(LOCKED, on=True))
    chat.agent_answers("A lot.")
    for reason, on in ((CALL, False), (CALL, True), (LOCKED, False)):
        chat.do(events.Discreet(reason, on))
    assert chat.listen() == []


def test_a_greeting_to_the_call_is_neither_sent_nor_stored(chat):
    capture = chat.user_begins(hands_free=True)
    chat.do(events.Discreet(CALL, on=True))
    chat.user_ends(capture, "Hi everyone")
    assert (chat.sent, chat.records) == ([], [])


def test_locking_lets_go_of_the_key_and_what_was_said_is_kept(chat):
    chat.do(TalkKey(down=True))
    capture = chat.user_begins()
    chat.do(events.Discreet(LOCKED, on=True))
    chat.do(TalkKey(down=True))
    assert not chat.status.microphone_open
    chat.user_ends(capture, "Remind me at five")
    assert chat.sent == ["Remind me at five"]


@either
def test_a_reading_waits_too_even_when_a_cough_had_just_paused_it(chat, reason):
    chat.user_types("Read me this")
    chat.agent_answers("One. Two.")
    chat.do(Read(Part.RESPONSE))
    chat.voice_goes_on()
    cough = chat.user_begins()
    chat.do(events.Discreet(reason, on=True))
    chat.user_ends(cough, "")
    assert chat.listen() == []
    chat.do(events.Discreet(reason, on=False))
    assert chat.listen() == ["One.", "Two."]
