import pytest

from saywell.app.conversation.intents import (
    Discard,
    Escape,
    Resume,
    Retry,
    Send,
    StopAndSend,
    Switch,
    TalkKey,
)
from saywell.app.conversation.turns import Delivery, Outcome
from saywell.app.core import effects


def answering(chat, speech="One two three four. Five six seven eight. Nine ten."):
    chat.user_says("Count")
    chat.agent_answers(speech)
    chat.voice_goes_on()


def test_the_place_in_line_is_fixed_when_capture_begins(chat):
    capture = chat.user_begins()
    chat.user_types("Second")
    assert chat.sent == []
    chat.user_ends(capture, "First")
    chat.agent_answers("Yes.")
    assert chat.sent == ["First", "Second"]


def test_a_capture_with_no_words_gives_up_its_place(chat):
    capture = chat.user_begins()
    chat.user_types("Second")
    chat.user_ends(capture, "")
    assert chat.sent == ["Second"]


def test_equal_words_said_twice_are_two_turns(chat):
    chat.user_says("Again")
    chat.user_says("Again")
    chat.agent_answers("Once.")
    assert chat.sent == ["Again", "Again"]


def test_a_follow_up_is_admitted_as_the_reply_ends_and_marked_as_early(chat):
    chat.user_says("Build it")
    chat.user_says("Yes")
    assert [waiting.words for waiting in chat.status.waiting] == ["Yes"]
    chat.agent_answers("Built. <question>Delete the old one?</question>")
    assert chat.sent == ["Build it", "Yes"]
    assert "before your previous reply" in chat.requests[1].context[0]
    assert chat.requests[1].history[0].response == "Built. Delete the old one?"
    chat.agent_answers("Noted.")
    assert chat.listen() == ["Built.", "Delete the old one?", "Noted."]


def test_nothing_starts_to_play_while_the_user_talks_and_the_older_answer_survives(chat):
    chat.user_says("One")
    capture = chat.user_begins()
    chat.agent_answers("First.")
    assert chat.playing is None
    chat.user_ends(capture, "Two")
    assert chat.listen() == ["First."]


def test_an_answer_that_had_not_begun_to_sound_is_not_lost_to_the_key(chat):
    chat.user_says("One")
    chat.agent_answers("First.")
    chat.user_says("Two")
    assert chat.listen() == ["First."]


def test_discard_withdraws_what_waits_and_keeps_its_words(chat):
    for words in ("One", "Two", "Three"):
        chat.user_says(words)
    chat.do(Discard(chat.status.waiting[0].turn))
    chat.agent_answers("First.")
    assert chat.sent == ["One", "Three"]
    assert [turn.words for turn in chat.turns if turn.outcome is Outcome.WITHDRAWN] == ["Two"]


def test_after_a_failure_what_waits_is_held_and_new_utterances_pass_it(chat):
    chat.user_says("One")
    chat.user_says("Two")
    chat.agent_fails()
    chat.wait(60)
    assert [(waiting.words, waiting.held) for waiting in chat.status.waiting] == [("Two", True)]
    chat.user_says("Three")
    chat.agent_answers("Third.")
    assert chat.sent == ["One", "Three"]
    chat.do(Resume())
    assert chat.sent == ["One", "Three", "Two"]


def test_retry_sends_the_words_again_once(chat):
    chat.user_says("One")
    chat.agent_fails()
    chat.do(Retry(chat.turns[0].id))
    chat.do(Retry(chat.turns[0].id))
    chat.agent_answers("First.")
    assert (chat.sent, chat.listen()) == (["One", "One"], ["First."])


def test_barge_in_touches_audio_only_and_the_agent_learns_what_was_heard(chat):
    answering(chat)
    chat.voice_goes_on()
    chat.wait(1)
    chat.do(TalkKey(down=True))
    assert chat.playing is None
    capture = chat.user_begins()
    chat.do(TalkKey(down=False))
    chat.user_ends(capture, "And the tests?")
    assert chat.listen() == []
    assert chat.done(effects.CancelWork) == []
    assert chat.requests[1].context[0].endswith('"One two three four. Five six"')
    assert (chat.turns[0].outcome, chat.turns[0].card.delivery) == (Outcome.ENDED_WELL, Delivery.CUT_SHORT)


def test_typing_cuts_the_voice_and_the_next_voice_turn_is_told_once(chat):
    answering(chat)
    chat.user_types("Thanks")
    assert chat.playing is None
    for words in ("And now?", "And then?"):
        chat.agent_answers("Fine.")
        chat.listen()
        chat.user_says(words)
    assert [len(request.context) for request in chat.requests] == [0, 0, 1, 0]


@pytest.mark.parametrize("words", ["", "Mm-hm.", "Mhm", "Uh-huh.", "(coughs)"])
def test_after_a_cough_or_a_murmur_the_answer_goes_on_from_its_sentence(chat, words):
    answering(chat)
    chat.voice_goes_on()
    chat.user_says(words)
    assert chat.listen() == ["Five six seven eight.", "Nine ten."]
    assert (chat.sent, chat.turns[0].card.delivery) == (["Count"], Delivery.HEARD)


def test_stop_during_a_tool_call_keeps_the_answer_silent(chat):
    chat.user_says("Delete the old branches")
    chat.agent_calls("git")
    chat.user_stops()
    chat.agent_answers("<spoken>They are gone.</spoken>")
    assert chat.listen() == []
    assert (chat.turns[0].outcome, chat.turns[0].response) == (Outcome.STOPPED, "")


def test_after_stop_the_next_turn_waits_for_the_agent_to_acknowledge(chat):
    chat.user_says("One")
    chat.user_stops()
    chat.user_says("Two")
    assert chat.sent == ["One"]
    chat.agent_fails("Cancelled.")
    assert (chat.sent, chat.entries("failed")) == (["One", "Two"], [])


def test_stop_withdraws_what_waits_and_what_is_still_being_transcribed(chat):
    chat.user_says("One")
    chat.user_says("Two")
    capture = chat.user_begins()
    chat.user_stops()
    chat.user_ends(capture, "Three")
    chat.agent_finishes()
    assert chat.sent == ["One"]
    assert [turn.words for turn in chat.turns if turn.outcome is Outcome.WITHDRAWN] == ["Two", "Three"]


@pytest.mark.parametrize("interrupt", [lambda chat: chat.do(Escape()), lambda chat: chat.user_says("Stop.")])
def test_escape_and_the_word_stop_only_end_an_answer_and_otherwise_stop(chat, interrupt):
    chat.user_says("One")
    chat.user_says("Two")
    chat.agent_answers("First. And more.")
    chat.voice_goes_on()
    interrupt(chat)
    assert (chat.listen(), chat.turns[1].outcome) == ([], Outcome.RUNNING)
    interrupt(chat)
    assert (chat.turns[1].outcome, chat.sent) == (Outcome.STOPPED, ["One", "Two"])


def test_stop_and_send_replaces_the_running_turn_with_what_was_just_said(chat):
    chat.user_says("Use Python")
    chat.user_says("No, use Rust")
    chat.do(StopAndSend())
    chat.agent_answers("Python it is.")
    chat.agent_answers("Rust it is.")
    assert (chat.sent, chat.listen()) == (["Use Python", "No, use Rust"], ["Rust it is."])


def test_stop_and_send_from_the_text_box(chat):
    chat.user_says("Use Python")
    chat.do(Send("Use Rust", replacing=True))
    chat.agent_finishes()
    assert (chat.sent, chat.turns[0].outcome) == (["Use Python", "Use Rust"], Outcome.STOPPED)


@pytest.mark.parametrize(
    ("command", "speech"),
    [
        ("Repeat that.", ["Short.", "Go on?"]),
        ("Read the full response, please", ["Long form.", "Go on?"]),
        ("REPEAT THE QUESTION!", ["Go on?"]),
        ("Status?", ["Nothing is running."]),
    ],
)
def test_a_spoken_command_never_reaches_the_agent(chat, command, speech):
    chat.user_says("One")
    chat.agent_answers("Long form. <question>Go on?</question><spoken>Short.</spoken>")
    chat.listen()
    chat.user_says(command)
    assert (chat.listen(), chat.sent) == (speech, ["One"])


@pytest.mark.parametrize(
    "words", ["Stop the server", "What is the status of the build?", "Please repeat that test"]
)
def test_a_command_counts_only_as_a_whole_utterance(chat, words):
    chat.user_says(words)
    assert chat.sent == [words]


def test_status_is_answered_from_events(chat):
    chat.user_says("One")
    chat.agent_calls("web_search")
    chat.user_says("Two")
    chat.user_says("Status")
    assert " ".join(chat.listen()) == "The agent is using web search. Messages waiting: one."


def test_scratch_that_stops_the_turn_and_returns_its_words(chat):
    chat.user_says("Mail everyone")
    chat.user_says("Scratch that")
    chat.agent_answers("Mailed.")
    assert (chat.listen(), chat.draft.text) == (["Taken back."], "Mail everyone")
    chat.user_says("Mail Ada")
    assert chat.requests[-1].history == ()


def test_scratch_that_takes_a_waiting_utterance_and_leaves_the_running_turn(chat):
    for words in ("One", "Two", "Scratch that"):
        chat.user_says(words)
    chat.agent_answers("First.")
    assert (chat.sent, chat.listen(), chat.draft.text) == (["One"], ["Taken back.", "First."], "Two")


def test_with_review_on_a_transcript_waits_in_the_text_box_and_is_still_a_voice_turn(chat):
    chat.user_flips(Switch.REVIEW)
    chat.user_says("Mail Ida")
    assert (chat.sent, chat.draft.text, chat.draft.spoken) == ([], "Mail Ida", True)
    chat.do(Send("Mail Ada", voice=True))
    assert (chat.sent, chat.requests[0].voice) == (["Mail Ada"], True)


def test_a_sentence_that_was_begun_twice_counts_as_heard_once(chat):
    answering(chat)
    chat.wait(1)
    chat.user_says("")
    chat.voice_goes_on()
    chat.voice_goes_on()
    chat.wait(1)
    chat.user_says("And the tests?")
    assert chat.requests[1].context[0].endswith('"One two three four. Five six"')


def test_scratch_that_under_review_leaves_the_turn_before_alone(chat):
    chat.user_types("Build it")
    chat.user_flips(Switch.REVIEW)
    chat.user_says("Mail Ida")
    chat.user_says("Scratch that")
    assert (chat.turns[0].outcome, chat.draft.text) == (Outcome.RUNNING, "Mail Ida")
