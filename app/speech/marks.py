"""Sorts a reply, as it streams, into its response, reasoning, speech and questions."""

import re
from dataclasses import dataclass, field, replace

from saywell.app.ports.agent import Text
from saywell.app.speech.rope import Rope
from saywell.app.speech.tags.blocks import Pairing
from saywell.app.speech.tags.names import QUESTION, SPOKEN, Tag
from saywell.app.speech.tags.scanner import ReasoningText, TagScanner

# No one can answer more by ear. The rest are on screen.
MOST_QUESTIONS = 8
MOST_QUESTION_CHARS = 2000

_NOTHING = Rope()


@dataclass(frozen=True, slots=True)
class Marks:
    """A reply so far. `response` copies all of it, so for a chunk ask only for the change."""

    written: Rope = _NOTHING
    thought: Rope = _NOTHING
    speech: str | None = None  # the last block since the last tool call that is known to be the agent's own
    questions: tuple[str, ...] = ()
    more_questions: bool = False  # the reply has more questions than can be spoken
    message_start: int = 0  # where in the response the latest message begins
    has_calls: bool = False
    block_left_open: bool = False  # the latest message ended inside a speech block or a question
    scanner: TagScanner = field(default_factory=TagScanner)
    pairing: Pairing = field(default_factory=Pairing)

    @property
    def response(self) -> str:
        return str(self.written)

    @property
    def spoken(self) -> str | None:
        """The speech, were the reply to end here."""
        return self.pairing.speech or self.speech

    @property
    def question(self) -> str:
        return " ".join(self.questions)

    @property
    def final_message(self) -> str:
        return self.written.after(self.message_start).strip()

    @property
    def earlier_messages(self) -> str:
        return str(self.written.before(self.message_start))

    def response_change(self, before: "Marks") -> tuple[int, str] | None:
        """How many characters of the earlier response stand, and what follows them. None for no change."""
        if self.written == before.written:
            return None
        kept = len(before.written) if self.written.startswith(before.written) else before.message_start
        return kept, self.written.after(kept)

    def new_reasoning(self, before: "Marks") -> str:
        return self.thought.after(len(before.thought))

    def feed(self, chunk: str) -> "Marks":
        return self._scan(chunk, last=False)

    def with_text(self, piece: Text) -> "Marks":
        """Adds text. A new message that finishes a sentence, as after a token limit, continues the last."""
        if not piece.new_message:
            return self.feed(piece.text)
        ended = self.flushed()
        last = ended.written.after(max(ended.message_start, len(ended.written) - 2)).rstrip()[-1:]
        if (last.isalnum() or last == ",") and piece.text.lstrip()[:1].islower():
            return self.feed(piece.text)
        return replace(ended, message_start=len(ended.written)).feed(piece.text)

    def with_speech(self, text: str) -> "Marks":
        marks = self._pair([], last=bool(self.pairing.closing))
        return replace(marks, speech=text.strip() or marks.speech)

    def with_question(self, text: str) -> "Marks":
        marks = self._pair([], last=bool(self.pairing.closing))._asking(text)
        return marks._write(f"\n\n{text}\n\n") if marks.more_questions else marks

    def tool_called(self) -> "Marks":
        """A tool call ends the message before it, and voids that message's speech."""
        marks = self.flushed()
        return replace(marks, speech=None, message_start=len(marks.written), has_calls=True)

    def retracted(self) -> "Marks":
        """Drops the latest message."""
        kept = self.written.before(self.message_start)
        questions = tuple(question for question in self.questions if question in str(kept))
        more = self.more_questions and questions == self.questions
        return Marks(kept, self.thought, None, questions, more, self.message_start, self.has_calls)

    def flushed(self) -> "Marks":
        """Releases all that was held back, since no more of the message will come."""
        marks = self._scan("", last=True)
        return replace(
            marks, block_left_open=marks.pairing.left_open, scanner=TagScanner(), pairing=Pairing()
        )

    def end(self) -> "Marks":
        marks = self.flushed()
        # Whatever is said must be on screen too.
        if marks.speech and not marks.final_message:
            marks = marks._write(marks.speech)
        response = marks.response.rstrip()
        for question in marks.questions:
            if not (question in response or find_words(question, response)):
                response = f"{response}\n\n{question}".lstrip()
        return replace(marks, written=_NOTHING + response)

    def _scan(self, chunk: str, last: bool) -> "Marks":
        scanner, pieces = self.scanner.feed(chunk, last=last)
        marks, run = replace(self, scanner=scanner), list[str | Tag]()
        for piece in pieces:
            if isinstance(piece, ReasoningText):
                marks = replace(marks, thought=marks.thought + piece.text)
            elif isinstance(piece, Tag) and piece.name not in (SPOKEN, QUESTION):
                marks, run = marks._pair(run, last=True)._as_reasoning(), []
            else:
                run.append(piece)
        return marks._pair(run, last=last)

    def _as_reasoning(self) -> "Marks":
        thought = self.thought + self.written.after(self.message_start)
        return replace(self.retracted(), thought=thought, scanner=self.scanner)

    def _pair(self, pieces: list[str | Tag], last: bool) -> "Marks":
        pairing, parts = self.pairing.feed(pieces, last=last)
        marks, shown = replace(self, pairing=pairing), []
        for part in parts:
            if isinstance(part, str):
                shown.append(part)
            elif part.name == QUESTION:
                shown.append(part.words)
                marks = marks._asking(part.words)
            else:
                marks = replace(marks, speech=part.words.strip() or marks.speech)
                for question in part.questions:
                    marks = marks._asking(question)
        return marks._write("".join(shown))

    def _asking(self, text: str) -> "Marks":
        question = text.strip()
        if self.more_questions or not question or question in self.questions:
            return self
        if len(question) <= MOST_QUESTION_CHARS and find_words(question, self.question):
            return self
        if len(self.questions) == MOST_QUESTIONS or len(self.question) + len(question) > MOST_QUESTION_CHARS:
            return replace(self, more_questions=True)
        return replace(self, questions=(*self.questions, question))

    def _write(self, text: str) -> "Marks":
        if len(self.written) == self.message_start:
            text = text.lstrip("\r\n")
            if text and self.written:
                text = f"\n\n{text}"
        return replace(self, written=self.written + text)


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
