"""A new user, from an empty home to an answer."""

from tests.rig.agents.scripted_model import ScriptedModel, status, text
from tests.rig.app import until


def test_the_guide_leads_to_an_answer_and_the_dialog_changes_the_running_app(saywell, room, display):
    with ScriptedModel([text("Paris.")]) as model, saywell.window(display) as window:
        model.side_reply = lambda body: None if body else status(400)
        until(lambda: saywell.status()["microphone_open"], "the meter")
        for title in ("Which languages", "Choose a voice", "Try the hotkey"):
            window.click("guideNext")
            window.wait_for("guideTitle", title)
        with display.holding("ctrl+alt+space"):
            window.wait_for("tried", "would be hearing you")
            assert not saywell.status()["microphone_open"]
        window.wait_for("tried", "all there is")

        window.click("guideNext")
        window.click("choose-server")
        window.click("provider")
        display.press("End", "Up", "Return")  # an OpenAI-compatible one
        window.click("agents.url")
        display.type(model.url)
        window.click("agents.model")
        display.type(model.name)
        window.wait_for("agents.url", model.url)
        window.click("testAgent")
        window.wait_for("testAgentNote", "has the model")
        window.click("guideNext")
        window.wait_for("guideNext", "Start")
        window.click("guideNext")
        until(lambda: saywell.status()["agent"] == "server-1", "the new agent")
        window.send("What is the capital of France?")
        saywell.wait_for("reply", text="Paris.")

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
        window.click("takeOffer")
        window.wait_for("recommended", "Hear with Parakeet")
    with saywell.window(display) as window:
        window.wait_for("problemText", "HF_HUB_OFFLINE")  # which comes later than the offer did
        assert window.widgets("offerText") == []
    assert list(tmp_path.glob("cache/**/*parakeet*")) == []
