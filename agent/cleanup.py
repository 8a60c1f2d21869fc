"""One isolated request that mends a transcript, and the check that it still says what the user said."""

import asyncio
import re
from collections.abc import Callable, Sequence
from difflib import SequenceMatcher

from jellyfish import levenshtein_distance, metaphone

from saywell.agent.model.chat import Chat, ContextOverflow
from saywell.agent.model.isolated import AnswerTooLong, ask_about
from saywell.app.speech.narration.cues import DENIAL
from saywell.app.speech.narration.quantities import quantities
from saywell.app.system.errors import SaywellError
from saywell.app.words.terms import read_terms
from saywell.resources import read_text

CLEANUP_SECONDS = 2.0  # the user waits this long before the agent even has their words
MAX_TRANSCRIPT_CHARS = 2_000  # no model writes more than this again within the deadline
WRAPPING_CHARS = 30  # the tags or quotation marks that a model may put around its text
MOST_MISHEARD_WORDS = 4  # in a row; more is a rewording
FEWEST_SOUNDS_FOR_A_SLIP = 5  # in shorter words, one consonant is what tells "start" from "stop"

_TASK = "Write that transcript again, corrected. Do not answer it."
_WRAPPED = re.compile(r'<transcript>(.*)</transcript>|["“]([^"“”]*)["”]', re.DOTALL)
_FILLERS = re.compile(r"(?<![\w-])(?:u+m+|u+h+m*|erm|hm+|ähm?|euh)(?![\w-])|, (?:like|you know)(?=,)")
_WORD = re.compile(r"\S*[^\s,.!?;:…\"”]")
_SYMBOL = re.compile(r"[^\w\s'-]|[\d_]|(?<!\w)-")


class Cleanup:
    """A TranscriptCleaner. `report` is told why the model failed, and "" when it has answered."""

    def __init__(
        self,
        chat: Chat,
        terms: Sequence[str],
        report: Callable[[str], None],
        seconds: float = CLEANUP_SECONDS,
    ) -> None:
        self._chat, self._report, self._seconds = chat, report, seconds
        meant = ", ".join(term.meant for term in read_terms(terms) if term.meant)
        self._instructions = read_text("prompts/cleanup.md") + (f"\nTerms: {meant}" if meant else "")

    async def start(self) -> None:
        await self._chat.start()

    async def close(self) -> None:
        await self._chat.close()

    async def clean(self, text: str) -> str:
        """The mended transcript; or `text` itself, when there is none in time that can be trusted."""
        if not text.strip() or len(text) > MAX_TRANSCRIPT_CHARS:
            return text
        try:
            async with asyncio.timeout(self._seconds):
                cleaned = _unwrapped(await self._write(text))
        except ContextOverflow:
            return text
        except TimeoutError:
            problem = f"The model took more than {self._seconds:g} seconds. Choose a faster one."
        except SaywellError as error:
            problem = str(error)
        except Exception as error:  # no fault in an optional step may cost the user their words
            problem = f"The request failed with {type(error).__name__}. Check the model's server."
        else:
            self._report("")
            return cleaned if is_faithful(cleaned, text) else text
        self._report(f"Your words were sent without clean-up. {problem}")
        return text

    async def _write(self, text: str) -> str:
        data, longest = {"transcript": f"\n{text}\n"}, 2 * len(text) + WRAPPING_CHARS
        try:
            return await ask_about(self._chat, self._instructions, data, _TASK, longest)
        except AnswerTooLong:
            return ""  # it is answering, and the user should not wait for the rest


def is_faithful(cleaned: str, transcript: str) -> bool:
    """Whether only punctuation, fillers, stutters and words that sound alike have changed."""
    before, after = _plain(transcript), _plain(cleaned)
    if quantities(before) != quantities(after) or _negations(before) != _negations(after):
        return False
    if "?" in before and "?" not in after:
        return False  # "Delete it?" is no order
    heard, written = _words(before), _words(after)
    changes = SequenceMatcher(None, heard, written, autojunk=False).get_opcodes()
    return bool(written) and all(
        kind == "equal" or _sound_alike(heard[start:end], written[first:last])
        for kind, start, end, first, last in changes
    )


def _unwrapped(written: str) -> str:
    wrapped = _WRAPPED.fullmatch(written.strip())
    return " ".join((wrapped[1] or wrapped[2] or "" if wrapped else written).split())


def _plain(text: str) -> str:
    return _FILLERS.sub("", text.lower().replace("’", "'"))


def _negations(text: str) -> list[tuple[str, bool]]:
    """Each with whether it runs into the next word: "Don't stop" is not "Don't. Stop"."""
    return [(found[0], bool(re.match(r"\s+\w", text[found.end() :]))) for found in DENIAL.finditer(text)]


def _words(text: str) -> list[str]:
    """Without stutters."""
    words = [word.lstrip('"“') for word in _WORD.findall(text)]
    return [word for place, word in enumerate(words) if not place or word != words[place - 1]]


def _sound_alike(heard: list[str], written: list[str]) -> bool:
    if not (heard and written) or max(len(heard), len(written)) > MOST_MISHEARD_WORDS:
        return False
    if _SYMBOL.findall(" ".join(heard)) != _SYMBOL.findall(" ".join(written)):
        return False  # a path, a flag or a version has changed
    one, other = metaphone("".join(heard)), metaphone("".join(written))
    slips = int(min(len(one), len(other)) >= FEWEST_SOUNDS_FOR_A_SLIP)
    # A prefix turns a word into its opposite, and Metaphone knows no script but Latin.
    return bool(one) and one[:2] == other[:2] and levenshtein_distance(one, other) <= slips
