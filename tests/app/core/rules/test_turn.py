import pytest

from saywell.app.conversation.intents import Part, Read, Switch
from saywell.app.conversation.turns import Delivery, Origin, Outcome, Source
from saywell.app.conversation.updates import Activity
from saywell.app.core import effects, events

REPORT = "# Results\n\n- The build passed.\n- Two tests failed."
QUOTED = ["The build passed.", "Two tests failed.", "There is more on screen."]
TABLE = "| Step | Result |\n|---|---|\n| Tests | failed |"
FAILED = ["That didn't work.", "The details are on screen."]


def test_the_authored_block_is_spoken_and_the_response_shown(chat):
    chat.user_says("What is the capital of France?")
    chat.agent_answers("It is **Paris**, on the Seine.\n<spoken>Paris.</spoken>")
    assert chat.listen() == ["Paris."]
    (turn,) = chat.turns
    assert turn.response == "It is **Paris**, on the Seine."
    assert (turn.card.source, turn.card.delivery) == (Source.AUTHORED, Delivery.HEARD)
    assert (chat.requests[0].text, chat.requests[0].voice) == ("What is the capital of France?", True)


def test_short_prose_is_spoken_as_it_is(chat):
    chat.user_says("Is it safe?")
    chat.agent_answers("This is *not* safe.")
    assert chat.listen() == ["This is not safe."]
    assert chat.turns[0].card.source is Source.VERBATIM


def test_a_report_with_no_speech_is_quoted_and_the_agents_own_model_is_not_asked(chat):
    chat.with_options(narrated=frozenset({Origin.VOICE}))
    chat.user_says("How did it go?")
    chat.agent_answers(REPORT)
    assert (chat.listen(), chat.done(effects.Narrate)) == (QUOTED, [])
    assert chat.turns[0].card.source is Source.QUOTED


def test_a_report_that_cannot_be_quoted_gets_the_notice_and_no_summary(chat):
    chat.user_says("How did it go?")
    chat.agent_answers(TABLE)
    assert chat.listen() == ["The answer is on screen."]
    assert chat.turns[0].card.source is Source.NOTICE


def test_only_the_final_message_can_be_spoken_verbatim(chat):
    chat.user_says("Is it up?")
    chat.agent_writes("It is probably up.")
    chat.tool_returns(chat.agent_calls("ping"))
    chat.agent_answers("It is down.")
    assert chat.listen() == ["It is down."]


@pytest.mark.parametrize("after_the_tool", ["", "\n"])
def test_a_tool_call_voids_the_block_before_it(chat, after_the_tool):
    chat.user_says("Delete the old branches")
    chat.agent_writes("Deleting. <spoken>They are gone.</spoken>")
    chat.tool_returns(chat.agent_calls("git"))
    chat.agent_answers(after_the_tool)
    assert chat.listen() == ["The answer is on screen."]


def test_nothing_plays_before_the_reply_has_ended_though_it_is_synthesized(chat):
    chat.user_says("Hello")
    chat.agent_writes("Hello. <spoken>Hi.</spoken>")
    assert chat.done(effects.Prepare) == [effects.Prepare("Hi.", "en")]
    assert chat.listen() == []


def test_a_failure_after_the_speech_block_keeps_the_text_and_says_only_the_notice(chat):
    chat.user_says("Deploy it")
    chat.agent_writes("Deployed. <spoken>It is live.</spoken>")
    chat.agent_fails("The server hung up.")
    assert chat.listen() == FAILED
    (turn,) = chat.turns
    assert (turn.outcome, turn.response.strip(), turn.failure) == (
        Outcome.FAILED,
        "Deployed.",
        "The server hung up.",
    )
    assert chat.entries("reply") == []


def test_a_reply_that_only_thinks_has_failed(chat):
    chat.user_says("Hello")
    chat.agent_answers("<think>What should I say?</think>")
    assert chat.listen() == FAILED
    assert (chat.turns[0].response, chat.turns[0].reasoning) == ("", "What should I say?")


def test_late_events_of_a_dead_turn_change_nothing(chat):
    chat.user_says("One")
    dead = chat.turn
    chat.agent_fails()
    chat.listen()
    chat.user_says("Two")
    before = len(chat.records)
    chat.agent_writes("<spoken>Late.</spoken>", work=dead)
    chat.do(events.WorkEnded(dead))
    assert (len(chat.records), chat.listen()) == (before, [])


def test_a_reply_that_takes_minutes_is_still_spoken(chat):
    chat.user_says("Think hard")
    chat.wait(600)
    chat.agent_answers("Forty-two.")
    assert chat.listen() == ["Forty-two."]


@pytest.mark.parametrize(
    ("reply", "speech"),
    [
        ("Built. <question>Shall I push?</question><spoken>It built.</spoken>", "It built. Shall I push?"),
        (
            "<question>Shall I push?</question><spoken>Shall I push? It built.</spoken>",
            "It built. Shall I push?",
        ),
        ("Built.<spoken>It built. <question>Shall I push?</question></spoken>", "It built. Shall I push?"),
        ("<question>Shall I push?</question> It built.", "It built. Shall I push?"),
        (f"{REPORT}\n\n<question>Shall I push?</question>", " ".join([*QUOTED, "Shall I push?"])),
        ("<question>Push?</question><spoken>I did not push.</spoken>", "I did not push. Push?"),
    ],
)
def test_a_marked_question_closes_the_speech_exactly_and_once(chat, reply, speech):
    chat.user_says("Build it")
    chat.agent_answers(reply)
    assert chat.turns[0].card.text == speech
    assert chat.turns[0].question in chat.turns[0].response


def test_a_typed_turn_has_no_voice_instructions_and_is_spoken_only_on_request(chat):
    chat.user_types("List them")
    chat.agent_answers("There are two. <spoken>Stray.</spoken>")
    assert not chat.requests[0].voice
    assert (chat.listen(), chat.turns[0].response, chat.turns[0].card) == ([], "There are two.", None)
    chat.do(Read(Part.RESPONSE))
    assert chat.listen() == ["There are two."]


def test_the_history_has_earlier_turns_without_tags_and_leaves_out_a_failed_one(chat):
    chat.user_says("One")
    chat.agent_answers("First. <question>More?</question><spoken>Done.</spoken>")
    chat.user_says("Two")
    chat.agent_fails()
    chat.user_types("Three")
    (exchange,) = chat.requests[-1].history
    assert (exchange.user, exchange.response) == ("One", "First. More?")


def test_a_failed_turn_whose_tool_ran_stays_in_the_history(chat):
    chat.user_says("Send the mail")
    chat.tool_returns(chat.agent_calls("send"), "sent")
    chat.agent_fails()
    chat.user_says("Did it go?")
    assert chat.requests[-1].history[0].tools[0][1].output == "sent"


def test_any_earlier_turn_can_be_read_replayed_and_asked_again(chat):
    chat.user_says("One")
    chat.agent_answers("The long form. <question>Go on?</question><spoken>Short.</spoken>")
    chat.user_says("Two")
    chat.agent_answers("Second.")
    chat.listen()
    heard = {}
    for part in Part:
        chat.do(Read(part, chat.turns[0].id))
        heard[part] = chat.listen()
    assert heard == {
        Part.RESPONSE: ["The long form.", "Go on?"],
        Part.QUESTION: ["Go on?"],
        Part.SPEECH: ["Short.", "Go on?"],
    }


def test_read_full_response_starts_at_once_over_the_answer(chat):
    chat.user_says("One")
    chat.agent_answers("The long form. <spoken>Short. And more.</spoken>")
    chat.voice_goes_on()
    chat.do(Read(Part.RESPONSE))
    assert chat.listen() == ["The long form."]
    assert chat.turns[0].card.delivery is Delivery.CUT_SHORT


def test_with_speak_off_the_card_is_shown_and_plays_only_on_request(chat):
    chat.user_flips(Switch.SPEAK)
    chat.user_says("Hello")
    chat.agent_answers("Hi.")
    assert (chat.listen(), chat.turns[0].card.delivery) == ([], Delivery.NOT_PLAYED)
    chat.do(Read(Part.SPEECH))
    assert (chat.listen(), chat.turns[0].card.delivery) == (["Hi."], Delivery.HEARD)


def test_a_clip_that_cannot_be_played_is_tried_again_and_then_the_queue_moves_on(chat):
    for words in ("One", "Two"):
        chat.user_says(words)
    chat.agent_answers("First.")
    chat.agent_answers("Second.")
    chat.voice_fails()
    assert chat.playing.text == "First."
    chat.voice_fails()
    assert chat.listen() == ["Second."]
    assert chat.turns[0].card.delivery is Delivery.NOT_PLAYED


def test_speech_with_nothing_to_pronounce_does_not_block_the_queue(chat):
    for words in ("One", "Two"):
        chat.user_says(words)
    chat.agent_answers("Well <spoken>...</spoken>")
    chat.agent_answers("Second.")
    assert chat.listen() == ["Well", "Second."]


def test_the_narrator_rephrases_a_report_and_later_answers_wait_for_it(chat):
    chat.with_options(narrated=frozenset({Origin.VOICE}), narrator_is_named=True)
    for words in ("One", "Two"):
        chat.user_says(words)
    chat.agent_answers(f"{REPORT}\n\n<question>Fix them?</question>")
    chat.agent_answers("Second.")
    assert chat.listen() == []
    (narrate,) = chat.done(effects.Narrate)
    chat.do(events.Narrated(narrate.turn, "Two tests failed."))
    assert chat.listen() == ["Two tests failed.", "Fix them?", "Second."]
    assert chat.turns[0].card.source is Source.REPHRASED
    chat.user_says("Three")
    assert chat.requests[-1].history[0].spoken is None


def test_a_named_narrator_that_is_refused_gives_way_to_the_quotation_with_the_reason(chat):
    chat.with_options(narrated=frozenset({Origin.VOICE}), narrator_is_named=True)
    chat.user_says("One")
    chat.agent_answers(REPORT)
    chat.do(events.Narrated(chat.turns[0].id, None, "It changed a number."))
    assert (chat.listen(), chat.turns[0].card.remark) == (QUOTED, "It changed a number.")


def test_a_narration_that_fails_its_checks_becomes_the_notice_with_the_reason(chat):
    chat.with_options(narrated=frozenset({Origin.VOICE}))
    chat.user_says("One")
    chat.agent_answers(TABLE)
    chat.do(events.Narrated(chat.turns[0].id, None, "It changed a number."))
    assert chat.listen() == ["The answer is on screen."]
    assert chat.turns[0].card.remark == "It changed a number."


def test_a_narration_that_comes_after_stop_is_not_played(chat):
    chat.with_options(narrated=frozenset({Origin.VOICE}))
    chat.user_says("One")
    chat.agent_answers(TABLE)
    chat.user_stops()
    chat.do(events.Narrated(chat.turns[0].id, "Two tests failed."))
    assert (chat.listen(), chat.turns[0].card.delivery) == ([], Delivery.NOT_PLAYED)


def test_the_status_follows_a_turn(chat):
    seen = []
    capture = chat.user_begins()
    for happen in (
        lambda: None,
        lambda: chat.do(events.CaptureEnded(capture)),
        lambda: chat.do(events.Transcribed(capture, "Hello")),
        lambda: chat.agent_answers("Hi."),
        chat.listen,
    ):
        happen()
        seen.append(chat.status.activity)
    assert seen == [
        Activity.HEARING,
        Activity.TRANSCRIBING,
        Activity.WORKING,
        Activity.SPEAKING,
        Activity.IDLE,
    ]


def test_each_stage_is_timed_from_the_end_of_speech_and_a_notice_is_not_the_answer(chat):
    capture = chat.user_begins()
    chat.wait(3)
    chat.do(events.CaptureEnded(capture, silence=0.5))
    chat.wait(0.25)
    chat.do(events.Transcribed(capture, "Hello"))
    chat.do(events.Requested(chat.turn))
    chat.agent_accepts()
    chat.wait(4)
    chat.listen()
    chat.wait(1)
    chat.agent_answers("Hi.")
    chat.wait(0.125)
    chat.listen()
    assert dict(chat.turns[0].timing) == {
        "transcript": 750,
        "admission": 750,
        "request": 750,
        "first_notice": 4750,
        "reply_end": 5750,
        "speech_request": 5750,
        "first_sound": 5875,
    }


def test_a_failed_turn_has_no_first_sound(chat):
    chat.user_says("Hello")
    chat.agent_fails()
    chat.listen()
    (timing,) = chat.entries("timing")
    assert (timing.first_sound, timing.first_notice) == (None, 0)
