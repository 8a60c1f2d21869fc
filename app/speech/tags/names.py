"""The tags that Saywell knows, as agents and chat templates write them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto

SPOKEN, QUESTION = "spoken", "question"
ANSWER = "answer"  # some models wrap their answer, or its result. Every other name marks reasoning.

_REASONING = ("thinking", "think", "thought", "reasoning", "scratchpad", "seed:think")
_ELEMENTS = (SPOKEN, QUESTION, ANSWER, *_REASONING)
_TOKENS = {  # each name's opening and closing forms
    "mistral": (["[THINK]"], ["[/THINK]"]),
    "gemma": (["<|channel>thought"], ["<channel|>"]),
    "kimi": (["◁think▷"], ["◁/think▷"]),
    "cohere": (["<|START_THINKING|>"], ["<|END_THINKING|>"]),
    "openthoughts": (["<|begin_of_thought|>"], ["<|end_of_thought|>"]),
    ANSWER: (
        ["<|START_RESPONSE|>", "<|begin_of_solution|>", "<|begin_of_box|>"],
        ["<|END_RESPONSE|>", "<|end_of_solution|>", "<|end_of_box|>"],
    ),
    "harmony": (
        ["<|channel|>analysis<|message|>", "<|channel|>commentary<|message|>"],
        ["<|end|><|start|>assistant", "<|start|>assistant", "<|channel|>final<|message|>"],
    ),
}
_ENDS_OF_TURN = (
    *("<|im_end|>", "<|eot_id|>", "<|eom_id|>", "<|endoftext|>", "<|end_of_text|>", "<|end|>", "<|return|>"),
    *("<end_of_turn>", "<turn|>", "<eos>", "</s>", "<｜end▁of▁sentence｜>"),
)
LONGEST = 200  # of a tag with its attributes, and of the tokens that end a turn


class LineKind(Enum):
    """The kind of line that a tag is on."""

    PROSE = auto()
    LIST_ITEM = auto()
    UNDER_QUOTE = auto()  # with no blank line between, so Markdown makes it part of the block quote
    LITERAL = auto()  # code, or a block quote


@dataclass(frozen=True, slots=True)
class Tag:
    name: str
    opens: bool
    written: str
    line_kind: LineKind = LineKind.PROSE
    in_sentence: bool = False  # it does not begin a sentence, nor follow the end of one


def _either(forms: Iterable[str]) -> str:
    return "|".join(map(re.escape, forms))


def _beginnings(forms: Iterable[str]) -> str:
    return _either(sorted({form[:length] for form in forms for length in range(1, len(form))}))


_FORMS = {
    form: Tag(name, opens, form)
    for name, (openings, closings) in _TOKENS.items()
    for opens, forms in ((True, openings), (False, closings))
    for form in forms
}
_NAME = _either(_ELEMENTS)
_ATTRIBUTE = r"""[ \t]+[\w:-]+ ?= ?(?:"[^"<>\n]*"|'[^'<>\n]*'|[\w-]+)"""
_ELEMENT = re.compile(rf"<(/?)({_NAME})(?:{_ATTRIBUTE})*[ \t]*>", re.IGNORECASE)
_TOKEN = re.compile(_either(_FORMS))
_UNFINISHED = re.compile(
    rf"{_beginnings(_FORMS)}|(?i:</?(?:{_beginnings(_ELEMENTS)})?|</?(?:{_NAME})(?:[ \t][^<>\n]*)?)"
)
_LAST_TOKENS = rf"(?:(?:{_either(_ENDS_OF_TURN)})\s{{0,10}}){{0,3}}"

FIRST_CHARACTER = re.compile(r"[<\[◁]")
END_OF_TURN = re.compile(rf"(?=<){_LAST_TOKENS}\Z")
POSSIBLE_END_OF_TURN = re.compile(rf"(?=<){_LAST_TOKENS}(?:{_beginnings(_ENDS_OF_TURN)})?\Z")


def tag_at(text: str, start: int) -> Tag | None:
    if found := _ELEMENT.match(text, start, start + LONGEST):
        return Tag(found[2].lower().replace("thinking", "think"), not found[1], found[0])
    found = _TOKEN.match(text, start)
    return _FORMS[found[0]] if found else None


def may_become_tag(text: str, start: int) -> bool:
    return len(text) - start < LONGEST and bool(_UNFINISHED.fullmatch(text, start))
