"""What plays when, and what becomes of an item that is interrupted or cannot be played."""

import math
from collections.abc import Callable
from dataclasses import replace

from saywell.app.conversation.intents import Switch
from saywell.app.conversation.turns import Delivery
from saywell.app.conversation.updates import Discretion
from saywell.app.core import events
from saywell.app.core.approvals import ANSWER_WINDOW
from saywell.app.core.effects import Play, Silence
from saywell.app.core.queues import Item, Kind
from saywell.app.core.state import FOLLOW_UP, Step
from saywell.app.journal.entries import Noticed, Played

# A second try gets past a passing fault; more would only hold up the queue.
_ATTEMPTS = 2


def advance(s: Step) -> None:
    """Pause what must give way, and start what may play."""
    if s.user_talking:
        pause(s, talked_over=True)
        return
    s.queues = s.queues.map(lambda item: replace(item, talked_over=False))
    if s.queues.playing and _must_give_way(s, s.queues.playing.item):
        pause(s)
    if s.queues.playing or s.queues.held:
        return
    item = _next(s)
    if item and item.text is not None:
        s.queues = s.queues.play(item)
        if item.kind is not Kind.REMINDER:
            s.approvals = replace(s.approvals, window_end=-math.inf)
        with s.at(item.agent):
            if item.kind is Kind.ANSWER:
                s.mark(item.turn, "speech_request")
            s.do(Play(s.queues.tickets, item.text, item.language, item.sentence))


def _must_give_way(s: Step, item: Item) -> bool:
    if s.discretion:
        return not _despite_discretion(s, item)
    return item.kind is Kind.AMBIENT and bool(s.queues.foreground or not _room_is_quiet(s))


def _despite_discretion(s: Step, item: Item) -> bool:
    """During a call, what the user has asked for in it is spoken, with the requests that it leads to."""
    ask = s.approvals.current
    turn = ask.work if ask and item.kind is Kind.APPROVAL else item.turn
    wanted = item.asked_in_call or (item.kind in (Kind.ANSWER, Kind.APPROVAL) and turn in s.asked_in_call)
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
        or s.front.inbox.busy
        or s.asks
        or Switch.DO_NOT_DISTURB in s.switches
        or s.now < s.hushed_until
        or s.approvals.answerable(s.now)  # an ambient item now would take away the user's chance to answer
    )


def _due_notice(s: Step) -> Item | None:
    s.front.notices, notice = s.front.notices.take(s.now)
    if notice is None or s.approvals.current or s.asks or Switch.SPEAK not in s.switches:
        return None
    s.do(Noticed(notice.text, notice.turn))
    return Item(Kind.NOTICE, notice.text, s.active, turn=notice.turn, is_notice=True)


def pause(s: Step, *, talked_over: bool = False, held: bool = False) -> None:
    """Put what is playing back at the head of its queue, to resume from the start of its sentence."""
    if not (playing := s.queues.playing):
        return
    s.do(Silence())
    s.queues = replace(s.queues, playing=None)
    item = playing.paused(s.now)
    if item.kind is not Kind.NOTICE:
        s.queues = s.queues.add_first(
            replace(item, talked_over=talked_over and item.heard is not None, held=held)
        )
    if playing.sentence:
        _deliver(s, item, Delivery.WAITING)


def hold(s: Step) -> None:
    """Pause until the user goes on, says something new, or ends it. A cough may have paused it already."""
    pause(s, held=True)
    s.queues = s.queues.map(lambda item: replace(item, held=True) if item.talked_over else item)


def toggle_hold(s: Step) -> None:
    if s.queues.held:
        s.queues = s.queues.released()
    else:
        hold(s)


def skip(s: Step, sentences: int) -> None:
    """Go on from another sentence. No part of a request can be skipped, or "approve" would count unheard."""
    item = s.queues.current
    if item is None or item.kind is Kind.NOTICE or (item.kind is Kind.APPROVAL and sentences > 0):
        return
    if s.queues.playing:
        pause(s)
        item = s.queues.items[0]
    moved = replace(item, sentence=max(0, item.sentence + sentences), written="", held=False)
    s.queues = s.queues.map(lambda other: moved if other is item else other)


def drop(s: Step, unwanted: Callable[[Item], bool]) -> None:
    """End these items for good, whether they play or wait."""
    if s.queues.playing and unwanted(s.queues.playing.item):
        s.do(Silence())
        _abandon(s, s.queues.playing.paused(s.now))
        s.queues = replace(s.queues, playing=None)
    for item in filter(unwanted, s.queues.items):
        _abandon(s, item)
    s.queues = s.queues.without(unwanted)


def barge_in(s: Step) -> None:
    """The user has something new to say. Requests and ambient items only wait for it."""
    current = s.queues.current
    if current and current.kind in (Kind.ANSWER, Kind.READING, Kind.NOTICE) and current.heard is not None:
        drop(s, lambda item: item is current)
    s.queues = s.queues.released()


def _abandon(s: Step, item: Item) -> None:
    _deliver(s, item, Delivery.NOT_PLAYED if item.heard is None else Delivery.CUT_SHORT)
    if item.kind is Kind.ANSWER and item.heard is not None and not item.is_notice:
        s.agents[item.agent].cut_off = item.heard


def _deliver(s: Step, item: Item, delivery: Delivery) -> None:
    if item.on_card and item.turn is not None and item.text is not None:
        with s.at(item.agent):
            s.do(Played(item.turn, delivery))


def sentence_began(s: Step, event: events.SentenceBegan) -> None:
    playing = s.queues.playing
    if not playing or playing.ticket != event.ticket:
        return
    if not playing.sentence:
        _deliver(s, playing.item, Delivery.PLAYING)
    if playing.item.is_notice:
        s.mark(playing.item.turn, "first_notice")
    elif playing.item.kind is Kind.ANSWER:
        s.mark(playing.item.turn, "first_sound")
    if (
        not playing.sentence
        and s.desk.reopenable
        and s.desk.reopenable.id == playing.item.turn
        and playing.item.on_card
    ):
        s.desk.answer_began = s.desk.answer_began or s.now
    s.queues = replace(
        s.queues, playing=playing.at_sentence(event.index, event.text, event.written, event.seconds, s.now)
    )


def playback_ended(s: Step, event: events.PlaybackEnded) -> None:
    playing = s.queues.playing
    if not playing or playing.ticket != event.ticket:
        return
    s.queues = replace(s.queues, playing=None)
    item = playing.paused(s.now)
    if not event.failed:
        _deliver(s, item, Delivery.HEARD)
        if item.kind is Kind.APPROVAL:
            s.approvals = replace(s.approvals, window_end=s.now + ANSWER_WINDOW)
        if item.kind not in (Kind.NOTICE, Kind.AMBIENT):
            s.attentive_until = max(s.now + FOLLOW_UP, s.approvals.window_end)
    elif item.failures + 1 < _ATTEMPTS and item.kind is not Kind.NOTICE:
        s.queues = s.queues.add_first(replace(item, failures=item.failures + 1))
    else:
        _abandon(s, item)
