from dataclasses import replace

import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QContextMenuEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QMenu

from saywell.app.conversation.intents import OpenConversation, SwitchAgent
from saywell.app.conversation.projects import CloseProject, Heading, HeadingKind, OpenProject, ProjectList
from saywell.app.conversation.updates import AgentActivity, ConversationList, Status, Summary

Key = Qt.Key
SHOP = Heading("/shop", "shop", HeadingKind.OPEN, ("s",), "claude", "Claude Code", "/shop")
BLOG = Heading("/blog", "R&D blog", HeadingKind.OPEN, ("b",), "codex", "Codex", "/blog")
OLD = Heading("/old", "old", HeadingKind.RECENT, (), "codex", "Codex", "/old")
UNUSED = Heading("builtin", "builtin", HeadingKind.AGENT, ("builtin",), "builtin")
PROJECTS = ProjectList((SHOP, OLD, BLOG, UNUSED), "/shop", (("claude", "Claude Code"), ("codex", "Codex")))
CONVERSATIONS = ConversationList(
    (
        Summary(1, "Cart", "claude", 0, heading="/shop"),
        Summary(2, "Feed", "codex", 0, heading="/blog"),
        Summary(3, "Theme", "codex", 0, heading="/blog"),
        Summary(4, "Stray", "gone", 0),
    ),
    current=1,
    open=(1, 2),
)
AT_WORK = Status(turn_running=True, at_work=(AgentActivity("s", False, ""), AgentActivity("b", True, "")))


@pytest.fixture
def user(user):
    user.is_shown(PROJECTS, CONVERSATIONS)
    user.presses_keys("Ctrl+B")
    return user


def rows(user, role=Qt.ItemDataRole.DisplayRole):
    model = user.find("conversationList").model()
    return [model.index(row).data(role) for row in range(model.rowCount())]


def goes_to(user, title):
    user.presses_keys("Ctrl+F")
    for _ in range(rows(user).index(title) + 1):
        user.presses(Key.Key_Down)


def submenu(menu, title):
    """PySide 6.8 deletes what `QAction.menu` returns."""
    return next((each for each in menu.findChildren(QMenu) if each.title() == title), None)


def chooses(user, *labels):
    """From the menu of the row that has the keyboard."""
    event = QContextMenuEvent(QContextMenuEvent.Reason.Keyboard, QPoint(), QPoint())
    QApplication.sendEvent(user.find("conversationList"), event)
    popup = QApplication.activePopupWidget()
    menu = popup
    for label in labels:
        (action,) = [each for each in menu.actions() if each.text() == label]
        menu = submenu(menu, label)
    popup.hide()
    action.trigger()


def test_a_screen_reader_is_told_each_project_and_whether_it_works_or_waits(user):
    user.is_shown(AT_WORK)
    assert rows(user) == ["R&D blog", "shop", "Cart", "old", "Other conversations"]
    assert list(filter(None, rows(user, Qt.ItemDataRole.AccessibleTextRole))) == [
        "R&D blog, project, waits for you, Codex, 2 conversations, collapsed",
        "shop, project, in front, working, Claude Code, 1 conversation, expanded",
        "old, project, closed, Codex, 0 conversations",
        "Other conversations, 1 conversation, collapsed",
    ]


def test_the_keyboard_folds_switches_and_reopens(user):
    goes_to(user, "R&D blog")
    for key in (Key.Key_Right, Key.Key_Down, Key.Key_Down):
        user.presses(key)
    assert rows(user)[:3] == ["R&D blog", "Feed", "Theme"]
    for key in (Key.Key_Left, Key.Key_Left, Key.Key_Return):
        user.presses(key)
    assert ("Feed" in rows(user), user.window.focusWidget()) == (False, user.find("input"))
    goes_to(user, "old")
    user.presses(Key.Key_Return)
    assert user.intents == [SwitchAgent("b"), OpenProject("/old")]


def test_only_what_would_stop_a_projects_work_needs_a_yes(user):
    user.is_shown(AT_WORK)
    goes_to(user, "R&D blog")
    user.presses(Key.Key_Right)
    for title in ("Feed", "Theme"):
        goes_to(user, title)
        user.presses(Key.Key_Return)
    user.dialog()
    assert (user.intents, user.reads("questionText")) == (
        [OpenConversation(2)],
        "That stops the work of R&D blog.",
    )


def test_a_projects_menu_changes_its_agent_and_closes_or_forgets_it(user):
    for title, labels in [("old", ["Forget project"]), ("shop", ["Agent for shop", "Codex"])]:
        goes_to(user, title)
        chooses(user, *labels)
        user.comes_back()
    user.is_shown(AT_WORK)
    goes_to(user, "shop")
    chooses(user, "Close project")
    user.dialog()
    assert user.intents == [CloseProject("/old", forget=True), OpenProject("/shop", "codex")]
    user.clicks("agree")
    assert user.intents[2:] == [CloseProject("/shop")]


def test_a_long_list_shows_its_latest_and_the_open_one_until_more_is_asked_for(user):
    many = tuple(Summary(number, f"T{number}", "claude", 0, heading="/shop") for number in range(100))
    user.is_shown(ConversationList(many, current=50))
    assert rows(user)[2:-1] == ["T0", "T1", "T2", "T3", "T4", "T50", "Show 94 more"]
    goes_to(user, "Show 94 more")
    user.presses(Key.Key_Return)
    assert len(rows(user)) == 103


def test_a_search_lists_hits_of_every_project_with_its_name(user):
    user.is_shown(replace(CONVERSATIONS, query="e"))
    described = rows(user, Qt.ItemDataRole.AccessibleDescriptionRole)
    assert [each.partition(" · ")[2] for each in described] == ["shop.", "R&D blog.", "R&D blog.", "gone."]


def test_the_picker_opens_a_folder_and_asks_before_the_home_folder(user, qtbot, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "shop").mkdir()
    for folder in (tmp_path / "shop", tmp_path):
        user.comes_back()
        user.presses_keys("Ctrl+O")
        user.dialog()
        user.find("fileNameEdit").setText(str(folder))
        user.presses(Key.Key_Return)
        user.settle()
    user.dialog()
    assert "all your files" in user.reads("questionText")
    user.presses(Key.Key_Return)
    assert user.intents == [OpenProject(str(tmp_path / "shop"))]


def test_a_dropped_folder_is_opened_and_never_moved(user, tmp_path):
    def drops(path):
        data, actions = QMimeData(), Qt.DropAction.MoveAction | Qt.DropAction.CopyAction
        data.setUrls([QUrl.fromLocalFile(path)])
        rest = (actions, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ShiftModifier)
        entered, dropped = QDragEnterEvent(QPoint(), *rest), QDropEvent(QPointF(), *rest)
        for event in (entered, dropped):
            QApplication.sendEvent(user.window, event)
        return entered.isAccepted() and dropped.dropAction()

    assert (drops(__file__), drops(str(tmp_path))) == (False, Qt.DropAction.CopyAction)
    assert user.intents == [OpenProject(str(tmp_path))]


def test_the_tray_lists_the_projects_with_their_states(desktop):
    made = desktop()
    made.window.draw(PROJECTS, AT_WORK)
    menu = submenu(made.tray.menu, "Projects")
    actions = {action.text(): action for action in menu.actions() if action.text()}
    assert list(actions) == ["Open folder…", "R&&D blog – Waits for you", "shop – Working", "old – Closed"]
    assert [text for text, action in actions.items() if action.isChecked()] == ["shop – Working"]
    actions["old – Closed"].trigger()
    assert made.intents == [OpenProject("/old")]
