"""Check marks, crosses and task boxes, where they are the message and not its decoration."""

import re
import unicodedata

from saywell.audio.speakable.breaks import has_words
from saywell.audio.speakable.phrases import phrases

_CHECKS, _CROSSES, _WARNING = "✅✔✓☑", "❌✖✗✘❎☒🚫⛔", "⚠"
_MARK = re.compile(f"([{_CHECKS}{_CROSSES}{_WARNING}])\\1*")
_CROSS = re.compile(f"[{_CROSSES}]")
_TASK_BOX = re.compile(r"(?:\[([ xX])\]|☐) ")


def say_cell(text: str, language: str) -> str:
    words = phrases(language)
    if len(text) == 1 and text in _CHECKS + _CROSSES:
        return words.yes if text in _CHECKS else words.no
    if len(text) == 1 and text != _WARNING and language == "en" and unicodedata.category(text) == "So":
        return unicodedata.name(text, "").lower().removeprefix("large ")
    return say_marks(text, language, listed=True)


def say_item(text: str, language: str) -> str:
    if box := _TASK_BOX.match(text):
        words = phrases(language)
        text = f"{words.done if box[1] in ('x', 'X') else words.to_do}: {text[box.end() :]}"
    return say_marks(text, language, listed=True)


def say_marks(text: str, language: str, *, listed: bool = False) -> str:
    """Marks are named, not read as yes and no: "❌ tests failed" must not become "no tests failed"."""
    if not (listed or has_words(text)):
        return text
    words = phrases(language)
    contrasted = bool(_CROSS.search(text))

    def say(mark: re.Match[str]) -> str:
        before = text[: mark.start()].rstrip()
        at_edge = not before or mark.end() == len(text)
        if mark[1] in _CROSSES:
            name = words.cross_mark
        elif not ((listed and at_edge) or contrasted or before.endswith(":")):
            return mark[0]
        elif mark[1] in _CHECKS:
            name = words.check_mark
        else:
            name = "" if words.warning in text.lower() else words.warning
        return f", {name}, " if before or mark.end() == len(text) else f"{name.capitalize()}: "

    return _MARK.sub(say, text)
