"""Which microphone and speaker to use, and what to say when one cannot be. No thread, clock or I/O."""

from collections.abc import Sequence

from saywell.app.ports.audio import AudioError
from saywell.app.ports.devices import Device

_STILL_WORKS = {"microphone": "Typing still works.", "speaker": "Answers are still shown."}
_FALLBACK = "The {kind} that you chose is not connected, so {label} stands in until it is back."


class MicrophonePicker:
    """Picks the chosen microphone or the default, but not a monitor that the sound server fell back to.

    On such a monitor Saywell would hear itself. Nothing tells it from one that the user made the default,
    so each default is judged as it becomes one, by what else was there.
    """

    def __init__(self) -> None:
        self._had_a_real_one = False
        self._default: tuple[str, str, bool] | None = None
        self._is_last_resort = False

    def pick(self, microphones: Sequence[Device], chosen: str | None) -> Device:
        default = _default(microphones)
        has_a_real_one = any(each.is_plugged_in and not each.is_monitor for each in microphones)
        self._had_a_real_one |= has_a_real_one
        if default and default.route != self._default:
            self._default = default.route
            made_for_it = default.is_virtual and not self._had_a_real_one
            self._is_last_resort = default.is_monitor and not (has_a_real_one or made_for_it)
        if picked := _present(microphones, chosen) or (None if self._is_last_resort else default):
            return picked
        raise _none_connected("microphone")


def pick_speaker(speakers: Sequence[Device], chosen: str | None) -> Device:
    if picked := _present(speakers, chosen) or _default(speakers):
        return picked
    raise _none_connected("speaker")


def fallback_message(kind: str, picked: Device, chosen: str | None) -> str:
    """What to tell the user if this is not the device that they chose."""
    return "" if chosen in (None, picked.name) else _FALLBACK.format(kind=kind, label=picked.label)


def cannot_open(kind: str, cause: str) -> AudioError:
    return AudioError(
        f"No {kind} could be opened ({cause}). Connect one, or choose another in Saywell's settings. "
        f"{_STILL_WORKS[kind]}"
    )


def _none_connected(kind: str) -> AudioError:
    return AudioError(
        f"No {kind} is connected. Connect one, or choose one in Saywell's settings. {_STILL_WORKS[kind]}"
    )


def is_lost(speaker: Device, speakers: Sequence[Device]) -> bool:
    """Whether this speaker has been unplugged since, so that its speech would go on in the wrong place."""
    now = next((each for each in speakers if each.name == speaker.name), None)
    if now and not (speaker.is_plugged_in and speaker.port in now.unplugged_ports):
        return False
    # A card that switches to its headphones, or a headset to its profile for calls, drops a device too.
    return not any(
        each.is_worn and each.is_plugged_in and each.card and each.card == speaker.card for each in speakers
    )


def _present(devices: Sequence[Device], name: str | None) -> Device | None:
    return next((each for each in devices if each.name == name and each.is_plugged_in), None)


def _default(devices: Sequence[Device]) -> Device | None:
    return next((each for each in devices if each.is_default), None)
