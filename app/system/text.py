"""Text from an agent, a tool or a server, made fit to store and to show."""

import codecs
import json
import re
from collections.abc import Iterable

MAX_RESULT_CHARS = 100_000  # a long file or page; more would swamp the journal, the window and the model
MAX_QUOTE_CHARS = 300  # a sentence or two of the other side's own
MIN_SECRET_CHARS = 4  # a shorter key is a placeholder, and hiding it would garble every word
SEARCHED_CHARS = 4_000  # an error says what it is at its start; the rest may echo the request

_TERMINAL_CODES = re.compile(
    r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[\x00-\x08\x0e-\x1f]"
)


def without_terminal_codes(text: str) -> str:
    """Such as those for colours, links and moving the cursor."""
    return _TERMINAL_CODES.sub("", text)


def storable(text: str) -> str:
    """Replaces any half of a surrogate pair, which JSON can carry and UTF-8 cannot."""
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")


class StreamedText:
    """A text that is made storable piece by piece, though a surrogate pair may be split between two."""

    def __init__(self) -> None:
        self._decoder = codecs.getincrementaldecoder("utf-16-le")("replace")
        self._pieces: list[str] = []

    def add(self, piece: str) -> str:
        """Returns what the text has gained."""
        self._pieces.append(self._decoder.decode(piece.encode("utf-16-le", "surrogatepass")))
        return self._pieces[-1]

    def __str__(self) -> str:
        return "".join(self._pieces)


def where_to_cut(text: str, breaks: Iterable[re.Pattern[str]], longest: int) -> int:
    """After the last break of the best kind that leaves a piece of at least a third of `longest`."""
    ends = ([found.end() for found in each.finditer(text, longest // 3, longest)] for each in breaks)
    return next((found[-1] for found in ends if found), longest)


def tool_output(output: str) -> str:
    """A tool's result, made storable. A long one loses its middle, since a test run's verdict comes last."""
    if len(output) > MAX_RESULT_CHARS:
        half, note = MAX_RESULT_CHARS // 2, f"[Cut here: the result had {len(output):,} characters.]"
        output = f"{output[:half]}\n{note}\n{output[-half:]}"
    return storable(output)


def quoted(text: str, key: str | None = None) -> str:
    """The other side's words for an error message: short, on one line, and without the key."""
    if key and len(key) >= MIN_SECRET_CHARS:
        text = text.replace(key, "[key]")
    words = "".join(filter(str.isprintable, " ".join(text[:SEARCHED_CHARS].split()))).rstrip(".")
    return words if len(words) <= MAX_QUOTE_CHARS else f"{words[:MAX_QUOTE_CHARS]}…"


def error_message(body: str | bytes) -> str | None:
    """The words in a server's error, in any of the usual shapes. None when it is not JSON."""
    try:
        return error_words(json.loads(body))
    except (ValueError, RecursionError):
        return None


def error_words(error: object) -> str:
    match error:
        case str():
            return error
        case [first, *_]:
            return error_words(first)
        case dict():
            keys = ("error", "message", "detail", "msg", "code")
            return next(filter(None, (error_words(error.get(key)) for key in keys)), "")
        case _:
            return ""
