"""Pairs tags into speech blocks and questions. A pair that is part of a sentence is text, tags and all."""

from dataclasses import dataclass, field, replace

from saywell.app.speech.tags.names import QUESTION, SPOKEN, LineKind, Tag

LONGEST = 5000  # some five minutes of talk: a longer block is a report in the wrong place


@dataclass(frozen=True, slots=True)
class TaggedText:
    name: str
    words: str  # without the tags of a question inside a speech block
    questions: tuple[str, ...] = ()  # those inside a speech block


@dataclass(slots=True)
class Pairing:
    """Holds a block back until what follows shows whether it is the agent's own. `feed` returns a copy."""

    opening: Tag | None = None
    content: tuple[str | Tag, ...] = ()
    length: int = 0
    closing: Tag | None = None
    gap: str = ""  # the white space since the closing tag
    shown_open: frozenset[str] = frozenset()  # names whose opening tag is text, as its closing tag will be
    left_open: bool = False  # the latest block never closed
    out: list[str | TaggedText] = field(default_factory=list)

    @property
    def speech(self) -> str:
        """The words of a closed block, which are the speech unless a sentence goes on after it."""
        closed = self.opening and self.closing and self.opening.name == SPOKEN
        return self._block(SPOKEN).words.strip() if closed else ""

    def feed(
        self, pieces: list[str | Tag], *, last: bool = False
    ) -> tuple["Pairing", list[str | TaggedText]]:
        pairing = replace(self, out=[])
        for piece in pieces:
            pairing._take(piece)
        while last and (pairing.opening or pairing.closing):
            pairing._release("")
        return replace(pairing, out=[]), pairing.out

    def _take(self, piece: str | Tag) -> None:
        if isinstance(piece, Tag):
            self._take_tag(piece)
        elif self.closing:
            text = piece.lstrip()
            self.gap += piece[: len(piece) - len(text)]
            if text or len(self.gap) > LONGEST:
                self._release(text[:1] if len(self.gap) <= LONGEST else "")
                self.out.append(text)
        elif self.opening:
            self._hold(piece, len(piece))
        else:
            self.out.append(piece)

    def _take_tag(self, tag: Tag) -> None:
        opening = self.opening
        if self.closing or (opening and tag.opens and (opening.name, tag.name) != (SPOKEN, QUESTION)):
            self._release("")
            self._take_tag(tag)
        elif opening and tag.name != opening.name:
            self._hold(tag, len(tag.written))
        elif not tag.opens:
            self.closing = tag
        elif tag.name == SPOKEN and tag.line_kind in (LineKind.LIST_ITEM, LineKind.LITERAL):
            self._show(tag)
        else:
            self.opening = tag

    def _hold(self, piece: str | Tag, length: int) -> None:
        if isinstance(piece, str) and self.content and isinstance(held := self.content[-1], str):
            self.content, piece = self.content[:-1], held + piece
        self.content, self.length = (*self.content, piece), self.length + length
        if self.length > LONGEST:
            self._release("")

    def _release(self, following: str) -> None:
        """`following` is the next character but white space; empty before a tag, and at the end."""
        opening, content, closing, gap = self.opening, self.content, self.closing, self.gap
        own = closing is not None and self._is_own(opening or closing, following)
        if opening and own:
            self.left_open = False
            self.out.append(self._block(opening.name))
        self.opening, self.content, self.length, self.closing, self.gap = None, (), 0, None, ""
        if opening and not closing:  # a tag that never closed marks nothing, and its words are kept
            if opening.in_sentence or _begins_in_mid_sentence(content):
                self._show(opening)
            self.left_open = opening.name not in self.shown_open
            for piece in content:
                self._take(piece)
        elif not own:
            for piece in filter(None, (opening, *content, closing)):
                self._show(piece)
        self.out.append(gap)

    def _is_own(self, first: Tag, following: str) -> bool:
        next_word = "" if "\n" in self.gap else following
        if next_word.islower() or next_word in (",", ";"):
            return False
        if not first.opens:  # a closing tag that is left over
            return not (
                first.in_sentence or first.line_kind is not LineKind.PROSE or first.name in self.shown_open
            )
        if self.closing and self.closing.in_sentence and _begins_in_mid_sentence(self.content):
            return False
        if first.line_kind is LineKind.UNDER_QUOTE or (first.in_sentence and first.name == SPOKEN):
            return not following  # the agent's own speech ends its message
        if first.name == QUESTION and first.in_sentence:
            goes_on = next_word in (".", "。", "，") or (next_word.isalpha() and not next_word.isupper())
            return not goes_on and any(map(str.isalnum, self._block(QUESTION).words))
        return True

    def _show(self, piece: str | Tag) -> None:
        if isinstance(piece, Tag):
            self.shown_open = (self.shown_open - {piece.name}) | ({piece.name} if piece.opens else set())
        self.out.append(piece.written if isinstance(piece, Tag) else piece)

    def _block(self, name: str) -> TaggedText:
        inner = Pairing().feed(list(self.content), last=True)[1]
        words = "".join(part.words if isinstance(part, TaggedText) else part for part in inner)
        return TaggedText(name, words, tuple(part.words for part in inner if isinstance(part, TaggedText)))


def _begins_in_mid_sentence(content: tuple[str | Tag, ...]) -> bool:
    """Whether the words read as the rest of a sentence whose subject is the tag."""
    start = content[0][:2] if content and isinstance(content[0], str) else ""
    return start.startswith((",", ";")) or (start.startswith(" ") and start.islower())
