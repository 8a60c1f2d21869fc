import pytest

from saywell.app.conversation.intents import Decide
from saywell.app.conversation.tools import ToolCall, Verdict
from saywell.app.core import effects, events


@pytest.fixture
def asked(chat):
    chat.user_says("Clean up")
    chat.agent_asks_to_call("delete_file", path="notes")
    chat.listen()
    return chat


def answers(chat):
    return [answer.decision.verdict is not Verdict.DENIED for answer in chat.done(effects.AnswerApproval)]


def test_the_request_names_the_tool_and_its_target(asked):
    assert " ".join(asked.spoken) == "The agent wants to use delete file. With path: notes. Approve or deny?"
    assert asked.status.approval.call.arguments == '{"path": "notes"}'


def test_a_command_is_read_with_the_signs_that_decide_what_it_does(chat):
    chat.user_says("Clean up")
    chat.agent_asks_to_run("ls -ld ~/old/*.log")
    assert "L S, dash L D, space, tilde slash old slash star dot log" in " ".join(chat.listen())


@pytest.mark.parametrize(
    ("words", "hands_free", "outcome"),
    [
        ("Yes.", False, [True]),
        ("Go ahead, please", False, [True]),
        ("No.", False, [False]),
        ("Approve.", True, [True]),
        ("No", True, [False]),
        ("Yes.", True, []),
        ("Okay, hold on", False, []),
        ("Yes, but not the notes", False, []),
        ("Approve?", False, []),
        ("Don't approve", True, [False]),
        ("OK, approve that.", True, [True]),
        ("Yeah, go ahead.", False, [True]),
        ("No, don't do that.", True, [False]),
        ("Wait, approve", True, [False]),
    ],
)
def test_only_a_plain_yes_or_no_answers_it(asked, words, hands_free, outcome):
    asked.user_says(words, hands_free)
    assert answers(asked) == outcome
    assert (asked.status.approval is None) == bool(outcome)


@pytest.mark.parametrize("words", ["What are the notes?", "Yes, but not the notes"])
def test_anything_else_waits_its_turn(asked, words):
    asked.user_says(words)
    assert [waiting.words for waiting in asked.status.waiting] == [words]


@pytest.mark.parametrize("words", ["Approve", "Go ahead", "Yes", "Approve?"])
def test_an_answer_that_comes_too_late_is_never_a_turn_and_the_request_is_asked_again(asked, words):
    asked.wait(16)
    asked.user_says(words)
    assert (answers(asked), asked.status.waiting) == ([], ())
    assert asked.listen()[0] == "The agent wants to use delete file."
    asked.user_says("Approve")
    asked.agent_answers("Deleted.")
    assert (answers(asked), asked.sent) == ([True], ["Clean up"])


def test_a_hands_free_yes_is_told_the_word_and_has_only_the_rest_of_the_time(asked):
    asked.wait(10)
    asked.user_says("Yes", hands_free=True)
    asked.voice_goes_on()
    echo = asked.user_begins(hands_free=True)
    asked.user_ends(echo, "Approve")
    assert (answers(asked), asked.status.waiting) == ([], ())
    asked.listen()
    asked.wait(10)
    asked.user_says("Yes", hands_free=True)
    assert asked.listen()[-1] == "Approve or deny?"
    asked.wait(6)
    asked.user_says("Approve", hands_free=True)
    assert answers(asked) == []
    asked.listen()
    asked.user_says("Yes", hands_free=True)
    asked.listen()
    asked.user_says("Approve", hands_free=True)
    assert answers(asked) == [True]


@pytest.mark.parametrize("words", ["Deny", "No"])
def test_a_denial_counts_at_any_time(asked, words):
    asked.user_says("Status")
    asked.listen()
    asked.wait(600)
    asked.user_says(words, hands_free=True)
    assert answers(asked) == [False]


@pytest.mark.parametrize("words", ["Approve", "Yes", "Deny"])
def test_an_answer_to_a_request_that_was_settled_meanwhile_is_never_a_turn(asked, words):
    capture = asked.user_begins()
    asked.do(Decide(Verdict.APPROVED))
    asked.agent_finishes()
    asked.user_ends(capture, words)
    assert "Nothing is waiting for your approval." in asked.listen()
    assert asked.sent == ["Clean up"]


def test_a_second_approve_is_not_kept_for_the_agents_next_question(asked):
    asked.user_says("Approve")
    asked.user_says("Approve")
    asked.agent_answers("Deleted. Shall I delete the rest too?")
    assert asked.sent == ["Clean up"]
    asked.listen()
    asked.user_says("Approved")
    assert asked.sent == ["Clean up", "Approved"]


def test_approve_is_no_turn_after_the_turn_that_asked_has_failed(asked):
    asked.agent_fails()
    asked.listen()
    asked.user_says("Approve")
    assert (asked.sent, asked.listen()) == (["Clean up"], ["Nothing is waiting for your approval."])


def test_a_yes_to_the_agents_own_question_is_a_turn_though_a_job_still_waits_for_approval(chat):
    chat.user_says("Tidy up")
    chat.agent_delegates("Tidy up")
    chat.agent_asks_to_call("delete_file", work=chat.job, path="notes")
    chat.listen()
    chat.agent_answers("Started. Shall I book the room too?")
    chat.listen()
    chat.user_says("Yes")
    assert (answers(chat), chat.sent[-1]) == ([], "Yes")


def test_an_approve_that_a_quit_catches_does_not_come_back_as_a_turn(asked):
    capture = asked.user_begins()
    asked.do(events.Closing())
    asked.user_ends(capture, "Approve")
    asked.open()
    assert asked.status.waiting == ()


def test_a_yes_after_fifteen_seconds_leaves_it_open_until_it_is_repeated(asked):
    asked.wait(15)
    asked.user_says("Yes")
    assert answers(asked) == []
    asked.user_says("Repeat that")
    assert "delete file" in asked.listen()[0]
    asked.user_says("Yes")
    assert answers(asked) == [True]


def test_a_yes_after_other_speech_leaves_it_open(asked):
    asked.user_says("Status")
    asked.listen()
    asked.user_says("Yes")
    assert answers(asked) == []


def test_a_yes_before_the_request_has_ended_does_not_count_and_the_request_is_not_dropped(chat):
    chat.user_says("Clean up")
    chat.agent_asks_to_call("delete_file", path="notes")
    chat.voice_goes_on()
    chat.user_says("Yes")
    assert answers(chat) == []
    assert chat.listen()[-1] == "Approve or deny?"


def test_a_no_over_the_request_denies_it_and_ends_it(chat):
    chat.user_says("Clean up")
    chat.agent_asks_to_call("delete_file", path="notes")
    chat.voice_goes_on()
    chat.user_says("No")
    assert (answers(chat), chat.listen()) == ([False], [])


@pytest.mark.parametrize(
    "command", ["echo " + "word " * 40, "git reset 3f2a9c1e77b0", "ls\nrm x", "a\u202eb"]
)
def test_what_cannot_be_read_out_whole_needs_a_look(chat, command):
    chat.user_says("Run it")
    chat.agent_asks_to_call("shell", command=command)
    assert "needs a look" in " ".join(chat.listen())
    chat.user_says("Approve")
    assert (answers(chat), chat.status.waiting) == ([], ())
    assert "needs the number" in " ".join(chat.listen())
    chat.do(Decide(Verdict.APPROVED, chat.status.approval.id))
    assert answers(chat) == [True]


def test_always_reaches_whoever_owns_the_tool(asked):
    asked.do(Decide(Verdict.ALWAYS))
    assert asked.done(effects.AnswerApproval)[0].decision.verdict is Verdict.ALWAYS


def test_a_request_that_the_agent_takes_back_leaves_the_screen(asked):
    asked.do(events.ApprovalWithdrawn(asked.turn, asked.status.approval.call.id))
    assert asked.status.approval is None


def test_what_an_agent_asks_between_turns_is_asked_of_the_user(chat):
    chat.do(events.ApprovalNeeded(events.BETWEEN_TURNS, ToolCall("1", "backup", "{}")))
    assert chat.listen()[0] == "The agent wants to use backup."
    chat.user_says("Approve")
    assert answers(chat) == [True]


def test_a_second_click_does_not_answer_the_next_request(asked):
    click = Decide(Verdict.APPROVED, asked.status.approval.id)
    asked.do(click)
    asked.agent_asks_to_call("delete_file", path="photos")
    asked.do(click)
    assert answers(asked) == [True]


def test_stop_denies_the_open_approval(asked):
    asked.user_stops()
    assert (answers(asked), asked.status.approval) == ([False], None)


def test_a_job_asks_by_name_after_the_agent_and_outlasts_stop(chat):
    chat.user_says("Tidy up")
    chat.agent_delegates("Tidy up")
    chat.agent_asks_to_call("list_files")
    chat.agent_asks_to_call("delete_file", work=chat.job, path="notes")
    assert "colleague" not in " ".join(chat.listen())
    chat.user_stops()
    chat.agent_finishes()
    assert chat.listen() == []
    chat.wait(10)
    assert "colleague" in chat.listen()[0]
    chat.user_says("Approve")
    assert answers(chat) == [False, True]


def test_an_ambient_item_does_not_take_away_the_chance_to_answer(chat):
    chat.user_says("Tidy up")
    chat.agent_delegates("Tidy up")
    chat.agent_answers("Started.")
    chat.agent_asks_to_call("delete_file", work=chat.job, path="notes")
    chat.do(events.Notified("The build passed."))
    assert chat.listen()[-1] == "Approve or deny?"
    chat.user_says("Approve")
    assert (answers(chat), chat.listen()) == ([True], ["The build passed."])


def test_a_command_that_stands_in_the_tools_name_and_is_cut_short_needs_a_look(chat):
    chat.user_says("Clean up")
    chat.agent_asks_to_call("echo " + "tidy " * 20 + "and remove everything")
    chat.listen()
    chat.user_says("Approve")
    assert chat.entries("decision") == []
