from dataclasses import replace

from saywell.app.conversation.intents import Choose
from saywell.app.conversation.session import ContextUse, OptionKind, OptionValue, SessionState
from saywell.app.conversation.updates import Status
from saywell.ui.window.window import NARROWEST
from tests.rig.coding.sessions import session


def test_only_a_coding_agent_has_the_bar(user):
    user.window.resize(900, 600)
    user.is_shown(Status(session=session(ContextUse(170_000, 200_000))))
    assert [user.reads(name) for name in ("modeMenu", "modelMenu", "effortMenu", "contextUse")] == [
        "Mode: Manual",
        "Model: Opus 5.5",
        "Effort: Low",
        "85% of context",
    ]
    user.is_shown(Status())
    assert user.all("sessionBar") == []


def test_a_mode_is_ticked_only_once_the_agent_is_in_it_and_one_that_does_not_ask_says_so(user):
    user.window.resize(900, 600)
    user.is_shown(Status(session=session()))
    menu = user.find("modeMenu").menu()
    assert [action.text() for action in menu.actions()][:2] == ["Manual", "Accept edits\tdoes not ask"]
    menu.actions()[1].trigger()
    assert user.intents[-1] == Choose(OptionKind.MODE, "acceptEdits")
    assert [action.text() for action in menu.actions() if action.isChecked()] == ["Manual"]
    user.is_shown(Status(session=session(mode="acceptEdits")))
    assert (user.reads("modeMenu"), user.find("modeMenu").property("tone")) == (
        "Mode: Accept edits",
        "warning",
    )


def test_the_mode_stays_whole_beside_a_long_model_in_the_narrowest_window(user):
    mode, model, effort = session(mode="acceptEdits").options
    model = replace(model, current=OptionValue("x", "<b>a & b</b> " * 50))
    user.window.resize(NARROWEST, 600)
    user.is_shown(Status(session=SessionState((mode, model, effort), ContextUse(1, 2))))
    button = user.find("modeMenu")
    assert (button.width(), user.window.width()) == (button.sizeHint().width(), NARROWEST)
    assert user.find("modelMenu").accessibleName().startswith("Model: <b>a & b</b>")
