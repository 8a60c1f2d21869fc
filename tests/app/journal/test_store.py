import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from saywell.app.conversation.questions import FormOutcome
from saywell.app.conversation.tools import Plan, Verdict
from saywell.app.conversation.turns import Delivery, JobStatus, Origin, Source
from saywell.app.journal import entries as e
from saywell.app.journal.conversation import Conversation
from saywell.app.journal.formats import FORMAT_VERSION
from saywell.app.journal.store import Journal
from saywell.app.runtime.history.journal_writer import JournalWriter
from saywell.app.system.errors import SaywellError

TEXT = "'); DROP TABLE entries; -- \x00 né 你好 😀"
ONE_OF_EACH = [
    e.Drafted(TEXT),
    e.Queued(1, TEXT, Origin.VOICE, from_text_box=True),
    e.Heard(1, TEXT, Origin.VOICE, raw="raw"),
    e.Bookmarked("agent", "token"),
    e.Thought(1, "Hm."),
    e.Wrote(1, 0, "Do"),
    e.Planned(1, Plan((("Look", "completed"),))),
    e.ToolCalled(1, "call", "edit", "{}", "+new"),
    e.ApprovalRequested(2, "edit", "{}", "May I?", turn=1),
    e.Decided(2, Verdict.ALWAYS),
    e.ToolReturned(1, "call", True, "ok"),
    e.Noticed("Working on it.", 1),
    e.ColleagueJoined("coder"),
    e.JobReported(3, JobStatus.QUEUED, "Search"),
    e.Replied(1, "Done. More?", "More?"),
    e.Spoke(1, "Done.", "Done.", Source.AUTHORED, "foreground"),
    e.Timed(1, transcript=400, first_sound=700),
    e.Played(1, Delivery.HEARD),
    e.Noted(4, 3, "Found."),
    e.Began(5, Origin.WAKE, (4,)),
    e.Failed(5, "It broke."),
    e.Retried(5),
    e.Commanded("stop"),
    e.Heard(6, "Half", Origin.VOICE),
    e.Stopped(6),
    e.Reopened(6),
    e.Queued(7, "Half and half", Origin.VOICE),
    e.Withdrawn(7),
    e.Began(8, Origin.ASK),
    e.Answered(8, None),
    e.DraftKept(TEXT, spoken=True),
    e.ToolPrinted(1, "call", "o"),
    e.QuestionAsked(9, 0, "Which?", ("This", "That"), "The agent asks: Which?", turn=1),
    e.FormEnded(9, FormOutcome.ANSWERED, ("That",), turn=1),
    e.TypedInTerminal(1, "Run the tests"),
]
RECORDS = [e.Record(offset, 1000.0 + offset, entry) for offset, entry in enumerate(ONE_OF_EACH)]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "journal.sqlite3"


def test_every_kind_of_entry_comes_back_as_it_was_written(path):
    assert {entry.kind for entry in ONE_OF_EACH} == set(e.ENTRY_TYPES)
    with closing(Journal(path)) as journal:
        journal.append(journal.begin("agent", resumable=True), RECORDS)
    with closing(Journal(path)) as journal:
        assert journal.read(journal.latest()) == RECORDS


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_journal_of_each_released_format_opens_whole(path, version):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(Path(__file__).with_name(f"format_{version}.sql").read_text("utf-8"))
    with closing(Journal(path)) as journal:
        records = journal.read(journal.resumable("agent"))
    assert records == RECORDS[: len(records)]
    assert Conversation(records).turns[1].card.text == "Done."


def test_each_agent_resumes_its_own_conversation_and_never_a_scripted_one(path):
    with closing(Journal(path)) as journal:
        own = journal.begin("local", resumable=True)
        journal.begin("local", resumable=False)
        assert (journal.resumable("local"), journal.resumable("cloud")) == (own, None)


@pytest.mark.parametrize("fault", ["newer Saywell", "damaged"])
def test_a_journal_that_cannot_be_read_is_named_and_left_alone(path, fault):
    if fault == "damaged":
        path.write_text("Dear diary. " * 100)
    else:
        with closing(sqlite3.connect(path)) as db:
            db.execute("PRAGMA user_version = 99")
    before = path.read_bytes()
    with pytest.raises(SaywellError, match=fault):
        Journal(path)
    assert path.read_bytes() == before


async def test_what_could_not_be_saved_is_still_shown_and_is_saved_later(path):
    journal = Journal(path)
    writer = JournalWriter(journal, lambda *_: None, resume=True)
    await writer.resume("main", "main")
    journal._db.execute("PRAGMA query_only = true")
    ((_, turn),) = await writer.record([("main", e.Heard(1, "Hello", Origin.TYPED))])
    assert (turn.words, "cannot be used" in writer.trouble) == ("Hello", True)
    journal._db.execute("PRAGMA query_only = false")
    await writer.record([("main", e.Stopped(1))])
    await writer.save()
    assert ([record.offset for record in journal.read(1)], writer.trouble) == ([0, 1], "")
    writer.close()
