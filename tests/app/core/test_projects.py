from dataclasses import replace

import pytest

from saywell.app.core import events
from saywell.app.core.state import AgentOptions
from saywell.app.speech.speakable.sentences import pronounce
from tests.rig.chat import Chat

PROJECTS = {
    "work": ("work shop", "shop"),
    "home": ("home shop", "shop"),
    "v2": ("my shop v2",),
    "garden": ("the garden project",),
}


def opened(**options):
    chat, usual = Chat(*PROJECTS), AgentOptions(**options)
    projects = {
        key: replace(usual, project_names=names, title=names[0], program="claude" if key == "v2" else "codex")
        for key, names in PROJECTS.items()
    }
    chat.do(events.Configured({"main": replace(usual, names=("main",))} | projects, "main"))
    return chat


@pytest.fixture
def chat():
    return opened()


@pytest.mark.parametrize(
    ("words", "project"),
    [
        ("Switch to my shop version two.", "v2"),
        ("Switch to my dash shop underscore V two", "v2"),
        ("Go to the work shop project", "work"),
        ("Switch to the garden project", "garden"),
        ("Switch to Claude", "v2"),
        ("Home shop.", "home"),
    ],
)
def test_a_project_is_switched_to_by_its_name(chat, words, project):
    chat.user_says(words)
    assert (chat.state.active, chat.sent) == (project, [])
    assert chat.listen() == [pronounce(f"{PROJECTS[project][0].capitalize()} is listening.", "en")]


def test_switching_to_something_else_is_a_turn(chat):
    chat.user_says("Switch to the shop branch")
    assert (chat.state.active, chat.sent) == ("main", ["Switch to the shop branch"])


@pytest.mark.parametrize(("words", "kept"), [("Switch to shop", ""), ("Shop, drop it", "Shop, drop it")])
def test_a_name_that_two_projects_share_sends_nothing_and_asks_which(chat, words, kept):
    chat.user_says(words)
    assert (chat.state.active, chat.sent, chat.state.front.draft.text) == ("main", [], kept)
    assert chat.listen()[:2] == ["Which one?", "Work shop, Home shop."]


def test_a_shared_name_means_the_project_in_front(chat):
    chat.user_says("Home shop")
    chat.user_says("Shop, run the tests")
    assert (chat.state.active, chat.sent) == ("home", ["Shop, run the tests"])


def test_a_project_that_finishes_behind_another_is_told_under_its_name(chat):
    chat.user_says("Work shop, run the tests")
    chat.user_says("Home shop, build it")
    chat.other_answers("work", "They pass.")
    chat.other_answers("home", "It built.")
    assert chat.listen() == ["It built.", "Work shop: They pass."]


def test_a_projects_name_does_not_stand_in_for_the_wake_word():
    chat = opened(wake_word="computer")
    chat.user_says("Home shop, is it open late?", hands_free=True)
    assert (chat.state.active, chat.sent) == ("main", [])
    chat.user_says("Computer, home shop, build it", hands_free=True)
    assert chat.state.active == "home"
