import random

import pytest
from PySide6.QtWidgets import QWidget

from saywell.app.conversation.turns import Origin, Outcome, Turn
from saywell.ui.markdown.pane import ResponsePane
from tests.rig import awkward


def shown(user, response):
    user.is_shown(Turn(1, Origin.TYPED, "Hi", 0, Outcome.ENDED_WELL, response=response))
    return [" ".join(line.split()) for line in user.reads("response").splitlines() if line.strip()]


@pytest.mark.parametrize(
    ("row", "cells"),
    [
        ("| x | `a|b` FAILED |", ["x", "a|b FAILED"]),
        ("| `a || b` | FAILED |", ["a || b", "FAILED"]),
        (r"| x | `a\|b` or a\|b FAILED |", ["x", "a|b or a|b FAILED"]),
        ("| x | passed | then | FAILED |", ["x", "passed | then | FAILED"]),
        ("x | `open | FAILED", ["x", "`open | FAILED"]),
        ("| `a|b|c` |", ["a|b|c"]),
    ],
)
def test_a_row_with_more_pipes_than_columns_is_shown_whole(user, row, cells):
    assert shown(user, f"| Test | Result |\n|--|--|\n{row}") == ["Test", "Result", *cells]


@pytest.mark.parametrize(
    "nested",
    ["".join(f"{'  ' * depth}- w{depth}w\n" for depth in range(60)), "> " * 200 + "w1w", "1. " * 200 + "w1w"],
    ids=["list", "quote", "one line"],
)
def test_nothing_is_lost_in_or_after_deep_nesting(user, nested):
    lines = shown(user, f"{nested}\n\nDo not deploy.")
    assert (awkward.missing(nested, " ".join(lines)), lines[-1]) == ([], "Do not deploy.")


@pytest.mark.parametrize(
    "written",
    [
        "Call handlers[name](event) with a Vec<std::string>.",
        "See [main.py](src/__init__.py:12).",
        '[It passed](https://a.example "except on Windows")',
        "[](https://a.example)",
        "[note]: nowhere (3 failed)",
        "It passed <!-- 3 failed --> today.",
        "2*3*4 and x**2 + y**2",
    ],
)
def test_what_markdown_would_hide_is_shown_as_written(user, written):
    assert shown(user, written) == [written]


@pytest.mark.parametrize(
    ("written", "lines"),
    [
        ("```rm deletes it all\ncode\n```", ["rm deletes it all", "code"]),
        ("```FAILED\n```", ["FAILED"]),
        ("1. Ann\n2. Bo\n5. Cy", ["1. Ann", "2. Bo", "5. Cy"]),
        ("1. Ann\n1. Bo\n1. Cy", ["1. Ann", "2. Bo", "3. Cy"]),
        ("![a *red* bar](https://a.example/b.png) for **API**s", ["[image: a *red* bar] for APIs"]),
    ],
)
def test_a_fences_words_an_items_number_and_an_images_description_are_shown(user, written, lines):
    assert shown(user, written) == lines


def test_a_long_block_keeps_its_numbers_and_has_its_caption_once(user):
    steps = [f"{number}. step" for number in range(1, 251)]
    assert shown(user, "- all\n" + "".join(f"  {step}\n" for step in steps))[1:] == steps
    assert shown(user, "1. ```not a language\n" + "   code\n" * 250) == ["1. not a language", *["code"] * 250]


def streamed(qtbot, text, chance, longest_chunk):
    """All that the real pane holds in the end, over all of its parts."""
    pane, arrived = ResponsePane(lambda: chance.random() < 0.5), 0
    qtbot.addWidget(pane)
    while arrived < len(text):
        arrived += chance.randint(1, longest_chunk)
        pane.show_text(text[:arrived], streaming=True)
    parts = []
    qtbot.waitUntil(lambda: not pane.busy)
    earlier, later = (pane.findChild(QWidget, name) for name in ("earlierPart", "laterPart"))
    while earlier and earlier.isEnabled():
        earlier.click()
    while True:
        qtbot.waitUntil(lambda: not pane.busy)
        parts.append(pane.page.toPlainText())
        if not (later and later.isEnabled()):
            return "\n".join(parts)
        later.click()


@pytest.mark.parametrize("batch", range(6))
def test_however_an_awkward_response_is_streamed_every_word_is_shown(theme, qtbot, batch):
    for seed in range(batch * 20, batch * 20 + 20):
        text, chance = awkward.response(seed), random.Random(seed)
        assert awkward.missing(text, streamed(qtbot, text, chance, chance.choice([60, 2000]))) == [], seed


@pytest.mark.parametrize("seed", range(2))
def test_every_word_of_a_long_awkward_response_is_in_one_of_its_parts(theme, qtbot, seed):
    text = awkward.response(seed, lines=1000)
    assert awkward.missing(text, streamed(qtbot, text, random.Random(seed), 9000)) == []
