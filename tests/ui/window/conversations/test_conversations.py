from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent, QTextDocumentFragment
from PySide6.QtWidgets import QApplication

from saywell.app.conversation.intents import (
    DeleteConversation,
    ExportConversation,
    FindConversations,
    NewConversation,
    OpenConversation,
    RenameConversation,
)
from saywell.app.conversation.turns import Job, JobStatus
from saywell.app.conversation.updates import Archived, ConversationList, Status, Summary
from saywell.ui.window.conversations.commands import file_name
from saywell.ui.window.conversations.model import ConversationModel

MARKUP = '<b>Trip</b><img src="file:///nowhere.png">'
REPORT, TRIP = Summary(2, "Slow report", "coder", 0), Summary(1, MARKUP, "coder", 0)
BOTH = ConversationList((REPORT, TRIP), current=2)
Key = Qt.Key


@pytest.fixture
def user(user):
    user.is_shown(BOTH)
    user.presses_keys("Ctrl+B")
    return user


def click_row(user, number, from_right=100):
    rows = user.find("conversationList")
    place = rows.visualRect(rows.model().index(number))
    spot = QPoint(place.right() - from_right, place.center().y())
    user.qtbot.mouseClick(rows.viewport(), Qt.MouseButton.LeftButton, pos=spot)


def answer(user, button):
    user.dialog()
    user.clicks(button)
    user.comes_back()


def test_a_click_opens_a_conversation_and_leaves_the_keyboard_in_the_text_box(user):
    click_row(user, 1)
    user.clicks("newConversation")
    user.types("Hi")
    assert (user.intents, user.reads("input")) == ([OpenConversation(1), NewConversation()], "Hi")


def test_searching_asks_once_the_typing_pauses_and_enter_opens_the_first_at_its_turn(user, qtbot):
    user.presses_keys("Ctrl+F")
    user.types("lisbon ")
    user.presses(Key.Key_Return)  # too early: the list is still that of another search
    qtbot.waitUntil(lambda: bool(user.intents))
    user.is_shown(ConversationList((), 2, "lisbon"))
    assert user.reads("noConversations") == "Nothing found"
    user.is_shown(ConversationList((replace(TRIP, excerpt="…to 🌍 Lisbon", turn=7),), 2, "lisbon"))
    user.window.grab()
    user.presses(Key.Key_Return)
    assert user.intents == [FindConversations("lisbon"), OpenConversation(1, 7)]


def test_escape_in_the_search_clears_it_and_stops_nothing(user, qtbot):
    user.presses_keys("Ctrl+F")
    user.types("x")
    user.presses(Key.Key_Escape)
    qtbot.waitUntil(lambda: bool(user.intents))
    assert {type(intent) for intent in user.intents} == {FindConversations}
    assert (user.reads("search"), user.window.focusWidget()) == ("", user.find("input"))


def test_in_a_narrow_window_the_list_takes_the_conversations_place_until_one_is_chosen(user):
    user.window.resize(440, 700)
    user.settle()
    assert user.all("conversations") == []
    user.clicks("toggleList")
    assert (user.all("timeline"), len(user.all("input"))) == ([], 1)
    for key in (Key.Key_Down, Key.Key_Down, Key.Key_Return):
        user.presses(key)
    assert (user.intents, user.all("conversations"), len(user.all("timeline"))) == (
        [OpenConversation(1)],
        [],
        1,
    )
    user.window.resize(1100, 700)
    user.settle()
    assert user.find("conversations").width() < user.find("timeline").width()


def test_leaving_work_behind_needs_a_yes_and_enter_is_a_no(user):
    user.is_shown(Status(turn_running=True), Job(1, "Task", ((JobStatus.WORKING, ""),)))
    user.presses_keys("Ctrl+N")
    user.dialog()
    assert user.reads("questionText") == "That stops the running turn and ends 1 open job."
    user.presses(Key.Key_Return)
    user.comes_back()
    click_row(user, 0)  # the one that is open ends nothing
    click_row(user, 1)
    answer(user, "agree")
    assert user.intents == [OpenConversation(2), OpenConversation(1)]


def test_f2_renames_the_open_conversation_even_while_a_search_leaves_it_out(user):
    user.is_shown(ConversationList((TRIP,), 2, "trip"))
    user.presses_keys("F2")
    user.dialog()
    assert user.reads("questionLine") == "Slow report"
    user.types(" Fast report ")
    user.presses(Key.Key_Return)
    assert user.intents == [RenameConversation(2, "Fast report")]


def test_delete_names_the_conversation_in_plain_text_and_waits_for_a_yes(user):
    user.presses_keys("Ctrl+F")
    for key in (Key.Key_Down, Key.Key_Down):
        user.presses(key)
    user.is_shown(
        ConversationList((Summary(3, "Newer", "", 0), REPORT, TRIP), 2)
    )  # the choice moves with its row
    for button in ("cancel", "agree"):
        assert user.intents == []
        user.presses(Key.Key_Delete)
        assert MARKUP in user.reads("questionText")
        answer(user, button)
    assert user.intents == [DeleteConversation(1)]
    tip = user.find("conversationList").model().index(2).data(Qt.ItemDataRole.ToolTipRole)
    assert QTextDocumentFragment.fromHtml(tip).toPlainText() == MARKUP


def test_a_rows_menu_exports_it_to_the_file_that_is_chosen(user, tmp_path):
    click_row(user, 0, from_right=12)
    menu = QApplication.activePopupWidget()
    user.qtbot.mouseClick(
        menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(menu.actions()[1]).center()
    )
    user.dialog()
    assert user.reads("fileNameEdit") == "Saywell - Slow report.md"
    user.find("fileNameEdit").setText(str(tmp_path / "notes"))
    user.presses(Key.Key_Return)
    assert user.intents == [ExportConversation(2, tmp_path / "notes.md")]


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("../../.bashrc", "bashrc"),
        ('CON: a/b\\c?\n"d"\u202e', "CON a b c d"),
        ("…", "conversation"),
        ("Größe " + "語" * 500, "Größe " + "語" * 44),
    ],
)
def test_any_title_gives_a_plain_file_name(title, name):
    assert file_name(title) == f"Saywell - {name}.md"


def test_of_thousands_only_the_rows_on_screen_are_read_and_a_refresh_keeps_the_place(user, monkeypatch):
    read, data = set(), ConversationModel.data
    monkeypatch.setattr(
        ConversationModel,
        "data",
        lambda rows, index, *role: read.add(index.row()) or data(rows, index, *role),
    )
    many = ConversationList(tuple(Summary(number, f"Title {number}", "", 0) for number in range(5000)), 0)
    user.is_shown(many)
    bar = user.find("conversationList").verticalScrollBar()
    bar.setValue(bar.maximum() // 2)
    user.is_shown(replace(many, current=1))
    assert bar.value() == bar.maximum() // 2 > 0
    assert len(read) < 50


def test_an_archived_conversation_opens_read_only_and_loads_nothing(user):
    user.is_shown(Archived(MARKUP, f"# Trip\n\n{MARKUP} ![x](file:///nowhere.png)"))
    assert (user.dialog().windowTitle(), user.find("response").isReadOnly()) == (MARKUP, True)
    assert user.reads("response") == f"Trip\n{MARKUP} [image: x](file:///nowhere.png)"
    user.presses(Key.Key_Escape)
    assert (user.all("archive"), user.intents) == ([], [])


def test_an_archived_conversation_does_not_offer_a_reading_that_would_never_start(user):
    user.is_shown(Archived("Trip", "We left at noon."))
    page, where = user.find("response").viewport(), QPoint(5, 5)
    QApplication.sendEvent(page, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, where, where))
    menu = user.find("responseMenu")
    assert (menu.actions()[0].text(), menu.actions()[0].isEnabled()) == ("Read from here", False)
    menu.close()
