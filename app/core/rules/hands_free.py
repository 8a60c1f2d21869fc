"""What an open microphone needs: the wake word, the voice's own echo, and a pause that was not the end."""

import re
from dataclasses import replace

from saywell.app.core.effects import Cue
from saywell.app.core.inbox import Utterance
from saywell.app.core.rules import playback, turns
from saywell.app.core.state import FOLLOW_UP, Step
from saywell.app.journal.entries import Reopened
from saywell.app.speech.phrases import phrase, tool_name
from saywell.app.words.addressing import addressee
from saywell.app.words.commands import Command, as_command
from saywell.app.words.wake_word import after_wake_word

# Going on within this long of the last word, with less than this of the answer heard, is the same turn.
_PAUSE = 2.0
_ANSWER_HEARD = 1.5
# Fewer words than this may well be the user's own, repeating a choice that the voice has offered.
_LEAST_ECHO_WORDS = 4

_SENTENCE_END = re.compile(r"(?<!\.)[.!?。！？]$")


def addressed_words(s: Step, utterance: Utterance) -> str | None:
    """The words that are meant for Saywell, or None when the utterance is not."""
    wake_word, words = s.desk.options.wake_word, utterance.words
    if not (wake_word and utterance.hands_free):
        return words
    if (rest := after_wake_word(words, wake_word)) is not None:
        return rest
    earlier = [place for place in s.desk.inbox.places if place.words and place.id < utterance.id]
    goes_on = _unfinished(s, utterance) or any(_only_paused(first, utterance) for first in earlier)
    attentive = utterance.began < s.attentive_until or goes_on
    busy = s.queues.current or s.desk.live_turn or earlier
    stops = as_command(words) in (Command.STOP, Command.SCRATCH) and busy
    named = addressee(words, {agent: desk.options.names for agent, desk in s.agents.items()})
    return words if attentive or stops or named else None


def wake(s: Step) -> None:
    """The wake word alone: the next utterance needs none."""
    playback.barge_in(s)
    s.attentive_until = s.now + FOLLOW_UP
    s.cue(Cue("listening"))


def is_echo(s: Step, utterance: Utterance) -> bool:
    """The last guard behind the echo canceller: these are the words that the voice was just saying."""
    item = s.queues.current
    if not (utterance.hands_free and item and item.heard is not None):
        return False
    words = re.findall(r"\w+", utterance.words.lower())
    said = re.findall(r"\w+", f"{item.heard} {item.unheard}".lower())
    return len(words) >= _LEAST_ECHO_WORDS and " ".join(words) in " ".join(said)


def with_its_beginning(s: Step, utterance: Utterance) -> Utterance:
    """Reopen the turn that this utterance goes on with, if there is one, and return the two as one."""
    first = _unfinished(s, utterance)
    if first is None:
        return utterance
    waiting = next((place for place in s.desk.inbox.waiting if place.id == first.id), None)
    told = first.told
    if waiting:
        s.desk.inbox = s.desk.inbox.without(waiting)
        s.desk.notices = s.desk.notices.drop(f"queued {first.id}")
    else:
        tools = ", ".join(tool_name(use.call.name) for use in s.past.turns[first.id].tools)
        told = (phrase("reopened"),) * s.desk.options.keeps_history + (
            phrase("reopened_tools", tools=tools),
        ) * bool(tools)
        if s.desk.turn and s.desk.turn.id == first.id:
            turns.stop(s)
        playback.drop(s, lambda item: item.turn == first.id)
        s.desk.cut_off = None
    s.do(Reopened(first.id))
    return replace(
        utterance,
        words=_joined(first.words, utterance.words),
        raw=_joined(first.raw, utterance.raw),
        early=(waiting or first).early,
        told=told,
    )


def ends_a_sentence(s: Step, utterance: Utterance) -> bool:
    """It goes on with words that broke off, so a name at its start addresses no one."""
    first = _unfinished(s, utterance)
    return first is not None and not _SENTENCE_END.search(first.words)


def _unfinished(s: Step, utterance: Utterance) -> Utterance | None:
    first, sounded = s.desk.reopenable, s.desk.answer_began
    if first is None or any(first.id < place.id < utterance.id for place in s.desk.inbox.places):
        return None
    little_heard = sounded is None or utterance.began - sounded < _ANSWER_HEARD
    return first if _only_paused(first, utterance) and little_heard else None


def _only_paused(first: Utterance, rest: Utterance) -> bool:
    in_order = first.hands_free and rest.hands_free and first.id < rest.id and not first.withdrawn
    return in_order and first.ended is not None and rest.began - first.ended < _PAUSE


def _joined(first: str, rest: str) -> str:
    """The mark that ended the first part was the transcriber's guess, which has proved wrong."""
    return f"{first.rstrip('.…-') if first.endswith(('...', '…', '-')) else first} {rest}"
