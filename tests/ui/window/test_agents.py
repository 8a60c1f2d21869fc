from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from saywell.app.conversation.intents import Send, SwitchAgent
from saywell.app.conversation.turns import Job, JobStatus, Origin, Outcome, Turn
from saywell.app.conversation.updates import AgentInfo, Clear, Draft, Problem
from saywell.ui.update_pump import LatestUpdates
from saywell.ui.window.window import NARROWEST

Key = Qt.Key
FRITA = AgentInfo("Frita", name="frita", agents=(("frita", "Frita"), ("code", "OpenCode")))
CODE = replace(FRITA, agent="OpenCode", name="code")


def said(number, words, origin=Origin.TYPED):
    return Turn(number, origin, words, 0, Outcome.ENDED_WELL, response="Yes.")


def job(task):
    return Job(1, task, ((JobStatus.WORKING, ""),))


def opened(user):
    user.tabs_to("agentMenu")
    user.presses(Key.Key_Space)
    user.qtbot.waitUntil(lambda: QApplication.activePopupWidget() is not None)
    return QApplication.activePopupWidget()


def ticked(user):
    return [action.text() for action in user.find("agentMenu").menu().actions() if action.isChecked()]


def test_one_agent_needs_no_menu(user):
    user.is_shown(FRITA)
    assert (user.reads("agentMenu"), user.all("agent")) == ("Frita", [])
    user.is_shown(replace(FRITA, agents=FRITA.agents[:1]))
    assert (user.reads("agent"), user.all("agentMenu")) == ("Frita", [])


def test_the_keyboard_asks_for_another_agent_and_the_tick_moves_only_once_it_is_there(user, qtbot):
    user.is_shown(FRITA)
    menu = opened(user)
    for key in (Key.Key_Up, Key.Key_Up, Key.Key_Return):
        qtbot.keyClick(menu, key)
    assert (user.intents, ticked(user)) == ([SwitchAgent("code")], ["Frita"])
    user.is_shown(CODE)
    assert (user.reads("agentMenu"), ticked(user)) == ("OpenCode", ["OpenCode"])


def test_choosing_the_current_agent_or_leaving_the_menu_asks_for_nothing(user, qtbot):
    user.is_shown(FRITA)
    menu = opened(user)
    qtbot.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(menu.actions()[0]).center())
    assert not menu.isVisible()
    qtbot.keyClick(opened(user), Key.Key_Escape)
    assert (user.intents, ticked(user), menu.isVisible()) == ([], ["Frita"], False)


def test_labels_stay_text_and_do_not_widen_the_window(user):
    long = "W" * 20_000
    user.window.resize(1, 1)
    user.is_shown(AgentInfo(long, name="a", agents=(("a", long), ("b", "<b>R&D</b>\tCtrl+Q"))))
    user.window.grab()
    assert user.window.width() == NARROWEST
    assert user.find("listen").width() == user.find("listen").sizeHint().width()
    assert user.find("agentMenu").menu().actions()[1].text() == "<b>R&&D</b> Ctrl+Q"


def test_both_places_that_things_are_sent_to_are_named_whole(user):
    server = f"https://{'long-name.' * 12}example"
    where = f"Your audio goes to the transcription server at {server}. Spoken text goes to {server}."
    user.is_shown(replace(FRITA, online_voice=where))
    assert user.reads("onlineVoice") == where


def test_clear_drops_turns_and_jobs_and_keeps_the_text_box(user):
    user.is_shown(
        said(1, "Old"), job("Old"), Draft(1, "Half a thought", spoken=True), Problem("topic", "Still wrong")
    )
    user.is_shown(Clear())
    assert user.all("turn-1") == user.all("jobs") == []
    assert user.all("welcome")
    assert user.reads("problemText") == "Still wrong"
    user.presses(Key.Key_Return)
    assert user.intents == [Send("Half a thought", voice=True)]


@pytest.mark.parametrize("coalesced", [True, False])
def test_only_what_follows_the_last_clear_is_shown_though_ids_repeat(user, coalesced):
    user.is_shown(said(2, "First", Origin.WAKE), job("First"))
    updates = [said(1, "First"), said(3, "First"), Clear(), said(1, "Second"), said(4, "Second"), Clear()]
    updates += [said(2, "Third a"), said(1, "Third b"), job("Third")]
    if coalesced:
        latest = LatestUpdates()
        assert [latest.put(update) for update in updates].count(True) == 1
        updates = latest.take()
    user.is_shown(*updates)
    shown = sorted(user.all("words"), key=lambda words: words.mapToGlobal(words.pos()).y())
    assert [words.toPlainText() for words in shown] == ["Third a", "Third b"]
    assert user.reads("jobTask") == "Third"


def test_clear_leaves_other_updates_in_the_mailbox():
    latest = LatestUpdates()
    for update in (Draft(1, "words"), said(1, "Old"), FRITA, job("Old"), Clear(), CODE):
        latest.put(update)
    assert latest.take() == [Draft(1, "words"), CODE, Clear()]


def test_the_next_conversation_opens_at_its_end_wherever_the_last_was_left(user):
    bar = user.find("timeline").verticalScrollBar()
    user.is_shown(*(said(number, "Old") for number in range(30)))
    bar.setValue(0)
    user.is_shown(Clear(), *(said(number, "New") for number in range(20)))
    assert user.all("turn-19")
    assert bar.value() == bar.maximum() > 0
    assert user.all("jumpToLatest") == []
