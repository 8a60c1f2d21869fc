import json

import pytest

from saywell.agent.diffs import diff
from saywell.app.conversation.intents import CancelJob
from saywell.app.conversation.session import SessionState
from saywell.app.conversation.tools import Decision, ToolAction, ToolCall, Verdict
from saywell.app.conversation.turns import JobStatus
from saywell.app.core import effects, events
from saywell.app.ports.agent import Subagent
from tests.rig.chat import Chat

MAKE = ToolCall("s/1", "Bash", json.dumps({"command": "make"}), action=ToolAction.EXECUTE, subagent="s")
EDIT = ToolCall("s/2", "Edit", "{}", diff("/shop/cart.py", "a\n", "b\n"), ToolAction.EDIT, subagent="s")


@pytest.fixture
def chat():
    """The turn that started a subagent is over."""
    chat = Chat(folder="/shop")
    chat.user_says("Have the files counted")
    reports(chat, JobStatus.PICKED_UP)
    chat.agent_answers("It has started.")
    chat.listen()
    return chat


def reports(chat, status, detail="", edit=None):
    chat.do(Subagent("s", "Count the files", status, detail, edit))


def test_a_subagent_is_a_job_that_holds_no_turn_and_wakes_no_one(chat):
    reports(chat, JobStatus.WORKING, "using Bash")
    chat.user_says("Status")
    assert "A background job is running: using Bash." in chat.entries("notice")[-1].text
    chat.user_says("Meanwhile, what is the time?")
    assert chat.requests[-1].context == ()
    chat.agent_answers("Noon.")
    reports(chat, JobStatus.DONE, "Four files.")
    [job] = chat.past.jobs.values()
    assert (job.task, job.statuses[-1]) == ("Count the files", (JobStatus.DONE, "Four files."))
    assert (len(chat.sent), chat.state.front.at_work) == (2, False)
    assert chat.state.queues.ambient == ()  # the agent tells of it


@pytest.mark.parametrize(
    ("status", "detail", "heard"),
    [
        (JobStatus.DONE, "There are four files.", ["Main's subagent has finished.", "There are four files."]),
        (JobStatus.DONE, "", ["Main's subagent has finished."]),
        (JobStatus.FAILED, "All is well, said the proxy.", ["Main's subagent could not finish."]),
        (JobStatus.CANCELLED, "", []),
    ],
)
def test_the_end_of_one_is_told_where_the_agent_would_wait_to_be_asked(chat, status, detail, heard):
    chat.do(SessionState(reports_subagents=False))
    reports(chat, status, detail)
    assert (chat.listen(), len(chat.sent)) == (heard, 1)


def test_one_that_ends_within_its_turn_is_left_to_the_answer():
    chat = Chat(folder="/shop")
    chat.do(SessionState(reports_subagents=False))
    chat.user_says("Have the files counted, and wait for it")
    reports(chat, JobStatus.PICKED_UP)
    reports(chat, JobStatus.DONE, "Four files.")
    chat.agent_answers("It found four.")
    assert chat.listen() == ["It found four."]


def test_it_asks_as_itself_and_stop_leaves_it_and_its_request(chat):
    chat.do(events.ApprovalNeeded(events.BETWEEN_TURNS, MAKE))
    assert chat.listen()[0].startswith("A subagent wants to run")
    chat.user_stops()
    chat.wait(11)
    assert (chat.verdicts, chat.done(effects.CancelSubagent)) == ([], [])
    chat.listen()
    chat.user_says("Approve")
    assert chat.done(effects.AnswerApproval) == [
        effects.AnswerApproval(events.BETWEEN_TURNS, MAKE.id, Decision(Verdict.APPROVED))
    ]


def test_a_request_that_the_agent_withdraws_leaves_the_screen(chat):
    chat.do(events.ApprovalNeeded(events.BETWEEN_TURNS, MAKE))
    chat.do(events.ApprovalWithdrawn(events.BETWEEN_TURNS, MAKE.id))
    assert chat.status.approval is None


def test_cancel_denies_its_request_and_the_job_ends_when_the_agent_says_so(chat):
    chat.do(events.ApprovalNeeded(events.BETWEEN_TURNS, MAKE))
    [number] = chat.past.jobs
    chat.do(CancelJob(number))
    assert (chat.done(effects.CancelSubagent), chat.verdicts) == ([effects.CancelSubagent("s")], ["denied"])
    assert chat.past.jobs[number].status.open
    reports(chat, JobStatus.CANCELLED)
    assert chat.past.jobs[number].status is JobStatus.CANCELLED


def test_its_edits_count_among_those_of_the_turn_that_started_it(chat):
    reports(chat, JobStatus.WORKING, edit=EDIT)
    chat.user_says("What did it change?")
    assert chat.entries("notice")[-1].text == "It edited: `cart.py`: 1 line added, 1 line removed."
