"""Tells a microphone that gives only zeros from one in a quiet room. No thread or clock."""

# A headset with a noise gate gives exact zeros too, so one that has ever given sound is not reported.
_NEVER_ANY_SOUND = 5.0
# A shorter press may be a tap, with nothing said.
_WHOLE_PRESS = 1.0


class SilenceDetector:
    def __init__(self) -> None:
        self.is_silent = False
        self._has_given_sound: set[str] = set()
        self._name = ""
        self._zeros = 0.0
        self._silent_press: float | None = None
        self._key_down = False

    def start(self, name: str) -> None:
        """A stream has opened on the microphone of this name."""
        self._name, self._zeros, self.is_silent = name, 0.0, False

    def key(self, *, down: bool) -> None:
        if down != self._key_down:
            self.is_silent |= (self._silent_press or 0.0) >= _WHOLE_PRESS
            self._key_down, self._silent_press = down, 0.0 if down else None

    def hear(self, seconds: float, *, any_sound: bool) -> None:
        if any_sound:
            self._has_given_sound.add(self._name)
            self.is_silent, self._silent_press = False, None
            return
        self._zeros += seconds
        if self._silent_press is not None:
            self._silent_press += seconds
        self.is_silent |= self._name not in self._has_given_sound and self._zeros >= _NEVER_ANY_SOUND
