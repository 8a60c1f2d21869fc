"""Lays out one turn's prompt for the built-in model, and asks it for the speech.

A CPU reads a prompt little faster than it writes, so each prompt must begin as the last one did.
What belongs to this turn alone goes at the end, and the speech is asked for after the response.
"""

import asyncio
import json
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from dataclasses import replace
from datetime import datetime

from saywell.agent.builtin.chat import BuiltinChat, text_or_nothing
from saywell.agent.builtin.reminders import reminders
from saywell.agent.model.chat import AssistantMessage, ChatEvent, Message, SystemMessage, UserMessage
from saywell.agent.model.layout import PromptLayout
from saywell.agent.tools.spec import ToolSpec
from saywell.app.ports.agent import Exchange, Request, Text
from saywell.app.speech.marks import read_marks
from saywell.app.speech.quoting import quotations
from saywell.app.speech.speakable.language import guess_language
from saywell.resources import read_text

ASK_FOR_SPEECH = "Say it briefly."
BRIEF_WORDS = 40  # each word is written twice, and the model takes the longest choice that it is given
MAX_CHOICES = 3

# A reasoning model need not think about a quotation, and a penalty on repeating would fight it.
_QUOTING = {"dry_multiplier": 0, "max_tokens": 512, "chat_template_kwargs": {"enable_thinking": False}}


class BuiltinLayout(PromptLayout):
    def words(self, request: Request, text: str) -> UserMessage:
        """In brackets, since a CPU is slow to read the longer frame that a server's model gets."""
        return UserMessage("".join(f"[{told}]\n\n" for told in request.context) + text)


class SmallLayout(BuiltinLayout):
    """Typed and voice turns read the same. There are no example turns to be mistaken for history."""

    def opening(self, request: Request, instructions: str) -> list[Message]:
        opening = super().opening(replace(request, voice=False), read_text("prompts/builtin.md"))
        return [*opening, *map(_Reminder, reminders(request, datetime.now()))]

    def recall(self, request: Request, exchange: Exchange) -> list[Message]:
        return super().recall(request, replace(exchange, spoken=None, tools=()))


class _Reminder(SystemMessage):
    """Moved after the user's words, the only place where SmolLM2 heeds it."""


class TurnChat:
    """The built-in Chat for one turn. A voice turn's reply that has no speech is asked for one."""

    def __init__(self, chat: BuiltinChat, voice: bool) -> None:
        self._chat = chat
        self._voice = voice

    @property
    def context_tokens(self) -> int:
        return self._chat.context_tokens

    async def start(self) -> None:
        await self._chat.start()

    async def close(self) -> None:
        """The model outlives the turn."""

    async def complete(
        self, messages: Sequence[Message], tools: Sequence[ToolSpec] = ()
    ) -> AsyncGenerator[ChatEvent, None]:
        prompt = sorted(messages, key=lambda message: isinstance(message, _Reminder))
        async with aclosing(self._chat.complete(prompt, tools)) as events:
            async for event in events:
                if isinstance(event, AssistantMessage) and self._voice and not event.calls:
                    block = await self._speech(prompt, event, tools)
                    if block:
                        yield Text(f"\n\n{block}")
                yield event

    async def _speech(self, prompt: list[Message], reply: AssistantMessage, tools: Sequence[ToolSpec]) -> str:
        marks = read_marks(reply.text)
        if marks.spoken or tools:  # llama.cpp takes a grammar or tools, never both
            return ""
        if not (choices := await asyncio.to_thread(speech_choices, marks.response)):
            return ""
        asking = [*prompt, reply, UserMessage(ASK_FOR_SPEECH)]
        # The response has ended well, and speech has other sources if this fails.
        return await text_or_nothing(
            self._chat.complete(asking, (), _QUOTING | {"grammar": grammar(choices)})
        )


def speech_choices(response: str) -> list[str]:
    """Left free, SmolLM2 garbles or contradicts what it has just written. So it chooses among quotations."""
    found = quotations(response, guess_language(response))
    return found[:1] + [text for text in found[1:MAX_CHOICES] if len(text.split()) <= BRIEF_WORDS]


def grammar(choices: list[str]) -> str:
    """A llama.cpp grammar for a speech block with one of the choices. Its strings are JSON's."""
    literals = " | ".join(json.dumps(choice, ensure_ascii=False) for choice in choices)
    return f'root ::= "<spoken>" ({literals}) "</spoken>"'
