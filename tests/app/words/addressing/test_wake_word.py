import pytest

from saywell.app.words.addressing.wake_word import after_wake_word
from saywell.app.words.dictionary import is_ordinary


@pytest.mark.parametrize(
    ("text", "wake_word", "rest"),
    [
        ("Computer, run the tests.", "computer", "run the tests."),
        (" Computer.", "computer", ""),
        ("Computer...", "computer", ""),
        ("Um, okay, computer: what's new?", "computer", "what's new?"),
        ("Computer, -5 is wrong", "computer", "-5 is wrong"),
        ("Computer, .env is missing", "computer", ".env is missing"),
        ("Hey Jervis! Stop.", "Jarvis", "Stop."),
        ("Javis", "Jarvis", ""),
        ("Jar vis, is it done?", "Jarvis", "is it done?"),
        ("Jarvis is it done?", "Jarvis", "is it done?"),
        ("Say well, hello", "Saywell", "hello"),
        ("OK, Frida, go on", "okay Frita", "go on"),
        ("小爱，现在几点？", "小爱", "现在几点？"),
    ],
)
def test_what_follows_the_wake_word_is_for_saywell(text, wake_word, rest):
    assert after_wake_word(text, wake_word, is_ordinary) == rest


@pytest.mark.parametrize(
    ("text", "wake_word"),
    [
        ("My computer is slow.", "computer"),
        ("A computer is slow.", "computer"),
        ("Computers are slow.", "computer"),
        ("Computerized records", "computer"),
        ("Computer-generated art", "computer"),
        ("Computer's broken", "computer"),
        ("Compute the sum", "computer"),
        ("Commuter trains are late", "computer"),
        ("Travis, come here", "Jarvis"),
        ("Jars are in the cupboard", "Jarvis"),
        ("Jarvis, hello", "hey Jarvis"),
        ("Hey.", "Jarvis"),
        ("", "Jarvis"),
        ("Hello", "?"),
    ],
)
def test_anything_else_is_not_addressed_to_saywell(text, wake_word):
    assert after_wake_word(text, wake_word, is_ordinary) is None
