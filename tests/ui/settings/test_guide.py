import os
from functools import partial
from unittest.mock import Mock

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from saywell.app.conversation.intents import Begin, MeterMicrophone, SettingsChanged, TryVoice
from saywell.app.conversation.updates import DesktopSettings, Level, Progress
from saywell.ui.guide.guide import Guide
from saywell.ui.guide.hearing_step import HearingDialog
from saywell.ui.hotkeys import grab
from saywell.ui.widgets.focus import tab_stops
from tests.rig.agents.scripted_model import ScriptedModel, status

TALK = (Qt.Key.Key_Space, Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier)


@pytest.fixture
def guide(open_with, monkeypatch):
    monkeypatch.setattr(grab, "check", lambda bindings: {})  # there is no desktop here to ask
    return partial(open_with, Guide)


def goes_on(user, steps=1):
    for _ in range(steps):
        assert all(stop.accessibleName() for stop in tab_stops(user.widget))
        user.find("guideNext").setFocus()
        user.keys(Qt.Key.Key_Return)


def test_a_new_user_tries_each_thing_and_is_told_what_will_be_fetched(guide):
    user = guide('hearing.hotkey = "ctrl+alt+space"')
    finished = []
    user.widget.finished.connect(lambda: finished.append(user.settings.window.guided))
    user.widget.draw(Level(0.8), DesktopSettings(voices=(("", "Default"), ("en_GB-cori-high", "Cori"))))
    assert (user.intents, user.recording) == ([MeterMicrophone(True)], [True])
    assert user.sees("heard")

    goes_on(user, 2)
    user.picks("voice.name", "Cori")
    user.presses("tryVoice")
    user.widget.draw(Progress("Downloading", 1, 2))
    assert user.intents[1:] == [MeterMicrophone(False), SettingsChanged(), TryVoice()]
    assert user.sees("download")

    goes_on(user)
    user.keys(*TALK)
    assert "all there is to it" in user.reads("tried")
    assert user.reads("guideTitle") == "Try the hotkey"

    goes_on(user, 2)
    assert user.reads("guideNote") == "Choose who answers."
    with ScriptedModel() as server:
        server.side_reply = lambda body: status(400)
        user.presses("choose-server")
        user.picks("provider", "An OpenAI-compatible")
        user.types("agents.url", server.url)
        goes_on(user)
        assert user.reads("guideNote") == "Choose a model."
        user.types("agents.model", server.name)
        user.presses("testAgent")
        assert "has the model" in user.reads("testAgentNote")

    goes_on(user)
    assert "download 407 MB" in user.reads("guideLead")
    assert user.reads("readyDownload") == "Whisper base\nPiper voice en_GB-cori-high"
    assert (user.settings.agents, Begin() in user.intents) == ({}, False)
    goes_on(user)
    assert (user.settings.agent, user.settings.agents["server-1"].url) == ("server-1", server.url)
    assert (finished, user.intents[-2:], user.recording[-1]) == ([True], [SettingsChanged(), Begin()], False)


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


def test_a_program_on_the_path_is_offered_and_only_the_last_choice_is_kept(guide, tmp_path, monkeypatch):
    (tmp_path / "goose").touch(mode=0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    user = guide()
    goes_on(user, 4)
    assert QApplication.focusWidget().objectName().startswith("choose-")
    user.presses("choose-builtin")
    goes_on(user)
    assert "SmolLM2" in user.reads("readyDownload")
    user.presses("guideBack")
    user.presses("choose-goose")
    assert "the program goose" in user.reads("agentNote")
    user.types("agents.folder", str(tmp_path))
    goes_on(user)
    assert "SmolLM2" not in user.reads("readyDownload")
    goes_on(user)
    assert (user.settings.agent, user.settings.agents["goose"].folder) == ("goose", tmp_path)


def test_skip_says_what_it_downloads_and_keeps_no_half_made_agent(guide):
    user = guide()
    assert "Whisper base (293 MB)" in user.reads("guideSkipping")
    goes_on(user, 4)
    user.presses("choose-server")
    user.picks("provider", "An OpenAI-compatible")
    user.presses("guideSkip")
    assert (user.path.read_text(), user.intents[-1]) == ("[window]\nguided = true\n", Begin())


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
