"""Keeps an agent's keys out of what is stored and shown."""

import re
from collections.abc import Mapping

from saywell.app.system.text import SEARCHED_CHARS, quoted, without_terminal_codes

MIN_KEY_CHARS = 8  # a shorter value is a switch or a placeholder, and hiding it would garble other words

_KEY_NAME = re.compile(r"(KEY|TOKEN|SECRET|PASSWORD)$", re.IGNORECASE)
# An agent also has keys in files of its own, which can be known only by their looks.
_KEY_SHAPE = re.compile(r"\bsk-[\w*-]+|(?<=Bearer )\S+|(?<=key=)\S+|\b(?=[\w-]*\d)[\w-]{32,}")


class Redactor:
    """The secrets in an agent's environment, which it may repeat in an error or a tool's output."""

    def __init__(self, *envs: Mapping[str, str]) -> None:
        self._keys = [
            key
            for env in envs
            for name, key in env.items()
            if _KEY_NAME.search(name) and len(key) >= MIN_KEY_CHARS
        ]

    def redact(self, text: str) -> str:
        for key in self._keys:
            text = text.replace(key, "[key]")
        return text

    def redact_stream(self, text: str) -> tuple[str, str]:
        """What can be shown, and the end that must wait for more because a key may begin there."""
        text = self.redact(text)
        begun = (n for key in self._keys for n in range(1, len(key)) if text.endswith(key[:n]))
        cut = len(text) - max(begun, default=0)
        return text[:cut], text[cut:]

    def quote(self, text: str) -> str:
        """The agent's words: short, on one line, and without a key."""
        plain = without_terminal_codes(self.redact(text)[:SEARCHED_CHARS])
        return quoted(_KEY_SHAPE.sub("[key]", plain))
