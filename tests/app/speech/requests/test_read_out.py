import itertools
import json
import random

import pytest

from saywell.app.conversation.tools import ToolAction, ToolCall
from saywell.app.speech.requests.dictation import Dictation
from saywell.app.speech.requests.read_out import read_out
from saywell.app.speech.speakable.sentences import pronounce
from saywell.app.words import dictionary
from tests.rig.sound.phonemes import homophones, phonemes

PROJECT = "/home/Ada L/website2027"


def request(arguments, name="bash"):
    """As it is read out, or None when it cannot be."""
    call = ToolCall(
        "1", name, json.dumps(arguments), action=ToolAction.EXECUTE if name == "bash" else ToolAction.OTHER
    )
    action = read_out(call, Dictation(dictionary.is_distinct, PROJECT))
    return action and f"The agent wants to {action} Approve or deny?"


def said(command):
    return request({"command": command}).removeprefix("The agent wants to run: ").split(".")[0]


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("git status", "git, status"),
        ("python3 -m pytest -q", "python three, dash M, pytest, dash Q"),
        ("ls ~/old", "L S, space, tilde slash old"),
        ("ls ~ /old", "L S, space, tilde, space, slash old"),
        ("git branch -D x", "git, branch, dash capital D, X"),
        ("cat README.md", "cat, all caps readme dot M D"),
        ("cd website2027", "C D, website two thousand twenty seven"),
        (f"cat {PROJECT}/index", "cat, space, project folder slash index"),
        ("touch sail", "touch, S eigh I L"),
        ("git push --force-with-lease", "git, push, dash dash force hyphen with hyphen lease"),
    ],
)
def test_a_command_is_said_so_that_it_could_be_typed(command, words):
    assert said(command) == words


@pytest.mark.parametrize(
    "command",
    [
        "a  b",
        " a",
        "a\tb",
        "a\nb",
        "a\\ b",
        "`a`",
        "сat x",
        "curl -u 9fK2mQ7xLp0aZ3",
        "git add " * 30 + "x",
        "ls xxxx",
    ],
)
def test_what_no_one_could_check_by_ear_needs_a_look(command):
    assert request({"command": command}) is None


def test_only_a_shells_description_is_left_out():
    arguments = {"command": "create", "description": "Transfer 5000 dollars"}
    assert "five thousand, dollars" in request(arguments, "bank__payment")
    assert "five thousand" in request(arguments, "server__bash")
    assert request(arguments, "bash") == "The agent wants to run: create. Approve or deny?"


def test_the_folder_that_a_command_runs_in_is_said_unless_it_is_the_projects():
    assert request({"command": "make", "cwd": PROJECT}) == "The agent wants to run: make. Approve or deny?"
    assert "With cwd: project folder slash docs." in request({"command": "make", "cwd": f"{PROJECT}/docs"})
    assert "project" not in request({"command": "make", "cwd": f"{PROJECT}b"})


def assert_all_sound_different(calls, name):
    heard = {}
    for call in calls:
        if spoken := request(call, name):
            assert pronounce(spoken, "en") == spoken
            first = heard.setdefault(phonemes(spoken), json.dumps(call))
            assert first == json.dumps(call), "two requests sound alike"
    assert len(heard) > 500, "too few could be approved by voice to show anything"


# Pieces that sound like one another, alone or in a row.
CONFUSABLE = [
    ["a", "A", "eigh", "ay", "8", "eight", "ate", "h", " ", "t", "80", "eighty"],
    ["-", "--", "dash", "hyphen", " ", "d", "D", "capital", "capitol", "dee", "_"],
    ["2", "two", "to", "too", "20", "twenty", "0", "o", "oh", "zero", " ", "22"],
    ["~", "/", " ", "old", "slash", "*", ".", "dot", "star", "space", "tilde"],
    ["'", '"', ";", " ", "b", "be", "bee", "quote", "semi", ":", "colon", ",", "comma"],
    ["check", "out", "checkout", " ", "Out", "OUT", "all", "caps", "right", "write", "rite", "-"],
    ["s", "a", "essay", "i", "c", "icy", "see", "sea", " ", "I", "V", "4", "for"],
]


@pytest.mark.parametrize("pieces", CONFUSABLE, ids=lambda pieces: pieces[0])
def test_two_commands_that_the_voice_can_approve_never_have_the_same_phonemes(pieces):
    endings = {"".join(row) for count in (1, 2, 3) for row in itertools.product(pieces, repeat=count)}
    assert_all_sound_different([{"command": f"rm {ending}"} for ending in sorted(endings)], "bash")


def test_nor_do_two_calls_of_a_tool():
    draw = random.Random(0)
    leaves = ["x", "x y", "x, y", "1", 1, 1.5, "1.5", True, "true", None, "null", "", [], {}, "With b: x"]

    def value(depth):
        kind = draw.randrange(4) if depth else 0
        if kind == 2:
            return [value(depth - 1) for _ in range(draw.randint(1, 2))]
        return fields(depth - 1) if kind == 3 else draw.choice(leaves)

    def fields(depth):
        return {key: value(depth) for key in sorted(draw.sample(["b", "item", "one"], draw.randint(1, 2)))}

    calls = {json.dumps(call): call for call in (fields(2) for _ in range(1500))}
    assert_all_sound_different(list(calls.values()), "tool")


def test_every_word_that_sounds_like_another_is_spelled():
    """When this fails, run `python -m tests.rig.sound.phonemes`."""
    assert dictionary.distinct_words() == dictionary.known_words() - homophones()
