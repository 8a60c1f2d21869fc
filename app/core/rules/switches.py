"""The talk key and the toggles, and from them which devices are open."""

import math
from dataclasses import replace

from saywell.app.core.effects import Cue, Remember, SetDevices
from saywell.app.core.queues import Kind
from saywell.app.core.rules import playback
from saywell.app.core.state import Step
from saywell.ui.intents import Switch, TalkKey

# A device that is already open catches the next first word, and has no wake-up to swallow one.
_STAY_OPEN = 30.0


def talk_key(s: Step, intent: TalkKey) -> None:
    down = not s.key_down if intent.down is None else intent.down
    was_down, s.key_down = s.key_down, down and Switch.MUTE not in s.switches
    if s.key_down and not was_down:
        s.cue(Cue("listening"))
    s.key_used |= s.key_down


def flip(s: Step, switch: Switch) -> None:
    s.switches ^= {switch}
    on = switch in s.switches
    s.do(Remember(switch, on))
    match switch:
        case Switch.MUTE if on:
            s.key_down = s.key_used = False
        case Switch.LISTEN if on:
            s.switches -= {Switch.MUTE}
            s.cue(Cue("listening"))
        case Switch.LISTEN:
            s.key_used = s.key_down
        case Switch.SPEAK if not on:
            playback.drop(s, lambda item: item.kind is not Kind.READING)
            s.approvals = replace(s.approvals, announced=False)


def microphone_failed(s: Step) -> None:
    s.switches -= {Switch.LISTEN}
    s.key_down = s.key_used = False


def set_devices(s: Step) -> None:
    if s.user_talking or s.front.turn or s.queues.playing:
        s.awake_until = math.inf
    else:
        s.awake_until = min(s.awake_until, s.now + _STAY_OPEN)
    awake = s.now < s.awake_until
    s.key_used &= awake
    hands_free = Switch.LISTEN in s.switches and Switch.MUTE not in s.switches
    speaker = awake and (s.devices.speaker or s.queues.playing is not None)  # the microphone brings it too
    # Reopening a turn undoes nothing that such an agent has remembered or done.
    patient = s.front.options.keeps_history or s.front.options.acts_unasked
    devices = SetDevices(hands_free or s.key_used, hands_free, s.key_down, patient, speaker)
    if devices != s.devices:
        s.devices = devices
        s.effects.insert(0, (s.active, devices))  # the speaker must be open before anything is played
