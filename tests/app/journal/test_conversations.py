from contextlib import closing

import pytest

from saywell.app.conversation.turns import Delivery, JobStatus, Origin
from saywell.app.core.briefing import turn_request
from saywell.app.core.effects import RunTurn
from saywell.app.journal import entries as e
from saywell.app.journal.conversation import Conversation
from saywell.app.journal.listing import summaries
from saywell.app.journal.store import Journal
from saywell.app.system.errors import SaywellError


@pytest.fixture
def journal(tmp_path):
    with closing(Journal(tmp_path / "journal.sqlite3")) as journal:
        yield journal


def turn(number, words, response="Yes."):
    asked = [e.Queued(number, words, Origin.TYPED), e.Heard(number, words, Origin.TYPED)]
    return [*asked, e.Wrote(number, 0, response), e.Replied(number, response)]


def records(entries, start=0):
    return [e.Record(offset, 1000.0 + offset, entry) for offset, entry in enumerate(entries, start)]


def store(journal, *entries, agent="local 1234"):
    number = journal.begin(agent, resumable=True)
    journal.append(number, records(entries))
    return number


def test_the_list_names_each_by_its_first_words_until_it_is_renamed(journal):
    first = store(journal, *turn(1, "Plan  the\ntrip"))
    store(journal, e.Bookmarked("agent", "nothing was said here"))
    assert [(found.title, found.agent) for found in summaries(journal)] == [("Plan the trip", "local")]
    journal.rename(first, "Lisbon'); --")
    assert [found.title for found in summaries(journal)] == ["Lisbon'); --"]


def test_one_that_holds_only_a_draft_is_listed_so_that_it_can_be_found_and_deleted(journal):
    store(journal, e.DraftKept("Half a thought"))
    assert [found.title for found in summaries(journal)] == ["Half a thought"]


@pytest.mark.parametrize("query", ["ÜBER", "100% sure", "sure über", "你好", "a_b"])
def test_a_search_takes_words_literally_in_any_case_and_order(journal, query):
    wanted = store(journal, *turn(1, "Hello"), *turn(2, "Well?", "Über 100% sure, 你好 a_b"))
    store(journal, *turn(1, "1000 surely, text and turn, axb"))
    ((number, excerpt, at),) = [
        (found.number, found.excerpt, found.turn) for found in summaries(journal, query)
    ]
    assert (number, excerpt, at) == (wanted, "Über 100% sure, 你好 a_b", 2)


def test_the_one_that_was_last_opened_is_resumed(journal):
    older = store(journal, *turn(1, "Old"))
    store(journal, *turn(1, "New"))
    journal.mark_opened(older)
    assert journal.resumable("local 1234") == older


def test_deleting_leaves_none_of_its_words_on_disk_while_the_journal_is_still_open(journal, tmp_path):
    secret, kept = (journal.begin("local 1234", resumable=True) for _ in range(2))
    for number in range(150):  # interleaved, so that the two share pages
        journal.append(secret, records(turn(number + 1, "xyzzy", "plugh " * number * 9), 4 * number))
        journal.append(kept, records(turn(number + 1, "ordinary"), 4 * number))
    journal.rename(secret, "frobozz")
    with closing(Journal(tmp_path / "journal.sqlite3")) as other:
        other.delete(secret)
    assert journal.needs_scrubbing()
    assert (journal.scrub(), journal.needs_scrubbing()) == (True, False)
    on_disk = b"".join(file.read_bytes() for file in tmp_path.iterdir())
    assert [word for word in (b"xyzzy", b"plugh", b"frobozz", b"ordinary") if word in on_disk] == [
        b"ordinary"
    ]
    assert len(journal.read(kept)) == 600
    with pytest.raises(SaywellError, match="has been deleted"):
        journal.append(secret, records(turn(999, "late"), 999))


def test_a_long_conversation_is_read_from_its_end_with_all_that_still_holds(journal):
    early = [
        *turn(1, "First"),
        e.Queued(2, "Never sent", Origin.VOICE),
        e.Bookmarked("agent", "token"),
        e.JobReported(3, JobStatus.QUEUED, "Search"),
        e.Noted(4, 3, "Halfway"),
        e.Began(5, Origin.WAKE, (4,)),
    ]
    many = [entry for number in range(10, 510) for entry in turn(number, "More")]
    late = [e.Played(1, Delivery.HEARD), e.JobReported(3, JobStatus.DONE)]
    number = store(journal, *early, *many, *late)
    recent, whole = journal.read_recent(number), Conversation(journal.read(number))
    assert (recent.has_earlier, len(recent.turns)) == (True, 400)
    for name in ("length", "last_id", "waiting", "bookmarks", "jobs", "untold_notes"):
        assert getattr(recent, name) == getattr(whole, name), name
    recent.add_earlier(whole)
    assert (recent.has_earlier, list(recent.turns.items())) == (False, list(whole.turns.items()))


def test_showing_earlier_turns_leaves_the_history_that_a_model_is_sent_as_it_was(journal):
    number = store(journal, *(entry for each in range(1, 551) for entry in turn(each, f"Question {each}")))
    past, run = journal.read_recent(number), RunTurn(550, ())
    before = turn_request(past, run).history
    past.add_earlier(Conversation(journal.read(number)))
    assert (len(past.turns), turn_request(past, run).history) == (550, before)
