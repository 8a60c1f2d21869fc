"""A key with its modifiers, as a person writes it in the settings. No Qt or Xlib here."""

import string
from dataclasses import dataclass
from enum import StrEnum


class Modifier(StrEnum):
    CTRL = "ctrl"
    ALT = "alt"
    SHIFT = "shift"
    SUPER = "super"


_MODIFIERS = {modifier.value: modifier for modifier in Modifier} | {
    "control": Modifier.CTRL,
    "option": Modifier.ALT,
    "win": Modifier.SUPER,
    "meta": Modifier.SUPER,
    "cmd": Modifier.SUPER,
}
# Both tables go from a key's name here to its X11 keysym name.
_SPARE_KEYS = {f"f{number}": f"F{number}" for number in range(1, 25)} | {
    "pause": "Pause",
    "scrolllock": "Scroll_Lock",
    "insert": "Insert",
    "menu": "Menu",
    "print": "Print",
}
_TYPING_KEYS = {key: key for key in string.ascii_lowercase + string.digits} | {
    "space": "space",
    "enter": "Return",
    "tab": "Tab",
    "escape": "Escape",
    "backspace": "BackSpace",
    "delete": "Delete",
    "home": "Home",
    "end": "End",
    "pageup": "Prior",
    "pagedown": "Next",
    "up": "Up",
    "down": "Down",
    "left": "Left",
    "right": "Right",
    "`": "grave",
    "-": "minus",
    "=": "equal",
    "[": "bracketleft",
    "]": "bracketright",
    "\\": "backslash",
    ";": "semicolon",
    "'": "apostrophe",
    ",": "comma",
    ".": "period",
    "/": "slash",
}
_KEYS = _SPARE_KEYS | _TYPING_KEYS
_ALIASES = {"return": "enter", "esc": "escape", "del": "delete", "grave": "`", "spacebar": "space"}


@dataclass(frozen=True, slots=True)
class Chord:
    modifiers: frozenset[Modifier]
    key: str

    @property
    def keysym(self) -> str:
        return _KEYS[self.key]

    @property
    def names(self) -> tuple[str, ...]:
        """As on the key caps, modifiers first."""
        held = [modifier.value for modifier in Modifier if modifier in self.modifiers]
        return tuple(name.capitalize() for name in (*held, self.key))

    def __str__(self) -> str:
        return "+".join(self.names)


def parse_chord(text: str) -> Chord:
    """Read a chord such as "ctrl+alt+space", or raise ValueError saying what is wrong with it."""
    parts = ["".join(part.split()).lower() for part in text.split("+")]
    if len(parts) == 1 and parts[0] not in _KEYS:
        parts = text.lower().split() or [""]
    if not all(parts):
        raise ValueError(f'The hotkey {text!r} lacks a key. Write it like "ctrl+alt+space".')
    keys = [_ALIASES.get(part, part) for part in parts if part not in _MODIFIERS]
    for key in keys:
        if key not in _KEYS:
            raise ValueError(
                f"The hotkey {text!r} has the unknown key {key!r}. Use ctrl, alt, shift or super with a "
                "letter, a digit, f1 to f24, or a name such as space, enter or pause."
            )
    if len(keys) != 1:
        raise ValueError(
            f'The hotkey {text!r} needs exactly one key beside its modifiers, like "ctrl+alt+space".'
        )
    modifiers = frozenset(_MODIFIERS[part] for part in parts if part in _MODIFIERS)
    if keys[0] in _TYPING_KEYS and modifiers <= {Modifier.SHIFT}:
        raise ValueError(
            f"The hotkey {text!r} would take a key that every program needs. Add ctrl, alt or super."
        )
    return Chord(modifiers, keys[0])
