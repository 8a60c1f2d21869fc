from contextlib import closing

import pytest

from saywell.app.conversation.turns import Origin
from saywell.app.journal import entries as e
from saywell.app.journal.listing import summaries
from saywell.app.journal.store import Journal

ALIKE = [
    ("don't", "don’t"),
    ("café", "cafe\u0301"),
    ("cafe", "CAFÉ"),
    ('"quoted"', "“quoted”"),
    ("e-mail", "e\u2011mail"),
    ("strasse", "Straße"),
    ("office", "oﬃce"),
    ("handbook", "hand\xadbook"),
    ("isik", "IŞıK"),
    ("한글", "\u1112\u1161\u11ab\u1100\u1173\u11af"),
    ("ガス", "ｶﾞｽ"),
]


@pytest.mark.parametrize(("query", "written"), ALIKE + [pair[::-1] for pair in ALIKE])
def test_a_search_finds_a_word_however_it_is_encoded_and_shows_it_as_written(tmp_path, query, written):
    with closing(Journal(tmp_path / "journal.sqlite3")) as journal:
        for text in ("ﬃ e\u0301 " * 200 + f"{written} at last", "Nothing like it."):
            journal.append(journal.begin("agent", resumable=True), [e.Record(0, 0, e.Replied(1, text))])
        (found,) = summaries(journal, query)
        assert found.excerpt.endswith(f" {written} at last")
        journal.rename(2, written)
        assert len(list(summaries(journal, query))) == 2


def test_a_title_has_a_notifications_words_without_their_marks_and_the_users_as_they_are(tmp_path):
    with closing(Journal(tmp_path / "journal.sqlite3")) as journal:
        for entry in (
            e.Replied(1, "## **CI** passed on `main`"),
            e.Queued(1, "Fix __init__.py", Origin.TYPED),
        ):
            journal.append(journal.begin("agent", resumable=True), [e.Record(0, 0, entry)])
        assert {found.title for found in summaries(journal)} == {"CI passed on main", "Fix __init__.py"}


def test_a_title_has_what_was_typed_in_a_terminal_as_it_is(tmp_path):
    entries = e.Began(1, Origin.TERMINAL), e.TypedInTerminal(1, "Fix __init__.py"), e.Replied(1, "Done.")
    with closing(Journal(tmp_path / "journal.sqlite3")) as journal:
        records = [e.Record(offset, 0, entry) for offset, entry in enumerate(entries)]
        journal.append(journal.begin("agent", resumable=True), records)
        assert [found.title for found in summaries(journal)] == ["Fix __init__.py"]
