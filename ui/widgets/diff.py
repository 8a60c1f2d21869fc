"""Text with diffs in it. Only what came as a diff is coloured as one. No Qt here."""

import bisect
from collections.abc import Sequence
from dataclasses import dataclass

_TONES = {"+": "accent", "-": "danger", "@": "link"}  # as in a response's code blocks


@dataclass(frozen=True, slots=True)
class DiffText:
    text: str


Passages = Sequence[str | DiffText]  # each begins a line


@dataclass(frozen=True, slots=True)
class JoinedText:
    text: str = ""
    edges: tuple[int, ...] = ()  # where each diff starts and stops

    def tone_of_line(self, start: int) -> str:
        """The name of a colour of the theme, or nothing for ordinary text."""
        in_diff = bisect.bisect_right(self.edges, start) % 2
        return _TONES.get(self.text[start], "") if in_diff else ""

    def extends(self, earlier: "JoinedText") -> bool:
        shared = tuple(edge for edge in self.edges if edge <= len(earlier.text))
        return self.text.startswith(earlier.text) and (not earlier.text or shared == earlier.edges)


def join(passages: Passages) -> JoinedText:
    texts, edges, start = [], [], 0
    for passage in passages:
        text = passage.text if isinstance(passage, DiffText) else passage
        if isinstance(passage, DiffText):
            edges += [start, start + len(text)]
        texts.append(text)
        start += len(text) + 1
    return JoinedText("\n".join(texts), tuple(edges))
