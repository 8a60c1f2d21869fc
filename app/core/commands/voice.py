"""Commands that steer the voice. What was talked over goes on from the start of its sentence."""

from dataclasses import replace

from saywell.app.conversation.intents import Tune
from saywell.app.conversation.updates import FASTEST, SLOWEST
from saywell.app.core.queues import ItemKind
from saywell.app.core.rules.speaking import playback, readings
from saywell.app.core.state import FOLLOW_UP, AgentState, Step

# The least steps that are plainly heard. The voice never gets so quiet that "louder" is not heard to work.
SPEED_STEP, VOLUME_STEP = 0.2, 0.2
_QUIETEST = 0.2


def pause(s: Step, agent: AgentState) -> bool:
    if s.queues.current:
        playback.hold(s)
    elif not (s.approvals.current or s.forms.presented):  # there, waiting is what Saywell does anyway
        agent.correction_until = s.now + FOLLOW_UP * bool(agent.running)
        readings.tell(s, "still_working" if agent.running else "nothing_playing")
    return True


def go_on(s: Step) -> bool:
    """Over "Shall I go on?", it is the answer."""
    if is_asking(s) or s.queues.current is None:
        return False
    s.queues = s.queues.released()
    return True


def is_asking(s: Step) -> bool:
    """Whether the user talks over an answer that has got to a question."""
    item = s.queues.current
    heard = (
        f"{item.position.heard_before}{item.position.said}" if item and item.kind is ItemKind.ANSWER else ""
    )
    return "?" in heard and not s.queues.held


def skip(s: Step, sentences: int) -> bool:
    item = s.queues.current
    playback.skip(s, sentences)
    return item is not None and not item.kind.is_passing


def change_speed(s: Step, step: float) -> bool:
    now = s.front.options.speed
    speed = round(min(FASTEST, max(SLOWEST, now + step)), 2)
    return _tune(s, Tune(speed=speed), changed=speed != now)


def slow_down(s: Step) -> None:
    """For what is about to be spoken, which shows the change."""
    _apply(s, Tune(speed=round(max(SLOWEST, s.front.options.speed - SPEED_STEP), 2)))


def change_volume(s: Step, step: float) -> bool:
    now = s.front.options.volume
    volume = round(min(1.0, max(min(now, _QUIETEST), now + step)), 2)
    return _tune(s, Tune(volume=volume), changed=volume != now)


def _tune(s: Step, tune: Tune, *, changed: bool) -> bool:
    if changed:
        _apply(s, tune)
    goes_on = skip(s, 0)
    if not (changed and goes_on):
        readings.interject(s, "like_this" if changed else "voice_at_limit")
    return True


def _apply(s: Step, tune: Tune) -> None:
    s.do(s.front, tune)
    for agent in s.agents.values():  # the settings follow only a moment later
        options = agent.options
        agent.options = replace(
            options, speed=tune.speed or options.speed, volume=tune.volume or options.volume
        )
