"""The written help: which questions it takes, and that what it says is so."""

import re
import tomllib
from pathlib import Path

import pytest

from saywell.agent.builtin.agent import BuiltinAgent
from saywell.agent.builtin.help import topic_of
from saywell.app.main.setup.snapshot import declared
from saywell.app.ports.agent import Finished, Request
from saywell.app.speech.marks import read_marks
from saywell.app.words.commands import commands_in
from saywell.resources import read_text
from saywell.ui.window.actions import MenuAction

TOPICS = tomllib.loads(read_text("help.toml"))["topics"]
ALL_TEXT = "\n".join(f"{topic['speech']}\n{topic['more']}" for topic in TOPICS.values())


def test_a_question_about_saywell_finds_its_topic_and_an_ordinary_one_finds_none():
    lines = Path(__file__).with_name("help_questions.tsv").read_text("utf-8").splitlines()
    labelled = (line.split("\t") for line in lines)
    assert [(text, topic_of(text)) for topic, text in labelled if (topic_of(text) or "-") != topic] == []


@pytest.mark.parametrize("voice", [True, False])
async def test_the_help_answers_with_no_model(voice, monkeypatch):
    agent = BuiltinAgent("auto", print)
    monkeypatch.setattr(agent, "chat", None)
    text, end = [event async for event in agent.reply(Request("What is Saywell?", voice=voice), None)]
    marks = read_marks(text.text)
    assert marks.response.startswith("Saywell gives a voice to the agent")
    assert (marks.spoken, end) == (TOPICS["about"]["speech"] if voice else None, Finished())


def test_the_questions_that_it_suggests_are_answered():
    suggested = re.findall(r"^- (.*\?)$", TOPICS["about"]["more"], re.MULTILINE)
    assert [topic_of(each) for each in suggested] == ["agents", "hands_free", "commands", "voice", "privacy"]


def test_each_control_and_key_that_it_names_exists():
    controls = {action.label for action in MenuAction} | {"This conversation"}
    for _, setting in declared():
        controls |= {setting.label, setting.group.capitalize()}
    controls |= {"Agents", "Ctrl+Alt+Space", "Ctrl+Shift+Space"}
    assert set(re.findall(r"\*\*(.+?)\*\*", ALL_TEXT)) - controls == set()


def test_each_thing_that_it_says_to_say_is_a_command():
    rows = re.findall(r"\| ([a-z].*) \|$", TOPICS["commands"]["more"], re.MULTILINE)
    phrases = [*re.findall("“(.+?)”", ALL_TEXT), *", ".join(rows).split(", ")]
    assert len(phrases) > 20
    assert [phrase for phrase in phrases if not commands_in(phrase, "en")] == []
