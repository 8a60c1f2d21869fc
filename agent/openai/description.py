"""The protocol `openai`: any server that speaks OpenAI's chat completions, and OpenAI itself."""

from typing import TYPE_CHECKING

from saywell.agent.model.description import ModelServerSettings
from saywell.app.ports.agent_description import AgentPreset, ProtocolInfo
from saywell.app.system.network.urls import is_openai, split_url

if TYPE_CHECKING:
    from saywell.agent.model.server_chat import ServerChat

_PRESETS = (
    AgentPreset("openai", "OpenAI", {"url": "https://api.openai.com/v1", "api_key_env": "OPENAI_API_KEY"}),
    AgentPreset(
        "openrouter",
        "OpenRouter",
        {"url": "https://openrouter.ai/api/v1", "api_key_env": "OPENROUTER_API_KEY"},
    ),
    # Not "localhost": these listen on IPv4 alone, and Windows is slow to give up on IPv6.
    AgentPreset("ollama", "Ollama", {"url": "http://127.0.0.1:11434/v1"}),
    AgentPreset("lmstudio", "LM Studio", {"url": "http://127.0.0.1:1234/v1"}),
    AgentPreset("llamacpp", "llama.cpp", {"url": "http://127.0.0.1:8080/v1"}),
)


class OpenAISettings(ModelServerSettings):
    info = ProtocolInfo(
        "openai", "OpenAI-compatible", "An OpenAI-compatible server", "server", "model server", _PRESETS
    )

    def chat_class(self) -> "type[ServerChat]":
        """OpenAI's own models call tools only through Responses. A whole address names its dialect."""
        from saywell.agent.openai.chat import OpenAIChat
        from saywell.agent.openai.gateway import GatewayChat
        from saywell.agent.responses.chat import ResponsesChat

        path = split_url(self.url).path.rstrip("/")
        if path.endswith(OpenAIChat.route):
            return OpenAIChat
        if path.endswith(ResponsesChat.route) or is_openai(self.url):
            return ResponsesChat
        return GatewayChat if self.preset == "openai" else OpenAIChat
