"""What the protocols of model servers have in common. Each dialect adds its Chat."""

from abc import abstractmethod
from typing import TYPE_CHECKING

from pydantic import JsonValue

from saywell.app.ports.agent import Agent
from saywell.app.ports.agent_description import Adapter, AgentContext, ServerAgentSettings
from saywell.app.settings.setting import setting
from saywell.app.system.network.urls import host_of

if TYPE_CHECKING:
    from saywell.agent.model.server_chat import ServerChat


class ModelServerSettings(ServerAgentSettings):
    model: str = setting("", "Model", placeholder="Type its name, or pick it", control="listed by server")
    instructions: str = setting(
        "", "Instructions", "Your own system text.", "None", group="agent extras", control="paragraph"
    )
    context_tokens: int | None = setting(
        None, "Context size", "In tokens.", "As the server tells it", group="agent extras", limits=(512, None)
    )
    extra_body: dict[str, JsonValue] = setting(
        {},
        "Extra fields",
        'JSON for each request, such as {"temperature": 0.2}.',
        "None",
        group="agent extras",
    )

    @abstractmethod
    def chat_class(self) -> "type[ServerChat]": ...

    def chat(self) -> "ServerChat":
        return self.chat_class()(
            self.url, self.model, self.key, self.context_tokens, self.extra_body, self.key_hint
        )

    @property
    def lacks_model(self) -> bool:
        return not self.model

    def identity(self) -> tuple[str, None]:
        return host_of(self.url), None

    def adapter(self, context: AgentContext) -> Adapter:
        def make(bookmark: str | None) -> Agent:
            from saywell.agent.model.agent import ModelAgent

            self.require_model(context.name)
            return ModelAgent(self.chat(), context.toolbox, self.instructions)

        label = context.name if context.name == self.model else f"{context.name} · {self.model}"
        return Adapter(label, make, keeps_history=False, takes_tools=True, make_chat=self.chat)

    async def test(self) -> str:
        from saywell.agent.model.probe import find_model

        chat = self.chat()
        try:
            return await find_model(chat, self.model)
        finally:
            await chat.close()

    async def list_names(self) -> list[str]:
        chat = self.chat()
        try:
            return await chat.list_models()
        finally:
            await chat.close()
