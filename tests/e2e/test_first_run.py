"""A new user, from an empty home to an answer."""

from tests.rig.agents.scripted_model import ScriptedModel, status, text
from tests.rig.app import texts, until
from tests.rig.reruns import real_time_sound, rerun_if_sound_fails
from tests.rig.sound.recordings import AMIABLE, reading


@rerun_if_sound_fails
def test_the_guide_leads_to_a_spoken_answer_and_the_dialog_changes_the_running_app(saywell, room, display):
    with ScriptedModel([text("With questions.")]) as model, saywell.window(display) as window:
        model.side_reply = lambda body: None if body else status(400)
        window.click("choose-server")
        window.click("provider")
        display.press("End", "Up", "Return")  # an OpenAI-compatible one
        window.click("agents.url")
        display.type(model.url)
        window.click("agents.model")
        display.type(model.name)
        for title in ("Which languages", "Choose a voice", "Get the models", "How do you want to talk"):
            display.press("Return")
            window.wait_for("guideTitle", title)
        until(lambda: saywell.status()["agent"] == "server-1", "the new agent")
        with display.holding("ctrl+alt+space"):
            window.wait_for("tried", "would be hearing you")
            assert not saywell.status()["microphone_open"]
        window.wait_for("tried", "all there is")

        display.press("Return")
        until(lambda: saywell.status()["microphone_open"], "the microphone")
        room.say(reading(AMIABLE))
        with real_time_sound():
            window.wait_for("heardWords", "amiable")
        display.press("Return")
        window.wait_for("firstQuestion", "What can you help me with?")
        display.press("Return")
        saywell.wait_for("played")
        assert texts(saywell.journal(), "heard") == ["What can you help me with?"]

        display.press("ctrl+comma")
        window.wait_for("window.theme")
        display.focus(display.wait_for_window("Settings"))
        display.press("ctrl+Tab", "ctrl+Tab")
        window.click("voice.speak")
        until(lambda: "speak" not in saywell.status()["switches"], "Speak to go off")


def test_someone_past_the_guide_is_told_of_parakeet_once_and_nothing_is_fetched(saywell, display, tmp_path):
    saywell.env |= {"XDG_CACHE_HOME": str(tmp_path / "cache"), "HF_HUB_OFFLINE": "1"}
    saywell.configure("[window]\nguided = true")
    with saywell.window(display) as window:
        window.wait_for("offerText", "2.5 GB")
        for model in ("whisper", "ljspeech"):  # the button moves as the app starts, until these come
            window.wait_for("problemText", model)
        window.click("takeOffer")
        window.wait_for("recommended", "Hear with Parakeet")
    with saywell.window(display) as window:
        window.wait_for("problemText", "HF_HUB_OFFLINE")  # which comes later than the offer did
        assert window.widgets("offerText") == []
    assert list(tmp_path.glob("cache/**/*parakeet*")) == []
