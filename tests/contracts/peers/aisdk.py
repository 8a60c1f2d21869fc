"""A real pydantic-ai app, over the AI SDK's UI message stream."""

from saywell.agent.aisdk.agent import AiSdkAgent
from tests.contracts.peers.agui import PydanticAi


class AiSdk(PydanticAi):
    name = "aisdk"
    protocol = "ai-sdk"
    adapter = AiSdkAgent
