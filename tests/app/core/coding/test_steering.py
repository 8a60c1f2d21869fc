import pytest

from saywell.app.conversation.turns import Outcome
from saywell.app.core import effects, events
from saywell.app.ports.agent import Text
from tests.rig.chat import Chat
from tests.rig.coding.sessions import session

CORRECTION = "No, wait, call it grand total"


@pytest.fixture
def chat():
    chat = Chat(folder="/shop", keeps_history=True)
    chat.do(session())
    chat.user_says("Add a sum")
    return chat


def test_a_correction_steers_the_agent_and_only_its_answer_is_spoken(chat):
    chat.agent_accepts()
    chat.agent_writes("<spoken>It is called sum.</spoken>")
    chat.user_says(CORRECTION)
    assert (chat.requests[-1].steers, chat.sent[-1], chat.done(effects.CancelWork)) == (True, CORRECTION, [])
    chat.agent_writes("Added. <spoken>I added sum.</spoken>")  # it had not read the correction yet
    chat.do(events.FromAgent(chat.turn, Text("\n\nIt is now the grand total.", new_message=True)))
    chat.agent_finishes()
    assert chat.listen() == ["It is now the grand total."]
    assert [(turn.outcome, turn.can_retry) for turn in chat.turns] == [
        (Outcome.CORRECTED, False),
        (Outcome.ENDED_WELL, False),
    ]


def test_a_call_that_was_running_ends_where_it_began(chat):
    chat.agent_accepts()
    call = chat.agent_calls("bash", command="make")
    for _ in range(2):
        chat.user_says(CORRECTION)
        chat.agent_accepts()
    chat.tool_returns(call, "Built")
    assert [[use.result.output for use in turn.tools] for turn in chat.turns] == [["Built"], [], []]


def test_stop_after_a_correction_cancels_the_work(chat):
    chat.agent_accepts()
    chat.user_says(CORRECTION)
    chat.user_stops()
    assert chat.done(effects.CancelWork) == [effects.CancelWork(chat.turn)]


@pytest.mark.parametrize("why", ["it has not taken the turn", "it waits for approval", "it does not steer"])
def test_otherwise_a_correction_is_stop_and_send(chat, why):
    if why != "it has not taken the turn":
        chat.agent_accepts()
    if why == "it waits for approval":
        chat.agent_asks_to_run("make")
    chat.do(session(steers=why != "it does not steer"))
    chat.user_says("Sorry, I meant the grand total")
    chat.agent_finishes()
    assert (chat.turns[0].outcome, len(chat.sent), chat.requests[-1].steers) == (Outcome.STOPPED, 2, False)
