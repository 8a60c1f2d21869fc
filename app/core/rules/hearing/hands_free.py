"""What an open microphone needs: the wake word, the voice's own echo, and a pause that was not the end."""

import re
from dataclasses import replace

from saywell.app.core.effects import Cue
from saywell.app.core.line import Utterance
from saywell.app.core.queues import ItemKind
from saywell.app.core.rules import agents, turns
from saywell.app.core.rules.speaking import playback
from saywell.app.core.state import FOLLOW_UP, AgentState, Step
from saywell.app.journal.entries import Reopened
from saywell.app.speech.phrases import phrase, tool_name
from saywell.app.words.addressing.wake_word import after_wake_word
from saywell.app.words.commands.phrasings import plain
from saywell.app.words.commands.spoken import Command, commands_in

# Going on within this long of the last word, with less than this of the answer heard, is the same turn.
_PAUSE = 2.0
_ANSWER_HEARD = 1.5
# Fewer words than this may well be the user's own, repeating a choice that the voice has offered.
_LEAST_ECHO_WORDS = 4

_SENTENCE_END = re.compile(r"(?<!\.)[.!?。！？]$")


def addressed_words(s: Step, agent: AgentState, utterance: Utterance) -> str | None:
    """The words that are meant for Saywell, or None when the utterance is not."""
    wake_word, words = agent.options.wake_word, utterance.words
    if not (wake_word and utterance.hands_free):
        return words
    if (rest := after_wake_word(words, wake_word, s.lexicon.is_ordinary)) is not None:
        return rest
    earlier = [place for place in agent.line.places if place.words and place.id < utterance.id]
    goes_on = _unfinished(agent, utterance) or any(_only_paused(first, utterance) for first in earlier)
    is_follow_up = utterance.times.began < s.follow_up_until or goes_on
    busy = s.queues.current or agent.running or earlier
    stops = busy and any(
        said.command in (Command.STOP, Command.SCRATCH) for said in commands_in(words, s.language)
    )
    return words if is_follow_up or stops or agents.calls_an_agent(s, words) else None


def wake(s: Step) -> None:
    """The wake word alone: the next utterance needs none."""
    playback.barge_in(s)
    s.follow_up_until = s.now + FOLLOW_UP
    s.cue(Cue("listening"))


def is_echo(s: Step, utterance: Utterance) -> bool:
    """The last guard behind the echo canceller: these are the words that the voice was just saying."""
    words, item = plain(utterance.words), s.queues.current
    if not utterance.hands_free:
        return False
    if repeats_the_voice(utterance) and commands_in(utterance.words, s.language):
        return True
    said = plain(f"{item.position.heard} {item.position.unheard}") if item and item.has_sounded else ""
    return len(words.split()) >= _LEAST_ECHO_WORDS and words in said


def repeats_the_voice(utterance: Utterance) -> bool:
    return utterance.hands_free and f" {plain(utterance.words)} " in f" {plain(utterance.at_start.audible)} "


def with_its_beginning(s: Step, agent: AgentState, utterance: Utterance) -> Utterance:
    """Reopen the turn that this utterance goes on with, if there is one, and return the two as one."""
    first = _unfinished(agent, utterance)
    if first is None:
        return _with_its_verb(s, utterance)
    waiting = next((place for place in agent.line.waiting if place.id == first.id), None)
    told = first.context
    if waiting:
        agent.line = agent.line.without(waiting)
        agent.notices = agent.notices.drop(f"queued {first.id}")
    else:
        tools = ", ".join(tool_name(use.call.name) for use in s.past(agent).turns[first.id].tools)
        told = (phrase("reopened"),) if agent.options.keeps_history else ()
        told += (phrase("reopened_tools", tools=tools),) if tools else ()
        if agent.turn and agent.turn.id == first.id:
            turns.stop(s, agent)
        playback.drop(s, lambda item: item.turn == first.id)
        agent.cut_off = None
    s.do(agent, Reopened(first.id))
    return replace(
        utterance,
        words=_joined(first.words, utterance.words),
        raw=_joined(first.raw, utterance.raw),
        early=(waiting or first).early,
        context=told,
        images=first.images,
    )


def _with_its_verb(s: Step, utterance: Utterance) -> Utterance:
    """Without its first word, "Stop… deleting the branches" would ask for the opposite."""
    said, s.said_to_halt = s.said_to_halt, None
    if not (said and _only_paused(said.utterance, utterance)):
        return utterance
    verb = said.utterance.words.rstrip(".,!…")
    if said.had_effect:  # so it was a command, and stays out of the user's words
        return replace(utterance, context=(*utterance.context, phrase("after_a_command", words=verb)))
    playback.drop(s, lambda item: item.kind is ItemKind.READING)  # "There is nothing to stop."
    return replace(utterance, words=f"{verb} {utterance.words}", raw=f"{verb} {utterance.raw}")


def ends_a_sentence(agent: AgentState, utterance: Utterance) -> bool:
    """It goes on with words that broke off, so a name at its start addresses no one."""
    first = _unfinished(agent, utterance)
    return first is not None and not _SENTENCE_END.search(first.words)


def _unfinished(agent: AgentState, utterance: Utterance) -> Utterance | None:
    first, sounded = agent.reopenable, agent.answer_began
    if first is None or any(first.id < place.id < utterance.id for place in agent.line.places):
        return None
    little_heard = sounded is None or utterance.times.began - sounded < _ANSWER_HEARD
    return first if _only_paused(first, utterance) and little_heard else None


def _only_paused(first: Utterance, rest: Utterance) -> bool:
    in_order = first.hands_free and rest.hands_free and first.id < rest.id and not first.withdrawn
    return in_order and rest.times.began - first.times.ended < _PAUSE


def _joined(first: str, rest: str) -> str:
    """Without the ellipsis or hyphen by which the transcriber marked the break."""
    return f"{first.rstrip('.…-') if first.endswith(('...', '…', '-')) else first} {rest}"
