"""The real Claude Code, Codex and OpenCode in tmux, followed by the running app."""

import json
import threading
import time
from itertools import takewhile

import pytest

from saywell.app.conversation.intents import Decide
from saywell.app.conversation.tools import Verdict
from saywell.app.conversation.turns import Delivery, Turn
from saywell.app.conversation.updates import Clear
from saywell.app.system.errors import SaywellError
from tests.rig.agents.scripted_model import ScriptedModel, status, wait
from tests.rig.app import until
from tests.rig.background_app import background_app
from tests.rig.coding.terminals import PROGRAMS, ClaudeInTerminal, CodexInTerminal, OpenCodeInTerminal, tmux
from tests.rig.service import without_devices

pytestmark = pytest.mark.xdist_group("terminals")
FOLDERS = dict(zip(PROGRAMS, ("shop", "blog", "docs"), strict=True))
IDLE = dict.fromkeys(FOLDERS.values(), "idle")


@pytest.fixture(scope="module")
def model():
    with ScriptedModel() as model:
        yield model


@pytest.fixture(scope="module")
def screens(model):
    """The programs are slow to start, so all stories go on in the same three terminals."""
    with tmux(model) as screens:
        for program in PROGRAMS:
            screens.connect(program.name)
        screens.terminals = {program: screens.open(program, folder) for program, folder in FOLDERS.items()}
        for terminal in screens.terminals.values():
            terminal.ready()
        yield screens


@pytest.fixture(autouse=True)
def home(screens, monkeypatch):
    without_devices(monkeypatch, screens.saywell_home)
    (screens.saywell_home / "settings.toml").write_text("voice.speak = false")


@pytest.fixture(params=PROGRAMS, ids=lambda program: program.name)
def terminal(request, screens):
    return screens.terminals[request.param]


@pytest.fixture
def app(terminal):
    with background_app() as app:
        app.lists(**IDLE)
        app.ctl("switch", terminal.folder.name)
        yield app


def test_a_typed_turn_is_left_alone_and_a_spoken_one_passes_a_draft(app, terminal, model):
    model.play("Two files.", "All pass. <spoken>They pass.</spoken>", "Noted.")
    terminal.sends("What is here")
    assert (app.wait_for("speech").text, app.wait_for("prompt").text) == ("Two files.", "What is here")
    assert "spoken" not in json.dumps(model.requests[0])

    app.lists(**IDLE)
    terminal.types("half a thought")
    app.ctl("say", "Run the tests")
    assert app.wait_for("speech", 2).text == "They pass."
    assert '"Run the tests"' in json.dumps(model.requests[1])
    assert "<spoken>" in json.dumps(model.requests[1])
    terminal.shows("All pass.")
    assert all(words in terminal.screen for words in ("Run the tests", "half a thought"))
    assert "transcribed" not in terminal.screen
    terminal.presses("Enter")
    assert app.wait_for("prompt", 2).text == "half a thought"
    app.wait_for("reply", text="Noted.")


def test_an_approval_is_answered_on_either_side_and_a_late_answer_changes_nothing(app, terminal, model):
    model.play(*map(terminal.runs, ("touch here", "touch there", "touch nowhere")), then="That is all.")
    terminal.sends("Make three files")
    assert "touch here" in app.wait_for("approval").arguments
    terminal.shows(terminal.dialog)
    app.ctl("approve")

    there = app.wait_for("approval", 2)
    terminal.shows("touch there")
    terminal.approves()
    app.wait_for("approval", 3)
    app.service.post(Decide(Verdict.APPROVED, there.approval))
    app.ctl("say", "Deny")
    app.wait_for("reply")
    verdicts = [entry.verdict for entry in app.entries("decision")]
    assert verdicts == [Verdict.APPROVED, Verdict.IN_TERMINAL, Verdict.DENIED]
    assert {file.name for file in terminal.folder.glob("*here")} == {"here", "there"}
    with pytest.raises(SaywellError, match="No approval is open"):
        app.ctl("approve")


def test_an_error_an_interrupt_and_a_stop_are_never_told_as_answers(app, terminal, model):
    model.play(then=status(400, "Out of credit"))
    terminal.sends("Deploy it")
    assert "Out of credit" in app.wait_for("failed").reason

    for count, stop in enumerate((terminal.interrupts, lambda: app.ctl("stop")), 1):
        model.play([f"It is deployed, take {count}.\n\n", wait(threading.Event())])
        terminal.sends(f"Try again, take {count}")
        app.wait_for("wrote", count)
        stop()
        app.wait_for("stopped", count)
        until(model.hung_up.is_set, "the model's request to end")

    model.play(terminal.runs("touch unwanted"))
    app.ctl("say", "Clean up")
    app.wait_for("approval")
    terminal.refuses()
    app.wait_for("stopped", 3)
    assert (app.entries("reply"), [each.source for each in app.entries("speech")]) == ([], ["notice"])
    assert not (terminal.folder / "unwanted").exists()
    assert all(result.denied for result in app.entries("tool_result"))


@pytest.mark.parametrize("terminal", [CodexInTerminal], indirect=True, ids=["codex"])
def test_spoken_words_wait_for_a_shell_line_and_a_compaction_and_neither_is_told(app, terminal, model):
    model.play("After the shell.")
    terminal.presses("!")
    terminal.sends("until test -e go; do sleep 0.1; done")
    terminal.shows("Running")
    app.ctl("say", "Run the tests")
    app.wait_for("heard")
    (terminal.folder / "go").touch()
    app.wait_for("speech")

    finish = threading.Event()
    model.play(["A summary.", wait(finish)], "After the summary.")
    terminal.sends("/compact")
    until(lambda: model.requests, "the compaction")
    app.ctl("say", "Run them again")
    app.wait_for("heard", 2)
    finish.set()
    app.wait_for("speech", 2)
    assert [each.text for each in app.entries("speech")] == ["After the shell.", "After the summary."]


@pytest.mark.parametrize("terminal", [OpenCodeInTerminal], indirect=True, ids=["opencode"])
def test_a_summary_is_no_part_of_the_answer_to_words_spoken_meanwhile(app, terminal, model, monkeypatch):
    model.play("Hello.")
    app.ctl("say", "Hello")
    app.wait_for("reply")
    finish = threading.Event()
    summary = ["A summary.\n\n", wait(finish)]
    model.play("After the summary.")
    monkeypatch.setattr(model, "side_reply", lambda body: None if body.get("tools") else summary)
    terminal.sends("/compact")
    terminal.shows("A summary.")
    app.ctl("say", "Carry on now")
    terminal.shows("Carry on now")
    finish.set()
    assert app.wait_for("reply", 2).text == "After the summary."


def turns_shown(app):
    since_cleared = takewhile(lambda update: not isinstance(update, Clear), app.updates[::-1])
    return {update.words for update in since_cleared if isinstance(update, Turn)}


@pytest.mark.parametrize("terminal", [OpenCodeInTerminal], indirect=True, ids=["opencode"])
def test_words_spoken_on_the_start_page_begin_a_conversation_here_too(app, terminal, model):
    model.play("The first.", "The second.")
    app.ctl("say", "Begin one")
    app.wait_for("reply")
    terminal.sends("/new")
    until(lambda: not turns_shown(app), "the new conversation")
    app.ctl("say", "Begin another")
    app.wait_for("reply", text="The second.")
    assert turns_shown(app) == {"Begin another"}
    assert "Begin one" not in json.dumps(model.requests[-1])


@pytest.mark.parametrize("terminal", [OpenCodeInTerminal], indirect=True, ids=["opencode"])
def test_a_turn_that_is_left_for_another_conversation_has_not_failed(app, terminal, model):
    finish = threading.Event()
    model.play(["It takes long.\n\n", wait(finish)], "That was quick.")
    terminal.sends("Do the long job")
    app.wait_for("wrote")
    terminal.sends("/new")
    until(lambda: "It takes long." not in terminal.screen, "the start page")
    terminal.sends("Do the short job")
    app.wait_for("speech", text="That was quick.")
    finish.set()
    assert (app.entries("failed"), len(app.entries("speech"))) == ([], 1)


@pytest.mark.parametrize("terminal", [CodexInTerminal], indirect=True, ids=["codex"])
def test_a_command_that_outlives_its_turn_is_in_the_background(app, terminal, model):
    model.play(terminal.runs("tail -f /dev/null", yield_time_ms=250), "It runs.")
    terminal.sends("Start the server")
    app.wait_for("approval")
    app.ctl("approve")
    app.wait_for("reply")
    assert [result.in_background for result in app.entries("tool_result")] == [True]


@pytest.mark.parametrize("terminal", [CodexInTerminal], indirect=True, ids=["codex"])
def test_a_request_can_still_be_answered_when_its_terminal_has_been_killed(app, terminal, model):
    model.play(terminal.runs("touch orphan"), "It is left undone.")
    terminal.sends("Make one more file")
    app.wait_for("approval")
    terminal.kill()
    time.sleep(2)  # until Saywell has looked for its process again
    app.ctl("say", "Deny")
    app.wait_for("speech", text="It is left undone.")
    app.lists(shop="idle", docs="idle")
    terminal.start().ready()


def test_an_edit_that_opencode_asked_about_before_the_start_is_heard_as_one(screens, model):
    terminal = screens.terminals[OpenCodeInTerminal]
    (terminal.folder / "cart.py").write_text("total = 0\n")
    model.play(terminal.reads("cart.py"), terminal.edits("cart.py", "0", "1"), "It is mended.")
    terminal.sends("Mend the total")
    terminal.shows(terminal.dialog)
    with background_app() as app:
        request = app.wait_for("approval")
        terminal.approves()
        app.wait_for("reply")
    assert (request.name, request.number) == ("edit", None)
    assert "1 line added, 1 line removed" in request.text


def test_either_side_can_be_restarted(terminal, model):
    name = terminal.folder.name
    model.play(terminal.runs("touch meanwhile"), "It is made.", "I am back.", "Hello again.")
    with background_app() as app:
        app.lists(**IDLE)
        app.ctl("say", f"{name}, make a file")
        app.wait_for("approval")
    with background_app() as app:
        app.lists(**IDLE | {name: "waiting"})
        if terminal.name != "claude":  # whose dialog can no longer be answered from here
            assert "wants to run: touch" in app.wait_for("approval").text
        terminal.approves()
        app.wait_for("reply", text="It is made.")
        assert (terminal.folder / "meanwhile").exists()

        terminal.kill()
        app.lists(**{other: state for other, state in IDLE.items() if other != name})
        terminal.start().ready()
        app.lists(**IDLE)
        terminal.sends("Where were we")
        app.wait_for("reply", text="I am back.")
        app.ctl("say", f"{name}, hello")
        app.wait_for("reply", text="Hello again.")


def test_an_agent_that_saywell_starts_itself_is_not_followed_again(screens, model):
    terminal = screens.terminals[ClaudeInTerminal]  # the others load no plugin over ACP, and join no daemon
    own = {"protocol": "acp", "command": terminal.over_acp(), "folder": str(terminal.folder)}
    lines = (f"agents.own.{key} = {json.dumps(value)}" for key, value in own.items())
    (screens.saywell_home / "settings.toml").write_text("\n".join(("voice.speak = false", *lines)))
    name = terminal.folder.name
    listed = {f"{each} terminal" if each == name else each: "idle" for each in IDLE}
    model.play("From the project.", "From the terminal.")
    with background_app() as app:
        app.lists(**listed)
        app.ctl("say", "Own, hello")
        app.wait_for("reply")
        terminal.sends("Hello there")
        app.wait_for("reply", text="From the terminal.")
        app.lists(**listed)
        assert (len(app.entries("reply")), len(app.entries("prompt"))) == (2, 1)


def test_three_that_finish_at_once_are_each_told_once_in_order(screens, model):
    (screens.saywell_home / "settings.toml").write_text("")
    finish = threading.Event()
    with background_app() as app:
        app.lists(**IDLE)
        for count, terminal in enumerate(screens.terminals.values(), 1):
            model.play([f"Number {count} is done.\n\n", wait(finish)])
            terminal.sends("Finish together")
            app.wait_for("wrote", count)
        app.lists(**dict.fromkeys(IDLE, "working"))
        finish.set()
        app.wait_for("played", 3, delivery=Delivery.HEARD)
    ended = [agent for agent, record in app.records if record.entry.kind == "reply"]
    played = [
        (agent, record.entry.delivery) for agent, record in app.records if record.entry.kind == "played"
    ]
    assert played == [(agent, each) for agent in ended for each in (Delivery.PLAYING, Delivery.HEARD)]
    assert len(set(ended)) == 3
