"""The written help: which questions it takes, and that what it says is so."""

import re
import tomllib
from pathlib import Path

import pytest

from saywell.agent.builtin.agent import BuiltinAgent
from saywell.agent.builtin.help_topics import topic_of
from saywell.app.main.setup.snapshot import declared
from saywell.app.ports.agent import Finished, Request
from saywell.app.speech.marks import read_marks
from saywell.app.words.commands.spoken import commands_in
from saywell.resources import read_text
from saywell.ui.window.actions import MenuAction

TOPICS = tomllib.loads(read_text("help.toml"))["topics"]
ALL_TEXT = "\n".join(f"{topic['speech']}\n{topic['more']}" for topic in TOPICS.values())


def labelled(name):
    """Each model-labelled question with its topic and the one that is found. "-" is an ordinary question."""
    rows = (line.split("\t") for line in Path(__file__).with_name(name).read_text("utf-8").splitlines())
    return [(text, topic, topic_of(text) or "-") for topic, text in rows]


def test_a_question_about_saywell_finds_its_topic_and_an_ordinary_one_finds_none():
    assert [(text, found) for text, topic, found in labelled("help_questions.tsv") if found != topic] == []


def test_wordings_that_it_was_not_tuned_on_do_as_well_as_the_docs_say():
    rows = labelled("help_held_out.tsv")
    assert sum(topic == found != "-" for _, topic, found in rows) >= 18
    assert sum(topic == "-" != found for _, topic, found in rows) <= 2


@pytest.mark.parametrize("voice", [True, False])
async def test_the_help_answers_with_no_model(voice, monkeypatch):
    agent = BuiltinAgent("auto", print)
    monkeypatch.setattr(agent.chat, "start", None)
    text, end = [event async for event in agent.reply(Request("What is Saywell?", voice=voice), None)]
    marks = read_marks(text.text)
    assert marks.response.startswith("Saywell gives a voice to the agent")
    assert (marks.spoken, end) == (TOPICS["about"]["speech"] if voice else None, Finished())


def test_a_model_with_tools_gets_a_request_that_the_help_would_answer_for_one_without():
    assert topic_of("Can you run my tests?")
    assert topic_of("Can you run my tests?", has_tools=True) is None
    assert topic_of("What is Saywell?", has_tools=True) == "about"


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
