from dataclasses import replace

import pytest
from PySide6.QtCore import QObject, QPoint, Qt, QTimer
from PySide6.QtGui import QTextDocumentFragment
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QApplication,
    QComboBox,
    QDialog,
    QLabel,
    QLineEdit,
    QMenu,
    QProgressBar,
    QSlider,
    QTextEdit,
    QWidget,
)

from saywell.app.conversation.intents import Part, Read, Retry, Send, ShowEarlier
from saywell.app.conversation.tools import Plan, ToolCall, ToolResult
from saywell.app.conversation.turns import (
    Approval,
    Card,
    Delivery,
    Job,
    JobStatus,
    Origin,
    Outcome,
    Risk,
    Source,
    ToolUse,
    Turn,
)
from saywell.app.conversation.updates import (
    AgentInfo,
    Archived,
    Clear,
    ConversationList,
    DesktopSettings,
    Problem,
    Progress,
    Status,
    Summary,
    Waiting,
)
from saywell.ui.timeline import timeline
from saywell.ui.timeline.turn_view import TurnView
from saywell.ui.widgets.buttons import Button
from saywell.ui.widgets.focus import tab_stops
from saywell.ui.window.actions import MenuAction
from saywell.ui.window.window import NARROWEST

CARD = Card("Paris.", Source.AUTHORED, Delivery.HEARD)
ANSWERED = Turn(
    3, Origin.VOICE, "Capital of France?", 0, Outcome.ENDED_WELL, response="It is **Paris**.", card=CARD
)


def history(count):
    return [replace(ANSWERED, id=number, words=f"Question {number}") for number in range(count)]


def everything(text):
    call = ToolCall("c", text, text, text)
    tools, card = (ToolUse(call, ToolResult("c", False, text)),), replace(CARD, text=text)
    return (
        AgentInfo(text, text, text, "a", (("a", text), ("b", text))),
        Turn(4, Origin.ASK, text, 0, Outcome.ENDED_WELL, response=text),
        Turn(1, Origin.VOICE, text, 0, Outcome.WITHDRAWN),
        Turn(2, Origin.WAKE, text, 0, Outcome.RUNNING, response=text, tools=(ToolUse(call),)),
        Turn(
            3,
            Origin.VOICE,
            text,
            0,
            Outcome.FAILED,
            response=f"{text}\n```\nx\n```",
            reasoning=text,
            tools=tools,
            plan=Plan(((text, "pending"),)),
            question=text,
            failure=text,
            can_retry=True,
            card=card,
            timing=((text, 1),),
        ),
        Job(1, text, ((JobStatus.WORKING, text),), (text,)),
        Problem("topic", text),
        DesktopSettings(voice="a", voices=(("a", text),)),
        ConversationList((Summary(1, text, text, 0, text),), 1, text[:9]),
        Progress(text, 1, 2),
        Status(
            turn_running=True,
            can_stop=True,
            query=text,
            waiting=(Waiting(8, text, True), Waiting(9, text, False)),
            approval=Approval(1, replace(call, always=text), text, text, Risk.UNCLEAR, 47),
        ),
    )


def corner(widget):
    return widget.mapTo(widget.window(), QPoint())


def test_a_turn_shows_the_words_the_response_and_the_speech(user):
    user.is_shown(ANSWERED)
    assert [user.reads(name) for name in ("words", "response", "cardText")] == [
        "Capital of France?",
        "It is Paris.",
        "Paris.",
    ]
    assert user.all("repeatQuestion") == user.all("retry") == user.all("outcome") == []


def test_the_card_shows_the_words_of_the_speech_and_not_its_marks(user):
    speech = "**Not** `__init__.py`, but [this](https://example.com).\n\nIt is ~~safe~~ 2*3*4 <b>."
    user.is_shown(replace(ANSWERED, card=replace(ANSWERED.card, text=speech)))
    assert user.reads("cardText") == "Not __init__.py, but this.\n\nIt is ~~safe~~ 2*3*4 <b>."


def test_the_card_stands_beside_the_response_and_under_it_when_narrow(user):
    user.is_shown(ANSWERED)
    response, card = user.find("response"), user.find("card")
    assert corner(card).x() > corner(response).x() + response.width()
    user.window.resize(440, 700)
    user.settle()
    assert corner(card).x() == corner(response).x()
    assert corner(card).y() > corner(response).y() + response.height()


def test_the_card_tells_each_source_and_delivery_apart_and_has_the_timing(user):
    said = set()
    for source in Source:
        for delivery in Delivery:
            user.is_shown(
                replace(ANSWERED, card=Card("Paris.", source, delivery), timing=(("reply_end", 1200),))
            )
            said.add((user.reads("cardSource"), user.reads("cardDelivery")))
    assert len(said) == len(Source) * len(Delivery)
    user.clicks("cardDetails")
    assert "1,200 ms\treply end" in user.reads("cardDetailsText")


def test_the_card_says_why_the_narrator_was_not_used(user):
    user.is_shown(replace(ANSWERED, card=replace(CARD, remark="It named a number that the response lacks.")))
    assert user.reads("cardRemark") == "It named a number that the response lacks."


def test_each_reading_names_its_own_turn(user):
    user.is_shown(replace(ANSWERED, question="More?"), replace(ANSWERED, id=4))
    for button in ("readFull", "repeatQuestion", "replay", "copyResponse"):
        user.clicks(button, within="turn-3")
    assert user.intents == [Read(Part.RESPONSE, 3), Read(Part.QUESTION, 3), Read(Part.SPEECH, 3)]
    assert QApplication.clipboard().text() == "It is **Paris**."


@pytest.mark.parametrize("outcome", [Outcome.ENDED_WELL, Outcome.FAILED, Outcome.STOPPED])
def test_a_typed_turn_can_be_read_however_it_ended(user, outcome):
    user.is_shown(Turn(1, Origin.TYPED, "Hi", 0, outcome, response="Hello"))
    user.clicks("readFull")
    assert (user.intents, user.all("card")) == ([Read(Part.RESPONSE, 1)], [])


def test_a_failed_turn_keeps_its_text_marked_with_the_reason_and_retry(user):
    running = Turn(1, Origin.VOICE, "Hi", 0, response="Half of")
    user.is_shown(running)
    user.is_shown(replace(running, outcome=Outcome.FAILED, failure="The server closed.", can_retry=True))
    assert (user.reads("response"), user.reads("failure")) == ("Half of", "The server closed.")
    assert user.reads("outcome") == "Failed. The response is incomplete."
    user.clicks("retry")
    assert user.intents == [Retry(1)]


def test_a_reply_that_breaks_off_and_a_denied_call_are_not_called_failures(user):
    denied = ToolUse(ToolCall("c", "rm", "{}"), ToolResult("c", False, "Not run.", denied=True))
    user.is_shown(Turn(1, Origin.VOICE, "Hi", 0, Outcome.POSSIBLY_CUT, response="Half of", tools=(denied,)))
    assert (user.reads("outcome"), user.reads("call")) == ("Possibly cut short", "Use rm · Denied")


def test_typing_after_a_click_in_a_response_goes_to_the_text_box(user):
    user.is_shown(ANSWERED)
    user.find("response").setFocus()
    user.presses(Qt.Key.Key_O)
    user.types("k then")
    assert user.reads("input") == "ok then"


def test_a_stopped_turn_is_marked(user):
    user.is_shown(Turn(1, Origin.VOICE, "Hi", 0, Outcome.STOPPED))
    assert (user.reads("outcome"), user.all("readFull")) == ("Stopped", [])


@pytest.mark.parametrize("origin", [Origin.VOICE, Origin.TYPED])
def test_withdrawn_words_are_restored_to_the_text_box(user, origin):
    running = Turn(1, origin, "Two\nlines", 0, response="Well")
    user.is_shown(running)
    user.is_shown(replace(running, outcome=Outcome.WITHDRAWN))
    assert user.all("response") == []
    user.clicks("restore")
    user.presses(Qt.Key.Key_Return)
    assert user.intents == [Send("Two\nlines", voice=origin is Origin.VOICE)]


def test_reasoning_is_folded_away_and_stays_live_once_opened(user):
    turn = Turn(1, Origin.VOICE, "Hi", 0, reasoning="Hmm")
    user.is_shown(turn)
    assert user.all("reasoningText") == []
    user.clicks("reasoning")
    user.is_shown(replace(turn, reasoning="Hmm, cats"))
    assert user.reads("reasoningText") == "Hmm, cats"


def test_long_dictation_is_all_there_behind_a_fold(user):
    words = "So many words. " * 100
    user.is_shown(Turn(1, Origin.VOICE, words, 0))
    user.clicks("allWords")
    assert user.reads("allWordsText") == words


def test_an_ambient_turn_does_not_pass_for_the_users(user):
    user.is_shown(replace(ANSWERED, origin=Origin.WAKE, words="A note"))
    assert (user.reads("origin"), user.all("words")) == ("From background work", [])


def test_turns_stand_in_the_order_of_their_first_appearance(user):
    user.is_shown(replace(ANSWERED, id=9), replace(ANSWERED, id=2))
    user.is_shown(replace(ANSWERED, id=9, outcome=Outcome.WITHDRAWN))
    assert corner(user.find("turn-9")).y() < corner(user.find("turn-2")).y()


def test_the_view_follows_the_stream_unless_the_user_has_scrolled_up(user):
    def stream(lines):
        user.is_shown(Turn(99, Origin.VOICE, "Go on", 0, response="A line.\n\n" * lines))

    bar = user.find("timeline").verticalScrollBar()
    user.is_shown(*history(5))
    stream(40)
    assert bar.value() == bar.maximum() > 0
    user.presses(Qt.Key.Key_PageUp)
    reading = bar.value()
    stream(80)
    assert bar.value() == reading < bar.maximum()
    user.clicks("jumpToLatest")
    stream(120)
    assert (bar.value(), user.all("jumpToLatest")) == (bar.maximum(), [])


def test_a_turn_that_goes_while_it_has_the_focus_neither_scrolls_nor_takes_the_keyboard(user):
    bar = user.find("timeline").verticalScrollBar()
    user.is_shown(*history(12))
    user.find("response", within="turn-0").setFocus()
    user.is_shown(replace(ANSWERED, id=0, outcome=Outcome.WITHDRAWN))
    assert bar.value() == bar.maximum() > 0
    user.find("response", within="turn-1").setFocus()
    user.is_shown(Clear(), *history(9))
    assert bar.value() == bar.maximum() > 0
    user.types("ok")
    assert user.reads("input") == "ok"


def test_ten_thousand_turns_build_only_the_latest_and_earlier_ones_on_demand(user):
    user.is_shown(*history(10_000))
    assert len(user.window.findChildren(TurnView)) == timeline.BATCH
    user.find("timeline").verticalScrollBar().setValue(0)
    first = user.find(f"turn-{10_000 - timeline.BATCH}")
    place = corner(first)
    user.clicks("showEarlier")
    assert len(user.all("words")) == 2 * timeline.BATCH
    assert corner(first) == place


def test_paging_far_back_lets_the_latest_go_and_every_turn_can_be_reached_again(user):
    user.is_shown(*history(70))
    while user.all("showEarlier"):
        user.clicks("showEarlier")
    user.is_shown(replace(ANSWERED, id=70))
    assert user.all("turn-0")
    assert len(user.all("words")) == timeline.MOST_TURNS
    while user.all("showLater"):
        user.clicks("showLater")
    assert user.all("turn-70")


def test_markup_from_anywhere_stays_text(user):
    markup = '<b>x</b><img src="file:///nowhere.png">'
    user.window.resize(440, 900)
    user.is_shown(*everything(markup))
    user.window.grab()  # a line learns that it is cut short, and so needs a tooltip, when it is painted
    assert {label.textFormat() for label in user.window.findChildren(QLabel)} == {Qt.TextFormat.PlainText}
    documents = [text for text in user.window.findChildren(QTextEdit) if text.toPlainText()]
    for own_words in ("askHint", "approvalHint", "approvalRisk"):
        documents.remove(user.find(own_words))
    assert all(markup in text.toPlainText() for text in documents)
    tips = [widget.toolTip() for widget in user.window.findChildren(QWidget) if "nowhere" in widget.toolTip()]
    assert tips
    assert all(markup in QTextDocumentFragment.fromHtml(tip).toPlainText() for tip in tips)


@pytest.mark.parametrize("text", ["W" * 20_000, "\ud800 \x00 \u202e"], ids=["unbroken", "unprintable"])
def test_no_text_pushes_anything_out_of_the_smallest_window(user, text):
    user.window.resize(1, 1)
    user.is_shown(*everything(text))
    assert user.window.width() == NARROWEST
    assert user.find("approve").height() == user.find("approve").sizeHint().height()
    for button in user.window.findChildren(QAbstractButton):
        if button.isVisible():
            assert corner(button).x() + button.width() <= user.window.width(), button.objectName()


def test_every_control_is_reached_by_tab(user, qtbot):
    user.window.resize(1400, 1600)
    user.presses_keys("Ctrl+B")
    user.is_shown(*everything("text"))
    qtbot.waitUntil(lambda: bool(user.all("copyCode")) and user.find("approve").isEnabled())
    reached = set()
    for _ in list(tab_stops(user.window.centralWidget())):
        user.presses(Qt.Key.Key_Tab)
        reached.add(user.window.focusWidget())
    buttons = [each for each in user.window.findChildren(QAbstractButton) if each.isVisible()]
    assert {button for button in buttons if button.isEnabled()} <= reached
    assert {user.find("search"), user.find("conversationList")} <= reached
    assert all(button.text() or button.toolTip() for button in buttons)


def test_every_widget_that_can_be_read_or_worked_has_an_accessible_name(user):
    user.is_shown(*everything("text"), Archived("Old", "Words"))
    for action in (MenuAction.SHORTCUTS, MenuAction.RENAME, MenuAction.DELETE):
        user.window.menu_actions[action].trigger()
    for button in user.window.findChildren(Button):
        if button.property("look") == "fold":
            button.setChecked(True)
    assert len(user.window.findChildren(QDialog)) == 4
    kinds = (
        QAbstractButton,
        QAbstractScrollArea,
        QComboBox,
        QDialog,
        QLineEdit,
        QMenu,
        QProgressBar,
        QSlider,
    )
    nameless = [
        (type(widget).__name__, widget.objectName())
        for widget in user.window.findChildren(QWidget)
        if (isinstance(widget, kinds) or widget.focusPolicy() == Qt.FocusPolicy.StrongFocus)
        and not (widget.focusProxy() or widget.accessibleName() or widget.windowTitle())
    ]
    assert nameless == []


def test_a_long_day_of_turns_and_jobs_leaves_no_more_widgets_than_its_first_hour(user, qtbot):
    def live(numbers):
        for number in numbers:
            user.window.draw(
                Turn(number, Origin.VOICE, "Hi", 0), Job(number, "Task", ((JobStatus.QUEUED, ""),))
            )
            user.window.draw(replace(ANSWERED, id=number), Job(number, "Task", ((JobStatus.DONE, ""),)))
        user.settle()
        return len(user.window.findChildren(QObject))

    assert live(range(30)) == live(range(30, 60))


def test_turns_left_on_disk_are_asked_for_and_come_in_above_with_nothing_moving(user):
    turns = history(40)
    user.is_shown(Clear(has_earlier=True), *turns[30:])
    user.find("timeline").verticalScrollBar().setValue(0)
    place = corner(user.find("turn-30"))
    user.clicks("showEarlier")
    assert user.intents == [ShowEarlier()]
    user.is_shown(Clear(reveal=30), *turns[:10])  # they need not all come in one frame
    user.is_shown(*turns[10:])
    assert corner(user.find("turn-30")) == place
    assert corner(user.find("turn-29")).y() < place.y()


def test_a_conversation_opens_at_the_turn_that_was_found(user):
    user.is_shown(Clear(reveal=500), *history(1000))
    found = user.find("turn-500")
    assert found.visibleRegion().boundingRect().height() == found.height()
    assert found.property("found")


def test_nothing_keeps_ticking_once_the_window_is_drawn(user, qtbot):
    user.is_shown(*everything("text"))
    qtbot.waitUntil(lambda: not any(timer.isActive() for timer in user.window.findChildren(QTimer)))
    assert all(timer.isSingleShot() for timer in user.window.findChildren(QTimer))
