"""What every adapter says when a device does not open."""

from saywell.app.ports.audio import AudioError

_STILL = {"microphone": "Typing still works.", "speaker": "Answers are still shown."}


def cannot_open(kind: str, cause: str) -> AudioError:
    return AudioError(
        f"No {kind} could be opened ({cause}). Connect one, or choose another in Saywell's settings. "
        f"{_STILL[kind]}"
    )
