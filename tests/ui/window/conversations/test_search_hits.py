import pytest

from saywell.ui.window.conversations.rows import _hits


@pytest.mark.parametrize(
    ("text", "query", "hits"),
    [
        ("I don’t know", "don't", [(2, 5)]),
        ("😀 cafe\u0301 or CAFÉ", "café", [(3, 5), (12, 4)]),
        ("Straße ﬁle", "strasse file", [(0, 6), (7, 3)]),
        ("the theme", "the theme", [(0, 3), (4, 5)]),
        ("anything", "\u0301", []),
    ],
)
def test_a_hit_is_highlighted_where_it_is_written(theme, text, query, hits):
    assert [(hit.start, hit.length) for hit in _hits(text, query)] == hits
