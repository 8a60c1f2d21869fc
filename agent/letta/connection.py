"""One websocket to an App Server: commands with their answers, and a reader that is always reading."""

import asyncio
import itertools
import json
from collections.abc import Callable
from contextlib import AsyncExitStack
from typing import Any, Self

import aiohttp

from saywell.agent.letta.server import LettaServer
from saywell.agent.letta.wire import CommandResult, Frame, read_frame
from saywell.app.system.errors import AgentError
from saywell.app.system.network.websocket import NO_WEBSOCKET, open_websocket

CONNECT_SECONDS = 10.0  # a server that takes longer is not there
ANSWER_SECONDS = 60.0  # a command may wait for the server to load its tools, or for Letta's cloud
HEARTBEAT_SECONDS = 30.0  # finds a connection that died in silence, as it does while a laptop sleeps
MAX_FRAME_BYTES = 32_000_000  # a list of agents carries their whole memory


class LettaConnection:
    def __init__(
        self, server: LettaServer, socket: aiohttp.ClientWebSocketResponse, closing: AsyncExitStack
    ) -> None:
        self.server = server
        self.on_frame: Callable[[Frame], None] = lambda frame: None
        self.on_lost: Callable[[str], None] = lambda reason: None
        self.lost: str | None = None  # why, for a person
        self._socket, self._closing = socket, closing
        self._numbers = itertools.count(1)
        self._waiting: dict[str, asyncio.Future[CommandResult | None]] = {}
        self._reader = asyncio.create_task(self._read())

    @classmethod
    async def open(cls, server: LettaServer) -> Self:
        opening = open_websocket(
            server.url, server.headers, heartbeat=HEARTBEAT_SECONDS, max_msg_size=MAX_FRAME_BYTES
        )
        closing = AsyncExitStack()
        try:
            async with asyncio.timeout(CONNECT_SECONDS):
                return cls(server, await closing.enter_async_context(opening), closing)
        except NO_WEBSOCKET as error:
            raise server.unreachable(error) from None

    async def ask(self, command: str, **fields: Any) -> CommandResult:
        """Send a command once. With no answer its outcome is unknown, so the connection is given up."""
        request_id = f"saywell-{next(self._numbers)}"
        waiting = self._waiting[request_id] = asyncio.Future[CommandResult | None]()
        try:
            async with asyncio.timeout(ANSWER_SECONDS):
                if not self.lost:
                    await self._socket.send_json({"type": command, "request_id": request_id, **fields})
                    if answer := await waiting:
                        return answer
        except TimeoutError:
            self.give_up(f"The {self.server.shown} does not answer. Try again, or restart it.")
        except (aiohttp.ClientError, OSError):
            self.give_up(self._cut())
        finally:
            del self._waiting[request_id]
        raise AgentError(self.lost)

    def give_up(self, reason: str) -> None:
        if self.lost:
            return
        self.lost = reason
        for waiting in self._waiting.values():
            if not waiting.done():
                waiting.set_result(None)
        self.on_lost(reason)

    async def aclose(self) -> None:
        self.give_up("The connection to Letta was closed before the reply ended. Try again.")
        self._reader.cancel()
        async with self._closing:
            await asyncio.wait([self._reader])

    def _cut(self) -> str:
        return f"The connection to the {self.server.shown} was cut. Check that it is running, and try again."

    async def _read(self) -> None:
        try:
            async for message in self._socket:
                if self.lost:
                    return
                if message.type is aiohttp.WSMsgType.TEXT:
                    self._receive(message.data)
                elif getattr(message.data, "code", None) == aiohttp.WSCloseCode.MESSAGE_TOO_BIG:
                    self.give_up(f"Letta sent over {MAX_FRAME_BYTES:,} bytes in one piece. Ask it for less.")
        finally:
            self.give_up(self._cut())

    def _receive(self, data: str) -> None:
        try:
            fields = json.loads(data)  # pydantic's parser would refuse half of a surrogate pair
            waiting = self._waiting.get(fields.get("request_id"))
            parsed = CommandResult.model_validate(fields) if waiting else read_frame(fields)
        except (ValueError, RecursionError, AttributeError, TypeError):
            # It may have been a piece of the reply, which must not pass for whole without it.
            self.give_up(
                f"The {self.server.shown} sent something that Saywell cannot read. "
                "Try again, and check that the address is that of `letta server --listen`."
            )
            return
        if isinstance(parsed, CommandResult):
            if waiting and not waiting.done():
                waiting.set_result(parsed)
        elif parsed:
            self.on_frame(parsed)
