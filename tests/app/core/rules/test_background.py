import pytest

from saywell.app.conversation.intents import CancelJob, Escape, Retry, Switch
from saywell.app.conversation.turns import Delivery, JobStatus, Origin
from saywell.app.conversation.updates import Alert
from saywell.app.core import effects, events
from saywell.app.ports.agent import Exchange, Finished, Reasoning, Request, Text

NEWS = "The build passed. All tests ran."


@pytest.fixture
def working(chat):
    chat.user_says("Find recent debates")
    chat.agent_delegates("Search for debates")
    chat.agent_answers("On it.")
    chat.listen()
    return chat


def statuses(chat):
    return [entry.status for entry in chat.entries("job")]


def between_turns(chat, *agent_events):
    for event in agent_events:
        chat.do(events.Unprompted(event))


def test_a_result_wakes_the_agent_and_is_spoken_as_ambient(working):
    working.colleague_finishes("Three debates were found.")
    wake = working.requests[-1]
    assert wake.voice
    assert "Three debates were found." in wake.text
    working.agent_answers("Three. <spoken>I found three.</spoken>")
    assert working.listen() == ["I found three."]
    assert working.entries("speech")[-1].queue == "ambient"
    assert statuses(working) == [JobStatus.QUEUED, JobStatus.PICKED_UP, JobStatus.DONE]
    assert [entry.text for entry in working.entries("heard")] == ["Find recent debates"]


def test_the_agent_sees_the_latest_status(working):
    working.agent_calls("web_search", work=working.job)
    working.user_says("Any luck yet?")
    assert '"status": "working", "detail": "using web search"' in working.requests[-1].context[0]


def test_one_colleague_takes_jobs_in_order_and_sees_only_its_tasks(working):
    working.user_says("My password is swordfish")
    working.agent_delegates("Search for books")
    assert len(working.tasks) == 1
    working.colleague_finishes("Three debates.")
    assert working.tasks[1] == Request(
        "Search for books", history=(Exchange("Search for debates", "Three debates."),)
    )
    assert len(working.entries("colleague")) == 1


def test_notes_wait_for_the_line_to_empty_and_share_one_wake_turn(working):
    capture = working.user_begins()
    working.do(events.NoteSent(working.job, "One so far."))
    working.colleague_finishes("Two in all.")
    working.user_ends(capture, "What time is it?")
    working.agent_answers("Noon.")
    assert working.sent[1] == "What time is it?"
    assert "One so far." in working.sent[2]
    assert "Two in all." in working.sent[2]
    working.agent_answers("Two.")
    assert len(working.sent) == 3


@pytest.mark.parametrize(("size", "whole"), [(128_000, True), (128_001, False)])
def test_a_note_past_256000_bytes_is_previewed_and_says_so(working, size, whole):
    working.colleague_finishes("é" * size)
    wake = working.requests[-1]
    assert wake.text.count("é") == (size if whole else 500)
    assert ("too long to give whole" in wake.text) != whole
    assert wake.preview.count("é") == 500


@pytest.mark.parametrize("stopped", [False, True])
def test_a_note_whose_wake_turn_did_not_end_well_is_held_with_retry(working, stopped):
    working.colleague_finishes("Three debates.")
    if stopped:
        working.user_stops()
    working.agent_fails()
    working.wait(60)
    assert (len(working.sent), working.turns[-1].can_retry) == (2, True)
    working.do(Retry())
    assert working.sent[2] == working.sent[1]


def test_a_failed_job_is_reported(working):
    working.colleague_finishes(failure="The server is down.")
    assert statuses(working)[-1] is JobStatus.FAILED
    assert "The server is down." in working.sent[-1]


def test_stop_leaves_a_job_running_and_cancel_ends_it_without_a_note(working):
    working.user_stops()
    assert working.done(effects.CancelWork) == []
    working.do(CancelJob(working.job))
    working.colleague_finishes("Late result.")
    assert (statuses(working)[-1], working.entries("note")) == (JobStatus.CANCELLED, [])


def test_a_colleagues_planning_is_shown_and_wakes_no_one(working):
    working.agent_writes("Let me search the web.", work=working.job)
    working.agent_calls("search", work=working.job)
    assert [entry.detail for entry in working.entries("job")[-2:]] == [
        "Let me search the web.",
        "using search",
    ]
    assert working.entries("note") == []


def test_a_result_between_turns_is_ambient_and_the_next_question_gets_its_own_answer(chat):
    between_turns(chat, Text("The backup "))
    chat.user_says("What time is it?")
    between_turns(chat, Text("is done."), Finished())
    assert chat.listen() == []
    chat.agent_answers("Noon.")
    assert chat.listen() == ["Noon.", "The backup is done."]
    assert [turn.origin for turn in chat.turns] == [Origin.AGENT, Origin.VOICE]


@pytest.mark.parametrize(
    ("text", "spoken"),
    [
        ("Let me check the logs.", False),
        ("Okay. I should look at the config first. Then I'll run the tests.", False),
        ("I should mention that the deploy failed.", True),
        ("The disk is full. I should check why.", True),
        ("I need to check with you because the tests failed.", True),
    ],
)
def test_planning_chatter_is_shown_but_not_spoken(chat, text, spoken):
    between_turns(chat, Reasoning("Hmm."), Text(text), Finished())
    assert (chat.turns[0].response, bool(chat.listen())) == (text, spoken)


def test_a_long_update_between_turns_is_quoted_unless_it_is_all_chatter(chat):
    between_turns(chat, Text("I should check the logs. " * 15), Finished())
    between_turns(chat, Text("The nightly run is over.\n\n- Upload failed"), Finished())
    assert chat.listen() == ["The nightly run is over.", "Upload failed.", "There is more on screen."]


def test_a_notification_is_never_taken_for_chatter_or_sent_to_the_agents_model(chat):
    chat.with_options(narrated=frozenset(Origin) - {Origin.NOTIFY})
    chat.do(events.Notified("Let me check the oven."))
    chat.do(events.Notified("```\none\n```"))
    assert chat.listen() == ["Let me check the oven.", "There is an update on screen."]
    assert chat.done(Alert)[0] == Alert("Let me check the oven.")


def test_ambient_survives_barge_in_and_resumes_from_the_start_of_its_sentence(chat):
    chat.do(events.Notified(NEWS))
    chat.voice_goes_on()
    chat.voice_goes_on()
    chat.user_says("What time is it?")
    assert chat.playing is None
    chat.agent_answers("Noon.")
    assert chat.listen() == ["Noon.", "All tests ran."]


def test_escape_ends_one_ambient_item(chat):
    chat.do(events.Notified(NEWS))
    chat.do(events.Notified("Tea is ready."))
    chat.voice_goes_on()
    chat.do(Escape())
    assert chat.listen() == ["Tea is ready."]


def test_ambient_keeps_quiet_for_ten_seconds_after_stop(chat):
    chat.user_stops()
    chat.do(events.Notified("Tea is ready."))
    chat.wait(9.9)
    assert chat.listen() == []
    chat.wait(0.2)
    assert chat.listen() == ["Tea is ready."]


def test_do_not_disturb_holds_ambient_items_with_a_count(chat):
    chat.user_flips(Switch.DO_NOT_DISTURB)
    for text in ("One.", "Two."):
        chat.do(events.Notified(text))
    chat.user_says("Hello")
    chat.agent_answers("Hi.")
    assert (chat.listen(), chat.status.ambient_waiting, chat.done(Alert)) == (["Hi."], 2, [])
    chat.user_flips(Switch.DO_NOT_DISTURB)
    assert chat.listen() == ["One.", "Two."]


def test_a_flood_is_shown_whole_and_only_its_start_is_queued(chat):
    for _ in range(100):
        chat.do(events.Notified("Ping."))
    chat.user_says("Hello")
    chat.agent_answers("Hi.")
    assert chat.listen() == ["Hi."] + ["Ping."] * 21
    assert (len(chat.turns), chat.turns[99].card.delivery) == (101, Delivery.NOT_PLAYED)


def test_ambient_text_waits_for_its_end_unless_streaming_is_on(chat):
    between_turns(chat, Text("The build passed. All te"))
    assert chat.listen() == []


def test_with_streaming_on_each_ambient_sentence_is_spoken_once_as_it_comes(chat):
    chat.with_options(stream_ambient=True)
    between_turns(chat, Text("Let me check the logs. The "), Text("build passed. All te"))
    assert chat.listen() == ["The build passed."]
    between_turns(chat, Text("sts ran."), Finished())
    assert chat.listen() == ["All tests ran."]
    assert (chat.turns[0].card.text, chat.turns[0].card.delivery) == (NEWS, Delivery.HEARD)


def test_streaming_never_lets_an_answer_past_the_gate(chat):
    chat.with_options(stream_ambient=True)
    chat.user_says("Deploy")
    chat.agent_writes("It is live. All is well. And")
    assert chat.listen() == []
