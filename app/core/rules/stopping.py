"""Stop, and the gentler ways to take something back."""

from dataclasses import replace

from saywell.app.core.events import BETWEEN_TURNS
from saywell.app.core.inbox import Utterance
from saywell.app.core.queues import Kind
from saywell.app.core.rules import asks, drafts, permission, playback, readings, turns
from saywell.app.core.state import Step
from saywell.app.journal.entries import Withdrawn
from saywell.app.speech.phrases import phrase

# Stop asks for quiet, and an ambient item right after it would feel like not being obeyed.
_HUSH = 10.0


def stop(s: Step, *, before: int | None = None) -> None:
    """`before` spares the utterances from that place on: they were begun after the Stop was."""
    for utterance in s.desk.inbox.places:
        if before is None or utterance.id < before:
            withdraw(s, utterance)
    s.desk.reopenable = None
    _end_current(s)
    playback.drop(s, lambda item: item.kind is not Kind.AMBIENT)
    turns.stop(s)
    asks.dismiss_all(s)
    permission.deny_all(s, BETWEEN_TURNS)
    permission.ask_again(s)  # that of a job or another agent is never dropped
    s.hushed_until = s.now + _HUSH


def escape(s: Step, *, before: int | None = None) -> None:
    if not _end_current(s):
        stop(s, before=before)


def _end_current(s: Step) -> bool:
    """End the answer, reading or ambient item that the user is hearing, if there is one."""
    current = s.queues.current
    if current is None or current.kind in (Kind.NOTICE, Kind.APPROVAL, Kind.REMINDER, Kind.QUERY):
        return False
    if current.kind is not Kind.AMBIENT or current.turn is None:
        playback.drop(s, lambda item: item is current)
        return True
    playback.drop(s, lambda item: item.kind is Kind.AMBIENT and item.turn == current.turn)
    if s.desk.turn and s.desk.turn.id == current.turn:
        s.desk.turn = replace(s.desk.turn, streamed_to=None)
    if s.desk.unprompted and s.desk.unprompted.id == current.turn:
        s.desk.unprompted = replace(s.desk.unprompted, streamed_to=None)
    return True


def stop_and_send(s: Step) -> None:
    if s.desk.inbox.waiting:
        latest = s.desk.inbox.waiting[-1]
        stop(s, before=latest.id)
        s.desk.inbox = s.desk.inbox.put(replace(latest, held=False))


def discard(s: Step, turn: int | None) -> None:
    for utterance in s.desk.inbox.waiting:
        if turn in (None, utterance.id):
            withdraw(s, utterance)


def withdraw(s: Step, utterance: Utterance) -> None:
    if utterance.capture is not None:
        s.desk.inbox = s.desk.inbox.put(replace(utterance, withdrawn=True))
        return
    s.desk.inbox = s.desk.inbox.without(utterance)
    s.desk.notices = s.desk.notices.drop(f"queued {utterance.id}")
    s.desk.reopenable = None
    s.do(Withdrawn(utterance.id))
    if utterance.scratched:
        drafts.add(s, utterance.words)


def scratch(s: Step, before: int) -> None:
    """The latest utterance goes back to the text box, whether it is being transcribed, waits or was sent."""
    sent = s.past.latest(lambda turn: not turn.origin.ambient and turn.id not in s.past.withdrawn)
    latest = max(sent.id if sent else 0, s.desk.last_drafted if s.desk.last_drafted < before else 0)
    unsent = [u for u in s.desk.inbox.places if latest < u.id < before and not u.scratched]
    if unsent and unsent[-1].capture is not None:
        s.desk.inbox = s.desk.inbox.put(replace(unsent[-1], withdrawn=True, scratched=True))
    elif unsent:
        withdraw(s, replace(unsent[-1], scratched=True))
    elif sent and sent.id == latest:
        if s.desk.turn and s.desk.turn.id == sent.id:
            turns.stop(s)
        playback.drop(s, lambda item: item.turn == sent.id)
        s.desk.cut_off, s.desk.taken_back = None, s.desk.options.keeps_history
        s.do(Withdrawn(sent.id))
        drafts.add(s, sent.words)
    else:
        readings.tell(s, phrase("not_sent" if latest else "nothing_to_scratch"))
