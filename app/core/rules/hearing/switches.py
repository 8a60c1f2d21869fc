"""The talk key and the toggles, and from them which devices are open."""

import math

from saywell.app.conversation.intents import Switch, TalkKey
from saywell.app.conversation.updates import Discretion
from saywell.app.core.approvals import Approvals
from saywell.app.core.effects import Cue, Remember, SetDevices
from saywell.app.core.events import MicrophoneChanged
from saywell.app.core.questions import asking
from saywell.app.core.queues import ItemKind
from saywell.app.core.rules.speaking import playback
from saywell.app.core.state import Step
from saywell.app.core.talk_key import TalkKeyState

# A device that is already open catches the next first word, and has no wake-up to swallow one.
_STAY_OPEN = 30.0


def talk_key(s: Step, intent: TalkKey) -> None:
    if Switch.MUTE in s.switches or Discretion.LOCKED in s.discretion:
        return
    was_down = s.key_down
    if intent.down is None:
        s.key = s.key.toggled()
    else:
        s.key = s.key.pressed(s.now) if intent.down else s.key.released(s.now)
    if s.key_down and not was_down:
        s.cue(Cue("listening"))
    s.key_used |= s.key_down


def let_go(s: Step) -> None:
    s.key, s.key_used = TalkKeyState(), False


def flip(s: Step, switch: Switch) -> None:
    s.switches ^= {switch}
    on = switch in s.switches
    s.do(s.front, Remember(switch, on))
    match switch:
        case Switch.MUTE if on:
            let_go(s)
        case Switch.LISTEN if on:
            s.switches -= {Switch.MUTE}
            s.cue(Cue("listening"))
        case Switch.LISTEN:
            s.key_used = s.key_down
        case Switch.SPEAK if not on:
            playback.drop(s, lambda item: item.kind is not ItemKind.READING)
            s.approvals = Approvals(s.approvals.requests)
        case Switch.SPEAK:
            asking.ask_again(s)


def microphone_changed(s: Step, event: MicrophoneChanged) -> None:
    """Listen stays on, so that hearing comes back with the microphone."""
    s.microphone_works = event.works
    if not event.works:
        let_go(s)


def set_devices(s: Step) -> None:
    if s.user_talking or s.front.turn or s.queues.playing:
        s.devices_open_until = math.inf
    else:
        s.devices_open_until = min(s.devices_open_until, s.now + _STAY_OPEN)
    in_use = s.now < s.devices_open_until
    # A Bluetooth headset would play the answer as a telephone does, for as long as its microphone is open.
    s.key_used &= s.user_talking if s.microphone_is_bluetooth else in_use
    shut = Switch.MUTE in s.switches or Discretion.LOCKED in s.discretion
    hands_free = Switch.LISTEN in s.switches and not (shut or s.discretion)
    hands_free |= s.hearing_trial and not shut
    microphone = hands_free or s.key_used or (s.metering and not shut)
    speaker = in_use and (s.devices.speaker or s.queues.playing is not None)  # the microphone brings it too
    patient = s.front.options.patient or any(place.at_start.reply_to for place in s.front.line.captures)
    devices = SetDevices(microphone, hands_free, s.key_down, s.key.latched, patient, speaker)
    if devices != s.devices:
        s.devices = devices
        s.effects.insert(0, (s.active, devices))  # the speaker must be open before anything is played
