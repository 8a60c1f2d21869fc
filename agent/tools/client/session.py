"""One run of one MCP server, from its start to its end."""

import asyncio
import logging
import math
import re
import shlex
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any

import anyio
import httpx2
from mcp import Client
from mcp.client.oauth import AuthorizationRequiredError, OAuthError
from mcp.client.session import ElicitationFnT
from mcp.shared.exceptions import ConnectionClosedError, MCPError
from mcp_types import ElicitationCapability, Implementation

from saywell.agent.tools.client import sign_in
from saywell.agent.tools.client.stdio import StdioTransport
from saywell.agent.tools.client.streamable_http import HttpTransport
from saywell.agent.tools.client.tool_list import ToolList
from saywell.agent.tools.config import McpServer
from saywell.app.system.errors import SaywellError
from saywell.app.system.text import quoted, without_terminal_codes

START_SECONDS = 60.0  # npx and uvx download the server on its first start
MIN_SECRET_CHARS = 8  # shorter settings, such as "true", are not keys

# The SDK logs what servers say, and its HTTP client their addresses, which may hold keys.
for _name in ("mcp", "client", "httpx2", "httpcore2"):
    logging.getLogger(_name).propagate = False
    logging.getLogger(_name).addHandler(logging.NullHandler())


class McpSession:
    """Lives in a task of its own, because the SDK's contexts must be left by the task that entered them."""

    def __init__(
        self, name: str, server: McpServer, changed: Callable[["McpSession"], None], answer: ElicitationFnT
    ) -> None:
        self.client: Client | None = None  # while it is up
        self.listed = ToolList()
        self.problem = ""
        self.settled: asyncio.Future[None] = asyncio.get_running_loop().create_future()  # up, or failed
        self._name = name
        self._server = server
        self._changed = changed
        self._answer = answer
        self._refused_at = math.inf  # for want of a sign-in
        self._transport: StdioTransport | HttpTransport | None = None
        self._lost = asyncio.Event()
        # Cancelling the task instead would cut short the SDK's shutdown and leave the process behind.
        self._scope = anyio.CancelScope(deadline=anyio.current_time() + START_SECONDS)
        self.task = asyncio.create_task(self._run())

    @property
    def over(self) -> bool:
        return self.settled.done() and self.client is None

    def stop(self) -> None:
        self.client = None
        self._scope.cancel()

    @property
    def has_since_signed_in(self) -> bool:
        return bool(self._sign_in and self._sign_in.changed_at() > self._refused_at)

    def not_authorized(self, error: OAuthError) -> str:
        """The problem, to follow the server's name."""
        if not (self._sign_in and isinstance(error, AuthorizationRequiredError)):
            return f"could not be signed in to. {sign_in.explain(error)}"
        if error.challenge and error.challenge.insufficient_scope:
            self._sign_in.want(error.challenge.scopes)
        self._refused_at = time.time()
        command = f"saywell login {shlex.quote(self._name)}"
        return f'needs you to sign in. Run `{command}`, or put a valid key in its "headers".'

    @property
    def _sign_in(self) -> sign_in.SignIn | None:
        return self._transport.sign_in if isinstance(self._transport, HttpTransport) else None

    async def _run(self) -> None:
        problem = f"would not start. It did not answer within {START_SECONDS:g} seconds. Check its settings."
        try:
            with self._scope:
                await self._serve()
        except OAuthError as error:
            problem = self.not_authorized(error)
        except Exception as error:
            problem = f"would not start. {self._explain(error)}"
        finally:
            self.client = None
            if self.listed.tools is None:
                self._announce(problem)

    async def _serve(self) -> None:
        if keys := '", "'.join(self._server.unknown_switches):
            raise SaywellError(
                f'Its settings have "{quoted(keys)}", which Saywell does not know. It may turn tools off, '
                'so write "disabled", "includeTools" or "excludeTools" in its place, or remove it.'
            )
        self._server = server = await asyncio.to_thread(self._server.expanded)
        self._transport = StdioTransport(server) if server.command else HttpTransport(server)
        info = Implementation(name="saywell", version="1")
        async with Client(
            self._watched(self._transport),
            client_info=info,
            cache=None,
            message_handler=self.listed.on_message,
            elicitation_callback=self._answer,
            elicitation_capabilities=ElicitationCapability(),  # forms alone: no server may open a page
        ) as client:
            try:
                await self.listed.load(client)
                self.client = client
                self._scope.deadline = math.inf
                self._announce("")
                await self._lost.wait()
            finally:
                self.listed.close()

    @asynccontextmanager
    async def _watched(self, transport: StdioTransport | HttpTransport) -> AsyncIterator[Any]:
        """The SDK would tell of a dead server only by failing the next call, which a restart can save."""
        sender, receiver = anyio.create_memory_object_stream[Any]()

        async def relay(messages: Any) -> None:
            try:
                with sender:
                    async for message in messages:
                        await sender.send(message)
            except anyio.BrokenResourceError:
                pass  # the client has closed
            finally:
                if self.client:
                    self.client = None
                    self._announce("has stopped. It is started again when it is next used.")
                self._lost.set()

        with receiver:
            async with transport.streams() as (messages, replies), anyio.create_task_group() as group:
                group.start_soon(relay, messages)
                yield receiver, replies
                group.cancel_scope.cancel()

    def _announce(self, problem: str) -> None:
        self.problem = problem
        if not self.settled.done():
            self.settled.set_result(None)
        self._changed(self)

    def _explain(self, error: BaseException) -> str:
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        if isinstance(error, SaywellError):
            return str(error)
        if isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout):
            return "It cannot be reached. Check its address, and that it is running."
        words = self._transport.error_output if self._transport else ""
        if not words and isinstance(error, MCPError) and not isinstance(error, ConnectionClosedError):
            words = error.error.message
        if words := self._quote(words):
            return f"It said: {words}. Check its settings."
        return f"It gave no reason ({type(error).__name__}). Check its settings."

    def _quote(self, text: str) -> str:
        server = self._server
        for value in (*server.env.values(), *server.headers.values()):
            for secret in (word for word in value.split() if len(word) >= MIN_SECRET_CHARS):
                text = text.replace(secret, "[hidden]")
        lines = [line.strip() for line in without_terminal_codes(text).splitlines() if line.strip()]
        # Node ends with its version and npm with a log's path, so the last line is not always the reason.
        telling = [line for line in lines if re.search(r"\w*(Error|Exception)\b|^error\b", line)] or lines
        return quoted("".join(telling[-1:]))
