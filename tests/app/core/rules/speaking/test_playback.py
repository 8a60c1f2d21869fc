import pytest

from saywell.app.conversation.intents import Escape, Part, Pause, Read, Skip, TryVoice
from saywell.app.conversation.turns import Delivery
from saywell.app.conversation.updates import Playback
from saywell.app.core import events


@pytest.fixture
def chat(chat):
    """In the second sentence of an answer."""
    chat.user_says("Count")
    chat.agent_answers("One. Then **2** more. Three.")
    chat.voice_goes_on()
    chat.voice_goes_on()
    return chat


def test_the_status_gives_the_sentence_as_it_is_written(chat):
    assert chat.status.playback == Playback(chat.turns[0].id, Part.SPEECH, 1, "Then 2 more.")
    chat.do(Read(Part.RESPONSE))
    chat.voice_goes_on()
    assert chat.status.playback == Playback(chat.turns[0].id, Part.RESPONSE, 0, "One.")


@pytest.mark.parametrize("cause", [Pause(), events.SpeakerLost()])
def test_a_pause_holds_everything_and_goes_on_from_its_sentence(chat, cause):
    chat.do(cause)
    chat.do(events.Notified("Tea."))
    chat.wait(600)
    assert (chat.listen(), chat.status.playback.paused) == ([], True)
    chat.do(Pause())
    assert chat.listen() == ["Then two more.", "Three.", "Tea."]


def test_a_new_question_ends_a_paused_answer(chat):
    chat.do(Pause())
    chat.user_says("Something else")
    chat.agent_answers("Right.")
    assert (chat.listen(), chat.turns[0].card.delivery) == (["Right."], Delivery.CUT_SHORT)


def test_a_paused_ambient_item_does_not_block_the_next_answer_and_is_not_lost(chat):
    chat.listen()
    chat.do(events.Notified("Tea."))
    chat.voice_goes_on()
    chat.do(Pause())
    chat.user_says("Hello")
    chat.agent_answers("Hi.")
    assert chat.listen() == ["Hi.", "Tea."]


def test_escape_ends_a_paused_answer(chat):
    chat.do(Pause())
    chat.do(Escape())
    assert chat.status.playback is None


@pytest.mark.parametrize(
    ("sentences", "heard"), [(1, ["Three."]), (5, []), (-9, ["One.", "Then two more.", "Three."])]
)
def test_skipping(chat, sentences, heard):
    chat.do(Skip(sentences))
    assert (chat.listen(), chat.status.playback) == (heard, None)


def test_a_request_for_permission_cannot_be_skipped(chat):
    chat.user_says("Clean up")
    chat.agent_asks_to_call("delete", path="everything")
    chat.do(Skip(1))
    assert "delete" in chat.listen()[0]


def test_trying_the_voice_leaves_no_trace_in_the_journal(chat):
    chat.listen()
    before = len(chat.records)
    chat.do(TryVoice())
    assert (chat.listen()[0], len(chat.records)) == ("Hello.", before)


def test_the_noise_of_pulling_out_headphones_does_not_bring_the_voice_to_the_loudspeakers(chat):
    noise = chat.user_begins(hands_free=True)
    chat.do(events.SpeakerLost())
    chat.user_ends(noise, "")
    assert (chat.listen(), chat.status.playback.paused) == ([], True)


def test_of_what_may_be_the_voices_own_echo_only_stop_counts(chat):
    chat.do(events.Overheard("Thank you."))
    assert (chat.playing is not None, chat.sent) == (True, ["Count"])
    chat.do(events.Overheard("Stop. Stop."))
    assert chat.status.playback is None
