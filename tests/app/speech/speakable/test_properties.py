import base64
import random
import re

from hypothesis import given, settings
from hypothesis import strategies as st

from saywell.app.speech.speakable.breaks import first_clause
from saywell.app.speech.speakable.language import guess_language
from saywell.app.speech.speakable.sentences import finished_length, is_short_prose, pronounce, sentences

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=120)

FRAGMENTS = [
    *"*_`~|#<>[]()!$%-+/\\.,:=^ \n\t0159xé字。✅❌½²٣\ud800",
    *["```", "~~", "\n\n", "\n- ", "\n|-|-|\n", "http://", "Dr. ", "May ", "ms", "v", "9" * 30, "&#1;", "st"],
    *["www.", "€", "–", "\u202f", "II", "<sup>", "<!--", "【", "∉", "⁻", "St. ", "mıllion", "a.m.", "1980s"],
    *["$$", "\\(", "\\)", "\\frac", "\\sqrt", "{", "}", "GET /", "a/b.py", "⬜", "[ ] ", '"', "'", "&", "?"],
]
anything = st.text() | st.lists(st.sampled_from(FRAGMENTS), max_size=60).map("".join)
languages = st.sampled_from(["en", "en", "de", "zh", "xx"])

negations = st.sampled_from(["not", "never", "no", "cannot", "isn't", "without"])
wrappers = st.sampled_from(["{}", "*{}*", "**{}**", "_{}_", "`{}`", "[{}](http://a.b)", "<b>{}</b>", "({})"])
neighbours = st.sampled_from(
    ["safe", "-5%", "a/b.py", "https://a.io/x", "✅", "<", ">", "$3M", "v1.2", "Done."]
)
clauses = st.builds(
    lambda a, wrap, word, b: f"It {a} {wrap.format(word)} {b} ok", neighbours, wrappers, negations, neighbours
)
blocks = st.sampled_from(
    ["{}.", "# {}", "- {}", "1. {}", "> {}", "|a|b|\n|-|-|\n|{}|c|", "{}\n```\nx. y\n```"]
)
documents = st.lists(st.builds(str.format, blocks, clauses), min_size=1, max_size=5).map("\n\n".join)


def negations_in(text):
    return re.findall(r"(?<![a-z])(?:not|never|no|cannot|isn't|without)(?![a-z])", text)


@seeded
@given(anything, languages)
def test_any_text_gives_pieces_that_a_voice_can_take(text, language):
    pieces = list(sentences(text, language))
    assert " ".join(pieces) == pronounce(text, language)
    for piece in pieces:
        assert len(piece) <= 300
        assert any(character.isalnum() for character in piece)
        assert piece.encode()
        assert re.sub(r"[ ,]", "", "".join(first_clause(piece))) == re.sub(r"[ ,]", "", piece)
    assert 0 <= finished_length(text) <= len(text)
    assert pieces or language != "en" or not is_short_prose(text)
    assert len(guess_language(text)) == 2


@seeded
@given(anything)
def test_english_leaves_no_digit_for_the_voice_to_guess_at(text):
    assert not re.search("[0-9]", pronounce(text, "en"))


@seeded
@given(documents, languages)
def test_every_negation_is_kept(document, language):
    assert negations_in(pronounce(document, language)) == negations_in(document)


@seeded
@given(documents, st.integers(1, 20))
def test_a_stream_spoken_as_it_finishes_says_the_words_of_the_whole(document, chunk):
    heard, pending = [], ""
    for start in range(0, len(document), chunk):
        pending += document[start : start + chunk]
        length = finished_length(pending)
        heard += sentences(pending[:length], "en")
        pending = pending[length:]
    heard += sentences(pending, "en")
    assert negations_in(" ".join(heard)) == negations_in(document)
    assert " ".join(heard).count("Code block") == document.count("```") // 2
    assert " ".join(heard).count("b: c") == document.count("|-|-|")


def test_random_keys_are_hardly_ever_spelled_out():
    chance = random.Random(1)
    encodings = (base64.b64encode, base64.urlsafe_b64encode, base64.b16encode, base64.b32encode)
    keys = [encode(chance.randbytes(30)).decode() for encode in encodings for _ in range(100)]
    hidden = [pronounce(f"Use {key}", "en") == "Use an identifier" for key in keys]
    assert sum(hidden) >= 0.97 * len(keys)
