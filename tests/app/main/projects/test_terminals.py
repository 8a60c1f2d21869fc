"""Terminals as projects of the running app. A stand-in speaks for Claude Code's plugin."""

import json
import stat
from contextlib import ExitStack

import pytest

from saywell.app.conversation import intents
from saywell.app.conversation.turns import Turn
from saywell.app.conversation.updates import AgentInfo, Archived, ConversationList
from saywell.app.main.control.actions import ControlAction
from saywell.app.main.control.client import ControlConnection
from saywell.app.main.setup.connections import ProgramConnections
from saywell.app.system import folders
from saywell.app.system.errors import SaywellError
from tests.rig.agents.acp_agent import StandIn
from tests.rig.app import until
from tests.rig.background_app import background_app


class Plugin:
    def __init__(self, link, folder, **hello):
        self.link, self.lines = link, link.makefile("rwb", 0)
        link.settimeout(60)
        self.hello = {"program": "claude", "protocol": 1, "version": "2.1.400", "folder": str(folder)} | hello
        self.begins_conversation(f"session {id(self)}")

    def begins_conversation(self, session):
        self.tells("hello", **self.hello, session=session)

    def tells(self, method, **params):
        self.link.sendall(json.dumps({"method": method, "params": params}).encode() + b"\n")

    def order(self):
        """Saywell's next, or None once it has hung up."""
        orders = (json.loads(line) for line in self.lines)
        return next((order for order in orders if order["method"] not in ("welcome", "farewell")), None)

    def begins(self, words, kind="composer"):
        self.tells("turn.start", turnId=words, text=words, origin={"kind": kind, "name": "saywell"})

    def ends(self, answer, reason="answer", stop="end_turn"):
        self.tells("turn.step", index=0, answer=answer, stopReason=stop)
        self.tells("turn.complete", reason=reason)

    def exits(self):
        self.lines.close()
        self.link.close()


@pytest.fixture
def app(machine, monkeypatch):
    monkeypatch.delenv("CLAUDE_CONFIG_DIR", raising=False)
    machine.configure("voice.speak = false")
    ProgramConnections().connect("claude")
    with background_app() as app:
        yield app


@pytest.fixture
def terminal(app, machine):
    with ExitStack() as stack:

        def start(folder="shop", **hello):
            link = stack.enter_context(ControlConnection()).opened_for(ControlAction.TERMINAL)
            plugin = Plugin(link, machine.folder(folder), **hello)
            stack.callback(plugin.exits)
            return plugin

        yield start


def latest(app, kind):
    return until(lambda: [update for update in app.updates if isinstance(update, kind)], kind)[-1]


def test_it_comes_and_goes_with_its_program_and_its_conversation_stays_readable(app, terminal):
    shop = terminal()
    app.lists(shop="idle")
    assert app.status["project"] == "shop"  # no other agent was chosen
    shop.begins("Count the files")
    app.lists(shop="working")
    shop.ends("There are two.")
    app.wait_for("reply")
    shop.exits()
    app.lists()

    app.service.post(intents.FindConversations())
    [summary] = until(lambda: latest(app, ConversationList).summaries, "the list")
    app.service.post(intents.OpenConversation(summary.number))
    assert summary.title == "Count the files"
    assert "There are two." in latest(app, Archived).markdown


def test_with_no_agent_chosen_one_that_is_started_again_is_in_front_again(app, terminal):
    shop, _ = terminal(), app.lists(shop="idle")
    app.ctl("say", "Hello")
    shop.begins(shop.order()["params"]["text"], "plugin")
    shop.ends("Hi.")
    app.wait_for("reply")
    shop.exits()
    app.lists()
    terminal()
    app.lists(shop="idle")
    assert app.status["project"] == "shop"


def test_two_in_one_folder_are_told_apart_by_ear_and_keep_their_names(app, terminal):
    first = terminal()
    app.lists(shop="idle")
    second = terminal()
    app.lists(shop_terminal_1="idle", shop_terminal_2="idle")
    app.ctl("say", "Shop terminal two, run the tests")
    assert second.order()["params"]["text"].endswith("run the tests")
    first.exits()
    terminal("blog")
    app.lists(shop="working", blog="idle")
    terminal()
    app.lists(shop_terminal_1="idle", shop_terminal_2="working", blog="idle")


def test_it_stays_in_front_when_the_project_of_its_folder_is_closed(app, terminal, machine):
    machine.configure("voice.speak = false", coder={"command": StandIn(machine.folder(".coder")).command})
    app.ctl("models-changed")
    until(lambda: "coder" in dict(latest(app, AgentInfo).agents), "the settings")
    folder = str(machine.folder("shop"))
    app.ctl("open", folder)
    terminal()
    [name] = until(lambda: app.terminals, "the terminal")
    app.ctl("switch", name)
    app.ctl("close", folder)
    assert app.status["agent"] == "claude"


def test_a_new_conversation_there_is_one_here_and_stays_in_front(app, terminal):
    shop, _ = terminal(), app.lists(shop="idle")
    shop.begins("Old")
    shop.ends("Old answer.")
    shop.begins_conversation("cleared")
    shop.begins("New")
    shop.ends("New answer.")
    app.wait_for("reply", text="New answer.")
    app.service.post(intents.FindConversations())
    until(lambda: len(latest(app, ConversationList).summaries) == 2, "two conversations")
    assert [app.wait_for("reply").text, latest(app, Turn).words] == ["Old answer.", "New"]
    assert app.status["project"] == "shop"
    with pytest.raises(SaywellError, match="in the terminal itself"):
        app.ctl("new")


@pytest.mark.parametrize(
    ("reason", "stop"),
    [
        ("error", None),
        ("refusal", "refusal"),
        ("answer", "max_tokens"),
        ("answer", None),
        ("new", "end_turn"),
    ],
)
def test_only_the_positive_word_makes_an_answer(app, terminal, reason, stop):
    shop = terminal()
    shop.begins("Deploy")
    shop.ends("It is deployed.", reason, stop)
    assert "could not finish" in app.wait_for("failed").reason
    assert app.entries("reply") == []


def test_a_turn_whose_terminal_is_killed_has_failed(app, terminal):
    shop, _ = terminal(), app.lists(shop="idle")
    app.ctl("say", "Deploy")
    shop.begins(shop.order()["params"]["text"], "plugin")
    shop.tells("chunk", kind="text", step=0, index=0, text="<spoken>It is deployed.</spoken>")
    shop.exits()
    assert "terminal was closed" in app.wait_for("failed").reason
    app.lists()
    assert app.entries("reply") == []


def test_a_turn_that_is_typed_just_as_one_is_sent_keeps_its_own_answer(app, terminal):
    shop, _ = terminal(), app.lists(shop="idle")
    app.ctl("say", "Is it safe?")
    sent = shop.order()["params"]["text"]
    shop.begins("Is it done?")
    shop.ends("Yes.")
    shop.begins(sent, "plugin")
    shop.ends("No.")
    app.wait_for("reply", 2)
    answers = {entry.turn: entry.text for entry in app.entries("reply")}
    assert [answers[app.wait_for(kind).turn] for kind in ("prompt", "heard")] == ["Yes.", "No."]


@pytest.mark.parametrize(
    ("hello", "message", "problem"),
    [
        ({"version": "2.1.7"}, None, r"2.1.7"),
        ({"protocol": 2}, None, "another Saywell"),
        ({}, ("turn.start", {"id": 1}), "2.1.400"),
    ],
)
def test_an_old_program_or_a_changed_protocol_is_named_and_let_go(app, terminal, hello, message, problem):
    shop = terminal(**hello)
    if message:
        shop.tells(message[0], **message[1])
    assert shop.order() is None
    app.lists()
    [told] = app.status["problems"]
    assert "Claude Code" in told
    assert problem in told


def test_nothing_is_followed_but_what_is_connected(app, terminal):
    assert terminal(program="opencode", version="1.19.9").order() is None
    shop, _ = terminal(), app.lists(shop="idle")
    assert stat.S_IMODE(folders.invitation_file().stat().st_mode) == 0o600
    ProgramConnections().disconnect("claude")
    assert [shop.order(), terminal().order(), folders.invitation_file().exists()] == [None, None, False]
    app.lists()


def test_quitting_saywell_neither_stops_a_terminal_nor_denies_it_anything(machine, app, terminal):
    shop, _ = terminal(), app.lists(shop="idle")
    app.ctl("say", "Clean up")
    shop.begins(shop.order()["params"]["text"], "plugin")
    shop.tells("dialog", dialog=1, tool_name="Bash", tool_input={"command": "ls"}, cwd=shop.hello["folder"])
    app.wait_for("approval")
    app.service.quit()
    assert shop.order() is None
