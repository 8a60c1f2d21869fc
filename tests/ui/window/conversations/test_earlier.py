from PySide6.QtCore import Qt

from saywell.app.conversation.intents import ListEarlier, ResumeEarlier
from saywell.app.conversation.session import EarlierConversation
from saywell.app.conversation.updates import EarlierConversations, Status

LISTED = EarlierConversations(
    tuple(
        EarlierConversation(str(n), title, 1e9)
        for n, title in enumerate(["The <b>cart", "Docs", "Cart tests"])
    )
)


def opens(user, listed=LISTED):
    user.presses_keys("Ctrl+Shift+O")
    user.dialog()
    assert (user.intents, user.reads("earlierNote")) == ([ListEarlier()], "Asking the agent…")
    user.is_shown(listed)


def test_one_is_found_by_its_title_and_resumed_from_the_keyboard(user):
    opens(user)
    user.types("cart")
    user.presses(Qt.Key.Key_Down)
    user.presses(Qt.Key.Key_Return)
    assert user.intents[1:] == [ResumeEarlier("2")]


def test_a_running_turn_is_not_stopped_for_it_unasked(user):
    user.is_shown(Status(turn_running=True))
    opens(user)
    user.clicks("resumeEarlier")
    assert (user.intents[1:], user.reads("questionText")) == ([], "That stops the running turn.")


def test_it_says_why_there_is_no_list(user):
    opens(user, EarlierConversations((), "Gemini CLI does not list its earlier conversations."))
    assert ("does not list" in user.reads("earlierNote"), user.find("resumeEarlier").isEnabled()) == (
        True,
        False,
    )
