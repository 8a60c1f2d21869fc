"""Commands that steer the voice. What was talked over goes on from the start of its sentence."""

from dataclasses import replace

from saywell.app.conversation.intents import Tune
from saywell.app.conversation.updates import FASTEST, SLOWEST
from saywell.app.core.rules import playback, readings
from saywell.app.core.state import AgentState, Step

# The least steps that are plainly heard. The voice never gets so quiet that "louder" is not heard to work.
SPEED_STEP, VOLUME_STEP = 0.2, 0.2
_QUIETEST = 0.2


def pause(s: Step, agent: AgentState) -> bool:
    if s.queues.current:
        playback.hold(s)
    elif not (s.approvals.current or s.forms.put):  # there, waiting is what Saywell does anyway
        readings.tell(s, "still_working" if agent.live_turn else "nothing_playing")
    return True


def go_on(s: Step) -> bool:
    s.queues, paused = s.queues.released(), s.queues.current
    return paused is not None


def skip(s: Step, sentences: int) -> bool:
    item = s.queues.current
    playback.skip(s, sentences)
    return item is not None and not item.kind.is_passing


def change_speed(s: Step, step: float) -> bool:
    now = s.front.options.speed
    speed = round(min(FASTEST, max(SLOWEST, now + step)), 2)
    return _tune(s, Tune(speed=speed), changed=speed != now)


def change_volume(s: Step, step: float) -> bool:
    now = s.front.options.volume
    volume = round(min(1.0, max(min(now, _QUIETEST), now + step)), 2)
    return _tune(s, Tune(volume=volume), changed=volume != now)


def _tune(s: Step, tune: Tune, *, changed: bool) -> bool:
    if changed:
        s.do(s.front, tune)
        for agent in s.agents.values():  # the settings follow only a moment later
            options = agent.options
            agent.options = replace(
                options, speed=tune.speed or options.speed, volume=tune.volume or options.volume
            )
    goes_on = skip(s, 0)
    if not (changed and goes_on):
        readings.interject(s, "like_this" if changed else "voice_at_limit")
    return True
