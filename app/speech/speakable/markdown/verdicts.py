"""Names check marks, crosses, boxes and coloured lights where they carry the message."""

import re
import unicodedata

from saywell.app.speech.speakable.breaks import has_words
from saywell.app.speech.speakable.lexicon import CUES, MILD_VERDICTS, VERDICTS, translate

LABEL_WORDS = 4  # a mark beside so few words is all that is said of them

_NAMES = MILD_VERDICTS | VERDICTS
_MARK = re.compile(f"([{''.join(_NAMES)}])\\1*")
_TASK_BOX = re.compile(r"\[([ xX~/-])\](?: |$)")
_GOOD_NEWS = re.compile(rf"{CUES['good_news']}\b|\w\wed\b")


def say_cell(text: str, language: str) -> str:
    text = {"×": "✗", "?": "❓"}.get(text, text)
    if answer := {"check mark": "yes", "cross mark": "no"}.get(_NAMES.get(text, "")):
        return translate(answer, language)
    if len(text) == 1 and text not in _NAMES and unicodedata.category(text) == "So":
        return unicodedata.name(text, "").lower().removeprefix("large ").removeprefix("heavy ")
    return say_marks(text, language, listed=True)


def say_marks(text: str, language: str, *, listed: bool = False) -> str:
    """Marks are named, not read as yes and no: "❌ tests failed" must not become "no tests failed"."""
    if box := _TASK_BOX.match(text):
        state = translate({"x": "Done", " ": "To do"}.get(box[1].lower(), "Not done"), language)
        text = ": ".join(filter(None, (state, text[box.end() :])))
    if not (listed or has_words(text)):
        return text
    is_scorecard, marks_lead = len(_MARK.findall(text)) > 1, _MARK.match(text)

    def say(mark: re.Match[str]) -> str:
        before, after = text[: mark.start()].rstrip(), text[mark.end() :].strip(" .")
        name, beside = translate(_NAMES[mark[1]], language), before or after
        # "Build ✅" has no other verdict, and "Done ✅" has.
        is_label = len(beside.split()) <= LABEL_WORDS and not _GOOD_NEWS.search(beside)
        is_needed = (
            is_scorecard or before.endswith((":", "?")) or (not (before and after) and (listed or is_label))
        )
        if mark[1] in MILD_VERDICTS and (not is_needed or name.lower() in text.lower()):
            return mark[0]
        if not (marks_lead and after):
            return f", {name}, "
        return f"{before and '; '}{name[0].upper()}{name[1:]}: "

    return _MARK.sub(say, text)
