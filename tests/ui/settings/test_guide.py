import time
from dataclasses import replace
from functools import partial
from pathlib import Path
from unittest.mock import Mock

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QRadioButton, QStyle, QStyleOptionFrame

from saywell.app.conversation.intents import (
    Begin,
    Flip,
    MeterMicrophone,
    Send,
    SettingsChanged,
    Switch,
    SwitchAgent,
    TryVoice,
)
from saywell.app.conversation.projects import Heading, HeadingKind, OpenProject, ProjectList
from saywell.app.conversation.turns import Origin, Turn
from saywell.app.conversation.updates import Discretion, Progress, Status, TrialWords
from saywell.ui.guide.guide import Guide
from saywell.ui.guide.hearing_step import HearingDialog
from saywell.ui.hotkeys import grab
from saywell.ui.widgets.focus import tab_stops
from tests.rig.agents.scripted_model import ScriptedModel, status

TALK = (Qt.Key.Key_Space, Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier)
LISTENING = Status(switches=frozenset({Switch.LISTEN}), microphone_open=True)


@pytest.fixture
def guide(open_with, monkeypatch, tmp_path):
    monkeypatch.setattr(grab, "check", lambda bindings: {})  # there is no desktop here to ask
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.chdir(Path.home())  # as a menu starts it
    return partial(open_with, Guide)


def goes_on(user, steps=1):
    """With Enter, wherever the keyboard is."""
    for _ in range(steps):
        assert all(stop.accessibleName() for stop in tab_stops(user.widget))
        user.keys(Qt.Key.Key_Return)


def choices(user):
    buttons = (each for each in user.widget.findChildren(QRadioButton) if each.isVisible())
    return [button.text() for button in sorted(buttons, key=QRadioButton.y)]


def test_enter_alone_leads_from_a_found_agent_to_a_spoken_question(guide, tmp_path, monkeypatch):
    (tmp_path / "goose").touch(mode=0o755)
    monkeypatch.chdir(tmp_path)
    user, finished = guide(), []
    user.widget.finished.connect(lambda: finished.append(user.settings.window.guided))
    assert (choices(user)[0], choices(user)[-1]) == ("Goose", "The built-in model")
    assert "the program goose" in user.reads("agentNote")

    goes_on(user, 3)
    assert "download 356 MB" in user.reads("guideLead")
    assert (user.reads("guideNext"), user.path.read_text(), user.intents) == ("Download", "", [])
    goes_on(user)
    assert (user.intents[0], user.intents[-1]) == (OpenProject(str(tmp_path), "goose"), Begin())
    assert user.settings.agent == "goose"

    goes_on(user)
    assert user.intents[-1] == MeterMicrophone(True, transcribes=True)
    user.widget.draw(TrialWords("Run the tests."))
    assert (user.reads("heardWords"), user.recording[-1]) == ("Run the tests.", True)

    goes_on(user)
    assert (user.intents[-1], user.recording[-1]) == (MeterMicrophone(False), False)
    user.widget.draw(ProjectList((Heading("shop", "shop", HeadingKind.OPEN),), "shop"))
    goes_on(user)
    assert (user.intents[-1], finished) == (Send("What is this project about?", voice=True), [True])


def test_a_terminal_is_connected_and_no_other_agent_gets_the_first_question(guide, tmp_path):
    user, plugin = guide(), tmp_path / "XDG_CONFIG_HOME/opencode/saywell.js"
    user.presses("choose-in-terminal")
    goes_on(user)
    assert (user.reads("guideNote"), plugin.exists()) == ("Connect the program that you use.", False)
    assert "stores the conversations" in user.reads("stored")
    assert str(plugin) in user.reads("changes-opencode")
    user.presses("connect-opencode")
    assert (user.reads("state-opencode"), plugin.exists()) == ("Connected", True)

    user.presses("guideNext")
    goes_on(user, 2)
    assert "Whisper" in user.reads("readyDownload")
    assert "SmolLM2" not in user.reads("readyDownload")
    goes_on(user, 4)
    assert "No terminal is followed yet" in user.reads("terminalNote")
    assert not any(isinstance(intent, Send) for intent in user.intents)
    shop = Heading("first", "shop", HeadingKind.TERMINAL, program="OpenCode in a terminal")
    user.widget.draw(ProjectList((shop,), "builtin"))
    assert user.intents[-1] == SwitchAgent("first")
    user.widget.draw(ProjectList((shop,), "first"))
    goes_on(user)
    assert user.intents[-1] == Send("What is this project about?", voice=True)


@pytest.mark.parametrize("begun", [False, True])
def test_work_in_a_terminal_ends_the_guide_unless_the_user_has_begun_it(guide, begun):
    user, finished = guide(), []
    user.widget.finished.connect(lambda: finished.append(True))
    if begun:
        user.presses("choose-in-terminal")
    shop = Heading("first", "shop", HeadingKind.TERMINAL, program="OpenCode in a terminal")
    user.widget.draw(ProjectList((shop,), "first"), Turn(1, Origin.TERMINAL, "Fix it", time.time()))
    user.settle()
    assert (bool(finished), Begin() in user.intents, user.path.read_text()) == (not begun, False, "")


def test_a_model_on_a_server_is_tried_and_saved_only_with_the_downloads(guide):
    user = guide()
    with ScriptedModel() as server:
        server.side_reply = lambda body: status(400)
        user.presses("choose-server")
        goes_on(user)
        assert user.reads("guideNote") == "Choose a server."
        user.picks("provider", "An OpenAI-compatible")
        assert user.find("provider").hasFocus()
        user.types("agents.url", server.url, then=Qt.Key.Key_Return)
        assert user.reads("guideNote") == "Choose a model."
        user.types("agents.model", server.name)
        user.presses("testAgent")
        assert "has the model" in user.reads("testAgentNote")

    user.presses("guideNext")
    goes_on(user)
    user.picks("voice.name", "Cori")
    user.widget.draw(Progress("Downloading", 1, 2))
    assert user.sees("download")
    goes_on(user)
    assert user.reads("readyDownload") == "Whisper base\nPiper voice en_GB-cori-high (public domain)"
    assert (user.settings.agents, Begin() in user.intents) == ({}, False)
    goes_on(user)
    assert (user.settings.agent, user.settings.agents["server-1"].url) == ("server-1", server.url)


def test_a_model_that_is_typed_has_room_for_its_letters(theme, guide):
    user = guide()
    user.presses("choose-server")
    user.picks("provider", "An OpenAI-compatible")
    field, frame = user.find("agents.model").lineEdit(), QStyleOptionFrame()
    field.initStyleOption(frame)
    room = field.style().subElementRect(QStyle.SubElement.SE_LineEditContents, frame, field)
    assert room.height() >= field.fontMetrics().height()


@pytest.mark.parametrize(
    ("typed", "complaint"),
    [("", "Choose the folder"), ("~", "all your files"), ("/no/such/place", "There is no folder")],
)
def test_a_coding_agent_needs_the_folder_of_a_project(guide, tmp_path, typed, complaint):
    (tmp_path / "goose").touch(mode=0o755)
    user = guide()
    user.types("projectFolder", typed, then=Qt.Key.Key_Return)
    assert complaint in user.reads("guideNote")
    user.types("projectFolder", str(tmp_path), then=Qt.Key.Key_Return)
    assert user.reads("guideCount") == "2 of 7"


def test_only_the_last_choice_of_agent_is_kept(guide, tmp_path):
    (tmp_path / "goose").touch(mode=0o755)
    user = guide()
    user.presses("choose-builtin")
    goes_on(user, 3)
    assert "SmolLM2" in user.reads("readyDownload")
    goes_on(user)
    assert (user.settings.agent, user.settings.agents) == ("builtin", {})


def test_hands_free_begins_on_the_last_page_and_the_first_turn_ends_the_guide(guide):
    user, finished = guide('hearing.hotkey = "ctrl+alt+space"'), []
    user.widget.finished.connect(lambda: finished.append(True))
    goes_on(user, 4)
    user.presses("choose-handsFree")
    user.keys(*TALK)
    assert "all there is to it" in user.reads("tried")
    goes_on(user)
    assert (user.settings.hearing.listen_at_start, Flip(Switch.LISTEN) in user.intents) == (True, False)
    goes_on(user)
    assert user.intents[-1] == Flip(Switch.LISTEN)
    user.widget.draw(LISTENING)
    assert "is listening" in user.reads("guideLead")
    user.widget.draw(Turn(1, Origin.VOICE, "From an earlier day", 0))
    assert finished == []
    user.widget.draw(Turn(2, Origin.VOICE, "Hello", time.time()))
    assert (finished, user.intents.count(Flip(Switch.LISTEN)), user.intents.count(Begin())) == ([True], 1, 1)


@pytest.mark.parametrize(
    ("now", "lead"),
    [
        (replace(LISTENING, discretion=frozenset({Discretion.CALL})), "Hold "),
        (replace(LISTENING, microphone_open=False), "Hold "),
        (replace(LISTENING, switches=frozenset()), "Hold "),
        (Status(switches=frozenset({Switch.LISTEN, Switch.MUTE})), "Turn off Mute"),
    ],
)
def test_the_last_page_says_that_saywell_listens_only_while_it_does(guide, now, lead):
    user = guide("hearing.listen_at_start = true")
    goes_on(user, 6)
    user.widget.draw(now)
    assert user.reads("guideLead").startswith(lead)


@pytest.mark.parametrize("has_adapter", [False, True])
def test_the_first_page_says_when_a_found_agent_lacks_its_adapter(guide, tmp_path, has_adapter):
    (tmp_path / ("claude-agent-acp" if has_adapter else "claude")).touch(mode=0o755)
    hint = guide().find("choose-claude").accessibleDescription()
    assert ("adapter" in hint) != has_adapter


def test_an_agent_that_can_start_is_chosen_before_one_that_lacks_its_adapter(guide, tmp_path):
    for program in ("claude", "goose"):
        (tmp_path / program).touch(mode=0o755)
    assert guide().find("choose-goose").isChecked()


def test_kokoro_is_offered_with_its_size_its_voices_and_a_sample(guide):
    user = guide('voice.name = "en_GB-cori-high"')
    goes_on(user, 2)
    assert user.find("choose-piper").isChecked()
    user.presses("choose-kokoro")
    assert (user.settings.voice.engine, user.settings.voice.name) == ("kokoro", None)
    user.picks("voice.name", "George")
    assert "Kokoro (326 MB)" in user.reads("guideSkipping")
    user.presses("tryVoice")
    assert (user.settings.voice.name, user.intents[-1]) == ("bm_george", TryVoice())


def test_skip_says_what_it_downloads_and_keeps_no_half_made_agent(guide):
    user = guide()
    assert "Whisper base (293 MB)" in user.reads("guideSkipping")
    user.presses("choose-server")
    user.picks("provider", "An OpenAI-compatible")
    user.presses("guideSkip")
    assert (user.path.read_text(), user.intents[-1]) == ("[window]\nguided = true\n", Begin())


@pytest.mark.parametrize("pages", [1, 3])
def test_skip_keeps_the_agent_that_the_user_has_gone_on_with(guide, tmp_path, monkeypatch, pages):
    (tmp_path / "goose").touch(mode=0o755)
    monkeypatch.chdir(tmp_path)
    user = guide()
    assert "SmolLM2" in user.reads("guideSkipping")
    goes_on(user, pages)
    assert "SmolLM2" not in user.reads("guideSkipping")
    user.presses("guideSkip")
    assert (user.settings.agent, user.settings.window.guided) == ("goose", True)
    assert (user.intents[0], user.intents[-1]) == (OpenProject(str(tmp_path), "goose"), Begin())


def test_a_file_that_cannot_be_changed_traps_no_one_in_the_guide(guide):
    user = guide("[broken")
    assert "not valid TOML" in user.reads("guideNote")
    user.presses("guideSkip")
    assert (user.path.read_text(), user.intents[-1]) == ("[broken", Begin())


def test_parakeet_is_offered_with_its_size_and_fetched_only_if_it_is_ticked(guide):
    user = guide()
    goes_on(user)
    user.presses("speaks-en")
    user.picks("anotherLanguage", "German")
    assert user.settings.hearing.languages == ("en", "de")
    assert ("2.5 GB" in user.reads("recommended"), "Parakeet" in user.reads("guideSkipping")) == (True, False)
    user.presses("recommended")
    assert user.settings.hearing.model == "parakeet"
    assert "Whisper base (293 MB), Parakeet (2.5 GB)" in user.reads("guideSkipping")


def test_a_language_that_parakeet_lacks_takes_the_offer_back_and_says_why(guide):
    user = guide('hearing.model = "parakeet"')
    goes_on(user)
    user.picks("anotherLanguage", "Japanese")
    assert (user.settings.hearing.model, user.sees("recommended")) == (None, [])
    assert "Whisper will hear you" in user.reads("recommendation")
    user.presses("speaks-ja")
    assert (user.settings.hearing.languages, user.find("recommended").isChecked()) == ((), False)


def test_a_small_computer_is_not_offered_parakeet(guide, monkeypatch):
    monkeypatch.setattr("psutil.virtual_memory", lambda: Mock(total=2e9))
    user = guide()
    goes_on(user)
    assert (user.sees("recommended"), "little memory" in user.reads("recommendation")) == ([], True)


def test_someone_past_the_guide_who_changes_their_mind_has_their_whisper_back(open_with):
    user = open_with(partial(HearingDialog, parent=None), 'hearing.model = "small"')
    user.presses("recommended")
    assert (user.settings.hearing.model, user.intents) == ("parakeet", [SettingsChanged()])
    user.presses("recommended")
    assert user.settings.hearing.model == "small"
