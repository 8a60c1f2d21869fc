from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QLineEdit

from saywell.app.conversation.intents import AnswerQuestion, DeclineQuestion, PreviousQuestion, Switch
from saywell.app.conversation.questions import AskedForm, FormOutcome, OpenQuestion, OwnWords, UserAnswer
from saywell.app.conversation.tools import ToolAction, ToolCall
from saywell.app.conversation.turns import Approval, Origin, ToolUse, Turn
from saywell.app.conversation.updates import Activity, Discretion, Status
from saywell.ui.desktop.overlay import Overlay
from saywell.ui.input import question_card
from tests.rig.chat import question

KEY = (7, 0)


def asking(asked=None, key=KEY, count=1, **fields):
    return Status(Activity.ASKING, question=OpenQuestion(key, count, asked or question(), **fields))


@pytest.fixture
def at_once(monkeypatch):
    monkeypatch.setattr(question_card, "ARMING_MS", 0)


def test_a_click_on_an_option_answers_with_the_note_that_was_typed(at_once, user):
    user.is_shown(asking(question("Is <b>this</b> it?"), asker="claude"))
    assert (user.reads("questionTitle"), user.reads("askedText")) == ("Claude asks", "Is <b>this</b> it?")
    assert user.reads("optionDescription", within="option2") == "All about SQLite"
    user.tabs_to("ownWords")
    user.types("In memory")
    user.clicks("option2")
    user.presses(Qt.Key.Key_Return)
    user.clicks("declineQuestion")
    assert user.intents == [
        AnswerQuestion(UserAnswer((1,), "In memory"), KEY),
        AnswerQuestion(UserAnswer((), "In memory"), KEY),
        DeclineQuestion(KEY),
    ]
    user.is_shown(Status())
    assert not user.all("questionCard")


def test_several_are_ticked_and_sent_once_they_are_enough(at_once, user):
    asked = question(several=True, least=2, optional=True, own_words=OwnWords.NONE)
    user.is_shown(asking(asked, key=(7, 1), count=3))
    user.clicks("option3")
    assert (user.find("sendAnswer").isEnabled(), user.all("ownWords")) == (False, [])
    user.tabs_to("option1")
    user.presses(Qt.Key.Key_Space)
    for button in ("sendAnswer", "skipQuestion", "previousQuestion"):
        user.clicks(button)
    answers = [AnswerQuestion(answer, (7, 1)) for answer in (UserAnswer((0, 2)), UserAnswer())]
    assert user.intents == [*answers, PreviousQuestion((7, 1))]


def test_the_second_half_of_a_double_click_does_not_answer_the_next_question(user):
    user.is_shown(asking())
    user.clicks("option1")
    assert user.intents == []


def test_an_approval_goes_first_and_what_was_typed_waits(user):
    plan = ToolCall("c", "ExitPlanMode", '{"plan": "# Shed\\n\\nPaint it"}', action=ToolAction.SWITCH_MODE)
    user.is_shown(asking())
    user.tabs_to("ownWords")
    user.types("Mongo")
    user.is_shown(replace(asking(), approval=Approval(9, plan)))
    assert (user.all("questionCard"), user.reads("approvalCall")) == ([], "Shed\n\nPaint it")
    assert user.reads("approvalTitle") == "The agent wants to start on its plan"
    user.is_shown(asking(unclear="Yes"))
    assert (user.reads("ownWords"), user.reads("questionUnclear")[:5]) == ("Mongo", "“Yes”")


def test_a_secret_is_hidden_and_does_not_outlast_its_question(user):
    user.is_shown(asking(question("Password?", (), own_words=OwnWords.SECRET)))
    field = user.find("ownWords")
    user.tabs_to("ownWords")
    user.types("hunter2")
    assert field.echoMode() is QLineEdit.EchoMode.Password
    user.is_shown(asking(key=(8, 0)))
    field.undo()
    assert field.text() == ""


def test_many_options_scroll_and_do_not_stretch_the_window(user):
    size = user.window.size()
    user.is_shown(asking(question("Which? " * 1000, [f"Option {n} " * 30 for n in range(100)])))
    assert user.window.size() == size


def test_its_turn_shows_each_question_where_it_was_put(user):
    forms = (
        AskedForm(2, 0, ("Which colour?",), FormOutcome.ANSWERED, ("Ochre",)),
        AskedForm(3, 1, ("Which size?",), FormOutcome.DECLINED),
    )
    user.is_shown(
        Turn(1, Origin.VOICE, "Paint", 0, tools=(ToolUse(ToolCall("c", "look", "{}")),), forms=forms)
    )
    top_down = sorted(user.all("asked") + user.all("given"), key=lambda text: text.mapToGlobal(QPoint()).y())
    assert [text.toPlainText() for text in top_down] == ["Which colour?", "Ochre", "Which size?", "Declined"]


def test_the_overlay_shows_it_but_not_during_a_call(user):
    user.window = overlay = Overlay()
    user.qtbot.addWidget(overlay)
    overlay.show_state(asking(asker="shop"), "")
    assert (user.reads("overlayAsker"), user.reads("overlayText")) == ("Shop asks", "Which database?")
    assert user.reads("overlayOptions").split("\n")[1] == "2. SQLite – All about SQLite"
    overlay.show_state(replace(asking(), discretion=frozenset({Discretion.CALL})), "")
    assert not user.all("overlayQuestion")


def test_the_hint_asks_for_no_spoken_answer_while_the_microphone_is_out_of_order(user):
    listening = replace(asking(), switches=frozenset({Switch.LISTEN}))
    user.is_shown(listening)
    assert user.reads("questionHint").startswith("The microphone is not working")
    user.is_shown(replace(listening, microphone_open=True))
    assert user.reads("questionHint").startswith("Say an option's words")
