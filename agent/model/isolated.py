"""One request about a text, with no history and no tools."""

import re
from collections.abc import Mapping
from contextlib import aclosing

from saywell.agent.model.chat import Chat, ContextOverflow, Message, SystemMessage, UserMessage
from saywell.agent.model.fitting import prompt_budget
from saywell.agent.model.tokens import message_tokens
from saywell.app.ports.agent import Text
from saywell.app.speech.marks import Marks


class AnswerTooLong(Exception):
    """The model wrote more than the task can take, and was not waited for."""

    def __init__(self, written: str) -> None:
        self.written = written


async def ask_about(chat: Chat, instructions: str, data: Mapping[str, str], task: str, longest: int) -> str:
    """The answer without its reasoning. Each text of `data` goes in a tag of its name, and cannot end it."""
    own_tags = re.compile(rf"<(?=/?(?:{'|'.join(data)})\b)", re.IGNORECASE)
    fenced = (f"<{name}>{own_tags.sub('&lt;', text)}</{name}>" for name, text in data.items() if text)
    # The task comes again after the data, so that the last word is never the data's.
    prompt: list[Message] = [SystemMessage(instructions), UserMessage("\n".join(fenced) + f"\n\n{task}")]
    await chat.start()
    if message_tokens(prompt) > prompt_budget(chat.context_tokens):
        raise ContextOverflow  # some servers would cut the prompt without a word
    marks = Marks()  # which sets aside reasoning in <think> tags
    async with aclosing(chat.complete(prompt)) as events:
        async for event in events:
            if isinstance(event, Text):
                marks = marks.feed(event.text)
            if len(marks.written) > longest:
                raise AnswerTooLong(marks.response)
    return marks.end().response
