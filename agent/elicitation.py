"""Elicitation, as MCP and ACP share it: a flat JSON Schema becomes questions, and the answers its content."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

from pydantic import AliasPath, BaseModel, Field, ValidationError, model_validator

from saywell.app.conversation.questions import (
    FormOutcome,
    OwnWords,
    Question,
    QuestionForm,
    QuestionOption,
    UserAnswer,
)
from saywell.app.ports.agent import AskUser
from saywell.app.system.text import storable

# No one would sit through more, and each is drawn and spoken.
MAX_QUESTIONS = 50
MAX_OPTIONS = 300
MAX_QUESTION_CHARS = 10_000

_YES_AND_NO = (QuestionOption("Yes"), QuestionOption("No"))
_FORMATS = {
    "email": "An email address.",
    "uri": "A web address.",
    "date": "A date, written as 2027-01-31.",
    "date-time": "A date and time, written as 2027-01-31T09:30:00Z.",
}
# What Claude Code and Codex put above their questions, and Codex's option that stands for own words.
_SAYS_NOTHING = ("Please answer the following questions.", "Codex needs your input to continue.")
_CODEX_OTHER = "None of the above"

log = logging.getLogger(__name__)

FieldValue = str | int | float | bool | list[str]


@dataclass(frozen=True, slots=True)
class Elicited:
    action: Literal["accept", "decline", "cancel"]
    content: dict[str, FieldValue] | None = None


async def elicit(
    ask: AskUser, message: str, schema: Mapping[str, Any], *, server: str = "", blocks: bool = True
) -> Elicited:
    """A form that cannot be put to the user is cancelled, which says that they made no choice."""
    try:
        fields = _fields(_FormSchema.model_validate(schema))
    except ValidationError:
        log.warning("A form was cancelled, since it is too large or has a field of an unknown kind")
        return Elicited("cancel")
    message = "" if message in _SAYS_NOTHING else question_text(message)
    if not fields:
        questions, message = [Question(message, _YES_AND_NO, consent=True)], ""
    elif len(fields) == 1 and message.endswith("?") and "?" not in fields[0].question.text:
        questions, message = [replace(fields[0].question, text=f"{message} {fields[0].detail}".strip())], ""
    else:
        questions = [field.question for field in fields]
        message = "" if message == questions[0].text else message
    result = await ask(QuestionForm(tuple(questions), message, server, blocks))
    if result.outcome is FormOutcome.CANCELLED:
        return Elicited("cancel")
    if result.outcome is FormOutcome.DECLINED or (not fields and result.answers[0].picked != (0,)):
        return Elicited("decline")
    answers = zip(fields, result.answers, strict=False)
    return Elicited("accept", {k: v for field, answer in answers for k, v in field.content(answer).items()})


class _TitledValue(BaseModel):
    const: str
    title: str | None = None
    description: str | None = None


class _Enumeration(BaseModel):
    enum: list[str] | None = Field(None, max_length=MAX_OPTIONS)
    names: list[str] | None = Field(None, alias="enumNames")
    one_of: list[_TitledValue] | None = Field(None, alias="oneOf", max_length=MAX_OPTIONS)
    any_of: list[_TitledValue] | None = Field(None, alias="anyOf", max_length=MAX_OPTIONS)

    @property
    def values(self) -> list[_TitledValue]:
        titles = dict(zip(self.enum or (), self.names or (), strict=False))
        plain = [_TitledValue(const=value, title=titles.get(value)) for value in self.enum or ()]
        return self.one_of or self.any_of or plain


class _Property(_Enumeration):
    type: Literal["string", "number", "integer", "boolean", "array"]
    title: str | None = None
    description: str | None = None
    format: str | None = None
    items: _Enumeration = _Enumeration.model_validate({})
    minimum: float | None = None
    maximum: float | None = None
    min_length: int | None = Field(None, alias="minLength")
    max_length: int | None = Field(None, alias="maxLength")
    min_items: int | None = Field(None, alias="minItems")
    max_items: int | None = Field(None, alias="maxItems")
    secret: bool | None = Field(None, validation_alias=AliasPath("_meta", "codex", "isSecret"))
    note_on: str | None = Field(None, validation_alias=AliasPath("_meta", "codex", "questionId"))

    @model_validator(mode="after")
    def _lists_its_items(self) -> "_Property":
        if self.type == "array" and not self.items.values:
            raise ValueError("an array is a choice among options")
        return self


class _FormSchema(BaseModel):
    properties: dict[str, _Property] = Field({}, max_length=MAX_QUESTIONS)
    required: list[str] | None = None


@dataclass(frozen=True, slots=True)
class _FormField:
    name: str
    question: Question
    detail: str  # what its text says beyond its title
    values: tuple[str, ...]  # of its options
    note: str | None = None  # the property that takes own words beside the options
    other: str | None = None  # the value that says that the answer is there

    def content(self, answer: UserAnswer) -> dict[str, FieldValue]:
        content: dict[str, FieldValue] = {}
        if self.question.consent and answer.picked:
            content[self.name] = answer.picked == (0,)
        elif picked := [self.values[at] for at in answer.picked]:
            content[self.name] = picked if self.question.several else picked[0]
        elif answer.words and self.other:
            content[self.name] = self.other
        if answer.words:
            read = {OwnWords.INTEGER: int, OwnWords.NUMBER: float}.get(self.question.own_words, str)
            content[self.note or self.name] = read(answer.words)
        return content


def _fields(schema: _FormSchema) -> list[_FormField]:
    """Claude Code and Codex follow a choice with a text for own words. The two are one question."""
    notes = {}
    for name, field in schema.properties.items():
        about = field.note_on or name.removesuffix("_custom")
        choice = schema.properties.get(about)
        if choice and (choice.values or choice.items.values) and field.type == "string" and not field.values:
            notes[about] = name
    return [
        _field(name, field, notes.get(name), optional=name not in (schema.required or ()))
        for name, field in schema.properties.items()
        if name not in notes.values()
    ]


def _field(name: str, field: _Property, note: str | None, *, optional: bool) -> _FormField:
    offered = field.items.values or field.values
    other = next((each.const for each in offered if note and each.const == _CODEX_OTHER), None)
    offered = [each for each in offered if each.const != other]
    options = tuple(
        QuestionOption(question_text(o.title or o.const), question_text(o.description)) for o in offered
    )
    title, description = (
        question_text(field.title or name.replace("_", " ")),
        question_text(field.description),
    )
    hint = _FORMATS.get(field.format or "", "")
    # Where one of the two asks, the other is only a heading for it.
    asking = [part for part in (title, description) if "?" in part]
    text = " ".join([*(asking or [f"{title}: {description}" if description else title]), hint]).strip()
    question = Question(text, options, optional=optional)
    words = OwnWords.SECRET if field.secret else OwnWords.TEXT
    if field.type == "boolean":
        question = replace(question, options=_YES_AND_NO, consent=True)
    elif field.type in ("number", "integer"):
        question = replace(question, own_words=OwnWords(field.type), least=field.minimum, most=field.maximum)
    elif options:
        question = replace(
            question, own_words=words if note else OwnWords.NONE, several=field.type == "array"
        )
        question = replace(question, least=field.min_items, most=field.max_items)
    else:
        question = replace(question, own_words=words, least=field.min_length, most=field.max_length)
    values = tuple(each.const for each in offered)
    return _FormField(name, question, f"{description} {hint}".strip(), values, note, other)


def question_text(text: str | None) -> str:
    text = (text or "").strip()
    return storable(text if len(text) <= MAX_QUESTION_CHARS else f"{text[:MAX_QUESTION_CHARS]}…")
