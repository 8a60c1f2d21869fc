"""The same model and tools, behind Anthropic's messages."""

from saywell.agent.anthropic.chat import AnthropicChat
from tests.contracts.peers.openai import OpenAI


class Anthropic(OpenAI):
    name = "anthropic"
    protocol = "anthropic"

    def chat(self):
        return AnthropicChat(self.model.url, self.model.name)

    def carries(self, body, words):
        return body["messages"][-1]["content"][-1]["text"] == words
