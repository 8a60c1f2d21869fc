"""What a person is told when a hotkey does not work."""

from saywell.app.conversation.intents import Hotkey
from saywell.app.settings.chord import Chord

PURPOSES = {
    Hotkey.TALK: "Hold to talk",
    Hotkey.LISTEN: "Listen",
    Hotkey.STOP: "Stop",
    Hotkey.READ_FULL: "Read full response",
}

_CHOOSE_ANOTHER = "Choose another in the settings."
_BIND_IT_YOURSELF = "bind `saywell ctl ptt-toggle` in your desktop's own keyboard shortcuts."

# These apply to every key at once. They name none, so that the window can show one message for all.
NO_DISPLAY = f"Hotkeys need a desktop, and none could be reached. To talk by a key, {_BIND_IT_YOURSELF}"
NO_PORTAL = f"This Wayland desktop offers programs no hotkeys. To talk from any window, {_BIND_IT_YOURSELF}"
NOT_GRANTED = (
    f"The desktop did not grant Saywell its hotkeys. Try again to be asked once more, or {_BIND_IT_YOURSELF}"
)
NOT_INSTALLED = (
    "The desktop did not grant Saywell its hotkeys. It may give them only to programs that have a menu "
    f"entry, which Saywell adds to ~/.local/share/applications as it starts. Or {_BIND_IT_YOURSELF}"
)
WITHDRAWN = "The desktop took the hotkeys away. Saywell is asking for them again."
LOST_DISPLAY = "The hotkeys lost their display. Try again to get them back."
FAILED = "The hotkeys failed, and the log has the cause. Try again to get them back."
SILENT = "The desktop does not answer when asked for hotkeys. Log out and in again."

# These end the sentence that `refused` begins.
TAKEN = "is taken by another program"
TAKEN_BY_MACOS = "is one of macOS's own keyboard shortcuts"
NO_SUCH_KEY = "needs a key that this keyboard layout lacks"


def refused(hotkey: Hotkey, chord: Chord, reason: str) -> str:
    return f"{chord}, the hotkey for {PURPOSES[hotkey]}, {reason}. {_CHOOSE_ANOTHER}"


def bound_twice(hotkey: Hotkey, chord: Chord, first: Hotkey) -> str:
    return refused(hotkey, chord, f"is already the one for {PURPOSES[first]}")


def unassigned(hotkey: Hotkey) -> str:
    return (
        f"The desktop has given no keys to {PURPOSES[hotkey]}. "
        "Set them in its own keyboard settings, or choose another hotkey in Saywell's."
    )
