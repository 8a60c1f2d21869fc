"""`saywell mcp`: lets an agent in a terminal speak, and ask the user, through the running app."""

import asyncio
from argparse import Namespace
from typing import Annotated, Any

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import Field

from saywell.app.main.control.actions import ControlAction
from saywell.app.main.control.client import LONGEST_QUESTION, LONGEST_WAIT, ControlConnection, check_text
from saywell.app.system.errors import SaywellError

_NO_ANSWER = "The user did not answer. Do not take that for a yes."


def run(arguments: Namespace) -> int:
    server = MCPServer("saywell", log_level="CRITICAL")

    @server.tool(structured_output=False)
    async def notify(text: str) -> str:
        """Tell the user something aloud when the room is quiet. Use one to three plain sentences."""
        await _call(ControlAction.NOTIFY, text)
        return "Saywell shows it, and will say it when the room is quiet."

    @server.tool(structured_output=False)
    async def ask(
        question: Annotated[str, Field(max_length=LONGEST_QUESTION)],
        timeout_seconds: Annotated[float, Field(ge=1, le=LONGEST_WAIT)] = 55,  # many clients give up at 60
    ) -> str:
        """Ask the user one short question aloud. Returns their answer, which may hold mishearings."""
        answer = (await _call(ControlAction.ASK, question, timeout_seconds))["answer"]
        if answer is None:
            raise ToolError(_NO_ANSWER)
        return str(answer)

    server.run()
    return 0


async def _call(action: ControlAction, text: str, seconds: float = 0) -> dict[str, Any]:
    try:
        check_text(text)
        with ControlConnection() as connection:  # a cancelled tool hangs up, which takes its question back
            return await asyncio.to_thread(connection.request, action, text, seconds)
    except SaywellError as error:
        raise ToolError(str(error)) from error
