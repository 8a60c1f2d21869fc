"""What a long-running app meets: edited settings, new conversations, a full disk."""

import resource
import threading

import psutil
import pytest

from tests.rig.agents.scripted_model import ScriptedModel, last_user_text, wait
from tests.rig.app import served_by, texts, until


def agent(name, model, more=""):
    return f'[agents.{name}]\nurl = "{model.url}"\nmodel = "{model.name}"\n{more}\n'


def ask(saywell, model, words):
    saywell.run("ctl", "type", words)
    until(lambda: model.requests and last_user_text(model.requests[-1]) == words, "the request")
    return str(model.requests[-1]["messages"])


def test_edited_settings_apply_at_once_but_never_cut_into_work_or_carry_history_to_another_server(saywell):
    go_on = threading.Event()
    with (
        ScriptedModel(["One.", [wait(go_on), "Two."], "Three."]) as first,
        ScriptedModel(["Four.", "Five."]) as second,
    ):
        saywell.configure(agent("local", first))
        with saywell.running("--headless"):
            ask(saywell, first, "Apples")
            ask(saywell, first, "Pears")
            saywell.configure(
                "[voice]\nspeak = false\n" + agent("local", first, 'instructions = "Be terse."')
            )
            until(lambda: "finished its work" in str(saywell.status()["problems"]), "the note")
            until(lambda: saywell.status()["switches"] == [], "the rest of the change")
            go_on.set()
            until(lambda: "finished its work" not in str(saywell.status()["problems"]), "the change")
            assert all(word in ask(saywell, first, "Plums") for word in ("Be terse.", "Apples", "Two."))

            saywell.configure("[voice")
            until(lambda: "last good settings" in str(saywell.status()["problems"]), "the complaint")

            saywell.configure(agent("local", second))
            until(lambda: "settings" not in str(saywell.status()["problems"]), "the mended file")
            assert "Apples" not in ask(saywell, second, "Figs")

            saywell.configure(agent("renamed", second))
            until(lambda: saywell.status()["agent"] == "renamed", "the new agent")
            ask(saywell, second, "Dates")


def test_a_new_conversation_starts_empty_and_the_old_one_can_be_found_and_exported(saywell):
    with ScriptedModel(["**Lisbon** it is.", "Hello.", "Still here."]) as model:
        with saywell.running("--headless", *served_by(model)):
            ask(saywell, model, "Plan the trip")
            saywell.wait_for("reply")
            saywell.run("ctl", "new")
            assert "trip" not in ask(saywell, model, "Good morning")
            saywell.wait_for("reply", text="Hello.")
        with saywell.running("--headless", *served_by(model)):
            history = ask(saywell, model, "Again")
    assert ("morning" in history, "trip" in history) == (True, False)
    assert len(saywell.run("conversations").stdout.splitlines()) == 2
    number = saywell.run("conversations", "LISBON").stdout.split()[0]
    assert "> **Lisbon** it is." in saywell.run("transcript", number, "--markdown").stdout


@pytest.mark.skipif(not hasattr(psutil.Process, "rlimit"), reason="needs another process's file size limit")
def test_on_a_full_disk_the_conversation_goes_on_and_is_saved_once_there_is_room(saywell):
    with (
        ScriptedModel(["One.", "Two."]) as model,
        saywell.running("--headless", *served_by(model)) as process,
    ):
        ask(saywell, model, "First")
        saywell.wait_for("reply")
        app, unlimited = psutil.Process(process.pid), resource.RLIM_INFINITY
        app.rlimit(resource.RLIMIT_FSIZE, (1, unlimited))
        assert "First" in ask(saywell, model, "Second")
        until(lambda: "free space" in str(saywell.status()["problems"]), "the warning")
        app.rlimit(resource.RLIMIT_FSIZE, (unlimited, unlimited))
        saywell.wait_for("reply", text="Two.")
        until(lambda: "free space" not in str(saywell.status()["problems"]), "the warning's end")
    assert texts(saywell.journal(), "heard") == ["First", "Second"]
