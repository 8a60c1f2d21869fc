"""What the programs' calls and questions have in common."""

import json
from collections.abc import Iterable, Sequence

from pydantic import AliasChoices, Field

from saywell.agent.elicitation import MAX_OPTIONS, MAX_QUESTIONS, question_text
from saywell.agent.terminal.rpc import Incoming
from saywell.agent.tools.spec import MAX_NAME_CHARS
from saywell.app.conversation.questions import (
    FormOutcome,
    OwnWords,
    Question,
    QuestionForm,
    QuestionOption,
)
from saywell.app.conversation.tools import ToolAction, ToolCall
from saywell.app.ports.agent import AskUser
from saywell.app.system.text import storable


def tool_call(
    call: str,
    name: str,
    arguments: object,
    action: ToolAction = ToolAction.OTHER,
    paths: Iterable[str] = (),
    diff: str = "",
) -> ToolCall:
    written = storable(json.dumps(arguments, ensure_ascii=False))
    return ToolCall(
        storable(call), storable(name[:MAX_NAME_CHARS]), written, storable(diff), action, (*paths,)
    )


class _Choice(Incoming):
    label: str
    description: str = ""


class AgentQuestion(Incoming):
    """In the words of any of the three programs."""

    id: str = ""
    question: str
    options: list[_Choice] | None = Field(None, max_length=MAX_OPTIONS)
    several: bool = Field(False, validation_alias=AliasChoices("multiSelect", "multiple"))
    own_words: bool = Field(True, validation_alias=AliasChoices("isOther", "custom"))
    is_secret: bool = False


class AgentQuestions(Incoming):
    questions: list[AgentQuestion] = Field(min_length=1, max_length=MAX_QUESTIONS)

    async def put(self, ask: AskUser, *, blocks: bool = True) -> Sequence[list[str]] | None:
        """Each one's labels and own words. Empty if the user declines, and None if they say nothing."""
        result = await ask(QuestionForm(tuple(map(_question, self.questions)), blocks=blocks))
        if result.outcome is FormOutcome.CANCELLED:
            return None
        return [
            [(asked.options or [])[at].label for at in answer.picked] + [answer.words] * bool(answer.words)
            for asked, answer in zip(self.questions, result.answers, strict=False)
        ]


def _question(asked: AgentQuestion) -> Question:
    options = tuple(
        QuestionOption(question_text(each.label), question_text(each.description))
        for each in asked.options or ()
    )
    words = OwnWords.SECRET if asked.is_secret else OwnWords.TEXT
    takes_words = asked.own_words or not options
    return Question(
        question_text(asked.question), options, words if takes_words else OwnWords.NONE, asked.several
    )
