"""Replies that the agent calls complete, and that would mislead if they were simply spoken."""

import pytest

from saywell.app.conversation.tools import ToolResult
from saywell.app.conversation.turns import JobStatus, Outcome
from saywell.app.core import events
from saywell.app.journal.export import as_markdown
from saywell.app.main.dialogue import DialogueFormatter
from saywell.app.ports.agent import Finished, Text
from tests.rig.chat import Chat

MORE = "There is more on screen."


def agent_sends(chat, event):
    chat.do(events.FromAgent(chat.turn, event))


def transcript(chat):
    script = DialogueFormatter()
    return "\n".join(filter(None, (script.line(record.entry) for record in chat.records)))


@pytest.mark.parametrize(
    ("earlier", "speech"),
    [
        ("The migration FAILED: 3 tables were dropped.", ["Done.", MORE]),
        ("Something went wrong with the backup.", ["Done.", MORE]),
        ("Die Migration ist fehlgeschlagen.", ["Done.", MORE]),
        ("The migration ran with no errors.", ["Done."]),
    ],
)
def test_a_failure_in_an_earlier_message_adds_that_there_is_more_on_screen(chat, earlier, speech):
    chat.user_says("Migrate it")
    chat.agent_writes(earlier)
    chat.tool_returns(chat.agent_calls("psql"))
    chat.agent_answers("Done.")
    assert chat.listen() == speech


def test_commentary_before_the_answer_is_shown_and_not_spoken(chat):
    chat.user_says("Is it up?")
    chat.agent_writes("It is probably up.")
    agent_sends(chat, Text("\n\nIt is down.", new_message=True))
    chat.agent_finishes()
    assert (chat.listen(), chat.turns[0].response) == (["It is down."], "It is probably up.\n\nIt is down.")


def test_a_reply_that_breaks_off_is_marked_everywhere_and_only_that_is_heard(chat):
    chat.user_says("Tell me a story")
    chat.agent_answers("<question>A long one?</question> Once upon a time there was a")
    assert chat.listen() == ["The answer may have been cut short.", "It is on screen."]
    chat.open()
    (turn,) = chat.turns
    assert (turn.outcome, turn.response) == (Outcome.POSSIBLY_CUT, "A long one? Once upon a time there was a")
    assert "there was a\nPossibly cut short: " in transcript(chat)
    assert "**Possibly cut short.**" in as_markdown("A story", chat.past)
    chat.user_says("Go on with it")
    assert chat.requests[-1].history[0].response.endswith("was a\n\n[This reply may have been cut short.]")


@pytest.mark.parametrize(
    ("message", "speech"),
    [
        ("The backup is safe to", ["There is an update on screen, which may have been cut short."]),
        ("Let me check the logs:", []),
    ],
)
def test_so_is_one_between_turns_unless_it_is_chatter(chat, message, speech):
    for event in (Text(message), Finished()):
        chat.do(events.Unprompted(event))
    assert chat.listen() == speech


def test_a_notification_is_no_reply_and_needs_no_full_stop(chat):
    chat.do(events.Notified("The build of the site has now finished"))
    assert chat.listen() == ["The build of the site has now finished"]


def test_a_call_written_as_text_is_no_answer_whatever_the_speech_claims(chat):
    chat.user_says("Switch the lamp on")
    chat.agent_answers('{"name": "home__lamp", "parameters": {}}\n\n<spoken>The lamp is on.</spoken>')
    assert chat.listen() == ["The agent wrote a tool call as text, so no tool ran for it."]
    assert (chat.turns[0].outcome, chat.turns[0].can_retry) == (Outcome.FAILED, True)


@pytest.mark.parametrize(
    ("report", "status", "note"),
    [
        ("It is safe to", JobStatus.DONE, "may have been cut short"),
        ('<tool_call>{"name": "search"}</tool_call>', JobStatus.FAILED, "no tool ran"),
    ],
)
def test_the_agent_is_told_the_same_of_its_colleagues_report(report, status, note):
    chat = Chat(colleague="colleague")
    chat.user_says("Look into it")
    chat.agent_delegates("Look into it")
    chat.agent_answers("Started.")
    chat.colleague_finishes(report)
    assert [job.status for job in chat.past.jobs.values()] == [status]
    assert note in chat.sent[-1]


@pytest.mark.parametrize(("afterwards", "speech"), [("", "Denied."), ("I left it.", "I left it.")])
def test_a_reply_that_a_denial_ends_has_not_failed(chat, afterwards, speech):
    chat.user_says("Delete it")
    chat.agent_writes("I will delete it now")
    agent_sends(chat, ToolResult(chat.agent_calls("rm").id, False, "Not run.", denied=True))
    chat.agent_answers(afterwards)
    assert (chat.listen(), chat.turns[0].outcome) == ([speech], Outcome.ENDED_WELL)
    assert "failed" not in transcript(chat).lower()


@pytest.mark.parametrize(
    ("words", "outcome"), [("/plan", Outcome.ENDED_WELL), ("/etc/hosts", Outcome.FAILED)]
)
def test_only_a_slash_command_may_print_nothing(chat, words, outcome):
    chat.user_types(words)
    chat.agent_finishes()
    assert chat.turns[0].outcome is outcome


def test_thousands_of_questions_make_a_short_speech(chat):
    chat.user_says("Ask away")
    chat.agent_answers(" ".join(f"<question>Is it {number}?</question>" for number in range(2000)))
    assert chat.turns[0].card.text.endswith("Is it 6? Is it 7? There are more questions on screen.")


def test_stop_shows_a_question_that_was_held_back(chat):
    chat.user_says("Build it")
    chat.agent_writes("Built. <question>Shall I push?</question>")
    chat.user_stops()
    assert (chat.turns[0].response, chat.listen()) == ("Built. Shall I push?", [])
