"""Runs the tool calls of one reply. Whatever goes wrong with a call becomes its result."""

import asyncio
import logging
import secrets
from dataclasses import replace
from typing import Any, Self

from saywell.agent.instructions import denial
from saywell.agent.tools.config import TOOL_SECONDS
from saywell.agent.tools.spec import ToolError, ToolSpec, parse_arguments
from saywell.agent.tools.toolbox import Toolbox
from saywell.app.conversation.tools import ToolCall, ToolResult, Verdict
from saywell.app.ports.agent import Approve, AppTool, Request
from saywell.app.system.errors import AgentError, SaywellError
from saywell.app.system.text import tool_output

MAX_TOOL_CALLS = 50  # in one reply: room for real research, and an end to a model that loops

log = logging.getLogger(__name__)


class ToolRunner:
    def __init__(self, request: Request, approve: Approve, toolbox: Toolbox | None) -> None:
        self.specs: list[ToolSpec] = []
        self.called = 0
        self._own = {tool.name: tool for tool in request.tools}
        self._approve, self._ask = approve, request.ask
        self._toolbox = toolbox
        self._ids = {call.id for exchange in request.history for call, _ in exchange.tools}

    @classmethod
    async def for_reply(cls, request: Request, approve: Approve, toolbox: Toolbox | None) -> Self:
        runner = cls(request, approve, toolbox)
        await runner.list_tools()
        return runner

    async def list_tools(self) -> None:
        """Again after each round of calls, since a call may make its server offer other tools."""
        offered = await self._toolbox.specs() if self._toolbox else ()
        self.specs = [*offered, *map(_spec, self._own.values())]

    def count(self, calls: int, who: str) -> None:
        """Adds to the reply's calls, and ends the reply once they are too many."""
        self.called += calls
        if self.called > MAX_TOOL_CALLS:
            raise AgentError(
                f"The {who} asked for more than {MAX_TOOL_CALLS} tool calls without finishing, "
                "so it was stopped. Ask for a smaller step."
            )

    def identified(self, call: ToolCall) -> ToolCall:
        """With an id that no other call has: some servers give none, and some the same each time."""
        if not call.id or call.id in self._ids:
            call = replace(call, id=secrets.token_hex(5)[:9])  # Mistral takes nine letters and digits
        self._ids.add(call.id)
        return call

    async def run(self, call: ToolCall) -> ToolResult:
        try:
            ok, output = True, await self._output(call)
        except ToolError as error:
            ok, output = False, str(error)
        return ToolResult(call.id, ok, tool_output(output))

    async def _output(self, call: ToolCall) -> str:
        if call.name in self._own:
            return await _run_own(self._own[call.name], parse_arguments(call.arguments))
        names = [spec.name for spec in self.specs]
        if self._toolbox is None or call.name not in names:
            raise ToolError(f'There is no tool named "{call.name}". Tools: {", ".join(names) or "none"}.')
        arguments = parse_arguments(call.arguments)  # first, so that no one approves what cannot run
        if not self._toolbox.allowed(call.name):
            decision = await self._approve(
                replace(call, always="every later call of this tool, with any arguments")
            )
            if not decision.allows:
                raise ToolError(denial(decision))
            if decision.verdict is Verdict.ALWAYS:
                self._toolbox.allow(call.name)
        return await self._toolbox.call(call.name, arguments, self._ask)


def _spec(tool: AppTool) -> ToolSpec:
    properties = {tool.parameter: {"type": "string"}}
    schema = {"type": "object", "properties": properties, "required": [tool.parameter]}
    return ToolSpec(tool.name, tool.description, schema)


async def _run_own(tool: AppTool, arguments: dict[str, Any]) -> str:
    text = arguments.get(tool.parameter)
    if not isinstance(text, str) or not text.strip():
        raise ToolError(f'The argument "{tool.parameter}" must be a text, so the tool was not run.')
    try:
        async with asyncio.timeout(TOOL_SECONDS):
            return await tool.run(text)
    except SaywellError as error:
        raise ToolError(str(error)) from error
    except Exception as error:
        log.error("The tool %s raised %s", tool.name, type(error).__name__)
        raise ToolError(f"The tool failed ({type(error).__name__}).") from error
