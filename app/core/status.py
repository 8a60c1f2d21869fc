"""The status on screen, derived from the state and never kept beside it."""

import math
from collections.abc import Iterator
from dataclasses import replace

from saywell.app.conversation.intents import Part
from saywell.app.conversation.turns import Approval
from saywell.app.conversation.updates import Activity, AgentActivity, Playback, Status, Waiting
from saywell.app.core.approvals import RequestPhase
from saywell.app.core.line import UtterancePhase
from saywell.app.core.questions.asking import asker
from saywell.app.core.queues import ItemPhase
from saywell.app.core.state import State


def status(state: State) -> Status:
    waiting = tuple(Waiting(u.id, u.words, u.held) for u in state.front.line.waiting)
    audible = state.queues.current or state.queues.foreground
    form = state.forms.current(state.active)
    return Status(
        activity=_activity(state),
        switches=state.switches,
        microphone_open=state.devices.microphone and state.microphone_works,
        key_down=state.key_down,
        turn_running=state.front.running is not None,
        can_stop=bool(state.front.running or state.front.line.places or audible or state.asks or form),
        waiting=waiting,
        approval=_approval(state),
        wake_word=state.front.options.wake_word if state.follow_up_until == -math.inf else "",
        query=state.open_ask.text if state.open_ask else "",
        ambient_waiting=len({item.turn or item.text for item in state.queues.ambient}),
        latched=state.key.latched,
        playback=_playback(state),
        discretion=state.discretion,
        at_work=tuple(_at_work(state)),
        session=state.front.session,
        destination=_destination(state),
        question=form.view(asker(state, form), state.active) if form else None,
        images=tuple(image.thumbnail for image in state.front.images),
    )


def _approval(state: State) -> Approval | None:
    approvals = state.approvals
    if approvals.current is None:
        return None
    being_spoken = approvals.phase is RequestPhase.BEING_SPOKEN
    return replace(approvals.current.view, answerable=approvals.answerable, being_spoken=being_spoken)


def _destination(state: State) -> str:
    if not any(agent.options.in_terminal for agent in state.agents.values()):
        return ""
    for agent in state.agents.values():
        for place in agent.line.captures:
            at_start = place.at_start
            is_answer = at_start.answerable or at_start.ask or (at_start.question and at_start.question.words)
            return "" if is_answer else state.agents.get(place.named or at_start.reply_to, agent).title
    return ""


def _at_work(state: State) -> Iterator[AgentActivity]:
    for name, agent in state.agents.items():
        askers = [request.agent for request in state.approvals.requests] + [f.agent for f in state.forms.open]
        waits, turn = name in askers or agent.session.dialog_open, agent.running
        if turn or waits or agent.jobs.at_work:
            doing = turn and (turn.step or (turn.tool and turn.tool[1]))
            yield AgentActivity(
                name,
                waits,
                doing or "",
                agent.options.title,
                not agent.live_turn and agent.options.in_terminal,
            )


def _playback(state: State) -> Playback | None:
    item = state.queues.current
    if item is None or item.kind.is_passing:
        return None
    turn = item.turn if item.agent == state.active else None
    read, start = state.last_read or (None, 0)
    start = start if (item.turn, item.part) == (read, Part.RESPONSE) else 0
    return Playback(
        turn, item.part, item.position.sentence, item.position.written, item.phase is ItemPhase.HELD, start
    )


def _activity(state: State) -> Activity:
    captures = [capture for agent in state.agents.values() for capture in agent.line.captures]
    if state.key_down or any(capture.phase is UtterancePhase.SPEAKING for capture in captures):
        return Activity.HEARING
    if captures:
        return Activity.TRANSCRIBING
    if state.queues.playing:
        return Activity.SPEAKING
    if state.approvals.current or state.asks or state.forms.open:
        return Activity.ASKING
    if state.front.live_turn or state.front.narrating or state.front.line.next:
        return Activity.WORKING
    return Activity.LISTENING if state.devices.hands_free and state.microphone_works else Activity.IDLE
