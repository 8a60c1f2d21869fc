"""A language model as an Agent: completions and tool calls take turns until the model is done."""

import asyncio
import math
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from dataclasses import replace

from saywell.agent.model.chat import (
    MAX_REPLY_CHARS,
    AssistantMessage,
    Chat,
    ChatEvent,
    ContextOverflow,
    ReplyTooLong,
    ServerBusy,
)
from saywell.agent.model.fitting import FullPrompt, Prompt, prompt_budget
from saywell.agent.model.layout import PromptLayout
from saywell.agent.tools.runner import ToolRunner
from saywell.agent.tools.toolbox import Toolbox
from saywell.app.ports.agent import Accepted, AgentEvent, Approve, Delayed, Finished, Request
from saywell.app.system.errors import AgentError

SHRINK = 2 / 3  # of a refused prompt is sent next: few tries, and little history lost for nothing
BUSY_WAITS = (1.0, 3.0, 9.0)  # seconds before each further try, or longer if the server asks
LONGEST_BUSY_SECONDS = 60.0  # in all, for one request: most rate limits are by the minute


class ModelAgent:
    """Keeps no conversation of its own, so replies may run side by side. It closes `chat`, not `toolbox`."""

    def __init__(
        self,
        chat: Chat,
        toolbox: Toolbox | None = None,
        instructions: str = "",
        layout: PromptLayout | None = None,
    ) -> None:
        self._chat = chat
        self._toolbox = toolbox
        self._instructions = instructions
        self._layout = layout or PromptLayout()
        self._proven_budget: int | None = None  # what worked after a refusal that named no size

    async def start(self, unprompted: Callable[[AgentEvent], None], approve: Approve) -> None:
        await self._chat.start()

    async def close(self) -> None:
        await self._chat.close()

    async def reply(self, request: Request, approve: Approve) -> AsyncGenerator[AgentEvent, None]:
        await self._chat.start()
        runner = await ToolRunner.for_reply(request, approve, self._toolbox)
        opening = self._layout.opening(request, self._instructions)
        full_prompt = FullPrompt(request, self._layout, opening, runner.specs)
        accepted, written = False, 0
        while True:
            message = None
            async with aclosing(self._complete(full_prompt)) as events:
                async for event in events:
                    if isinstance(event, AssistantMessage):
                        message = replace(event, calls=tuple(map(runner.identified, event.calls)))
                    elif isinstance(event, Accepted):
                        if not accepted:
                            accepted = True
                            yield event
                    elif isinstance(event, Delayed):
                        yield event
                    elif (written := written + len(event.text)) > MAX_REPLY_CHARS:
                        raise ReplyTooLong
                    else:
                        yield event
            if message is None or not (runner.called or message.calls or message.text.strip()):
                raise AgentError("The model's reply was empty. Try again, or put it another way.")
            if not message.calls:
                yield Finished()
                return
            runner.count(len(message.calls), "model")
            full_prompt.steps.append(message)
            for call in message.calls:  # one at a time, as approvals are
                yield call
                result = await runner.run(call)
                full_prompt.steps.append(result)
                yield result
            await runner.list_tools()
            full_prompt = replace(full_prompt, tools=runner.specs)

    async def _complete(self, full_prompt: FullPrompt) -> AsyncGenerator[ChatEvent | Delayed, None]:
        """One completion, sent again smaller for as long as its size is refused."""
        budget = prompt_budget(self._chat.context_tokens)
        budget = min(budget, self._proven_budget or budget)
        refused: Prompt | None = None
        guessed = False
        while True:
            prompt = full_prompt.fit(budget)
            if refused and prompt.tokens >= refused.tokens:
                raise full_prompt.too_long(self._chat.context_tokens)
            try:
                async with aclosing(self._request_until_taken(prompt, full_prompt)) as events:
                    async for event in events:
                        yield event
            except ContextOverflow:
                refused = prompt
                budget = prompt_budget(self._chat.context_tokens)  # the refusal may have named the size
                if guessed := budget >= prompt.tokens:
                    budget = _smaller(prompt)
            else:
                if guessed:
                    self._proven_budget = budget
                return

    async def _request_until_taken(
        self, prompt: Prompt, full_prompt: FullPrompt
    ) -> AsyncGenerator[ChatEvent | Delayed, None]:
        """One request, sent again while the server is too busy to take it."""
        waits, waited = iter(BUSY_WAITS), 0.0
        while True:
            try:
                async with aclosing(self._chat.complete(prompt.messages, full_prompt.tools)) as events:
                    async for event in events:
                        yield event
                return
            except ServerBusy as busy:
                seconds = max(busy.seconds, next(waits, math.inf))
                if (waited := waited + seconds) > LONGEST_BUSY_SECONDS:
                    raise
            yield Delayed(seconds)
            await asyncio.sleep(seconds)


def _smaller(refused: Prompt) -> int:
    """All of the history goes before anything of the turn itself does."""
    floor = refused.tokens - refused.history_tokens if refused.history_tokens else 0
    return max(int(refused.tokens * SHRINK), floor)
