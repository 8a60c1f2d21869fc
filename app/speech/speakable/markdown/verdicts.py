"""Check marks, crosses, thumbs, coloured lights and task boxes, where they carry the message."""

import re
import unicodedata

from saywell.app.speech.speakable.breaks import has_words
from saywell.app.speech.speakable.lexicon import translate

_CHECKS, _CROSSES = "✅✔✓☑", "❌✖✗✘❎☒🚫⛔🚷🙅"
# These may be decoration. Bad news and colours never are.
_MILD = dict.fromkeys(_CHECKS, "check mark") | {"👍": "thumbs up", "🆗": "OK", "⚠": "warning"}
_MILD |= {"❓": "question mark", "⏳": "hourglass"}
_TELLING = dict.fromkeys(_CROSSES, "cross mark") | {"👎": "thumbs down", "🛑": "stop sign", "🆖": "no good"}
_TELLING |= {mark: unicodedata.name(mark).lower().removeprefix("large ") for mark in "🔴🟠🟡🟢🟥🟧🟨🟩"}
_MARK = re.compile(f"([{''.join(_MILD | _TELLING)}])\\1*")
_TASK_BOX = re.compile(r"(?:\[([ xX])\]|☐) ")


def say_cell(text: str, language: str) -> str:
    if len(text) == 1 and text in _CHECKS + _CROSSES:
        return translate("yes" if text in _CHECKS else "no", language)
    if len(text) == 1 and not _MARK.match(text) and unicodedata.category(text) == "So":
        return unicodedata.name(text, "").lower().removeprefix("large ")
    return say_marks(text, language, listed=True)


def say_item(text: str, language: str) -> str:
    if box := _TASK_BOX.match(text):
        text = f"{translate('Done' if box[1] in ('x', 'X') else 'To do', language)}: {text[box.end() :]}"
    return say_marks(text, language, listed=True)


def say_marks(text: str, language: str, *, listed: bool = False) -> str:
    """Marks are named, not read as yes and no: "❌ tests failed" must not become "no tests failed"."""
    if not (listed or has_words(text)):
        return text
    is_scorecard = len(_MARK.findall(text)) > 1

    def say(mark: re.Match[str]) -> str:
        before, is_last = text[: mark.start()].rstrip(), mark.end() == len(text)
        at_edge = not before or is_last
        # "Build ✅" has no other verdict, and "Done ✅" has.
        after_label = before.endswith(":") or (is_last and re.fullmatch(r"(?![Dd]one)\w+(?<!ed)", before))
        if not (mark[1] in _TELLING or (listed and at_edge) or is_scorecard or after_label):
            return mark[0]
        name = translate((_MILD | _TELLING)[mark[1]], language)
        if mark[1] == "⚠" and name.lower() in text.lower():
            return mark[0]
        return f", {name}, " if before or is_last else f"{name.capitalize()}: "

    return _MARK.sub(say, text)
