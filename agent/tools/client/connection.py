"""One MCP server across its restarts: its tools, and calls to them that always end."""

import asyncio
import json
import logging
import time
from collections.abc import Callable
from typing import Any

from mcp import Client
from mcp.client.oauth import OAuthError
from mcp.shared.exceptions import ConnectionClosedError, MCPError, SessionNotFoundError
from mcp_types import CallToolResult, ContentBlock, EmbeddedResource, ResourceLink, TextContent

from saywell.agent.tools.client.questions import ServerQuestions
from saywell.agent.tools.client.session import McpSession
from saywell.agent.tools.config import McpServer
from saywell.agent.tools.spec import ToolError, ToolSpec
from saywell.app.ports.agent import AskUser

RETRY_START_SECONDS = 30.0  # a server that would not start is tried again at a turn, at most this often
SIGNED_IN_SECONDS = 5.0  # the first turn after a sign-in waits this long for the server's tools
PROBE_SECONDS = 2.0  # after a hung call, a server that cannot list its tools in this time is stuck

log = logging.getLogger(__name__)


class McpConnection:
    def __init__(self, name: str, server: McpServer, report: Callable[[str], None]) -> None:
        self.tools: list[ToolSpec] = []  # kept through a crash, since a call starts the server again
        self._name = name
        self._label = f'The MCP server "{name}"'
        self._server = server
        self._questions = ServerQuestions(name, server.tool_seconds)
        self._report = report
        self._reported = ""
        self._session: McpSession | None = None
        self._running: set[McpSession] = set()  # the current one, and any that are still shutting down
        self._opened_at = 0.0
        self._closed = False

    def open(self) -> McpSession:
        """The current session, or a new one when that is over."""
        if self._session is None or self._session.over:
            self._session = session = McpSession(
                self._name, self._server, self._changed, self._questions.answer
            )
            self._opened_at = time.monotonic()
            self._running.add(session)
            session.task.add_done_callback(lambda _: self._running.discard(session))
        return self._session

    async def refresh(self) -> None:
        """Bring `tools` up to date for a request to the model."""
        if (session := self._session) and session.over and session.has_since_signed_in:
            await asyncio.wait([self.open().settled], timeout=SIGNED_IN_SECONDS)
        elif session and session.client:
            await session.listed.refresh(session.client)
            self.tools = session.listed.tools or []
        elif not self.tools and time.monotonic() - self._opened_at >= RETRY_START_SECONDS:
            self.open()

    async def call(self, tool: str, arguments: dict[str, Any], ask: AskUser) -> str:
        try:
            try:
                result = await self._call(tool, arguments, ask)
            except SessionNotFoundError:  # the server was restarted, and provably ran nothing
                result = await self._call(tool, arguments, ask)
        except ToolError:
            raise
        except ConnectionClosedError:
            raise ToolError(f"{self._label} stopped during the call, which may have taken effect.") from None
        except MCPError as error:
            raise ToolError(f"{self._label} answered with an error: {error.error.message}") from None
        except Exception as error:  # the SDK raises several kinds for a result that breaks the protocol
            raise ToolError(f"{self._label} gave an unusable result ({type(error).__name__}).") from None
        if result.is_error:
            raise ToolError(_output(result) or "The tool failed and gave no reason.")
        return _output(result)

    async def close(self) -> None:
        self._closed = True
        for session in self._running:
            session.stop()
        if self._running:
            await asyncio.wait([session.task for session in self._running])

    async def _call(self, tool: str, arguments: dict[str, Any], ask: AskUser) -> CallToolResult:
        session = self.open()
        await asyncio.shield(session.settled)
        if (client := session.client) is None:
            raise ToolError(f"{self._label} {session.problem}")
        try:
            async with self._questions.during_call(ask):
                result = await client.call_tool(tool, arguments)
        except OAuthError as error:
            self._show(f"{self._label} {session.not_authorized(error)}")
            raise ToolError(self._reported) from None
        except SessionNotFoundError:
            session.stop()
            raise
        except TimeoutError:
            if await _is_stuck(client):
                session.stop()
            raise ToolError(
                f"The tool did not answer within {self._server.tool_seconds:g} seconds and was cancelled. "
                "It may have taken effect."
            ) from None
        self._changed(session)  # a sign-in that it lacked is no longer a problem
        return result

    def _changed(self, session: McpSession) -> None:
        if self._closed:
            return
        if session.listed.tools is not None:
            self.tools = session.listed.tools
        self._show(session.problem and f"{self._label} {session.problem}")

    def _show(self, message: str) -> None:
        if message != self._reported:
            self._reported = message
            self._report(message)


async def _is_stuck(client: Client) -> bool:
    """One that still answers is kept, with whatever it has open and whoever else is using it."""
    try:
        async with asyncio.timeout(PROBE_SECONDS):
            await client.list_tools()
    except Exception as error:
        log.info("An MCP server did not answer after a hung call: %s", type(error).__name__)
        return True
    return False


def _output(result: CallToolResult) -> str:
    if not result.content and result.structured_content is not None:
        return json.dumps(result.structured_content, ensure_ascii=False)
    return "\n".join(map(_block_text, result.content))


def _block_text(block: ContentBlock) -> str:
    match block:
        case TextContent():
            return block.text
        case ResourceLink():
            return f"{block.name}: {block.uri}"
        case EmbeddedResource():
            return getattr(block.resource, "text", f"[Binary content of {block.resource.uri}, not shown.]")
        case _:
            return f"[Content of type {block.mime_type}, not shown.]"
