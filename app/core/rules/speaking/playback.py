"""What plays when, and what becomes of an item that is interrupted or cannot be played."""

from collections.abc import Callable
from dataclasses import replace

from saywell.app.conversation.intents import Switch
from saywell.app.conversation.turns import Delivery
from saywell.app.conversation.updates import Discretion
from saywell.app.core import events
from saywell.app.core.effects import Play, Silence
from saywell.app.core.queues import EndedPlayback, Item, ItemKind, ItemPhase, Playing
from saywell.app.core.state import FOLLOW_UP, HeardTurn, Step
from saywell.app.journal.entries import Noticed, Played

# A second try gets past a passing fault; more would only hold up the queue.
_ATTEMPTS = 2
# The room and the sound system keep the voice's last word or two for this long.
_ECHO_TAIL, _TAIL_WORDS = 0.25, 2
# Seconds after a terminal's speech, within which the user's words are a reply to it.
_REPLY_WINDOW = 10.0
# After its name. They take about a second, as long as the user needs to begin a reply.
_WORDS_TO_TAKE_OVER = 3


def advance(s: Step) -> None:
    """Pause what must give way, and start what may play."""
    if s.user_talking:
        pause(s, ItemPhase.TALKED_OVER)
        return
    s.queues = s.queues.moved(ItemPhase.TALKED_OVER, ItemPhase.QUEUED)
    if s.queues.playing and _must_give_way(s, s.queues.playing.item):
        pause(s)
    if s.queues.playing or (s.queues.held and s.queues.items[0].kind is not ItemKind.ACKNOWLEDGEMENT):
        return
    item = _next(s)
    if item and item.phase is not ItemPhase.NARRATING:
        agent, s.queues = s.agents[item.agent], s.queues.play(item)
        if item.kind not in (ItemKind.REMINDER, ItemKind.ACKNOWLEDGEMENT):
            s.approvals = s.approvals.after_other_speech()
        if item.kind is ItemKind.ANSWER:
            s.mark(agent, item.turn, "speech_request")
        s.do(agent, Play(s.queues.tickets, item.text, item.language, item.position.sentence))


def _must_give_way(s: Step, item: Item) -> bool:
    if s.discretion:
        return not _despite_discretion(s, item)
    return item.kind is ItemKind.AMBIENT and bool(s.queues.foreground or not _room_is_quiet(s))


def _despite_discretion(s: Step, item: Item) -> bool:
    """During a call, what the user has asked for in it is spoken, with the requests that it leads to."""
    request = s.approvals.current
    turn = request.work if request and item.kind is ItemKind.APPROVAL else item.turn
    wanted = item.asked_in_call or (
        item.kind in (ItemKind.ANSWER, ItemKind.APPROVAL) and turn in s.asked_in_call
    )
    return wanted and Discretion.LOCKED not in s.discretion


def _next(s: Step) -> Item | None:
    if s.discretion:
        return next((item for item in s.queues.items if _despite_discretion(s, item)), None)
    return (
        s.queues.next_foreground or _due_notice(s) or (s.queues.next_ambient if _room_is_quiet(s) else None)
    )


def _room_is_quiet(s: Step) -> bool:
    return not (
        (s.front.turn and not s.front.turn.origin.ambient)
        or s.front.line.busy
        or s.asks
        or Switch.DO_NOT_DISTURB in s.switches
        or s.now < s.background_held_until
        or s.approvals.answerable  # an ambient item now would take away the user's chance to answer
        or s.forms.expects_answer(s.now)
    )


def _due_notice(s: Step) -> Item | None:
    s.front.notices, notice = s.front.notices.take(s.now)
    asking = s.approvals.current or s.asks or s.forms.expects_answer(s.now)
    if notice is None or asking or Switch.SPEAK not in s.switches:
        return None
    s.do(s.front, Noticed(notice.text, notice.turn))
    return Item(ItemKind.NOTICE, notice.text, s.active, s.phrase_language, turn=notice.turn)


def pause(s: Step, phase: ItemPhase = ItemPhase.QUEUED) -> None:
    """Put what is playing back at the head of its queue, to resume from the start of its sentence."""
    if not (playing := s.queues.playing):
        return
    item = _silence(s, playing)
    if phase is ItemPhase.TALKED_OVER and not item.has_sounded:
        phase = ItemPhase.QUEUED  # the user cannot have meant to interrupt it
    if not item.kind.is_passing:
        s.queues = s.queues.add_first(replace(item, phase=phase))
    if playing.sentence:
        _deliver(s, item, Delivery.WAITING)


def _silence(s: Step, playing: Playing) -> Item:
    s.do(s.front, Silence())
    s.queues = replace(s.queues, playing=None)
    item = playing.paused(s.now)
    s.heard_from = _heard_from(s, item)
    return item


def reply_to(s: Step) -> str:
    """The terminal just heard from, which gets the words that begin now. It may be gone."""
    agent, ended = _heard_from(s, s.queues.playing.paused(s.now)) if s.queues.playing else s.heard_from
    return agent if s.now < ended + _REPLY_WINDOW else ""


def _heard_from(s: Step, item: Item, *, whole: bool = False) -> tuple[str, float]:
    """Speech that has hardly begun changes nothing, since the user was about to answer the one before."""
    agent, (before, ended) = s.agents[item.agent], s.heard_from
    words = len((item.position.heard or "").split()) - len(agent.title.split())
    takes_over = whole or words >= _WORDS_TO_TAKE_OVER or not (before and s.now < ended + _REPLY_WINDOW)
    if not (item.has_sounded and takes_over and (item.card or item.kind.is_request or item.turn)):
        return s.heard_from
    return agent.name if agent.options.in_terminal else "", s.now


def hold(s: Step) -> None:
    """Pause until the user goes on, says something new, or ends it. A cough may have paused it already."""
    pause(s, ItemPhase.HELD)
    s.queues = s.queues.moved(ItemPhase.TALKED_OVER, ItemPhase.HELD)


def toggle_hold(s: Step) -> None:
    if s.queues.held:
        s.queues = s.queues.released()
    else:
        hold(s)


def skip(s: Step, sentences: int) -> None:
    """Go on from another sentence. No part of a request can be skipped, or "approve" would count unheard."""
    item = s.queues.current
    if item is None or item.kind.is_passing or (item.kind is ItemKind.APPROVAL and sentences > 0):
        return
    if s.queues.playing:
        pause(s)
        item = s.queues.items[0]
    position = replace(item.position, sentence=max(0, item.position.sentence + sentences), written="")
    moved = replace(item, position=position, phase=ItemPhase.TALKED_OVER)
    s.queues = s.queues.map(lambda other: moved if other is item else other)


def drop(s: Step, unwanted: Callable[[Item], bool]) -> None:
    """End these items for good, whether they play or wait."""
    if s.queues.playing and unwanted(s.queues.playing.item):
        _abandon(s, _silence(s, s.queues.playing))
    for item in filter(unwanted, s.queues.items):
        _abandon(s, item)
    s.queues = s.queues.without(unwanted)


def barge_in(s: Step) -> None:
    """The user has something new to say. Requests and ambient items only wait for it."""
    item = s.queues.current
    if item and item.kind in (ItemKind.ANSWER, ItemKind.READING, ItemKind.NOTICE) and item.has_sounded:
        drop(s, lambda other: other is item)
    s.queues = s.queues.moved(ItemPhase.HELD, ItemPhase.QUEUED)


def just_said(s: Step) -> str:
    """The voice's words that an utterance beginning now could be the echo of."""
    item, last = s.queues.current, s.last_played
    if item and item.has_sounded and item.phase is not ItemPhase.HELD:
        return " ".join([*item.position.heard_before.split()[-_TAIL_WORDS:], item.position.said])
    return " ".join(last.sentence.split()[-_TAIL_WORDS:]) if last and s.now < last.ended + _ECHO_TAIL else ""


def _abandon(s: Step, item: Item) -> None:
    _deliver(s, item, Delivery.CUT_SHORT if item.has_sounded else Delivery.NOT_PLAYED)
    if item.kind is ItemKind.ANSWER and item.has_sounded and not item.is_notice:
        s.agents[item.agent].cut_off = item.position.heard


def _deliver(s: Step, item: Item, delivery: Delivery) -> None:
    if item.card and item.turn is not None:
        s.do(s.agents[item.agent], Played(item.turn, delivery))


def sentence_began(s: Step, event: events.SentenceBegan) -> None:
    playing = s.queues.playing
    if not playing or playing.ticket != event.ticket:
        return
    item, agent = playing.item, s.agents[playing.item.agent]
    if not playing.sentence:
        _deliver(s, item, Delivery.PLAYING)
        if item.card and agent.reopenable and agent.reopenable.id == item.turn:
            agent.answer_began = agent.answer_began or s.now
    if item.turn is not None and not item.kind.is_passing:
        s.last_heard = HeardTurn(item.agent, item.turn, s.now + event.seconds)
    if item.kind in (ItemKind.ANSWER, ItemKind.NOTICE):
        s.mark(agent, item.turn, "first_notice" if item.is_notice else "first_sound")
    s.queues = replace(
        s.queues, playing=playing.at_sentence(event.index, event.text, event.written, event.seconds, s.now)
    )


def playback_ended(s: Step, event: events.PlaybackEnded) -> None:
    playing = s.queues.playing
    if not playing or playing.ticket != event.ticket:
        return
    s.queues = replace(s.queues, playing=None)
    item = playing.paused(s.now)
    s.last_played = EndedPlayback(playing.item, playing.sentence, s.now)
    s.heard_from = _heard_from(s, item, whole=not event.failed)
    if not event.failed:
        _deliver(s, item, Delivery.HEARD)
        if item.kind is ItemKind.APPROVAL:
            s.approvals = s.approvals.heard(s.now)
        if item.kind not in (ItemKind.NOTICE, ItemKind.AMBIENT):
            s.follow_up_until = max(s.now + FOLLOW_UP, s.approvals.window_end)
    elif item.failures + 1 < _ATTEMPTS and not item.kind.is_passing:
        s.queues = s.queues.add_first(replace(item, failures=item.failures + 1))
    else:
        _abandon(s, item)
