"""What an utterance may mean to Saywell itself. The phrasings are in resources/commands."""

from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum

from saywell.app.words.commands.phrasings import Situation, Words, phrasings_for


class Command(StrEnum):
    """A name, in lower case, is its key among the phrasings. A value is what the journal shows."""

    APPROVE = "approve"
    YES = "yes"
    APPROVE_EDITS = "approve all edits"
    ALWAYS = "always"
    CONFIRM = "confirm"
    DENY = "deny"
    NO = "no"
    UNCLEAR_ANSWER = "unclear answer"
    READ_REQUEST = "read it"

    STOP = "stop"
    SCRATCH = "scratch that"
    PAUSE = "wait"
    GO_ON = "go on"
    SKIP = "skip that"
    BACK = "go back"
    SLOWER = "slower"
    FASTER = "faster"
    LOUDER = "louder"
    QUIETER = "quieter"

    REPEAT_QUESTION = "repeat the question"
    REPEAT = "repeat that"
    REPEAT_SLOWER = "repeat that slower"
    READ_FULL = "read the full response"
    READ_POINT = "read a point"
    READ_SECTION = "read a section"
    READ_PARAGRAPH = "read a paragraph"
    READ_HEADING = "read a section by its heading"
    NEXT_POINT = "next point"
    NEXT_SECTION = "next section"
    NEXT_PARAGRAPH = "next paragraph"
    PREVIOUS_POINT = "previous point"
    PREVIOUS_SECTION = "previous section"
    PREVIOUS_PARAGRAPH = "previous paragraph"
    COPY_CODE = "copy the code"
    COPY_COMMAND = "copy the command"
    COPY_RESPONSE = "copy that"

    STATUS = "status"
    PROGRESS = "how is it going"
    CHANGES = "what did it change"
    SEND = "send it"
    DISCARD = "discard that"
    RETRY = "try again"
    NEW_CONVERSATION = "new conversation"
    SWITCH = "switch"
    PLAN_MODE = "plan mode"
    ASKING_MODE = "asking mode"
    MODE = "mode"
    MODEL = "model"
    EFFORT = "effort"
    WHICH_MODE = "which mode"
    STOP_LISTENING = "stop listening"
    HELP = "help"


CONSENTS = (Command.APPROVE, Command.YES, Command.APPROVE_EDITS, Command.ALWAYS, Command.CONFIRM)
ANSWERS = (*CONSENTS, Command.DENY, Command.NO, Command.UNCLEAR_ANSWER)

# No command is longer, so a long utterance is not even looked at.
_LONGEST = 120


@dataclass(frozen=True, slots=True)
class SpokenCommand:
    command: Command
    number: int | None = None  # below zero counts from the end
    text: str = ""  # the name of an agent or an option, a heading, or the reason for a denial


def commands_in(
    utterance: str, language: str, situations: Collection[Situation] = tuple(Situation)
) -> list[SpokenCommand]:
    """Each that the whole utterance could be. Which it is, if any, depends on what there is to act on."""
    found, words = [], Words.of(utterance[: _LONGEST + 1])
    for phrasings in phrasings_for(language):
        for command in Command if len(utterance) <= _LONGEST else ():
            name, may_object = command.name.lower(), command not in CONSENTS
            if match := phrasings.match(name, words, may_object=may_object, situations=situations):
                found.append(SpokenCommand(command, *match))
        for command in (Command.DENY, Command.NO):
            if (end := phrasings.prefix_end(command.name.lower(), words)) and end < len(words.starts):
                found.append(SpokenCommand(command, text=utterance[words.starts[end] :]))
    return found


def is_correction(utterance: str, language: str) -> bool:
    words = Words.of(utterance[:_LONGEST])
    return any(phrasings.prefix_end("correction", words) for phrasings in phrasings_for(language))


def is_murmur(utterance: str, language: str) -> bool:
    words = Words.of(utterance[:_LONGEST])
    return any(phrasings.is_murmur(words) for phrasings in phrasings_for(language))
