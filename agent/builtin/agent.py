"""The agent that needs no set-up: a model that runs on this machine."""

from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from dataclasses import replace

from saywell.agent.builtin.catalogue import CatalogueModel, resolve
from saywell.agent.builtin.chat import BuiltinChat, text_or_nothing
from saywell.agent.builtin.help import written_answer
from saywell.agent.builtin.turn import BuiltinLayout, SmallLayout, TurnChat
from saywell.agent.model.agent import ModelAgent
from saywell.agent.model.chat import UserMessage
from saywell.agent.model.layout import PromptLayout
from saywell.agent.tools.toolbox import Toolbox
from saywell.app.ports.agent import AgentEvent, Approve, Finished, Request, Text
from saywell.app.system.models.hub import OnProgress

CAVEAT = (
    "{label} is a very small model that runs on this computer. It shows how Saywell works, but it is "
    "not a capable assistant: it often gets things wrong, and it cannot look anything up or use tools. "
    "Connect your own agent for real work."
)


class BuiltinAgent:
    """Loads nothing until it is started. `progress` is called from a worker thread."""

    def __init__(self, model: str, progress: OnProgress, toolbox: Toolbox | None = None) -> None:
        chosen = resolve(model)
        small = isinstance(chosen, CatalogueModel)
        self.label = chosen.label
        self.caveat = CAVEAT.format(label=self.label) if small else ""
        self.chat = BuiltinChat(chosen, progress)
        self._toolbox = toolbox
        self._small = small

    @property
    def uses_tools(self) -> bool:
        """A user's own model is presumed to, until it has loaded and its chat template says otherwise."""
        return self.chat.uses_tools

    async def start(self, unprompted: Callable[[AgentEvent], None], approve: Approve) -> None:
        await self.chat.start()
        opening = self._layout().opening(Request("", voice=True), "")
        tools = await self._toolbox.specs() if self._toolbox and self.uses_tools else ()
        # Read now, the opening is in llama.cpp's cache for the first turn. A cold prompt is only slower.
        await text_or_nothing(self.chat.complete([*opening, UserMessage("Hello.")], tools, {"max_tokens": 1}))

    async def reply(self, request: Request, approve: Approve) -> AsyncGenerator[AgentEvent, None]:
        if answer := written_answer(request.text, voice=request.voice, has_tools=self.uses_tools):
            yield Text(answer)
            yield Finished()
            return
        await self.chat.start()
        toolbox = self._toolbox
        if not self.uses_tools:
            request, toolbox = replace(request, tools=()), None
        agent = ModelAgent(TurnChat(self.chat, request.voice), toolbox, layout=self._layout())
        async with aclosing(agent.reply(request, approve)) as events:
            async for event in events:
                yield event

    async def close(self) -> None:
        await self.chat.close()

    def _layout(self) -> PromptLayout:
        return SmallLayout() if self._small else BuiltinLayout()
