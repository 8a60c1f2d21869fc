"""Sorts a reply, as it streams, into its response, reasoning, speech and question."""

import re
from dataclasses import dataclass, replace
from itertools import groupby

from saywell.agent.tags import Piece, Tag, TagScanner


@dataclass(frozen=True, slots=True)
class Marks:
    response: str = ""
    reasoning: str = ""
    spoken: str | None = None  # the last closed block since the last tool call
    questions: tuple[str, ...] = ()
    message_start: int = 0  # where in the response the text after the last tool call begins
    scanner: TagScanner = TagScanner()  # noqa: RUF009 (it is frozen)
    thinking: bool = False
    open_speech: str | None = None
    open_question: str | None = None

    @property
    def question(self) -> str:
        return " ".join(self.questions)

    @property
    def final_message(self) -> str:
        return self.response[self.message_start :].strip()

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
        return replace(marks, spoken=None, message_start=len(marks.response))

    def retracted(self) -> "Marks":
        kept = self.response[: self.message_start]
        questions = tuple(question for question in self.questions if question in kept)
        return Marks(kept, self.reasoning, None, questions, self.message_start)

    def end(self) -> "Marks":
        marks = self._end_message()
        # Whatever is said must be on screen too.
        if marks.spoken and not marks.final_message:
            marks = marks._write(marks.spoken)
        for question in marks.questions:
            if not find_words(question, marks.response):
                marks = replace(marks, response=f"{marks.response.rstrip()}\n\n{question}".lstrip())
        return replace(marks, response=marks.response.rstrip())

    def _end_message(self) -> "Marks":
        marks = self._scan("", last=True)._abandon_speech()
        return replace(marks, scanner=TagScanner(), thinking=False, open_question=None)

    def _scan(self, chunk: str, last: bool) -> "Marks":
        scanner, pieces = self.scanner.feed(chunk, last=last)
        marks = replace(self, scanner=scanner)
        for piece in _join_text(pieces):
            marks = marks._tag(piece) if isinstance(piece, Tag) else marks._text(piece)
        return marks

    def _text(self, text: str) -> "Marks":
        if self.thinking:
            return replace(self, reasoning=self.reasoning + text)
        marks = self
        if self.open_question is not None:
            marks = replace(self, open_question=self.open_question + text)
        if self.open_speech is not None:
            return replace(marks, open_speech=self.open_speech + text)
        return marks._write(text)

    def _write(self, text: str) -> "Marks":
        if len(self.response) == self.message_start:
            text = text.lstrip("\r\n")
            if text and self.response:
                text = f"\n\n{text}"
        return replace(self, response=self.response + text)

    def _tag(self, tag: Tag) -> "Marks":
        match tag:
            case Tag("think", opens=False) if not (self.thinking or self.reasoning or self.message_start):
                # Some chat templates put the opening tag in the prompt: all so far was reasoning.
                return Marks(reasoning=self.response, scanner=self.scanner)
            case Tag("think"):
                return replace(self, thinking=tag.opens)
            case Tag("spoken", opens=True):
                return replace(self._abandon_speech(), open_speech="")
            case Tag("spoken") if self.open_speech is not None:
                return replace(self.with_speech(self.open_speech), open_speech=None)
            case Tag("question", opens=True):
                return replace(self, open_question="")
            case Tag("question") if self.open_question is not None:
                return replace(self.with_question(self.open_question), open_question=None)
        return self

    def _abandon_speech(self) -> "Marks":
        """A block that never closed is no speech, and its words go on screen rather than get lost."""
        if self.open_speech is None:
            return self
        return replace(self, open_speech=None)._write(self.open_speech)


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


def _join_text(pieces: list[Piece]) -> list[Piece]:
    """One string for each run of text, so that the response is copied once per chunk, not once per line."""
    joined: list[Piece] = []
    for is_text, run in groupby(pieces, lambda piece: isinstance(piece, str)):
        same = list(run)
        joined.extend(["".join(map(str, same))] if is_text else same)
    return joined
