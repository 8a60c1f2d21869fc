"""With several agents at work, words reach the one that the user has in mind."""

import pytest

from saywell.app.conversation.updates import Copy
from saywell.app.core import effects, events
from tests.rig.chat import Chat


def hear(chat, words):
    chat.user_says(words)
    return " ".join(chat.listen())


@pytest.fixture
def chat():
    """Main has answered and is in front. Shop works in the background."""
    chat = Chat("shop", has_window=True)
    chat.user_says("Shop, release it")
    chat.user_says("Main, mend the total")
    chat.agent_answers("The total is mended.")
    chat.listen()
    return chat


def shop_says(chat, text):
    chat.other_answers("shop", text)
    chat.wait(3)
    assert chat.listen()[0].startswith("Shop")


def test_just_after_another_agents_answer_that_means_it_and_whose_it_is_is_said(chat):
    shop_says(chat, "It is released.")
    assert hear(chat, "Copy that") == "Copied. From Shop."
    assert hear(chat, "Read the full response") == "Shop: It is released."
    chat.wait(60)
    assert hear(chat, "Copy that") == "Copied."
    assert chat.done(Copy) == [Copy("It is released."), Copy("The total is mended.")]


@pytest.mark.parametrize("words", ["Yes", "No", "Go ahead"])
def test_a_yes_or_no_to_another_agents_question_does_not_reach_the_one_in_front(chat, words):
    shop_says(chat, "Shall I delete the old release?")
    assert hear(chat, words) == "To answer Shop, say its name first."
    assert len(chat.sent) == 2
    chat.user_says(f"Shop, {words}")
    assert (list(chat.running), chat.sent[-1]) == (["shop"], f"Shop, {words}")


@pytest.fixture
def both_ask(chat):
    """Main's request is the one that is spoken."""
    chat.user_says("Now test it")
    chat.agent_asks_to_run("pytest")
    chat.at("shop", events.ApprovalNeeded(chat.running["shop"], chat.call("deploy")))
    chat.listen()
    return chat


def test_approving_by_name_what_has_not_been_heard_has_it_spoken_first(both_ask):
    assert "deploy" in hear(both_ask, "Shop, approve")
    assert both_ask.verdicts == []
    both_ask.user_says("Approve")
    assert [answer.work for answer in both_ask.done(effects.AnswerApproval)] == [both_ask.running["shop"]]


def test_a_denial_by_name_is_for_that_agents_request(both_ask):
    both_ask.user_says("Shop, deny")
    assert both_ask.verdicts == ["denied"]
    assert both_ask.status.approval.call.command == "pytest"
