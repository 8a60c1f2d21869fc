"""Lines in a few styles. A style comes from what the text is, never from what it says. No Qt here."""

import bisect
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum


class TextStyle(Enum):
    """The names of the theme's colours for the text, and for behind it."""

    PLAIN = "text", ""
    MUTED = "muted", ""
    HEADING = "link", ""
    ADDED = "added", "added_soft"
    REMOVED = "danger", "removed_soft"

    def __init__(self, color: str, background: str) -> None:
        self.color, self.background = color, background


StyledText = tuple[TextStyle, str]
Passages = Sequence[StyledText]  # each begins a line


@dataclass(frozen=True, slots=True)
class JoinedText:
    text: str = ""
    styles: tuple[tuple[int, TextStyle], ...] = ()  # each with where it starts

    def style_at(self, position: int) -> TextStyle:
        return self.styles[bisect.bisect_right(self.styles, position, key=lambda run: run[0]) - 1][1]

    def extends(self, earlier: "JoinedText") -> bool:
        """With nothing but more of its last passage."""
        return not earlier.text or (self.text.startswith(earlier.text) and self.styles == earlier.styles)


def join(passages: Passages) -> JoinedText:
    styles, start = [], 0
    for style, text in passages:
        styles.append((start, style))
        start += len(text) + 1
    return JoinedText("\n".join(text for _, text in passages), tuple(styles))
