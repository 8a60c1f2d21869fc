"""The window's labels, and the formatting of its times, sizes and untrusted text. No Qt here."""

import functools
import html
import re
import unicodedata
from dataclasses import replace
from datetime import date, datetime

from saywell.app.conversation.intents import Switch
from saywell.app.conversation.turns import Origin, Source
from saywell.app.conversation.updates import Activity, Discretion, Status

ACTIVITIES = {
    Activity.IDLE: "Ready",
    Activity.LISTENING: "Listening",
    Activity.HEARING: "Hearing you",
    Activity.TRANSCRIBING: "Transcribing",
    Activity.WORKING: "Working",
    Activity.ASKING: "Needs your answer",
    Activity.SPEAKING: "Speaking",
}
ORIGINS = {
    Origin.VOICE: "You said",
    Origin.TYPED: "You typed",
    Origin.WAKE: "From background work",
    Origin.AGENT: "From the agent, between turns",
    Origin.TERMINAL: "In its terminal",
    Origin.NOTIFY: "Notification",
    Origin.ASK: "Another program asks",
}
SOURCES = {
    Source.AUTHORED: "Written by the agent to be spoken",
    Source.VERBATIM: "The response, word for word",
    Source.QUOTED: "Sentences quoted from the response",
    Source.REPHRASED: "Rephrased by the narrator",
    Source.NOTICE: "A fixed notice, not a summary",
}

_NOT_PLAIN_ASCII = re.compile(r"[^\n -~]")
# Letters and marks by category, which nevertheless draw nothing.
_BLANK = re.compile(
    r"[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\ufe00-\ufe0f\uffa0\ufffc\U000e0100-\U000e01ef]"
)
_UNSENDABLE = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff]")


def is_paused(status: Status) -> bool:
    resting = status.activity in (Activity.IDLE, Activity.LISTENING, Activity.SPEAKING)
    return resting and bool(status.playback and status.playback.paused)


def activity(status: Status) -> str:
    if status.latched:
        return "Key latched"
    if is_paused(status):
        return "Paused"
    if status.activity is Activity.IDLE and status.discretion:
        return "Suspended"
    if status.activity is Activity.LISTENING and status.wake_word:
        return f"Listening for “{status.wake_word}”"
    return ACTIVITIES[status.activity]


def microphone(status: Status) -> str:
    if status.microphone_open:
        return "Microphone open"
    return "Muted" if Switch.MUTE in status.switches else "Microphone closed"


def tray_tooltip(status: Status) -> str:
    """Only the window's own words, since a panel may read markup, and is there for anyone to see."""
    return f"{activity(replace(status, wake_word=''))} · {microphone(status)}"


def discretion(status: Status) -> str:
    if not status.discretion:
        return ""
    locked = Discretion.LOCKED in status.discretion
    why = "the screen is locked" if locked else "another program uses the microphone"
    if Switch.LISTEN in status.switches:
        return f"Listening is suspended while {why}. Automatic speech is held."
    return f"Automatic speech is held while {why}."


def is_hands_free(status: Status) -> bool:
    return Switch.LISTEN in status.switches and not status.discretion


def voice_cannot_answer(status: Status) -> str:
    """Why not, for a request or a question. Empty when it can."""
    if Switch.MUTE in status.switches:
        return "Muted: your voice cannot answer this."
    if is_hands_free(status) and not status.microphone_open:
        return "The microphone is not working: your voice cannot answer this."
    return ""


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def clipped(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[:limit].rstrip() + "…"


def preview(text: str, limit: int) -> str:
    """The start of `text`, on one line."""
    return " ".join(_UNSENDABLE.sub(" ", clipped(text, limit)).split())


def tooltip(text: str) -> str:
    """Qt guesses whether a tooltip is HTML, so the only safe one is HTML for certain."""
    return f"<qt>{html.escape(text)}</qt>"


def moment(seconds: float) -> str:
    then, today = datetime.fromtimestamp(seconds), date.today()
    if then.year != today.year:
        return f"{then.day} {then:%b %Y}"
    return f"{then:%H:%M}" if then.date() == today else f"{then.day} {then:%b, %H:%M}"


def utf16_length(text: str) -> int:
    """Qt's positions count in these units, where an emoji takes two."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def size(count: int) -> str:
    if count >= 1e9:
        return f"{count / 1e9:.1f} GB"
    return f"{count / 1e6:.0f} MB" if count >= 1e6 else f"{count / 1e3:.0f} kB"


def revealed(text: str) -> str:
    """Names each character that would be invisible or would reorder its neighbours."""
    return _NOT_PLAIN_ASCII.sub(lambda found: _revealed(found[0]), text)


@functools.lru_cache(maxsize=4096)
def _revealed(character: str) -> str:
    if character == "\t":
        return "⇥\t"
    if unicodedata.category(character)[0] in "CZ" or _BLANK.match(character):
        return f"⟨U+{ord(character):04X}⟩"
    return character
