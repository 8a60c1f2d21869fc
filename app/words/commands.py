"""Recognises the utterances that are for Saywell itself: commands, answers to an approval, and murmurs."""

import re
from dataclasses import dataclass
from enum import StrEnum
from itertools import groupby

from saywell.app.conversation.tools import Verdict


class Command(StrEnum):
    STOP = "stop"
    REPEAT = "repeat that"
    READ_FULL = "read the full response"
    REPEAT_QUESTION = "repeat the question"
    STATUS = "status"
    SCRATCH = "scratch that"


@dataclass(frozen=True, slots=True)
class ApprovalAnswer:
    """Words that can answer a request for permission."""

    verdict: Verdict
    explicit: bool  # "approve" or "deny", which people do not say to each other
    doubtful: bool = False  # said as a question


_COMMANDS = {command.value: command for command in Command} | {
    "read full response": Command.READ_FULL,
    "red the full response": Command.READ_FULL,  # a homophone that Whisper writes
    "repeat question": Command.REPEAT_QUESTION,
}
_OPENERS = re.compile(r"^(?:(?:ok|okay|oh|no|sorry|actually) )+")
_YES = "yes|yeah|yep|sure"
_CONSENT = re.compile(
    rf"(?:(?:ok|okay|{_YES}) )*(?:(?P<explicit>(?:i )?approved?)(?: it| that)?"
    rf"|{_YES}|go ahead|allow|(?:allow|do|run) (?:it|that))"
)
_DENIAL = re.compile(
    r"(?:(?:ok|okay|no|nope) )*(?:(?P<explicit>(?:i )?(?:deny|denied|dont approve))(?: it| that)?"
    r"|nope|no(?: thanks| thank you)?|dont(?: (?:do|run) (?:it|that))?)"
)
_MURMUR = re.compile(r"(?:(?:m+h*m*|h+m+|u+h+|u+m+|huh|a+h+|ahem|coughs?|coughing)(?: |$)){1,4}")

# No command is longer, so a long utterance is not even looked at.
_LONGEST = 60


def as_command(words: str) -> Command | None:
    return _COMMANDS.get(_OPENERS.sub("", _plain(words)))


def as_answer(words: str) -> ApprovalAnswer | None:
    plain = _plain(words)
    if found := _DENIAL.fullmatch(plain):
        return ApprovalAnswer(Verdict.DENIED, explicit=bool(found["explicit"]))
    if found := _CONSENT.fullmatch(plain):
        return ApprovalAnswer(Verdict.APPROVED, explicit=bool(found["explicit"]), doubtful="?" in words)
    return None


def is_murmur(words: str) -> bool:
    return bool(_MURMUR.fullmatch(_plain(words)))


def _plain(words: str) -> str:
    if len(words) > _LONGEST:
        return ""
    parts = re.findall(r"\w+", re.sub("['’]", "", words.casefold()))
    return " ".join(part for part, _ in groupby(parts) if part != "please")  # "stop, stop" is "stop"
