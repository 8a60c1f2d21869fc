"""The built-in model as a Chat: fetched and started on first need, and started again if it dies."""

from collections.abc import AsyncGenerator, Mapping, Sequence
from contextlib import aclosing
from typing import Any

from saywell.agent.builtin.catalogue import BuiltinModel, CatalogueModel, cores
from saywell.agent.builtin.server import LlamaServer
from saywell.agent.http.endpoint import Endpoint
from saywell.agent.model.chat import AssistantMessage, ChatEvent, Message
from saywell.agent.openai.chat import OpenAIChat
from saywell.agent.tools.spec import ToolSpec
from saywell.app.system.errors import AgentError
from saywell.app.system.models.hub import OnProgress, in_worker
from saywell.app.system.network.api_key import ApiKey
from saywell.app.system.shared_task import SharedTask

SMALL_CONTEXT_TOKENS = 4096  # a small model loses the thread before this, and a CPU rereads it slowly
OWN_CONTEXT_TOKENS = 16384  # room for tools and their results, in about 2 GB for an 8B model
DEATH_SECONDS = 0.2  # a dying server's connection closes just before its process is seen to end

SMALL_MODEL_SAMPLING = {
    "temperature": 0,  # chance only adds mistakes at this size
    "dry_multiplier": 0.8,  # llama.cpp's suggested penalty for repeating a run of tokens, which ends loops
    "dry_allowed_length": 32,  # any lower and it garbles a sentence that the model rightly quotes
    "dry_penalty_last_n": 256,
    "dry_sequence_breakers": ["<|im_end|>", *"0123456789"],  # so that it never changes a quoted number
    "max_tokens": 1024,  # half a minute on two cores
}


async def text_or_nothing(completion: AsyncGenerator[ChatEvent, None]) -> str:
    """The whole text of a completion that the turn can do without, or "" when it does not end well."""
    try:
        return "".join([event.text async for event in completion if isinstance(event, AssistantMessage)])
    except AgentError:
        return ""


class BuiltinChat:
    def __init__(self, model: BuiltinModel, progress: OnProgress) -> None:
        small = isinstance(model, CatalogueModel)
        self.uses_tools = not small  # until the model's chat template has told
        self.context_tokens = SMALL_CONTEXT_TOKENS if small else OWN_CONTEXT_TOKENS
        self.shared = False  # while it is, one user's `close` leaves it running for the others
        self._model = model
        self._sampling = SMALL_MODEL_SAMPLING if small else {}
        self._progress = progress
        self._starting = SharedTask(
            self._launch, "The built-in model was closed while it started. Try again."
        )
        self._live: tuple[LlamaServer, OpenAIChat] | None = None

    async def start(self) -> None:
        if not (self._live and self._live[0].running):
            await self._starting.result()

    async def complete(
        self,
        messages: Sequence[Message],
        tools: Sequence[ToolSpec] = (),
        extra_body: Mapping[str, Any] | None = None,
    ) -> AsyncGenerator[ChatEvent, None]:
        await self.start()
        assert self._live is not None
        server, chat = self._live
        try:
            async with aclosing(chat.complete(messages, tools, extra_body)) as events:
                async for event in events:
                    yield event
        except AgentError as error:
            if await server.ends_within(DEATH_SECONDS):
                raise AgentError(
                    "The built-in model stopped, perhaps for lack of memory. Try again, and it restarts."
                ) from error
            raise

    async def close(self) -> None:
        if not self.shared:
            await self._starting.cancel()
            await self._stop()

    async def _launch(self) -> None:
        await self._stop()
        path = await in_worker(self._model.locate, self._progress)
        server = await LlamaServer.start(path, self.context_tokens, cores())
        try:
            await self._read_properties(server)
        except BaseException:
            await server.stop()
            raise
        chat = OpenAIChat(f"{server.address}/v1", "builtin", server.key, self.context_tokens, self._sampling)
        self._live = server, chat

    async def _read_properties(self, server: LlamaServer) -> None:
        """llama.cpp gives a model no more context than it was trained for, and knows its template."""
        endpoint = Endpoint(server.address, ApiKey(server.key, "").headers())
        try:
            match await endpoint.look_up("/props"):  # with no answer from a busy machine, the guesses stand
                case {
                    "default_generation_settings": {"n_ctx": int(tokens)},
                    "chat_template_caps": dict(caps),
                }:
                    self.context_tokens, self.uses_tools = tokens, bool(caps.get("supports_tool_calls"))
        finally:
            await endpoint.close()

    async def _stop(self) -> None:
        live, self._live = self._live, None
        if live:
            server, chat = live
            await server.stop()
            await chat.close()
