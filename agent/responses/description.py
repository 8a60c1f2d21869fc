"""The protocol `responses`: any server that speaks OpenAI's Responses API."""

from typing import TYPE_CHECKING

from saywell.agent.model.description import ModelServerSettings
from saywell.app.ports.agent_description import ProtocolInfo

if TYPE_CHECKING:
    from saywell.agent.responses.chat import ResponsesChat


class ResponsesSettings(ModelServerSettings):
    info = ProtocolInfo(
        "responses", "OpenAI Responses", "A server with OpenAI's Responses API", "server", "model server"
    )

    def chat_class(self) -> "type[ResponsesChat]":
        from saywell.agent.responses.chat import ResponsesChat

        return ResponsesChat
