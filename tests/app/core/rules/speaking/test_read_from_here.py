import pytest

from saywell.app.conversation.intents import CopyFailed, Part, Read
from tests.rig.chat import Chat

REPORT = """It works. Dr. Rao saw
it at -5 degrees. ~~Ship it. Ship it today.~~ Wait.

2. Rounding moved. It is in the cart.
    - Nowhere else.

    So it is exact.

| File | Tests |
|---|---|
| cart | 3 |
| fees | 4 |

```python
secret = 1
```

> The end. Really."""


@pytest.fixture
def chat():
    chat = Chat()
    chat.user_types("Report")
    chat.agent_answers(REPORT)
    return chat


@pytest.mark.parametrize(
    ("clicked", "first"),
    [
        ("works", "It works."),
        ("Dr.", "Doctor Rao saw it at minus five degrees."),
        ("degrees", "Doctor Rao saw it at minus five degrees."),
        ("Rounding", "two: Rounding moved."),
        ("in the cart", "It is in the cart."),
        ("Nowhere", "Nowhere else."),
        ("4 |", "File: fees, Tests: four."),
        ("Really", "Really."),
    ],
)
def test_a_reading_begins_with_the_whole_sentence_or_row_and_goes_on_to_the_end(chat, clicked, first):
    chat.do(Read(Part.RESPONSE, chat.turns[0].id, REPORT.index(clicked)))
    assert 0 <= REPORT.index(clicked) - chat.status.playback.start < 30
    heard = chat.listen()
    assert (heard[0], heard[-1]) == (first, "Really.")


@pytest.mark.parametrize("at", range(1, len(REPORT) + 9, 7))
def test_wherever_it_begins_it_says_only_what_the_full_reading_says(chat, at):
    chat.do(Read(Part.RESPONSE))
    whole = chat.listen()
    chat.do(Read(Part.RESPONSE, start=at))
    heard = chat.listen()
    assert heard == whole[-len(heard) :]


def test_a_copy_that_failed_is_taken_back_aloud(chat):
    chat.with_options(has_window=True).user_says("Copy that")
    chat.do(CopyFailed())
    assert chat.listen()[-1] == "Sorry, the clipboard did not take it."
