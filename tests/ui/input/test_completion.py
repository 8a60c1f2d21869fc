import pytest
from PySide6.QtCore import Qt

from saywell.app.conversation.intents import Escape, FindFiles, Send
from saywell.app.conversation.session import SessionState, SlashCommand
from saywell.app.conversation.updates import FoundFiles, Status

Key = Qt.Key
COMMANDS = tuple(
    SlashCommand(name, f"About {name}") for name in ("context", "compact", "memory", "memory show")
)


@pytest.fixture
def user(user):
    user.is_shown(Status(session=SessionState(commands=COMMANDS)))
    return user


def offered(user):
    return [each.item(row).text() for each in user.all("completions") for row in range(each.count())]


def test_a_command_is_picked_with_the_arrows_and_then_takes_its_arguments(user):
    user.types("/co")
    assert offered(user) == ["/context", "/compact"]
    user.presses(Key.Key_Down)
    user.presses(Key.Key_Return)
    user.types("all")
    assert (offered(user), user.reads("input"), user.intents) == ([], "/compact all", [])


def test_enter_sends_a_command_that_is_whole(user):
    user.types("/memory")
    assert offered(user) == ["/memory", "/memory show"]
    user.presses(Key.Key_Return)
    assert (user.intents, offered(user)) == ([Send("/memory")], [])


@pytest.mark.parametrize("text", ["see /co", "/usr/bin", "me@example.com", "/memory "])
def test_nothing_is_offered_for(user, text):
    user.types(text)
    assert (offered(user), user.intents) == ([], [])


def test_escape_closes_the_list_and_only_then_means_stop(user):
    user.types("/")
    user.presses_keys("Esc")
    assert (offered(user), user.intents) == ([], [])
    user.presses_keys("Esc")
    assert user.intents == [Escape()]


def test_a_file_is_completed_in_the_middle_of_a_message_by_tab_or_a_click(user):
    user.find("input").setPlainText("😀 Fix  now")
    user.presses(Key.Key_End)
    for _ in " now":
        user.presses(Key.Key_Left)
    user.types("@c")
    assert user.intents == [FindFiles(""), FindFiles("c")]
    user.is_shown(FoundFiles("c", ("lib/cart.py",)))
    user.presses(Key.Key_Tab)
    user.types("@")
    user.is_shown(FoundFiles("", ("a.py", "my notes.md")))
    shown = user.find("completions")
    user.qtbot.mouseClick(
        shown.viewport(), Qt.MouseButton.LeftButton, pos=shown.visualItemRect(shown.item(1)).center()
    )
    assert (user.reads("input"), offered(user)) == ('😀 Fix @lib/cart.py @"my notes.md"  now', [])


def test_a_key_that_is_quicker_than_the_search_takes_what_is_found_for_all_the_letters(user):
    user.types("@")
    user.is_shown(FoundFiles("", ("a.py",)))
    user.types("ca")
    user.presses(Key.Key_Tab)
    user.is_shown(FoundFiles("c", ("c.py",)))
    user.is_shown(FoundFiles("ca", ("cart.py",)))
    assert user.reads("input") == "@cart.py "
