import pytest

from saywell.app.conversation.intents import Resume, Retry, Switch
from saywell.app.conversation.turns import Delivery, JobStatus, Outcome
from saywell.app.core import events


@pytest.fixture(params=["quit", "crash"])
def restart(request, chat):
    def restart():
        if request.param == "quit":
            chat.do(events.Closing())
        chat.open()
        chat.wait(60)

    return restart


def test_reopening_shows_everything_and_plays_and_sends_nothing(chat, restart):
    for words in ("One", "Two", "Three"):
        chat.user_says(words)
    chat.agent_answers("First. And more.")
    chat.voice_goes_on()
    chat.agent_writes("Half an ans")
    restart()
    assert (chat.listen(), chat.sent) == ([], ["One", "Two"])
    first, second = chat.turns
    assert first.card.delivery is Delivery.CUT_SHORT
    assert (second.outcome, second.response, second.can_retry) == (Outcome.FAILED, "Half an ans", True)
    assert [(waiting.words, waiting.held) for waiting in chat.status.waiting] == [("Three", True)]
    chat.do(Resume())
    assert chat.sent[-1] == "Three"


def test_reopening_twice_writes_nothing_twice(chat, restart):
    chat.user_says("One")
    chat.agent_delegates("Search")
    chat.do(events.NoteSent(chat.job, "One so far."))
    restart()
    length = len(chat.records)
    restart()
    assert len(chat.records) == length


def test_a_stopped_turn_is_still_stopped(chat, restart):
    chat.user_says("One")
    chat.user_stops()
    restart()
    assert chat.turns[0].outcome is Outcome.STOPPED


def test_a_job_that_was_cut_off_shows_as_interrupted_and_its_note_is_held(chat, restart):
    chat.user_says("Find it")
    chat.agent_delegates("Search")
    chat.do(events.NoteSent(chat.job, "One so far."))
    restart()
    assert [job.status for job in chat.past.jobs.values()] == [JobStatus.INTERRUPTED]
    assert (len(chat.sent), len(chat.tasks)) == (1, 1)
    chat.do(Retry())
    assert "One so far." in chat.sent[-1]


def test_a_transcript_under_review_comes_back_to_the_text_box_until_it_is_sent(chat, restart):
    chat.user_flips(Switch.REVIEW)
    chat.user_says("Mail Ada")
    restart()
    assert (chat.draft.text, chat.draft.spoken) == ("Mail Ada", True)
    chat.user_sends_draft()
    restart()
    assert (chat.sent, chat.draft.text) == (["Mail Ada"], "")


def test_words_that_were_cleared_from_the_text_box_stay_gone(chat, restart):
    chat.user_says("Delete the branches")
    chat.user_says("Scratch that")
    chat.user_edits_draft("")
    restart()
    assert chat.draft.text == ""


def test_words_that_were_being_transcribed_at_a_quit_come_back_held(chat):
    capture = chat.user_begins()
    chat.do(events.Closing())
    chat.user_ends(capture, "Remember the milk")
    chat.open()
    assert (chat.sent, chat.status.waiting[0].words) == ([], "Remember the milk")


def test_a_note_that_was_retried_and_still_waits_is_held_again(chat, restart):
    chat.user_says("Find it")
    chat.agent_delegates("Search")
    chat.agent_answers("On it.")
    chat.colleague_finishes("Three debates.")
    chat.agent_fails()
    chat.user_begins()
    chat.do(Retry())
    restart()
    chat.do(Retry())
    assert (len(chat.sent), "Three debates." in chat.sent[-1]) == (3, True)
