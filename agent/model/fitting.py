"""Keeps a prompt within the model's context.

The opening, the tools and the user's words always go in. This turn's tool results are cut to the room
that those leave, and the history gets the rest.
"""

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate

from saywell.agent.model.chat import Message
from saywell.agent.model.layout import PromptLayout
from saywell.agent.model.tokens import clip, message_tokens, spec_tokens, text_tokens
from saywell.agent.tools.spec import ToolSpec
from saywell.app.conversation.tools import ToolResult
from saywell.app.ports.agent import Exchange, Request
from saywell.app.system.errors import AgentError

ASSUMED_CONTEXT_TOKENS = 128_000  # usual for hosted models, which do not tell; a refusal corrects it
REPLY_SHARE = 1 / 4  # of the context is kept free for the reply
MAX_REPLY_ROOM_TOKENS = 16_000  # enough for long reasoning, however large the context
DROP_SHARE = 1 / 3  # of the budget goes at once, so the server's prefix cache serves the next turns
RECALLED_RESULTS_SHARE = 1 / 4  # of the budget for one old turn's results, lest they push out all else
MIN_RESULT_TOKENS = 64  # a result is never cut below this, so that "failed" or "declined" is still told
REMEMBERED_SIZES = 10_000  # of exchanges: several long conversations, in under a megabyte

# Every turn brings the whole history, and most of it is left out again. By hash, to keep no words.
_sizes: dict[int, int] = {}


@dataclass(frozen=True, slots=True)
class Prompt:
    messages: list[Message]
    tokens: int
    history_tokens: int


def prompt_budget(context_tokens: int | None) -> int:
    context = context_tokens or ASSUMED_CONTEXT_TOKENS
    return context - min(int(context * REPLY_SHARE), MAX_REPLY_ROOM_TOKENS)


@dataclass(frozen=True, slots=True)
class FullPrompt:
    """All that a turn would send to a model with an endless context."""

    request: Request
    layout: PromptLayout
    opening: Sequence[Message]
    tools: Sequence[ToolSpec]
    steps: list[Message] = field(default_factory=list)  # this turn's calls and results so far

    def fit(self, budget: int) -> Prompt:
        """The fullest prompt within the budget or, failing that, the smallest there is."""
        fixed = message_tokens(self.opening) + spec_tokens(self.tools)
        words = self.layout.words(self.request, self.request.text)
        if self.request.preview is not None and fixed + message_tokens([words]) > budget:
            words = self.layout.words(self.request, self.request.preview)
        fixed += message_tokens([words])
        steps = _cut_results(self.steps, budget - fixed)
        fixed += message_tokens(steps)
        history = self._history(budget - fixed, budget)
        recalled = message_tokens(history)
        return Prompt([*self.opening, *history, words, *steps], fixed + recalled, recalled)

    def too_long(self, context_tokens: int | None) -> AgentError:
        """Names whichever part is most to blame."""
        context = "the model's context" + (f" of {context_tokens:,} tokens" if context_tokens else "")
        words = text_tokens(self.request.text if self.request.preview is None else self.request.preview)
        _, problem, remedy = max(
            (words, "The message is too long", "Shorten it"),
            (message_tokens(self.opening), "The instructions are too long", "Shorten them"),
            (spec_tokens(self.tools), "The tools' descriptions are too long", "Disable some MCP servers"),
            (message_tokens(_cut_results(self.steps, 0)), "The tool calls grew too long", "Ask for less"),
        )
        return AgentError(f"{problem} for {context}. {remedy}, or use a model with a larger context.")

    def _history(self, room: int, budget: int) -> list[Message]:
        if room <= 0 or not self.request.history:
            return []
        exchanges = self.request.history
        ends = list(accumulate((self._size(exchange, budget) for exchange in exchanges), initial=0))
        excess = max(0, ends[-1] - room)
        fewest = bisect_left(ends, excess)
        if fewest == len(exchanges):
            return self._abridged(exchanges[-1], room)
        # Counted from the conversation's start, the cut stays in one place for several turns.
        step = budget * DROP_SHARE
        dropped = min(bisect_left(ends, math.ceil(excess / step) * step), len(exchanges) - 1)
        return [message for exchange in exchanges[dropped:] for message in self._recall(exchange, budget)]

    def _size(self, exchange: Exchange, budget: int) -> int:
        key = hash((exchange, type(self.layout), self.request.voice, budget))
        if key not in _sizes:
            if len(_sizes) >= REMEMBERED_SIZES:
                _sizes.clear()
            _sizes[key] = message_tokens(self._recall(exchange, budget))
        return _sizes[key]

    def _recall(self, exchange: Exchange, budget: int) -> list[Message]:
        messages = self.layout.recall(self.request, exchange)
        said = message_tokens(message for message in messages if not isinstance(message, ToolResult))
        return _cut_results(messages, said + int(budget * RECALLED_RESULTS_SHARE))

    def _abridged(self, exchange: Exchange, room: int) -> list[Message]:
        """The latest exchange is too large by itself, but "shorter, please" needs something of it."""
        third = room // 3
        start = replace(exchange, user=clip(exchange.user, third), response=clip(exchange.response, third))
        messages = _cut_results(self.layout.recall(self.request, start), room)
        return messages if message_tokens(messages) <= room else []


def _cut_results(messages: Sequence[Message], room: int) -> list[Message]:
    """Small results stay whole, and the large ones share what is left evenly."""
    sizes = sorted(text_tokens(message.output) for message in messages if isinstance(message, ToolResult))
    if not sizes:
        return list(messages)
    left = room - (message_tokens(messages) - sum(sizes))
    while sizes and sizes[0] * len(sizes) <= left:
        left -= sizes.pop(0)
    if not sizes:
        return list(messages)
    share = max(left // len(sizes), MIN_RESULT_TOKENS)
    return [
        replace(message, output=clip(message.output, share)) if isinstance(message, ToolResult) else message
        for message in messages
    ]
