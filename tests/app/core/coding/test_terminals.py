"""Agents in terminals: their typed turns, whom a reply goes to, and requests that have two sides."""

import json
from dataclasses import replace

import pytest

from saywell.app.conversation import intents
from saywell.app.conversation.session import SessionState
from saywell.app.conversation.tools import ToolAction, ToolCall, Verdict
from saywell.app.conversation.turns import Origin, Outcome
from saywell.app.core import effects, events
from saywell.app.core.events import BETWEEN_TURNS
from saywell.app.core.state import AgentOptions
from saywell.app.ports.agent import Aborted, Finished, Interrupted, Prompted, Text
from tests.rig.chat import Chat

TERMINALS = ("shop", "blog", "docs")


class Terminals(Chat):
    """A model is in front, and three terminals are followed."""

    def __init__(self):
        super().__init__(*TERMINALS)
        self.follow(*TERMINALS)

    def follow(self, *names):
        usual = AgentOptions(in_terminal=True, keeps_history=True, program="claude")
        for gone in self.state.agents.keys() - {"main", *names}:
            self.at(gone, events.ConversationLeft())
        options = {
            name: replace(usual, project_names=(name,), title=name, folder=f"/{name}") for name in names
        }
        front = self.state.active if self.state.active in names else "main"
        self.do(events.Configured({"main": AgentOptions(names=("main",), asks_early=True)} | options, front))

    def there(self, name, *happenings):
        for event in happenings:
            self.at(name, events.Unprompted(event))

    def finishes(self, name, text="The tests pass."):
        self.there(name, Prompted("Run the tests"), Text(text), Finished())

    def asks_there(self, name, command="ls"):
        call = ToolCall(command, "bash", json.dumps({"command": command}), action=ToolAction.EXECUTE)
        self.there(name, Prompted("Look"), call)
        self.at(name, events.ApprovalNeeded(BETWEEN_TURNS, call))
        return events.ApprovalWithdrawn(BETWEEN_TURNS, call.id)

    def turns_of(self, name):
        return list(self.pasts[name].turns.values())

    def hear(self):
        return " ".join(self.listen())


@pytest.fixture
def chat():
    return Terminals()


def test_a_typed_turn_is_shown_and_its_end_is_told_under_its_name(chat):
    chat.there("shop", Prompted("Run the tests"), Text("The tests pass."))
    assert chat.listen() == []
    chat.there("shop", Finished())
    assert chat.hear() == "Shop: The tests pass."
    [turn] = chat.turns_of("shop")
    assert (turn.origin, turn.words, turn.response) == (Origin.TERMINAL, "Run the tests", "The tests pass.")
    assert (chat.sent, chat.state.active) == ([], "main")


def test_three_that_finish_at_once_are_each_told_once_in_order_when_the_room_is_quiet(chat):
    chat.user_says("Hello")
    for name in TERMINALS:
        chat.there(name, Prompted("Go"), Text(f"Done with the {name}."))
    for name in ("docs", "shop", "blog"):
        chat.there(name, Finished(), Finished())
    assert chat.listen() == []
    chat.agent_answers("Hi.")
    assert chat.hear() == "Hi. Docs: Done with the docs. Shop: Done with the shop. Blog: Done with the blog."


@pytest.mark.parametrize(
    ("end", "outcome", "told"),
    [(Aborted("It crashed."), Outcome.FAILED, True), (Interrupted(), Outcome.STOPPED, False)],
)
def test_an_error_or_an_interrupt_is_never_told_as_an_answer(chat, end, outcome, told):
    chat.there("shop", Prompted("Deploy"), Text("<spoken>It is deployed.</spoken>"), end, Finished())
    heard = chat.hear()
    assert ("deployed" in heard, heard.startswith("Shop:")) == (False, told)
    assert [turn.outcome for turn in chat.turns_of("shop")] == [outcome]


def test_a_spoken_turn_that_is_interrupted_in_the_terminal_is_not_told_and_holds_what_waits(chat):
    chat.user_says("Shop, deploy")
    chat.user_says("Then tag it")
    for event in (Text("<spoken>It is deployed.</spoken>"), Interrupted()):
        chat.at("shop", events.FromAgent(chat.running["shop"], event))
    chat.at("shop", events.WorkEnded(chat.running.pop("shop"), "Interrupted"))
    assert ("deployed" in chat.hear(), chat.sent) == (False, ["Shop, deploy"])
    assert chat.turns_of("shop")[0].outcome is Outcome.STOPPED


@pytest.mark.parametrize(("end", "sent"), [(Finished(), ["Shop, then tag it"]), (Aborted("No."), [])])
def test_spoken_words_wait_for_a_typed_turn_and_are_held_if_that_fails(chat, end, sent):
    chat.there("shop", Prompted("Deploy"), Text("Deployed."))
    chat.user_says("Shop, then tag it")
    assert chat.sent == []
    chat.there("shop", end)
    assert chat.sent == sent


@pytest.mark.parametrize(("seconds", "meant"), [(9, "shop"), (11, "main")])
def test_a_reply_goes_to_the_terminal_just_heard_and_shows_that_before_it_goes(chat, seconds, meant):
    chat.finishes("shop")
    chat.listen()
    chat.wait(seconds)
    capture = chat.user_begins()
    assert chat.status.destination == meant.capitalize()
    chat.wait(20)
    chat.user_ends(capture, "Commit it")
    assert (list(chat.running), chat.state.active, chat.status.destination) == ([meant], meant, "")


@pytest.mark.parametrize("words", ["Yes", "No", "Go ahead"])
def test_a_bare_answer_goes_to_the_terminal_that_has_just_asked(chat, words):
    chat.finishes("shop", "Shall I push?")
    chat.listen()
    chat.user_says(words)
    assert (list(chat.running), chat.sent) == (["shop"], [words])


def test_the_model_in_front_is_not_asked_early_with_a_reply_to_a_terminal(chat):
    chat.finishes("shop")
    chat.listen()
    chat.user_pauses(chat.user_begins(hands_free=True), "Commit it")
    assert chat.early_requests == []


def test_a_correction_does_not_wait_for_a_typed_turn(chat):
    chat.do(intents.SwitchAgent("shop"))
    chat.there("shop", Prompted("Call it total"))
    chat.user_says("No, wait, call it grand total")
    assert (len(chat.done(effects.InterruptTerminal)), chat.sent) == (1, ["No, wait, call it grand total"])


def test_a_terminal_that_finishes_while_the_user_replies_does_not_get_the_words(chat):
    chat.finishes("shop")
    chat.listen()
    capture = chat.user_begins()
    chat.finishes("blog")
    chat.user_ends(capture, "Commit it")
    assert list(chat.running) == ["shop"]


@pytest.mark.parametrize(("seconds", "meant"), [(0.3, "shop"), (1.9, "blog")])
def test_the_next_terminal_takes_the_reply_only_once_something_of_it_was_heard(chat, seconds, meant):
    chat.finishes("shop")
    chat.finishes("blog", "The post is now up on the site.")
    while not chat.spoken or not chat.spoken[-1].startswith("Blog"):
        chat.voice_goes_on()
    chat.wait(seconds)
    capture = chat.user_begins()
    assert chat.status.destination == meant.capitalize()
    chat.user_ends(capture, "Commit it")
    assert list(chat.running) == [meant]


def test_a_name_outranks_the_terminal_just_heard_as_soon_as_it_is_said(chat):
    chat.finishes("shop")
    chat.listen()
    capture = chat.user_begins()
    chat.do(events.HeardSoFar(capture, "Blog, publish"))
    assert chat.status.destination == "Blog"
    chat.user_ends(capture, "Blog, publish it")
    assert list(chat.running) == ["blog"]


def test_what_is_typed_in_the_window_or_said_after_a_switch_is_for_the_one_in_front(chat):
    chat.finishes("shop")
    chat.listen()
    chat.user_types("Hello")
    chat.do(intents.SwitchAgent("blog"))
    chat.user_says("Publish it")
    assert list(chat.running) == ["main", "blog"]


def test_a_reply_to_a_terminal_that_has_closed_goes_to_no_other(chat):
    chat.do(intents.SwitchAgent("blog"))
    chat.finishes("shop")
    chat.listen()
    chat.follow("blog", "docs")
    chat.user_says("Delete the branch")
    assert (chat.sent, chat.draft.text) == ([], "Delete the branch")
    assert chat.hear() == "That terminal is gone, so your words are in the text box."
    chat.user_says("Publish it")
    assert list(chat.running) == ["blog"]


def test_the_user_hears_of_a_terminal_that_closes_in_front_or_in_the_middle_of_a_turn(chat):
    chat.do(intents.SwitchAgent("docs"))
    chat.follow("shop", "docs")
    assert chat.listen() == []
    chat.there("shop", Prompted("Deploy"), Aborted("The terminal was closed."))
    chat.follow("docs")
    assert chat.hear() == "Shop could not finish."
    chat.follow()
    assert chat.hear() == "Docs is gone. Main is listening."


def test_stop_stops_a_typed_turn_and_nothing_more_of_it_is_told(chat):
    chat.there("shop", Prompted("Deploy"), Text("It is "))
    chat.user_says("Shop, stop")
    chat.there("shop", Text("deployed."), Finished())
    assert (len(chat.done(effects.InterruptTerminal)), chat.hear()) == (1, "Stopped.")
    assert [turn.outcome for turn in chat.turns_of("shop")] == [Outcome.STOPPED]


def test_stop_just_after_hearing_from_an_idle_terminal_stops_the_one_at_work_in_front(chat):
    chat.do(intents.SwitchAgent("blog"))
    chat.there("blog", Prompted("Publish"))
    chat.finishes("shop")
    chat.listen()
    chat.user_says("Stop")
    assert [turn.outcome for turn in chat.turns_of("blog")] == [Outcome.STOPPED]


def test_a_request_of_a_typed_turn_is_spoken_by_name_and_answered_by_voice(chat):
    chat.asks_there("shop")
    assert chat.hear().startswith("Shop wants to run")
    chat.user_says("Approve")
    [answer] = chat.done(effects.AnswerApproval)
    assert (answer.work, answer.call, answer.decision.verdict) == (BETWEEN_TURNS, "ls", Verdict.APPROVED)


@pytest.mark.parametrize("words", ["Approve", "Yes", "Deny", "No"])
@pytest.mark.parametrize("another", [None, "shop", "blog"])
@pytest.mark.parametrize("begun_before", [True, False])
def test_an_answer_after_the_terminals_own_changes_nothing(chat, words, another, begun_before):
    answered_there = chat.asks_there("shop")
    chat.listen()
    capture = chat.user_begins() if begun_before else None
    chat.at("shop", answered_there)
    if another:
        chat.asks_there(another, "pwd")
    chat.user_ends(capture or chat.user_begins(), words)
    assert chat.verdicts == [Verdict.IN_TERMINAL]
    chat.there("shop", Text("Shall I push it?"), Finished())
    assert chat.sent == []


def test_only_the_user_denies_a_terminal_anything(chat):
    chat.asks_there("shop")
    chat.follow("blog")
    assert chat.verdicts == [Verdict.IN_TERMINAL]


def test_who_needs_me_says_which_are_waiting_working_and_done(chat):
    chat.finishes("docs")
    chat.there("blog", Prompted("Write the post"))
    chat.listen()
    chat.asks_there("shop")
    chat.listen()
    chat.user_says("Who needs me?")
    assert chat.hear() == "Shop is waiting for your approval to use bash. Blog is working. Docs is done."


def test_a_turn_that_failed_or_asked_is_not_called_done(chat):
    chat.there("shop", Prompted("Deploy"), Aborted("It crashed."))
    chat.there("blog", Prompted("Deploy"), Interrupted())
    chat.finishes("docs", "Shall I push?")
    chat.listen()
    chat.user_says("Who needs me?")
    assert "done" not in (heard := chat.hear())
    assert heard.startswith("Shop could not finish. Docs ")


def test_a_dialog_that_only_the_terminal_can_answer_is_announced_unless_it_has_closed(chat):
    chat.at("shop", SessionState(dialog_open=True))
    assert chat.hear() == "Shop is waiting for you in its terminal."
    chat.user_says("Hello")
    for is_open in (True, False):
        chat.at("blog", SessionState(dialog_open=is_open))
    chat.agent_answers("Hi.")
    assert chat.hear() == "Hi."
