import random
import shutil
import sqlite3
from collections import Counter
from contextlib import closing

import pytest

from saywell.app.conversation.turns import Origin
from saywell.app.core.briefing import job_request
from saywell.app.core.effects import RunJob
from saywell.app.journal import entries as e
from saywell.app.journal.conversation import Conversation
from saywell.app.journal.export import as_markdown
from saywell.app.journal.listing import summaries
from saywell.app.journal.pages import PAGE_BYTES
from saywell.app.journal.repair import damaged_copies
from saywell.app.journal.store import Journal
from saywell.app.system.errors import SaywellError
from tests.rig.chat import Chat


def talk(topic):
    chat = Chat(colleague="coder")
    for number in range(8):
        chat.user_says(f"Question {number} on {topic}")
        if number == 1:
            chat.agent_delegates("Look it up")
        chat.agent_answers(f"Answer {number} on {topic}." + " And more." * 900 * (number == 2))
        chat.listen()
    chat.colleague_finishes("Found it.")
    chat.agent_answers("It is found.")
    return [e.Record(record.offset, 1.7e9 + record.offset, record.entry) for record in chat.records]


@pytest.fixture(scope="module")
def written():
    return {1: talk("trains"), 2: talk("boats")}


def write(journal, written):
    for number in written:
        journal.begin(f"agent {number}", resumable=True)
    for start in range(0, len(written[1]), 7):  # in turns, so that the two share pages
        for number, records in written.items():
            journal.append(number, records[start : start + 7])


@pytest.fixture
def path(tmp_path, written):
    with closing(Journal(tmp_path / "journal.sqlite3")) as journal:
        write(journal, written)
    return journal.path


def started(path, told):
    journal = Journal(path, lambda topic, message: told.append(message))
    journal.check()
    return closing(journal)


def replace_bytes(path, old, new):
    assert old in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(old, new))


def test_a_whole_journal_is_neither_reported_nor_copied(path, written):
    with started(path, told := []) as journal:
        assert {number: journal.read(number) for number in written} == written
    assert (told, damaged_copies(path)) == ([], [])


@pytest.mark.parametrize("region", ["header", "schema", "page headers", "anywhere"])
def test_one_damaged_byte_costs_at_most_one_entry_and_the_journal_goes_on(path, written, region, monkeypatch):
    monkeypatch.setattr("os.fsync", lambda descriptor: None)
    whole, chance = path.read_bytes(), random.Random(region)
    places = {
        "header": range(100),
        "schema": range(whole.index(b"CREATE"), PAGE_BYTES),
        "page headers": [page + at for page in range(PAGE_BYTES, len(whole), PAGE_BYTES) for at in range(12)],
        "anywhere": [at for at, byte in enumerate(whole) if byte],
    }
    for at in chance.sample(places[region], 70):
        flipped = whole[at] ^ (
            0xFF if region == "header" else chance.choice([0xFF, 1 << chance.randrange(8)])
        )
        path.write_bytes(whole[:at] + bytes([flipped]) + whole[at + 1 :])
        with started(path, []) as journal:
            lost = Counter()
            for number, records in written.items():
                read = journal.read(number)
                lost += Counter(record.entry for record in records) - Counter(record.entry for record in read)
                assert "Question 7" in as_markdown("Title", Conversation(read)) or lost, at
                more = e.Record(journal.read_recent(number).length, 1.8e9, e.Noticed("More"))
                journal.append(number, [more])
                assert journal.read(number)[-1] == more, at
            assert lost.total() <= 1, at
            assert {1, 2} <= {found.number for found in summaries(journal, "answer")}, at


@pytest.mark.parametrize("byte", [b"\xff", b'"'])
def test_a_damaged_entry_is_named_and_what_is_left_of_it_can_be_read(path, byte):
    replace_bytes(path, b"Answer 3 on boats", b"Answer 3" + byte + b"on boats")
    with started(path, told := []) as journal:
        assert (len(journal.read_recent(1).turns), told) == (9, [])
        assert len(journal.read_recent(2).turns) == 9
        assert any(
            "on boats" in (text := getattr(r.entry, "text", "")) and "Answer 3" in text
            for r in journal.read(2)
        )
    assert "is damaged" in told[0]
    assert "`saywell transcript 2`" in told[0]


@pytest.mark.parametrize("kind", ["queued", "heard", "job", "note", "began"])
def test_what_depends_on_a_lost_entry_is_kept_and_nothing_is_left_to_send_again(path, written, kind):
    with closing(sqlite3.connect(path)) as db, db:
        first = "SELECT min(rowid) FROM entries WHERE conversation = 1 AND kind = ?"
        assert db.execute(f"UPDATE entries SET fields = '{{' WHERE rowid = ({first})", [kind]).rowcount == 1
    with started(path, []) as journal:
        read, whole = journal.read_recent(1), Conversation(written[1])
    assert [turn.response for turn in read.turns.values()] == [turn.response for turn in whole.turns.values()]
    assert (next(iter(read.turns.values())).words, read.waiting) == ("Question 0 on trains", {})
    assert [job.status for job in read.jobs.values()] == [job.status for job in whole.jobs.values()]
    assert len(job_request(read, RunJob(*read.jobs)).history) == 1


@pytest.mark.parametrize("damaged_turn", [1, 450])
def test_a_long_conversation_opens_wherever_it_is_damaged(path, damaged_turn):
    entries = (
        kind(turn, f"Words {turn}.", Origin.TYPED) for turn in range(1, 500) for kind in (e.Queued, e.Heard)
    )
    with started(path, []) as journal:
        number = journal.begin("agent", resumable=True)
        journal.append(number, [e.Record(offset, 1.7e9, entry) for offset, entry in enumerate(entries)])
    replace_bytes(
        path,
        b'Words %d.", "origin": "typed", "from' % damaged_turn,
        b'Words %d.!, "origin": "typed", "from' % damaged_turn,
    )
    with started(path, told := []) as journal:
        assert (len(journal.read_recent(number).turns), len(told)) == (499, 1)


def test_the_damaged_file_is_kept_in_private_and_named_until_it_is_deleted(path, written):
    replace_bytes(path, b"SQLite format", b"SQLite forgot")
    damaged = path.read_bytes()
    for _start in range(2):
        with started(path, told := []) as journal:
            assert (journal.read(1), journal.resumable("agent 2")) == (written[1], 2)
        (copy,) = damaged_copies(path)
        assert str(copy) in told[0]
    assert (copy.read_bytes(), copy.stat().st_mode & 0o777) == (damaged, 0o600)
    copy.unlink()
    with started(path, told := []):
        assert told == []


def test_a_file_that_is_cut_off_keeps_what_came_first(path, written):
    path.write_bytes(path.read_bytes()[: -PAGE_BYTES - 100])
    with started(path, []) as journal:
        assert journal.read(1)[:10] == written[1][:10]


@pytest.mark.parametrize("place", [0, 16, 3 * PAGE_BYTES])
def test_what_a_crash_left_in_the_write_ahead_log_outlasts_a_repair(path, written, tmp_path_factory, place):
    last, crashed = (
        e.Record(len(written[1]), 1.8e9, e.Noticed("Last words")),
        tmp_path_factory.mktemp("crashed"),
    )
    with started(path, []) as journal:
        journal.append(1, [last])
        shutil.copytree(path.parent, crashed, dirs_exist_ok=True)
    with (crashed / path.name).open("r+b") as file:
        file.seek(place)
        file.write(b"\xff")
    with started(crashed / path.name, []) as journal:
        assert journal.read(1) == [*written[1], last]


def test_a_repair_brings_back_nothing_that_was_deleted_and_others_go_on_writing(path, written):
    with started(path, []) as running:
        running.delete(2)
        running._db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        with path.open("r+b") as file:
            file.seek(3 * PAGE_BYTES)  # the root of the entries
            file.write(b"\xff")
        with closing(Journal(path)) as searching:
            assert [found.number for found in summaries(searching)] == [1]
        running.append(1, [last := e.Record(len(written[1]), 1.8e9, e.Noticed("More"))])
    with started(path, []) as journal:
        assert journal.read(1) == [*written[1], last]
    assert (len(damaged_copies(path)), b"boats" in path.read_bytes()) == (1, False)


def test_a_lock_is_not_blamed_on_the_disk(path):
    with started(path, []) as journal, closing(sqlite3.connect(path)) as other:
        other.execute("BEGIN IMMEDIATE")
        journal._db.execute("PRAGMA busy_timeout = 0")
        with pytest.raises(SaywellError, match="another program keeps it locked"):
            journal.rename(1, "Trains")
