"""During a call and behind a locked screen, Saywell neither listens nor speaks of its own accord."""

from saywell.app.conversation.updates import Discretion, LiveWords
from saywell.app.core import events
from saywell.app.core.line import UtterancePhase
from saywell.app.core.state import Step
from saywell.app.core.talk_key import TalkKeyState


def changed(s: Step, event: events.Discreet) -> None:
    if not event.on:
        s.discretion -= {event.reason}
        if event.reason is Discretion.CALL:
            s.asked_in_call = frozenset()
        held, s.held_alert = s.held_alert, ""
        if held:
            s.alert(held)
        return
    s.discretion |= {event.reason}
    if event.reason is Discretion.LOCKED:
        s.key = TalkKeyState()  # its release would go to the lock screen
    else:
        _forget_overheard(s)
    s.key_used = s.key_down


def _forget_overheard(s: Step) -> None:
    """What is being said hands-free as a call begins is for the people on it."""
    for agent in s.agents.values():
        for utterance in agent.line.captures:
            if utterance.hands_free and utterance.phase is UtterancePhase.SPEAKING and not s.key_down:
                agent.line = agent.line.without(utterance)
                s.do(agent, LiveWords(""))
