"""The window and the real core together: what is chosen is what is heard, and the mark follows."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QApplication, QMenu

from tests.rig.chat import Chat

Key = Qt.Key
FIRST = "🎉 Looking. It works."
LAST = """## Changes

1. It works. See [the docs](https://example.com/works) first.
1. It works. That is **all** of it.

| File | Tests |
|---|---|
| cart | 3 |
| fees | 4 |

It works."""


@pytest.fixture
def chat(user):
    chat = Chat()
    chat.user_types("Report")
    chat.agent_writes(FIRST)
    chat.tool_returns(chat.agent_calls("look"))
    chat.agent_answers(LAST)
    user.is_shown(*chat.turns)
    return chat


def pages(user):
    return sorted(user.all("response"), key=lambda page: page.mapTo(user.window, page.pos()).y())


def hears(user, chat, sentences=1):
    """What is said last, and the message and character at which its mark begins."""
    while user.intents:
        chat.do(user.intents.pop(0))
    for _ in range(sentences):
        chat.voice_goes_on()
        user.is_shown(chat.status)
    (mark,) = [
        (n, mark.cursor.selectionStart())
        for n, page in enumerate(pages(user))
        for mark in page.extraSelections()
    ]
    return chat.spoken[-1], *mark


def found(page, words, nth=0):
    cursor = page.document().find(words)
    for _ in range(nth):
        cursor = page.document().find(words, cursor)
    cursor.setPosition(cursor.selectionStart())
    return cursor


def chooses_read_from_here(page, reason, point):
    QApplication.sendEvent(page.viewport(), QContextMenuEvent(reason, point, page.mapToGlobal(point)))
    (menu,) = [each for each in page.findChildren(QMenu) if each.isVisible()]
    assert menu.actions()[0].text() == "Read from here"
    menu.actions()[0].trigger()
    menu.close()


@pytest.mark.parametrize(
    ("message", "clicked", "said", "marked"),
    [
        (0, ("works", 0), "It works.", ("It works", 0)),
        (1, ("docs", 0), "See the docs first.", ("See", 0)),
        (1, ("all", 0), "That is all of it.", ("That", 0)),
        (1, ("fees", 0), "File: fees, Tests: four.", ("fees", 0)),
        (1, ("works", 2), "It works.", ("It works", 2)),
    ],
    ids=range(5),
)
def test_the_menu_reads_from_the_sentence_under_the_mouse(user, chat, message, clicked, said, marked):
    page = pages(user)[message]
    chooses_read_from_here(
        page, QContextMenuEvent.Reason.Mouse, page.cursorRect(found(page, *clicked)).center()
    )
    assert hears(user, chat) == (said, message, found(page, *marked).position())


def test_the_keyboard_chooses_a_sentence_and_the_reading_goes_on_into_the_next_message(user, chat):
    user.tabs_to("response")
    user.presses(Key.Key_Right)
    user.presses(Key.Key_Right)
    user.presses(Key.Key_Return)
    assert hears(user, chat, 2) == ("Changes.", 1, 0)
    page = pages(user)[1]
    page.setFocus()
    for key in (*[Key.Key_Right] * 4, Key.Key_Left):
        user.presses(key)
    chooses_read_from_here(page, QContextMenuEvent.Reason.Keyboard, page.rect().center())
    assert hears(user, chat) == ("See the docs first.", 1, found(page, "See").position())


def test_a_point_that_is_asked_for_by_voice_is_marked_where_it_stands(user, chat):
    chat.user_says("Read the second point")
    assert hears(user, chat, 2) == ("That is all of it.", 1, found(pages(user)[1], "That").position())


def test_it_works_in_a_later_part_of_a_huge_response_whose_sentences_are_all_alike(user):
    chat = Chat()
    chat.user_types("Report")
    chat.agent_answers("| Row |\n|-|\n" + "| Same |\n" * 900 + "\n" + "Same.\n\n" * 50)
    user.is_shown(*chat.turns)
    user.clicks("laterPart")
    page = user.find("response")
    for nth in (0, 120):
        cursor = found(page, "Same", nth)
        chooses_read_from_here(page, QContextMenuEvent.Reason.Mouse, page.cursorRect(cursor).center())
        assert hears(user, chat)[2] == cursor.position()
