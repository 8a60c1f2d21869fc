from dataclasses import replace

from PySide6.QtCore import QPoint, Qt

from saywell.app.conversation.intents import Send
from saywell.app.conversation.turns import Origin, Outcome, Turn
from saywell.app.conversation.updates import Activity, Status

ASKED = Turn(1, Origin.ASK, "", 0, Outcome.ENDED_WELL, response="Which branch?")


def top(widget):
    return widget.mapTo(widget.window(), QPoint()).y()


def test_the_answer_stands_under_the_question_once_there_is_one(user):
    user.is_shown(ASKED)
    assert (user.reads("origin"), user.reads("response")) == ("Another program asks", "Which branch?")
    assert (user.reads("answerMark"), user.all("answer")) == ("Not answered", [])
    user.is_shown(replace(ASKED, words="<b>main</b>"))
    assert (user.reads("answerMark"), user.reads("answer")) == ("You answered", "<b>main</b>")
    assert top(user.find("answer")) > top(user.find("response"))
    assert user.all("allWords") == []


def test_a_long_answer_is_all_there_behind_a_fold(user):
    words = "So many words. " * 100
    user.is_shown(replace(ASKED, words=words))
    user.clicks("allAnswer")
    assert user.reads("allAnswerText") == words


def test_a_bar_over_the_text_box_says_who_gets_the_next_words(user):
    user.types("ma")
    user.is_shown(Status(Activity.ASKING, query="Which\n<b>branch</b>?"))
    assert (user.reads("askText"), user.reads("status")) == ("Which <b>branch</b>?", "Needs your answer")
    assert "only to the program that asked" in user.reads("askHint")
    assert top(user.find("ask")) < top(user.find("input"))
    user.types("in")
    user.presses(Qt.Key.Key_Return)
    assert user.intents == [Send("main")]
    user.is_shown(Status())
    assert user.all("ask") == []
