"""What a whole utterance may mean to Saywell itself, rather than to the agent."""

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
_APPROVE = {"approve", "approved", "i approve", "approve it", "yes approve"}
_YES = {"yes", "yeah", "yep", "sure", "go ahead", "do it", "allow", "allow it", "yes go ahead", "yes do it"}
_DENY = {"deny", "denied", "i deny", "deny it", "no deny"}
_NO = {"no", "nope", "no thanks", "no thank you", "dont", "dont do it", "no dont"}
_MURMUR = re.compile(r"(?:(?:m+h*m*|h+m+|u+h+|u+m+|huh|a+h+|ahem|coughs?|coughing)(?: |$)){1,4}")

# No command is longer, so a long utterance is not even looked at.
_LONGEST = 60


def as_command(words: str) -> Command | None:
    return _COMMANDS.get(_plain(words))


def as_answer(words: str) -> ApprovalAnswer | None:
    plain = _plain(words)
    if plain in _DENY or plain in _NO:
        return ApprovalAnswer(Verdict.DENIED, explicit=plain in _DENY)
    if plain in _APPROVE or plain in _YES:
        return ApprovalAnswer(Verdict.APPROVED, explicit=plain in _APPROVE, doubtful="?" in words)
    return None


def is_murmur(words: str) -> bool:
    return bool(_MURMUR.fullmatch(_plain(words)))


def _plain(words: str) -> str:
    if len(words) > _LONGEST:
        return ""
    parts = re.findall(r"\w+", re.sub("['’]", "", words.casefold()))
    return " ".join(part for part, _ in groupby(parts) if part != "please")  # "stop, stop" is "stop"
