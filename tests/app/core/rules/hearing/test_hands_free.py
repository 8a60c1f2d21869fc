import pytest

from saywell.app.conversation.intents import Switch, TalkKey
from saywell.app.conversation.turns import Outcome
from saywell.app.conversation.updates import LiveWords
from saywell.app.core import effects, events


def say(chat, words):
    chat.user_says(words, hands_free=True)


def cues(chat):
    return [cue.name for cue in chat.done(effects.Cue)]


def test_going_on_after_a_pause_reopens_the_turn_and_sends_it_whole(chat):
    say(chat, "Book a table for...")
    chat.wait(1.5)
    say(chat, "six people")
    chat.agent_answers("For how many?")
    assert (chat.sent, chat.requests[1].history) == (
        ["Book a table for...", "Book a table for six people"],
        (),
    )
    chat.agent_answers("Booked.")
    assert (chat.listen(), chat.turns[0].outcome) == (["Booked."], Outcome.WITHDRAWN)


def test_an_answer_that_has_only_just_begun_is_dropped_and_forgotten(chat):
    say(chat, "Book a table.")
    chat.agent_answers("For how many? And when?")
    chat.voice_goes_on()
    chat.wait(1.4)
    say(chat, "For six.")
    assert chat.listen() == []
    assert (chat.sent[1], chat.requests[1].history, chat.requests[1].context) == (
        "Book a table. For six.",
        (),
        (),
    )


@pytest.mark.parametrize(("pause", "heard"), [(2, 0), (1.5, 1.5)])
def test_after_two_seconds_or_enough_of_the_answer_it_is_a_new_turn(chat, pause, heard):
    say(chat, "Book a table.")
    chat.agent_answers("For how many?")
    chat.wait(pause - heard)
    chat.voice_goes_on()
    chat.wait(heard)
    say(chat, "Six.")
    assert chat.sent[1] == "Six."


def test_the_reopened_turn_is_told_of_a_tool_that_has_run(chat):
    say(chat, "Mail Ada")
    chat.tool_returns(chat.agent_calls("send_mail"))
    say(chat, "and Grace")
    chat.agent_finishes()
    assert "send mail" in chat.requests[1].context[0]


def test_a_first_half_that_still_waits_is_never_sent_alone(chat):
    chat.user_types("Work")
    say(chat, "Book a table")
    say(chat, "for six")
    chat.agent_answers("Worked.")
    chat.agent_answers("Booked.")
    assert chat.sent == ["Work", "Book a table for six"]


@pytest.mark.parametrize("words", ["", "Status"])
def test_a_cough_or_a_command_reopens_nothing(chat, words):
    say(chat, "Book a table")
    say(chat, words)
    assert chat.turns[0].outcome is Outcome.RUNNING


def test_what_was_stopped_is_not_sent_again_with_the_next_words(chat):
    say(chat, "Delete it all")
    chat.user_stops()
    chat.agent_finishes()
    say(chat, "Hello")
    assert chat.sent[1] == "Hello"


@pytest.mark.parametrize(
    ("first", "pause", "rest", "sent"),
    [
        ("Stop.", 0.4, "deleting the branches.", "Stop deleting the branches."),
        ("Cancel", 1.9, "the deployment.", "Cancel the deployment."),
        ("Wait.", 1.4, "for the tests.", "Wait for the tests."),
        ("Stop.", 2, "Run the tests.", "Run the tests."),
        ("Louder.", 1, "Run the tests.", "Run the tests."),
    ],
)
def test_a_stop_with_nothing_to_stop_is_the_start_of_what_follows_at_once(chat, first, pause, rest, sent):
    say(chat, first)
    chat.wait(pause)
    say(chat, rest)
    assert (chat.sent, chat.requests[0].context) == ([sent], ())


def test_that_there_is_nothing_to_stop_is_not_said_once_the_sentence_has_gone_on(chat):
    say(chat, "Stop.")
    say(chat, "the server.")
    chat.agent_answers("It is down.")
    assert chat.listen() == ["It is down."]


def test_after_a_stop_that_was_carried_out_the_agent_is_told_that_the_sentence_may_have_begun_there(chat):
    chat.user_says("Clean up")
    say(chat, "Stop.")
    chat.agent_finishes()
    say(chat, "deleting the branches.")
    assert (chat.turns[0].outcome, chat.sent[1]) == (Outcome.STOPPED, "deleting the branches.")
    assert any("“Stop”" in told for told in chat.requests[1].context)


def test_a_key_release_is_final(chat):
    chat.user_says("One")
    chat.user_says("Two")
    chat.agent_answers("First.")
    assert chat.sent == ["One", "Two"]


@pytest.mark.parametrize("option", ["keeps_history", "acts_unasked"])
def test_an_agent_whose_turn_cannot_be_taken_back_gets_the_long_silence(chat, option):
    chat.user_flips(Switch.LISTEN)
    assert not chat.state.devices.patient
    chat.with_options(**{option: True}).do(events.Tick())
    assert chat.state.devices.patient


def test_the_voices_own_words_are_no_turn(chat):
    chat.user_says("Report")
    chat.agent_answers("The northern region grew fastest this year.")
    chat.voice_goes_on()
    say(chat, "northern region grew fastest")
    assert (chat.sent, chat.listen()) == (["Report"], ["The northern region grew fastest this year."])


def test_what_lacks_the_wake_word_is_neither_sent_nor_stored_nor_shown(chat):
    chat.with_options(wake_word="computer")
    capture = chat.user_begins(hands_free=True)
    chat.do(events.HeardSoFar(capture, "My secret is"))
    chat.user_ends(capture, "My secret is swordfish")
    say(chat, "Status")
    assert (chat.sent, chat.records, set(chat.done(LiveWords))) == ([], [], {LiveWords("")})


def test_the_wake_word_opens_a_turn_and_each_answer_a_follow_up_window(chat):
    chat.with_options(wake_word="computer")
    say(chat, "Computer, what time is it?")
    chat.wait(3)
    chat.agent_answers("Noon.")
    chat.listen()
    chat.wait(7)
    assert chat.status.wake_word == ""
    say(chat, "And in Paris?")
    chat.agent_answers("One.")
    chat.listen()
    chat.wait(9)
    assert chat.status.wake_word == "computer"
    say(chat, "Lunch, anyone?")
    assert chat.sent == ["what time is it?", "And in Paris?"]


def test_the_wake_word_alone_gives_a_cue_and_takes_the_next_utterance(chat):
    chat.with_options(wake_word="computer", cues=True)
    say(chat, "Computer.")
    chat.wait(3)
    say(chat, "What time is it?")
    assert (cues(chat), chat.sent) == (["listening"], ["What time is it?"])


def test_the_key_and_the_word_stop_need_no_wake_word(chat):
    chat.with_options(wake_word="computer")
    chat.user_says("Count to a million")
    say(chat, "Stop")
    assert chat.turns[0].outcome is Outcome.STOPPED


def test_the_key_gives_a_cue_and_so_do_its_words_but_not_a_press_over_silence(chat):
    chat.with_options(cues=True)
    for words in ("", "Hello"):
        chat.do(TalkKey(down=True))
        capture = chat.user_begins()
        chat.do(TalkKey(down=False))
        chat.user_ends(capture, words)
    assert cues(chat) == ["listening", "listening", "sent"]


def test_the_raw_transcript_is_kept_beside_the_mended_one(chat):
    chat.do(events.Transcribed(chat.user_begins(), "Install PyTorch", "Install pie torch"))
    assert (chat.sent, chat.turns[0].raw) == (["Install PyTorch"], "Install pie torch")


def test_only_a_new_turn_goes_to_the_clean_up_model_and_it_keeps_its_place(chat):
    chat.with_options(cleans_up=True, wake_word="computer")
    say(chat, "My secret is swordfish")
    chat.user_says("Status")
    chat.user_says("um, book a table")
    chat.user_types("Second")
    (cleaning,) = chat.done(effects.CleanUp)
    chat.do(events.Transcribed(cleaning.capture, "Book a table."))
    assert (chat.sent, chat.turns[0].raw) == (["Book a table."], "um, book a table")


def test_clean_ups_that_return_out_of_order_never_swap_the_users_words(chat):
    chat.with_options(cleans_up=True)
    say(chat, "Book a table")
    say(chat, "for six")
    for cleaning in reversed(chat.done(effects.CleanUp)):
        chat.do(events.Transcribed(cleaning.capture, cleaning.text))
    chat.agent_answers("Booked.")
    assert " ".join(chat.sent) == "Book a table for six"
