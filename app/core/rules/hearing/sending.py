"""An utterance that is a turn, on its way into the line."""

import json
import math
from dataclasses import replace

from saywell.app.conversation.intents import Retry
from saywell.app.conversation.turns import Origin
from saywell.app.conversation.updates import Discretion
from saywell.app.core.coding import images, terminals
from saywell.app.core.effects import CleanUp, Cue
from saywell.app.core.line import Channel, SendStatus, StateAtStart, Times, Utterance, UtterancePhase
from saywell.app.core.notices import QUEUED_HOLD, Notice
from saywell.app.core.questions import asking
from saywell.app.core.rules import agents, drafts, permission, stopping, turns
from saywell.app.core.rules.hearing import hands_free
from saywell.app.core.rules.speaking import playback, readings
from saywell.app.core.state import AgentState, RecentUtterance, Step
from saywell.app.journal.entries import Queued, Retried
from saywell.app.ports.agent import is_slash_command
from saywell.app.speech.phrases import phrase
from saywell.app.words.commands.slash_commands import slash_command
from saywell.app.words.commands.spoken import is_correction

# Only a script gone wrong, or a radio beside a stuck agent, gets this far ahead.
_LONGEST_LINE = 100
# Transcripts can overtake each other, so "scratch that" may mean one of the few before the very last.
_REMEMBERED = 10


def begin(s: Step, channel: Channel) -> Utterance:
    at_start = StateAtStart(
        approval=s.approvals.current.view.id if s.approvals.current else None,
        answerable=s.approvals.answerable and not s.queues.playing,
        ask=s.open_ask.turn if s.open_ask else None,
        question=asking.expected_answer(s, channel),
        reply_to="" if channel is Channel.TEXT_BOX else playback.reply_to(s),
        audible=playback.just_said(s),
    )
    at_start = terminals.with_late_approval(s, at_start)
    return Utterance(s.new_id(), channel, times=Times(s.now, s.now), at_start=at_start)


def as_slash_command(s: Step, agent: AgentState, utterance: Utterance, words: str) -> str | None:
    """The agent's command that these words of the utterance say. What is typed as one stays as it is."""
    names = [command.name for command in agent.session.commands]
    if utterance.origin is Origin.VOICE:
        return slash_command(words, names, s.language)
    return words if any(f"{words} ".startswith((f"/{name} ", f"/{name}\n")) for name in names) else None


def make_turn(s: Step, agent: AgentState, utterance: Utterance, after_name: str = "") -> None:
    if command := as_slash_command(s, agent, utterance, after_name or utterance.words):
        join_line(s, agent, replace(utterance, words=command))
    elif utterance.capture is not None and agent.options.cleans_up:
        agent.line = agent.line.put(replace(utterance, phase=UtterancePhase.CLEANING_UP))
        s.do(agent, CleanUp(utterance.capture, utterance.words))
    else:
        join_line(s, agent, utterance)


def join_line(s: Step, agent: AgentState, utterance: Utterance) -> None:
    if len(agent.line.waiting) >= _LONGEST_LINE and not utterance.withdrawn:
        to_text_box(s, agent, utterance)
        readings.tell(s, "line_full")
        return
    if not utterance.withdrawn:
        utterance = _as_correction(s, agent, hands_free.with_its_beginning(s, agent, utterance))
        utterance = images.attach_to(agent, utterance)
    utterance = _with_names(s, agent, utterance)
    s.do(agent, Queued(utterance.id, utterance.words, utterance.origin, has_images=bool(utterance.images)))
    _remember(s, agent, utterance)
    agent.line = agent.line.put(utterance)
    if utterance.withdrawn:
        stopping.withdraw(s, agent, utterance)
        return
    agent.reopenable, agent.answer_began = utterance if utterance.hands_free else None, None
    s.follow_up_until = -math.inf
    if Discretion.CALL in s.discretion and not utterance.hands_free:
        s.asked_in_call |= {utterance.id}
    playback.barge_in(s)
    s.last_heard = None
    if utterance.origin is Origin.VOICE:
        permission.left_unanswered(s, agent)
    if utterance.channel is Channel.KEY:
        s.cue(Cue("sent"))
    if agent is s.front and agent.running and utterance.origin is Origin.VOICE and not utterance.held:
        agent.notices = agent.notices.add(
            Notice(f"queued {utterance.id}", s.phrase("queued"), utterance.id, s.now + QUEUED_HOLD)
        )


def _as_correction(s: Step, agent: AgentState, utterance: Utterance) -> Utterance:
    """It steers or replaces the running turn. With others waiting, it is more likely about one of them."""
    turn = agent.running
    if (
        not (turn and turn.origin.is_the_users and turn.id <= utterance.id)
        or utterance.channel is Channel.TEXT_BOX
    ):
        return utterance
    named = agents.named_in(s, utterance.words)
    announced, agent.correction_until = utterance.times.began < agent.correction_until, -math.inf
    if any(not other.held for other in agent.line.waiting) or not (
        announced or is_correction(named[1] if named else utterance.words, s.language)
    ):
        return utterance
    # An agent that waits for the user takes no steering until it has its answer.
    waits = any(each.work == turn.id for each in s.approvals.requests) or any(
        form.work == turn.id for form in s.forms.open
    )
    if agent.session.steers and turn.accepted and not waits:
        return replace(utterance, corrects=turn.id)
    turns.stop(s, agent)
    terminals.stop(s, agent)
    context = [*utterance.context, phrase("correction")]
    if agent.options.keeps_history and not (turn.calls or turn.marks.response):  # it may not have got there
        words = json.dumps(s.past(agent).turns[turn.id].words, ensure_ascii=False)
        context.append(phrase("corrected_message", words=words))
    return replace(utterance, context=tuple(context))


def to_text_box(s: Step, agent: AgentState, utterance: Utterance) -> None:
    _remember(s, agent, utterance)
    drafts.add(s, agent, _with_names(s, agent, utterance).words)


def _with_names(s: Step, agent: AgentState, utterance: Utterance) -> Utterance:
    """Only now, so that no command or answer is changed. Typed words have no transcript, and stay."""
    if not utterance.raw:
        return utterance
    command = utterance.words.split()[0] if is_slash_command(utterance.words) else ""
    return replace(
        utterance, words=command + s.lexicon.with_names(agent.name, utterance.words[len(command) :])
    )


def retry(s: Step, agent: AgentState, intent: Retry) -> bool:
    turn = s.past(agent).retryable(intent.turn)
    if turn is None:
        return False
    s.do(agent, Retried(turn.id))
    playback.drop(s, lambda item: item.turn == turn.id)
    if turn.origin is Origin.WAKE:
        agent.jobs = agent.jobs.noting(*s.past(agent).wake_notes[turn.id])
    else:
        kept = images.of_turn(agent, turn.id)
        context = (phrase("images_lost"),) if turn.images and not kept else ()
        again = replace(begin(s, Channel.OTHER), words=turn.words, origin=turn.origin, retries=True)
        join_line(s, agent, replace(again, images=kept, context=context))
    return True


def resume(s: Step, agent: AgentState) -> None:
    for utterance in agent.line.waiting:
        if utterance.held:
            _remember(s, agent, utterance, order=s.new_id())
    agent.line = agent.line.with_status(SendStatus.IN_LINE)


def _remember(s: Step, agent: AgentState, utterance: Utterance, order: int = 0) -> None:
    s.recent = (*s.recent[-_REMEMBERED:], RecentUtterance(order or utterance.id, agent.name, utterance.id))
