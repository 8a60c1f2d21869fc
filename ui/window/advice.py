"""The buttons that follow a problem's advice. No Qt here.

They are read from its topic and its words, so any adapter's message gets them, and they match what it says.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from saywell.app.conversation.intents import Intent, TryAgain
from saywell.app.conversation.updates import Problem

MOST_BUTTONS = 3


@dataclass(frozen=True, slots=True)
class ShowSettings:
    page: str


@dataclass(frozen=True, slots=True)
class CopyCommand:
    command: str


class DesktopAction(Enum):
    PICK_PROJECT = auto()
    COPY_RESPONSE = auto()
    GRAB_HOTKEYS = auto()
    SOUND_SETTINGS = auto()
    SETTINGS_FILE = auto()
    SETTINGS_FOLDER = auto()
    JOURNAL_FOLDER = auto()
    MODELS_FOLDER = auto()
    LOG = auto()


Advice = ShowSettings | CopyCommand | DesktopAction
"""What the desktop does by itself, where an Intent goes to the app."""

# What a message may tell the user to type in a terminal, each with its button's label.
_TO_TYPE = (
    (r'[Rr]un [`"]([^`"]+)(?<! FOLDER)[`"]', "Copy the command"),  # of no use with a placeholder
    (r"`((?:saywell|letta|edge-tts)\b[^`]*)(?<! FOLDER)`", "Copy the command"),
    (r"((?:sudo apt install|uv run) [\w -]*\w)", "Copy the command"),
    (r'in a terminal with "(.+)" at the end', "Copy the arguments"),
)
_NAMED_PAGE = re.compile(r"Settings, under (\w+)")
_LOADED = re.compile("agent|speaker|chosen voice|(awaited )?transcriber")
_OPEN_A_FOLDER = re.compile("Open (each )?folder|Open a project|Open the folder as")

# The topic and the words that call for each button.
_ACTIONS: tuple[tuple[str, str, str, Advice], ...] = (
    (".*", _OPEN_A_FOLDER.pattern, "Open folder…", DesktopAction.PICK_PROJECT),
    ("project", "[Ff]older", "Open folder…", DesktopAction.PICK_PROJECT),
    ("clipboard", "", "Copy the response", DesktopAction.COPY_RESPONSE),
    ("hotkey .*", "Try again|Log out", "Try again", DesktopAction.GRAB_HOTKEYS),
    (".*", "system's sound settings", "Sound settings…", DesktopAction.SOUND_SETTINGS),
    ("(saving )?settings", "", "Open the file", DesktopAction.SETTINGS_FILE),
    ("tool .*", "", "Show mcp.json", DesktopAction.SETTINGS_FOLDER),
    (".*journal|deleting|saving projects", "", "Show the folder", DesktopAction.JOURNAL_FOLDER),
    (".*", "Move it aside|free space and permissions", "Show the folder", DesktopAction.JOURNAL_FOLDER),
    (
        ".*",
        "Delete .* to fetch|Fetch both|Free some space|writable",
        "Show the models",
        DesktopAction.MODELS_FOLDER,
    ),
    (".*", "(Its|the|Saywell's) log has", "Open the log", DesktopAction.LOG),
    ("editor", "in Settings", "Settings…", ShowSettings("General")),
)
# The page of the settings that bears on each topic.
_PAGES = {
    "microphone|(awaited )?transcriber|clean-up": "Hearing",
    "(chosen )?speaker|chosen voice|language": "Voice",
    "hotkey .*": "Hotkeys",
    "agent": "Agents",
}


def buttons_for(problem: Problem) -> list[tuple[str, Intent | Advice]]:
    """Each one's label and what it does, the most direct first."""
    if problem.remedy:
        return [(problem.remedy.label, problem.remedy.intent)]
    return list(dict(_buttons(problem.topic, problem.message)).items())[:MOST_BUTTONS]


def copy_button(message: str) -> tuple[str, CopyCommand] | None:
    """For what the message says to type in a terminal, if anything."""
    for pattern, label in _TO_TYPE:
        if found := re.search(pattern, message):
            return label, CopyCommand(found[1])
    return None


def _buttons(topic: str, message: str) -> Iterator[tuple[str, Intent | Advice]]:
    if copy := copy_button(message):
        yield copy
    for topics, words, label, action in _ACTIONS:
        if re.fullmatch(topics, topic) and re.search(words, message):
            yield label, action
    if _OPEN_A_FOLDER.search(message):
        return
    if _LOADED.fullmatch(topic):
        yield "Try again", TryAgain(topic)
    pages = [page for topics, page in _PAGES.items() if re.fullmatch(topics, topic)]
    for page in _NAMED_PAGE.findall(message) or pages:
        yield "Settings…", ShowSettings(page)
