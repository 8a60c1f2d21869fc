from datetime import datetime

import pytest

from saywell.agent.builtin.reminders import reminders
from saywell.app.ports.agent import Exchange, Request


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
