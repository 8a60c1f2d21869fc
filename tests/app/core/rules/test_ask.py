from saywell.app.conversation.intents import Switch
from saywell.app.core import effects, events


def answers(chat):
    return [(answer.ticket, answer.text) for answer in chat.done(effects.AnswerAsk)]


def test_the_next_utterance_is_for_the_asker_alone(chat):
    chat.do(events.AskReceived(1, "Which branch?"))
    assert (chat.listen(), chat.status.query) == (["Which branch?"], "Which branch?")
    chat.user_says("The release branch")
    chat.user_says("Hello")
    assert (answers(chat), chat.sent) == ([(1, "The release branch")], ["Hello"])
    assert chat.requests[0].history == ()


def test_what_was_begun_before_the_question_was_heard_is_not_its_answer(chat):
    capture = chat.user_begins()
    chat.do(events.AskReceived(1, "Which branch?"))
    chat.user_ends(capture, "My secret is swordfish")
    assert (answers(chat), chat.sent) == ([], ["My secret is swordfish"])


def test_questions_are_put_one_at_a_time(chat):
    chat.do(events.AskReceived(1, "Which branch?"))
    chat.do(events.AskReceived(2, "Which day?"))
    assert chat.listen() == ["Which branch?"]
    chat.user_types("main")
    assert chat.listen() == ["Which day?"]
    chat.user_says("Monday")
    assert answers(chat) == [(1, "main"), (2, "Monday")]


def test_a_spoken_command_is_no_answer(chat):
    chat.do(events.AskReceived(1, "Which branch?"))
    chat.listen()
    chat.user_says("Repeat that")
    assert (chat.listen(), answers(chat)) == (["Which branch?"], [])


def test_after_its_time_is_up_an_utterance_is_a_turn_again(chat):
    chat.do(events.AskReceived(1, "Which branch?"))
    chat.do(events.AskExpired(1))
    chat.user_says("Hello")
    assert (chat.listen(), answers(chat), chat.sent) == ([], [(1, None)], ["Hello"])


def test_stop_dismisses_every_question(chat):
    for ticket in (1, 2):
        chat.do(events.AskReceived(ticket, "Which branch?"))
    chat.user_stops()
    assert (sorted(answers(chat)), chat.listen()) == ([(1, None), (2, None)], [])


def test_with_speak_off_it_is_shown_and_can_be_answered(chat):
    chat.user_flips(Switch.SPEAK)
    chat.do(events.AskReceived(1, "Which branch?"))
    chat.user_types("main")
    assert (chat.listen(), answers(chat)) == ([], [(1, "main")])


def test_an_answer_that_outlasts_its_question_goes_to_the_text_box_and_not_to_the_agent(chat):
    chat.do(events.AskReceived(1, "Shall I delete the branch?"))
    chat.listen()
    capture = chat.user_begins()
    chat.do(events.AskExpired(1))
    chat.user_ends(capture, "Yes, delete it")
    assert (chat.sent, chat.draft.text) == ([], "Yes, delete it")
