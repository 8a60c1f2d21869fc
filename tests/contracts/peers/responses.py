"""The same model and tools, behind OpenAI's Responses API."""

from saywell.agent.responses.chat import ResponsesChat
from tests.contracts.peers.openai import OpenAI


class Responses(OpenAI):
    name = "responses"
    protocol = "responses"

    def chat(self):
        return ResponsesChat(self.model.url, self.model.name)

    def carries(self, body, words):
        return body["input"][-1]["content"][-1]["text"] == words

    def messages(self, body):
        return [{"role": "assistant", **item} for item in body["input"]]
