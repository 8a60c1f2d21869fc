"""An agent's text, made fit to store and to show."""

import re
from collections.abc import Mapping

MAX_QUOTE_CHARS = 300  # a sentence or two of the agent's own
MIN_KEY_CHARS = 8  # a shorter value is a switch or a placeholder, and hiding it would garble other words
_SEARCHED_CHARS = 4_000  # an error says what it is at its start; the rest may echo the request

_KEY_NAME = re.compile(r"(KEY|TOKEN|SECRET|PASSWORD)$", re.IGNORECASE)
# An agent also has keys in files of its own, which can be known only by their looks.
_KEY_SHAPE = re.compile(r"\bsk-[\w*-]+|(?<=Bearer )\S+|(?<=key=)\S+|\b(?=[\w-]*\d)[\w-]{32,}")


def storable(text: str) -> str:
    """JSON can carry half of a surrogate pair, which UTF-8 cannot."""
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")


class Keys:
    """The secrets in an agent's environment, which it may repeat in an error or a tool's output."""

    def __init__(self, env: Mapping[str, str]) -> None:
        self._keys = [
            key for name, key in env.items() if _KEY_NAME.search(name) and len(key) >= MIN_KEY_CHARS
        ]

    def hidden(self, text: str) -> str:
        for key in self._keys:
            text = text.replace(key, "[key]")
        return text

    def quote(self, text: str) -> str:
        """The agent's words: short, on one line, and without a key."""
        plain = re.sub(r"\x1b\[[\d;?]*[A-Za-z]", "", self.hidden(text)[:_SEARCHED_CHARS])
        words = "".join(filter(str.isprintable, " ".join(_KEY_SHAPE.sub("[key]", plain).split()))).rstrip(".")
        return words if len(words) <= MAX_QUOTE_CHARS else f"{words[:MAX_QUOTE_CHARS]}…"
