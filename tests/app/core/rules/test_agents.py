import pytest

from saywell.app.conversation.intents import Part, Read, SwitchAgent
from saywell.app.conversation.tools import ToolCall, Verdict
from saywell.app.conversation.turns import Delivery, Outcome
from saywell.app.core import effects, events
from saywell.app.ports.agent import Aborted, Finished, Marked, Retracted, Text
from saywell.app.speech.phrases import phrase
from saywell.app.words.addressing.agent_names import addressed
from tests.rig.chat import Chat

NAMES = {"frita": ("frita",), "claude": ("claude", "claude code"), "local": ("local",), "goose": ()}


@pytest.fixture
def chat():
    return Chat("frita")


def words_of(chat, agent):
    return [turn.words for turn in chat.pasts[agent].turns.values()]


@pytest.mark.parametrize(
    ("words", "found"),
    [
        ("Frita, what's on today?", ("frita", "what's on today?")),
        ("Hey Frida what's on today?", ("frita", "what's on today?")),
        ("Frita.", ("frita", "")),
        ("Claude Code, run the tests", ("claude", "run the tests")),
        ("Local variables are slow", None),
        ("Claude can write tests", None),
        ("Ask Frita, would you?", None),
        ("claude.md is missing", None),
        ("Goose, hello", None),
    ],
)
def test_only_an_utterance_that_begins_by_addressing_an_agent_names_it(words, found):
    assert addressed(words, NAMES) == (found and ([found[0]], found[1]))


def test_an_agents_name_switches_to_it_with_its_own_conversation_and_voice(chat):
    chat.user_says("My secret is swordfish")
    chat.agent_answers("Noted. And more.")
    chat.voice_goes_on()
    chat.user_says("Frita, what's on today?")
    assert (chat.requests[-1].text, chat.requests[-1].history) == ("Frita, what's on today?", ())
    assert chat.requests[-1].context == ()
    chat.other_answers("frita", "Nothing.")
    assert (chat.listen(), chat.voice) == (["Nothing."], "frita")
    chat.user_says("And tomorrow?")
    assert words_of(chat, "frita") == ["Frita, what's on today?", "And tomorrow?"]
    assert words_of(chat, "main") == ["My secret is swordfish"]


def test_the_name_alone_only_switches(chat):
    chat.user_says("Frita.")
    assert (chat.listen(), chat.sent, chat.state.active) == (["Frita is listening."], [], "frita")


def test_switching_silences_the_old_agent(chat):
    chat.user_says("Count")
    chat.agent_answers("One. Two.")
    chat.voice_goes_on()
    chat.do(SwitchAgent("frita"))
    assert (chat.listen(), chat.turns[0].card.delivery) == ([], Delivery.CUT_SHORT)


def test_a_late_reply_lands_in_its_own_conversation_and_is_told_under_its_name_when_the_room_is_quiet(chat):
    chat.user_says("Build it")
    chat.user_says("Frita, what's on today?")
    chat.agent_answers("It built.")
    assert chat.listen() == []
    chat.other_answers("frita", "Nothing.")
    assert chat.listen() == ["Nothing.", "Main: It built."]
    assert (chat.turns[0].response, chat.turns[0].card.delivery) == ("It built.", Delivery.HEARD)
    chat.do(SwitchAgent("main"))
    chat.do(Read(Part.SPEECH))
    assert chat.listen() == ["It built."]


def test_the_other_agents_approval_is_asked_by_name_and_its_answer_goes_back_to_it(chat):
    chat.user_says("Clean up")
    chat.do(SwitchAgent("frita"))
    chat.agent_asks_to_call("delete")
    assert chat.listen()[0] == "Main wants to use delete."
    chat.user_says("Approve")
    assert [entry.verdict for entry in chat.entries("decision")] == [Verdict.APPROVED]


def test_stop_is_for_the_agent_in_front(chat):
    chat.user_says("Build it")
    chat.user_says("Frita, stop")
    assert (chat.turns[0].outcome, chat.done(effects.CancelWork)) == (Outcome.RUNNING, [])


def test_words_stay_with_the_agent_that_was_in_front_when_they_began(chat):
    capture = chat.user_begins()
    chat.do(SwitchAgent("frita"))
    chat.user_ends(capture, "My secret is swordfish")
    assert (words_of(chat, "main"), words_of(chat, "frita")) == (["My secret is swordfish"], [])


def test_what_follows_a_name_goes_to_the_same_agent_even_before_the_name_is_transcribed(chat):
    first, second = chat.user_begins(), chat.user_begins()
    chat.user_ends(first, "Frita, note this")
    chat.user_ends(second, "Buy milk")
    chat.other_answers("frita", "Go on.")
    assert words_of(chat, "frita") == ["Frita, note this", "Buy milk"]


def test_a_notification_outlasts_a_switch_and_the_old_agents_news_is_named(chat):
    capture = chat.user_begins()
    chat.do(events.Notified("Tea is ready."))
    for event in (Text("The backup is done."), Finished()):
        chat.at("main", events.Unprompted(event))
    chat.do(SwitchAgent("frita"))
    chat.user_ends(capture, "")
    assert chat.listen() == ["Tea is ready.", "Main: The backup is done."]


def test_structured_speech_and_question_count_as_their_tags_do(chat):
    chat.user_says("Build it")
    for event in (
        Text("- built"),
        Marked("spoken", "It built."),
        Marked("question", "Push?"),
    ):
        chat.do(events.FromAgent(chat.turn, event))
    chat.agent_finishes()
    assert (chat.listen(), chat.turns[0].response) == (["It built.", "Push?"], "- built\n\nPush?")


def test_a_call_that_is_filled_in_later_is_one_call_and_voids_no_speech(chat):
    chat.user_says("Edit it")
    call = chat.agent_calls("edit")
    chat.agent_writes("Edited. <spoken>Done.</spoken>")
    chat.do(events.FromAgent(chat.turn, ToolCall(call.id, "edit", "{}", "+new")))
    chat.agent_finishes()
    assert ([use.call.diff for use in chat.turns[0].tools], chat.listen()) == (["+new"], ["Done."])


def test_a_message_between_turns_that_breaks_off_is_shown_and_not_spoken(chat):
    for event in (Text("The backup is"), Aborted("The agent exited.")):
        chat.do(events.Unprompted(event))
    assert (chat.turns[0].outcome, chat.listen()) == (Outcome.FAILED, [])


def test_a_draft_that_the_agent_withdraws_is_neither_shown_nor_spoken(chat):
    chat.user_says("Is it up?")
    chat.agent_writes("It is up. <question>Anything else?</question><spoken>Up.</spoken>")
    chat.do(events.FromAgent(chat.turn, Retracted()))
    assert chat.turns[0].response == ""
    chat.agent_answers("It is down.")
    assert (chat.turns[0].response, chat.listen()) == ("It is down.", ["It is down."])


@pytest.mark.parametrize(("failure", "told"), [(None, "It built."), ("It broke.", phrase("failed"))])
def test_a_reply_that_ends_while_the_user_turns_to_another_agent_is_told(chat, failure, told):
    chat.user_says("Build it")
    capture = chat.user_begins()
    chat.agent_writes("It built.")
    chat.agent_finishes(failure)
    chat.user_ends(capture, "Frita, what's on today?")
    chat.other_answers("frita", "Nothing.")
    assert chat.requests[-1].context == ()
    assert " ".join(chat.listen()) == f"Nothing. Main: {told}"


@pytest.mark.parametrize(("first", "agent"), [("Send the report to...", "main"), ("Send it.", "frita")])
def test_a_name_that_ends_a_broken_off_sentence_addresses_no_one(chat, first, agent):
    chat.user_says(first, hands_free=True)
    chat.user_says("Frita, with the figures", hands_free=True)
    assert chat.state.active == agent


def test_a_name_that_the_agent_offered_as_a_choice_is_an_answer(chat):
    chat.user_says("Send the report")
    chat.agent_answers("<question>To Ada or to Frita?</question>")
    chat.listen()
    chat.user_says("Frita.")
    assert (chat.state.active, chat.sent[-1]) == ("main", "Frita.")


def test_what_replaces_a_withdrawn_draft_is_streamed_from_its_start(chat):
    chat.with_options(stream_ambient=True)
    draft = Text("The backup is done. It took")
    for event in (
        draft,
        Retracted(),
        Text("The backup has failed on disk two."),
        Finished(),
    ):
        chat.do(events.Unprompted(event))
    assert chat.listen()[-1] == "The backup has failed on disk two."


def test_a_message_that_may_be_whole_is_announced_but_not_spoken(chat):
    for event in (Text("The backup is done."), Aborted("It came while away.", possibly_whole=True)):
        chat.do(events.Unprompted(event))
    assert " ".join(chat.listen()) == "Main: There is an update on screen, which may have been cut short."
