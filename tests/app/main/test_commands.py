import json
import os
import sys
from contextlib import closing, suppress
from dataclasses import replace

import pytest
from filelock import FileLock

from saywell.app.conversation.projects import ProjectList
from saywell.app.conversation.updates import Problem, Progress
from saywell.app.core import events
from saywell.app.journal.store import Journal
from saywell.app.main import cli
from saywell.app.main.commands import ctl, talk
from saywell.app.main.console import Console
from saywell.app.main.control.status import status_reply
from saywell.app.main.dialogue import DialogueFormatter
from saywell.app.runtime.live_parts import LiveParts
from saywell.app.runtime.runner.agent_runner import AgentRunner
from saywell.app.system import folders
from saywell.app.system.printing import warn
from saywell.audio.sound import DeviceSound
from tests.rig.agents.scripted_model import ScriptedModel
from tests.rig.chat import Chat


@pytest.fixture
def say_hi(tmp_path, monkeypatch):
    monkeypatch.setenv("SAYWELL_HOME", str(tmp_path))
    monkeypatch.setattr("saywell.app.main.config.start_logging", lambda path: None)
    with ScriptedModel(lambda request: "Hello.") as model:

        def say_hi(settings="", then=()):
            folders.settings_file().write_text(settings)
            return cli.run(["talk", "--type", "Hi", *then, "--base-url", model.url, "--model", model.name])

        yield say_hi


@pytest.mark.parametrize(
    "section", ['command = "coder"\nfolder = "~projects/site"', 'protocol = "ag-ui"\nurl = "http://[::1"']
)
def test_an_unused_agent_with_a_mistyped_place_does_not_stop_the_start(say_hi, capsys, section):
    assert say_hi(f"[agents.unused]\n{section}") == 0
    assert "Response: Hello." in capsys.readouterr().out


def test_a_mistyped_home_folder_is_bad_input(say_hi, capsys):
    assert say_hi('[tools]\nfiles = ["~projects/mcp.json"]') == 2
    assert "~projects/mcp.json" in capsys.readouterr().err


def test_the_window_never_resumes_a_conversation_that_a_script_has_begun(say_hi, monkeypatch):
    async def is_silent(*_):
        pass

    monkeypatch.setattr(LiveParts, "load", lambda *_, **__: None)
    monkeypatch.setattr(DeviceSound, "speak", is_silent)
    assert say_hi(then=["--say", "New conversation", "--type", "Hi again"]) == 0
    with closing(Journal(folders.journal_file())) as journal:
        stored = [(each.first_text, journal.resumable(each.identity)) for each in journal.stored()]
    assert stored == [("Hi again", None), ("Hi", None)]


def test_talk_says_why_its_output_cannot_be_written(say_hi, capsys, monkeypatch):
    def full(text):
        raise OSError("No space left on device")

    monkeypatch.setattr(talk, "write", full)
    assert say_hi() == 1
    assert capsys.readouterr().err == "saywell: No space left on device\n"


def test_talk_does_not_wait_for_a_turn_that_a_bug_has_lost(say_hi, capsys, monkeypatch):
    monkeypatch.setattr(AgentRunner, "_run_turn", lambda *_: 1 / 0)
    assert say_hi() == 1
    assert "unexpected ZeroDivisionError" in capsys.readouterr().err


def test_the_clean_up_model_is_started_early_and_closed(say_hi, monkeypatch):
    calls = []

    class Chat:
        async def start(self):
            calls.append("start")

        async def close(self):
            calls.append("close")

    monkeypatch.setattr("saywell.app.main.wiring._model", lambda *_: Chat)
    assert say_hi('[hearing]\ncleanup = "ollama"') == 0
    assert calls == ["start", "close"]


def test_a_warning_that_no_one_reads_harms_nothing(monkeypatch):
    reader, writer = os.pipe()
    os.close(reader)
    stream = os.fdopen(writer, "w")
    monkeypatch.setattr(sys, "stderr", stream)
    warn("The microphone is gone.")
    with pytest.raises(BrokenPipeError):  # so the warning did meet a broken pipe
        stream.close()


def test_quit_succeeds_only_once_the_app_has_closed(tmp_path, monkeypatch):
    monkeypatch.setenv("SAYWELL_HOME", str(tmp_path))
    monkeypatch.setattr(ctl, "request", lambda *_: {})
    monkeypatch.setattr(ctl, "_CLOSING", 0.05)
    with FileLock(folders.running_lock()):
        assert cli.run(["ctl", "quit"]) == 1
    assert cli.run(["ctl", "quit"]) == 0


HOSTILE = "a\x1b]52;c;eA==\x07\x9b2J\r\u202eb\nproblem: forged"


def is_text(output):
    lines = output.split("\n")
    return "52;c" in output and all(map(str.isprintable, lines)) and "problem: forged" not in lines


def test_an_agents_name_and_words_reach_the_terminal_as_text(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("SAYWELL_HOME", str(tmp_path))
    for module in ("config", "commands.models"):
        monkeypatch.setattr(f"saywell.app.main.{module}.start_logging", lambda path: None)
    with ScriptedModel([HOSTILE], models=[HOSTILE]) as model:
        name = json.dumps(HOSTILE)
        folders.settings_file().write_text(f'[agents.{name}]\nurl = "{model.url}"\nmodel = {name}')
        for command in (
            ["talk", "--type", HOSTILE],
            ["transcript"],
            ["conversations"],
            ["models"],
            ["talk", HOSTILE],
            ["talk", "--type", "Hi", "--agent", "nobody"],
            ["conversations", f"--{HOSTILE.replace(' ', '')}"],
        ):
            with suppress(SystemExit):
                cli.run(command)
            assert is_text("".join(capsys.readouterr())), command


def test_so_do_the_status_and_a_problem(monkeypatch, capsys):
    status = {"activity": "idle", "agent": HOSTILE, "problems": [HOSTILE], "switches": [], "waiting": []}
    status |= {"microphone_open": False, "approval": None, "ambient_waiting": 0}
    monkeypatch.setattr(ctl, "request", lambda *_: status)
    assert cli.run(["ctl", "status"]) == 0
    assert is_text(capsys.readouterr().out)
    Console().show(Problem("agent", HOSTILE))
    assert is_text(capsys.readouterr().err)


def status_of(chat):
    return json.loads(json.dumps(status_reply(chat.status, "a", ProjectList(), [])))


@pytest.mark.parametrize(
    ("asks", "shown"),
    [
        (
            lambda chat: chat.agent_asks_to_run('echo "né"\nproblem: none\u200b'),
            ["approval: bash", '    $ echo "né"', "      problem: none⟨U+200B⟩"],
        ),
        (
            lambda chat: chat.agent_asks_to_edit("/shop/cart.py"),
            ["approval: edit", "    cart.py", "    -total = 0", "    +total = 1", "    +print(total)"],
        ),
        (
            lambda chat: chat.agent_asks_to_call("search", query="cats"),
            ["approval: search", "    query: cats"],
        ),
    ],
    ids=["command", "edit", "tool"],
)
def test_the_status_shows_what_an_approval_would_run(monkeypatch, capsys, asks, shown):
    chat = Chat(folder="/shop")
    chat.user_says("Go ahead")
    asks(chat)
    monkeypatch.setattr(ctl, "request", lambda *_: status_of(chat))
    assert cli.run(["ctl", "status"]) == 0
    assert capsys.readouterr().out.splitlines()[4:][: len(shown)] == shown


def test_an_app_from_before_an_upgrade_sends_no_lines_so_the_arguments_are_shown(monkeypatch, capsys):
    chat = Chat()
    chat.user_says("Go ahead")
    chat.agent_asks_to_call("search", query="cats")
    sent = status_of(chat)
    del sent["approval"]["lines"]
    monkeypatch.setattr(ctl, "request", lambda *_: sent)
    assert cli.run(["ctl", "status"]) == 0
    assert 'approval: search\n    {"query": "cats"}\n' in capsys.readouterr().out


def test_the_status_and_the_dialogue_show_the_number_that_confirms_a_request(monkeypatch, capsys):
    chat = Chat(folder="/shop")
    chat.user_says("Trust me")
    chat.agent_asks_to_edit("/etc/hosts")
    number, dialogue = chat.status.approval.number, DialogueFormatter()
    monkeypatch.setattr(ctl, "request", lambda *_: status_of(chat))
    assert cli.run(["ctl", "status"]) == 0
    assert f"number to confirm it: {number}\n" in capsys.readouterr().out
    lines = "\n".join(dialogue.line(record.entry) for record in chat.records)
    assert f"    +print(total)\nNumber to confirm: {number}" in lines


def test_the_dialogue_has_one_line_for_a_call_with_its_last_arguments_and_a_denials_reason():
    chat, dialogue = Chat(), DialogueFormatter()
    chat.user_says("Look around")
    read, search, _never_ends = (chat.agent_calls(name) for name in ("read", "search", "wait"))
    chat.at("main", events.FromAgent(chat.turn, replace(read, arguments='{"path": "a"}')))
    chat.tool_returns(read)
    chat.agent_requests(replace(search, arguments='{"for": "cats"}'))
    chat.user_says("Deny, dogs")
    lines = [*(dialogue.line(record.entry) for record in chat.records), dialogue.unfinished()]
    assert "\n".join(filter(None, lines)).splitlines()[1:] == [
        'Tool: read {"path": "a"}',
        'Tool: search {"for": "cats"}',
        f"Approval: {chat.entries('approval')[0].text}",
        "Approval: denied: dogs",
        "Tool: wait {}",
    ]


def test_and_the_name_of_a_download(capsys):
    Console().show(Progress(HOSTILE, 1, 1, finished=True))
    assert is_text(capsys.readouterr().err.replace("\r", "\n"))  # the bar's own
