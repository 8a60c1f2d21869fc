"""The talk key: a hold talks, and a double tap latches until the next press."""

import math
from dataclasses import dataclass

# No one says a word within a press this short, and a second tap follows the first within this.
_TAP = 0.3
_BETWEEN_TAPS = 0.4


@dataclass(frozen=True, slots=True)
class TalkKeyState:
    held: bool = False
    latched: bool = False
    pressed_at: float = -math.inf
    tapped_at: float = -math.inf  # when the latest press ended, if it was a tap

    @property
    def down(self) -> bool:
        return self.held or self.latched

    def pressed(self, now: float) -> "TalkKeyState":
        if self.latched:
            return TalkKeyState()
        return self if self.held else TalkKeyState(held=True, pressed_at=now, tapped_at=self.tapped_at)

    def released(self, now: float) -> "TalkKeyState":
        if not self.held:
            return self
        if now - self.pressed_at >= _TAP:
            return TalkKeyState()
        return (
            TalkKeyState(latched=True)
            if self.pressed_at - self.tapped_at < _BETWEEN_TAPS
            else TalkKeyState(tapped_at=now)
        )

    def toggled(self) -> "TalkKeyState":
        return TalkKeyState(held=not self.down)
