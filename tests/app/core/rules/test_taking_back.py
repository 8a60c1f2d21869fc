import pytest

from saywell.app.conversation.intents import Discard, Resume, Retry, Switch, SwitchAgent
from saywell.app.conversation.turns import Outcome
from saywell.app.core import effects, events
from tests.rig.chat import Chat


def cleaned_up(chat):
    effect = chat.done(effects.CleanUp)[-1]
    chat.do(events.Transcribed(effect.capture, effect.text))


@pytest.mark.parametrize("failed_first", [False, True])
def test_words_that_were_taken_back_cannot_be_retried(chat, failed_first):
    chat.user_says("Delete the branches")
    if failed_first:
        chat.agent_fails()
    chat.user_says("Scratch that")
    if not failed_first:
        chat.agent_finishes()
    chat.do(Retry())
    chat.do(Retry(chat.turns[0].id))
    assert (chat.sent, chat.turns[0].can_retry) == (["Delete the branches"], False)


def test_retry_with_no_turn_named_never_reaches_back_past_a_later_turn(chat):
    chat.user_says("Delete the branches")
    chat.user_stops()
    chat.agent_finishes()
    chat.user_says("What time is it?")
    chat.agent_answers("Noon.")
    chat.do(Retry())
    assert len(chat.sent) == 2
    chat.do(Retry(chat.turns[0].id))
    assert chat.sent[-1] == "Delete the branches"


def test_the_history_tells_what_a_withdrawn_turn_ran_and_not_its_words(chat):
    chat.user_says("Delete the branches")
    chat.agent_writes("Deleting the branches.")
    chat.agent_calls("git")
    chat.user_says("Scratch that")
    chat.agent_finishes()
    chat.user_says("Hello")
    (exchange,) = chat.requests[-1].history
    assert "branches" not in repr(exchange)
    assert [call.name for call, _ in exchange.tools] == ["git"]


def test_an_agent_that_remembers_the_words_is_told_once_that_they_were_taken_back(chat):
    chat.with_options(keeps_history=True)
    chat.user_says("Delete the branches")
    chat.agent_answers("Shall I?")
    chat.user_says("Scratch that")
    for words in ("Go on with the tests", "Thanks"):
        chat.user_says(words)
        chat.agent_answers("Done.")
    assert ["took back" in repr(request.context) for request in chat.requests] == [False, True, False]


def test_scratch_that_takes_back_the_words_that_a_slow_clean_up_still_has(chat):
    chat.user_types("Build it")
    chat.with_options(cleans_up=True)
    chat.user_says("Delete the branches")
    chat.user_says("Scratch that")
    cleaned_up(chat)
    chat.agent_answers("Built.")
    assert (chat.sent, chat.turns[0].outcome) == (["Build it"], Outcome.ENDED_WELL)
    assert chat.draft.text == "Delete the branches"


@pytest.mark.parametrize(("heard", "taken_back"), [("Delete it", "Delete it"), ("", "Build it")])
def test_scratch_that_waits_to_learn_whether_the_sound_before_it_held_words(chat, heard, taken_back):
    chat.user_says("Build it")
    slow = chat.user_begins()
    chat.do(events.Said("Scratch that"))
    chat.user_ends(slow, heard)
    chat.agent_finishes()
    assert (chat.sent, chat.draft.text) == (["Build it"], taken_back)


def test_scratch_that_cancels_the_jobs_that_its_turn_delegated_and_no_others():
    chat = Chat(colleague="colleague")
    for words in ("Search the web", "Delete the branches"):
        chat.user_says(words)
        chat.agent_delegates(words)
        chat.agent_answers("Started.")
    chat.user_says("No, scratch that.")
    chat.colleague_finishes("Found it.")
    assert [task.text for task in chat.tasks] == ["Search the web"]
    assert [job.status for job in chat.past.jobs.values()] == ["done", "cancelled"]


def test_scratch_that_never_reaches_past_what_was_last_said(chat):
    chat.user_says("Fix the bug")
    chat.user_says("Delete the branches")
    chat.do(Discard())
    chat.user_says("Scratch that")
    assert (chat.turns[0].outcome, chat.listen()) == (Outcome.RUNNING, ["That is already taken back."])
    chat.agent_answers("Fixed.")
    chat.open()
    chat.user_says("Scratch that")
    assert (chat.draft.text, chat.listen()) == ("", ["There is nothing to take back."])


def test_scratch_that_follows_the_words_to_the_agent_that_has_them():
    chat = Chat("coder")
    chat.user_says("Delete the branches")
    chat.do(SwitchAgent("coder"))
    chat.user_says("Coder, scratch that")
    assert chat.turns[0].outcome is Outcome.RUNNING
    chat.user_says("Scratch that")
    assert chat.turns[0].outcome is Outcome.STOPPED


def test_scratch_that_needs_no_wake_word_while_there_is_something_to_stop(chat):
    chat.with_options(wake_word="computer")
    chat.user_says("Computer, delete the branches", hands_free=True)
    chat.wait(5)
    chat.user_says("Scratch that", hands_free=True)
    assert chat.turns[0].outcome is Outcome.STOPPED


def test_going_on_after_a_pause_needs_no_wake_word_though_the_clean_up_is_slow(chat):
    chat.with_options(wake_word="computer", cleans_up=True)
    chat.user_says("Computer, delete the branches", hands_free=True)
    chat.wait(1)
    chat.user_says("that are merged", hands_free=True)
    assert [effect.text for effect in chat.done(effects.CleanUp)] == [
        "delete the branches",
        "that are merged",
    ]


def test_words_that_stop_withdrew_while_they_were_transcribed_are_not_held_after_a_quit(chat):
    capture = chat.user_begins()
    chat.user_stops()
    chat.do(events.Closing())
    chat.user_ends(capture, "Delete the branches")
    chat.open()
    chat.do(Resume())
    assert (chat.sent, chat.turns[0].outcome) == ([], Outcome.WITHDRAWN)


def test_a_transcript_that_a_quit_catches_under_review_is_still_reviewed(chat):
    chat.user_flips(Switch.REVIEW)
    capture = chat.user_begins()
    chat.do(events.Closing())
    chat.user_ends(capture, "Delete the branches")
    chat.open()
    assert (chat.status.waiting, chat.draft.text) == ((), "Delete the branches")


def test_a_draft_stays_with_its_agent():
    chat = Chat("coder")
    chat.user_says("Delete the branches")
    chat.user_says("Scratch that")
    chat.do(SwitchAgent("coder"))
    assert chat.draft.text == ""
    chat.user_edits_draft("Half a thought")
    chat.do(SwitchAgent("main"))
    assert (chat.draft.text, chat.draft.spoken) == ("Delete the branches", True)
    chat.do(SwitchAgent("coder"))
    assert (chat.draft.text, chat.draft.spoken) == ("Half a thought", False)


def test_a_draft_stays_with_its_conversation_as_it_was_last_edited(chat):
    chat.user_says("Delete the branches")
    chat.user_says("Scratch that")
    chat.user_edits_draft("List the branches", spoken=True)
    left = chat.user_opens()
    assert (chat.draft.text, chat.records) == ("", [])
    chat.user_opens(left)
    assert chat.draft.text == "List the branches"


def test_a_draft_that_is_sent_to_another_agent_by_name_does_not_come_back():
    chat = Chat("coder")
    chat.user_flips(Switch.REVIEW)
    chat.user_says("Coder, run the tests")
    chat.user_sends_draft()
    chat.open()
    assert (chat.sent, chat.draft.text) == (["Coder, run the tests"], "")


def test_typing_is_not_journalled_key_by_key(chat):
    for length in range(1, 6):
        chat.user_edits_draft("Hello"[:length])
    assert chat.records == []
