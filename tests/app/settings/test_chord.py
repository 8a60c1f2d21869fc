import pytest

from saywell.app.settings.chord import parse_chord


@pytest.mark.parametrize(
    "text", ["ctrl+alt+space", " Alt + CONTROL + Space ", "ctrl alt space", "space+ctrl+alt"]
)
def test_case_spacing_and_order_do_not_matter(text):
    assert str(parse_chord(text)) == "Ctrl+Alt+Space"


@pytest.mark.parametrize(
    ("text", "keysym"),
    [("F9", "F9"), ("Scroll Lock", "Scroll_Lock"), ("win+Page Up", "Prior"), ("ctrl+`", "grave")],
)
def test_keys_are_known_by_their_everyday_names(text, keysym):
    assert parse_chord(text).keysym == keysym


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "lacks a key"),
        ("ctrl+", "lacks a key"),
        ("ctrl+alt", "exactly one key"),
        ("ctrl+a+b", "exactly one key"),
        ("ctrl+spcae", "unknown key 'spcae'"),
        ("space", "every program needs"),
        ("shift+a", "every program needs"),
    ],
)
def test_a_bad_chord_is_refused_with_the_reason(text, complaint):
    with pytest.raises(ValueError, match=complaint):
        parse_chord(text)
