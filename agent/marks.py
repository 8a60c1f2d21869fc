"""Sorts a reply, as it streams, into its response, reasoning, speech and question."""

import re
from dataclasses import dataclass, field, replace

from saywell.agent.rope import Rope
from saywell.agent.tags import Tag, TagScanner

_NOTHING = Rope()


@dataclass(frozen=True, slots=True)
class Marks:
    """`response` and `reasoning` cost their whole length. For each chunk, ask only for what is new."""

    written: Rope = _NOTHING
    thought: Rope = _NOTHING
    spoken: str | None = None  # the last closed block since the last tool call
    questions: tuple[str, ...] = ()
    message_start: int = 0  # where in the response the text after the last tool call begins
    scanner: TagScanner = field(default_factory=TagScanner)
    thinking: bool = False
    open_speech: Rope | None = None
    open_question: Rope | None = None

    @property
    def response(self) -> str:
        return str(self.written)

    @property
    def reasoning(self) -> str:
        return str(self.thought)

    @property
    def question(self) -> str:
        return " ".join(self.questions)

    @property
    def final_message(self) -> str:
        return self.written.after(self.message_start).strip()

    def response_change(self, before: "Marks") -> tuple[int, str] | None:
        """How many characters of the earlier response stand, and what follows them. None for no change."""
        if self.written == before.written:
            return None
        kept = len(before.written) if self.written.startswith(before.written) else 0
        return kept, self.written.after(kept)

    def new_reasoning(self, before: "Marks") -> str:
        return self.thought.after(len(before.thought))

    def feed(self, chunk: str) -> "Marks":
        return self._scan(chunk, last=False)

    def with_speech(self, text: str) -> "Marks":
        return replace(self, spoken=text.strip() or self.spoken)

    def with_question(self, text: str) -> "Marks":
        question = text.strip()
        known = not question or question in self.questions or find_words(question, self.question)
        return self if known else replace(self, questions=(*self.questions, question))

    def tool_called(self) -> "Marks":
        """A tool call ends the message before it, and voids that message's speech."""
        marks = self._end_message()
        return replace(marks, spoken=None, message_start=len(marks.written))

    def retracted(self) -> "Marks":
        kept = self.response[: self.message_start]
        questions = tuple(question for question in self.questions if question in kept)
        return Marks(_NOTHING + kept, self.thought, None, questions, self.message_start)

    def end(self) -> "Marks":
        marks = self._end_message()
        # Whatever is said must be on screen too.
        if marks.spoken and not marks.final_message:
            marks = marks._write(marks.spoken)
        response = marks.response.rstrip()
        for question in marks.questions:
            if not find_words(question, response):
                response = f"{response}\n\n{question}".lstrip()
        return replace(marks, written=_NOTHING + response)

    def _end_message(self) -> "Marks":
        marks = self._scan("", last=True)._abandon_speech()
        return replace(marks, scanner=TagScanner(), thinking=False, open_question=None)

    def _scan(self, chunk: str, last: bool) -> "Marks":
        scanner, pieces = self.scanner.feed(chunk, last=last)
        marks = replace(self, scanner=scanner)
        for piece in pieces:
            marks = marks._tag(piece) if isinstance(piece, Tag) else marks._text(piece)
        return marks

    def _text(self, text: str) -> "Marks":
        if self.thinking:
            return replace(self, thought=self.thought + text)
        marks = self
        if self.open_question is not None:
            marks = replace(self, open_question=self.open_question + text)
        if self.open_speech is not None:
            return replace(marks, open_speech=self.open_speech + text)
        return marks._write(text)

    def _write(self, text: str) -> "Marks":
        if len(self.written) == self.message_start:
            text = text.lstrip("\r\n")
            if text and self.written:
                text = f"\n\n{text}"
        return replace(self, written=self.written + text)

    def _tag(self, tag: Tag) -> "Marks":
        match tag:
            case Tag("think", opens=False) if not (self.thinking or self.thought or self.message_start):
                # Some chat templates put the opening tag in the prompt: all so far was reasoning.
                return Marks(thought=self.written, scanner=self.scanner)
            case Tag("think"):
                return replace(self, thinking=tag.opens)
            case Tag("spoken", opens=True):
                return replace(self._abandon_speech(), open_speech=_NOTHING)
            case Tag("spoken") if self.open_speech is not None:
                return replace(self.with_speech(str(self.open_speech)), open_speech=None)
            case Tag("question", opens=True):
                return replace(self, open_question=_NOTHING)
            case Tag("question") if self.open_question is not None:
                return replace(self.with_question(str(self.open_question)), open_question=None)
        return self

    def _abandon_speech(self) -> "Marks":
        """A block that never closed is no speech, and its words go on screen rather than get lost."""
        if self.open_speech is None:
            return self
        return replace(self, open_speech=None)._write(str(self.open_speech))


def read_marks(text: str) -> Marks:
    return Marks().feed(text).end()


def find_words(words: str, text: str) -> re.Match[str] | None:
    """Where `text` says `words` as sentences of their own, whatever the case, spacing and marks."""
    parts = re.findall(r"\w+", words)
    if not parts:
        return None
    sentence_start = r"(?:^|(?<=[.!?:。！？\n]))[^\w.!?:。！？\n]{0,20}"
    sentence_end = r"[^\w\s]*(?:(?<=[^\w\s,])|[ \t]*(?=\n|$))"
    return re.search(sentence_start + r"\W+".join(parts) + sentence_end, text, re.IGNORECASE)
