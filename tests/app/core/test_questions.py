"""An agent's questions in the middle of its work."""

import pytest

from saywell.app.conversation import intents
from saywell.app.conversation.intents import Switch
from saywell.app.conversation.questions import FormOutcome, FormResult, OwnWords, UserAnswer
from saywell.app.conversation.tools import Verdict
from saywell.app.conversation.updates import Activity, Discretion
from saywell.app.core import events
from saywell.app.journal.export import as_markdown
from tests.rig.agents.answerer import DECLINES, picks
from tests.rig.chat import Chat, question

CANCELLED = FormResult(FormOutcome.CANCELLED)
SPOKEN = "The agent asks: Which colour? Option one: Mauve. Option two: Ochre."
COLOUR = question("Which colour?", ("Mauve", "Ochre"))
SIZE = question("Which size?", ("Small", "Large"), optional=True)


def heard(chat):
    return " ".join(chat.listen())


def asked(*questions, chat=None, **fields):
    chat = chat or Chat()
    chat.user_says("Paint it")
    chat.agent_asks(*(questions or [COLOUR]), **fields)
    chat.listen()
    return chat


def test_a_question_is_spoken_shown_answered_and_kept_in_its_turn():
    chat = asked()
    assert " ".join(chat.spoken) == SPOKEN
    assert (chat.status.question.question, chat.status.activity) == (COLOUR, Activity.ASKING)
    chat.wait(600)
    chat.user_says("The second one.")
    assert (chat.answers, heard(chat), chat.status.question) == ([picks(1)], "Ochre.", None)
    chat.agent_answers("Painted.")
    assert (chat.sent, chat.turns[0].forms[0].exchanges) == (["Paint it"], [("Which colour?", "Ochre")])
    assert "**Your answer:** Ochre" in as_markdown("Paint", chat.past)


@pytest.mark.parametrize(
    ("answer", "result"),
    [
        (lambda chat: chat.user_says("A pale green."), picks("A pale green")),
        (lambda chat: chat.user_types("mauve"), picks(0)),
        (lambda chat: chat.user_says("I'd rather not say"), DECLINES),
        (lambda chat: chat.user_says("Skip it"), DECLINES),
        (
            lambda chat: chat.do(intents.AnswerQuestion(UserAnswer((1,), "Matt"))),
            picks(UserAnswer((1,), "Matt")),
        ),
        (lambda chat: chat.do(intents.DeclineQuestion()), DECLINES),
        (lambda chat: chat.user_says("Stop"), CANCELLED),
        (lambda chat: chat.do(intents.Escape()), CANCELLED),
        (lambda chat: chat.agent_fails(), CANCELLED),
    ],
)
def test_the_ways_in_which_it_ends(answer, result):
    chat = asked()
    answer(chat)
    assert (chat.answers, chat.status.question, chat.status.waiting) == ([result], None, ())


@pytest.mark.parametrize("words", ["Yes", "Approve", "The third one", "Mauve and ochre", "Ochre?"])
def test_an_unclear_answer_is_asked_again_and_is_never_a_turn(words):
    chat = asked()
    chat.user_says(words)
    assert heard(chat) == "I could not take that as the answer. Say option and one number, or decline."
    assert (chat.answers, chat.status.waiting, chat.status.question.unclear) == ([], (), words)
    chat.user_says("Option one")
    assert chat.answers == [picks(0)]


def test_typed_words_that_it_does_not_take_go_back_to_the_text_box():
    chat = asked(question(own_words=OwnWords.NONE))
    chat.user_types("Then fix the README")
    assert (chat.answers, chat.draft.text) == ([], "Then fix the README")


def test_what_was_begun_before_the_question_is_a_turn():
    chat = Chat()
    chat.user_says("Paint it")
    chat.user_edits_draft("Mau")
    early = chat.user_begins()
    chat.agent_asks(COLOUR)
    chat.user_ends(early, "Ochre")
    assert heard(chat) == SPOKEN
    chat.user_types("Mauve")
    assert (chat.answers, [waiting.words for waiting in chat.status.waiting]) == ([], ["Ochre", "Mauve"])


def test_over_the_questions_own_sentence_only_a_pick_answers_it():
    chat = Chat()
    chat.user_says("Paint it")
    chat.agent_asks(COLOUR)
    chat.voice_goes_on()
    chat.user_says("And wash the brushes")
    assert (chat.answers, len(chat.status.waiting)) == ([], 1)
    chat.voice_goes_on()
    chat.user_says("Ochre")
    assert (chat.answers, heard(chat)) == ([picks(1)], "Ochre.")


def test_hands_free_an_option_that_the_voice_is_saying_picks_nothing():
    chat = Chat()
    chat.user_says("Paint it")
    chat.agent_asks(COLOUR)
    while "Mauve" not in "".join(chat.spoken):
        chat.voice_goes_on()
    chat.user_says("Mauve", hands_free=True)
    assert (chat.answers, chat.status.waiting, chat.listen()[-1]) == ([], (), "Option two: Ochre.")


def test_an_answer_that_comes_after_the_question_has_gone_is_not_sent():
    chat = Chat()
    chat.user_says("Paint it")
    form = chat.agent_asks(COLOUR)
    chat.listen()
    late = chat.user_begins()
    chat.do(events.FormWithdrawn(form.work, form.ticket))
    chat.agent_asks(SIZE)
    chat.user_ends(late, "The first one")
    assert (chat.answers, chat.status.waiting, chat.draft.text) == ([CANCELLED], (), "The first one")


def test_it_can_be_heard_again_and_in_full_also_with_speak_off():
    chat = Chat()
    chat.user_flips(Switch.SPEAK)
    asked(chat=chat)
    assert chat.spoken == []
    for words in ("Repeat the question", "Say that again"):
        chat.user_says(words)
        assert heard(chat) == SPOKEN
    chat.do(intents.Read(intents.Part.QUESTION))
    assert heard(chat) == SPOKEN
    chat.user_says("What are the options?")
    assert heard(chat).endswith("Option two: Ochre. All about Ochre.")
    chat.user_says("Status")
    assert (heard(chat), chat.answers) == ("The agent is waiting for your answer.", [])


def test_several_questions_are_put_in_turn_and_go_back_together():
    chat = asked(COLOUR, SIZE, question("What else?", ("Lid", "Legs", "Feet"), several=True))
    chat.user_says("Mauve")
    assert heard(chat).startswith("Mauve. The agent asks, two of three: Which size?")
    chat.user_says("Scratch that")
    assert "Which colour?" in heard(chat)
    for words in ("Skip this question", "Ochre", "Skip this question"):  # the first cannot be skipped
        chat.user_says(words)
        chat.listen()
    assert (chat.answers, chat.spoken[-1]) == ([], "You can pick several.")
    chat.user_says("The lid and the last one")
    assert chat.answers == [picks(1, (), (0, 2))]
    assert [answer for _, answer in chat.turns[0].forms[0].exchanges] == ["Ochre", "Skipped", "Lid; Feet"]


def test_a_click_on_a_question_that_has_passed_or_that_it_does_not_take_does_nothing():
    chat = asked(COLOUR, SIZE)
    first = chat.status.question.key
    for picked in ((7,), (0, 1), (), (0,), (1,)):
        chat.do(intents.AnswerQuestion(UserAnswer(picked), first))
    assert (chat.answers, chat.status.question.question) == ([], SIZE)


def test_an_option_that_is_named_like_a_command_is_picked_but_stop_always_stops():
    options = question(labels=("Try again", "Stop"))
    for words, result in (("Try again", picks(0)), ("Stop", CANCELLED)):
        chat = asked(options)
        chat.user_says(words)
        assert chat.answers == [result]


def test_hands_free_a_plain_yes_gives_a_tool_no_consent():
    chat = asked(question("Drop it?", ("Yes", "No"), own_words=OwnWords.NONE, consent=True), server="tables")
    assert " ".join(chat.spoken) == "The tool server tables asks: Drop it? Yes or no?"
    for words in ("Yes", "Yeah", "Yes, please", "Um, yes, and yes"):
        chat.wait(1)
        chat.user_says(words, hands_free=True)
        assert (chat.answers, heard(chat).endswith("Say confirm, or no.")) == ([], True)
    chat.wait(1)
    chat.user_says("Confirm", hands_free=True)
    assert chat.answers == [picks(0)]


def test_a_secret_is_taken_only_typed_and_is_neither_stored_nor_spoken():
    chat = asked(question("Its password?", (), own_words=OwnWords.SECRET))
    chat.user_says("hunter2")
    chat.listen()
    assert chat.answers == []
    chat.do(intents.AnswerQuestion(UserAnswer(words="hunter2")))
    assert chat.answers == [picks("hunter2")]
    assert "hunter" not in repr((chat.records, chat.spoken, chat.state))


def test_a_long_question_and_many_options_are_left_on_screen():
    chat = asked(question("Is it so? " * 100, [f"Tin {n}" for n in range(30)]))
    assert "long, so it is on screen" in " ".join(chat.spoken)
    assert "Its thirty options are on screen." in chat.spoken


def test_an_approval_goes_first_and_the_question_is_then_put_again():
    chat = asked()
    answering = chat.user_begins()
    chat.agent_asks_to_call("search")
    chat.user_ends(answering, "Yes")
    assert (chat.verdicts, chat.answers, heard(chat).endswith("Approve or deny?")) == ([], [], True)
    chat.user_says("Yes")
    assert (chat.verdicts, heard(chat)) == ([Verdict.APPROVED], SPOKEN)


def test_under_review_the_answer_goes_by_way_of_the_text_box():
    chat = asked()
    chat.user_flips(Switch.REVIEW)
    chat.user_says("Ochre")
    assert chat.answers == []
    chat.user_says("Send it")
    assert (chat.answers, chat.status.waiting) == ([picks(1)], ())


def in_the_background():
    chat = Chat("frita")
    chat.user_says("Frita, paint it")
    chat.do(intents.SwitchAgent("main"))
    chat.agent_asks(COLOUR, agent="frita")
    assert heard(chat).startswith("Frita asks: Which colour?")
    return chat


def test_another_agents_question_takes_own_words_only_just_after_it_was_heard():
    chat = in_the_background()
    chat.user_says("A pale green")
    assert (chat.answers, chat.state.active) == ([picks("A pale green")], "main")
    chat = in_the_background()
    chat.wait(16)
    chat.user_says("What time is it?")
    chat.agent_answers("Is it the first or the second hour?")
    chat.listen()
    chat.user_says("The second one")
    assert (chat.answers, chat.sent[-2:]) == ([], ["What time is it?", "The second one"])
    chat.user_says("Frita, the first one")
    assert chat.answers == [picks(0)]


def test_another_agents_question_outlasts_stop_and_blocks_none_of_the_agent_in_front():
    chat = in_the_background()
    chat.user_stops()
    chat.wait(11)
    assert (chat.answers, heard(chat).startswith("Frita asks")) == ([], True)
    chat.user_says("Main, build it")
    chat.agent_asks(SIZE)
    assert heard(chat).startswith("Main asks: Which size?")
    chat.user_says("Large")
    assert heard(chat).startswith("Large. Frita asks")


def test_a_form_that_does_not_block_stays_open_after_its_turn():
    chat = asked(blocks=False)
    chat.agent_answers("Primed.")
    assert heard(chat) == "Primed."
    chat.user_says("Repeat the question")
    chat.listen()
    chat.user_says("Ochre")
    assert (chat.answers, chat.turns[0].forms[0].answers) == ([picks(1)], ("Ochre",))


def test_no_notice_or_ambient_item_comes_between_a_question_and_its_answer():
    chat = Chat()
    chat.user_says("Paint it")
    chat.agent_accepts()
    chat.agent_calls("AskUserQuestion")
    chat.agent_asks(COLOUR)
    chat.listen()
    chat.wait(60)
    assert (chat.listen(), " ".join(chat.spoken)) == ([], SPOKEN)


def test_it_waits_out_a_call():
    chat = Chat()
    chat.user_says("Paint it")
    chat.do(events.Discreet(Discretion.CALL, on=True))
    chat.agent_asks(COLOUR)
    assert heard(chat) == ""
    chat.do(events.Discreet(Discretion.CALL, on=False))
    assert heard(chat) == SPOKEN


def test_reopening_shows_it_unanswered_and_plays_and_sends_nothing():
    chat = asked()
    chat.open()
    assert (chat.listen(), chat.answers, chat.status.question) == ([], [], None)
    assert chat.turns[0].forms[0].exchanges == [("Which colour?", "Not answered")]
