from datetime import datetime

import pytest

from saywell.agent.builtin.reminders import reminders
from saywell.app.ports.agent import Exchange, Request
from saywell.app.speech.quoting import quotations


@pytest.mark.parametrize(
    ("response", "choices"),
    [
        ("Paris.", ["Paris."]),
        ("Sure! It is **Paris**. It is large.", ["It is Paris.", "It is Paris. It is large."]),
        ("Try these:\n1. Sleep early. It helps.\n2. Drink less", ["Try these: Sleep early. Drink less."]),
        ("Here is the code:\n```python\nprint(1)\n```", ["Here is the code."]),
        ("def reverse(s):\n    return s[::-1]", []),
        ("", []),
        ("word " * 100, []),
    ],
)
def test_speech_is_the_opening_of_the_response_in_plain_sentences(response, choices):
    assert quotations(response) == choices


def test_no_choice_leaves_out_a_later_reservation():
    choices = quotations("You can take it. It works quickly. Do not mix it with alcohol.")
    assert choices[0] == "You can take it. Do not mix it with alcohol."
    assert all("Do not mix" in choice for choice in choices)


def test_a_failure_that_cannot_be_quoted_leaves_no_choice():
    assert quotations("The run is over.\n\n| upload | failed |") == []


def reminded(words, history=()):
    return " ".join(reminders(Request(words, history=history), datetime(2030, 1, 2, 9, 5)))


@pytest.mark.parametrize(
    ("words", "reminder"),
    [
        ("What’s the weather like?", "offline"),
        ("Could you please set a timer?", "cannot take actions"),
        ("What time is it?", "09:05 on Wednesday, 2 January 2030"),
        ("What did I just ask?", "asked nothing"),
    ],
)
def test_the_model_is_reminded_of_a_limit_that_the_words_run_into(words, reminder):
    assert reminder in reminded(words)


def test_other_turns_carry_no_reminder():
    assert reminded("How do I set a table?") == reminded("What time is it in Tokyo?") == ""
    assert reminded("What did I just ask?", (Exchange("Why?", "Because."),)) == ""
