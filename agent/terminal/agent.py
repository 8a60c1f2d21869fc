"""A terminal behind the Agent port. Closing it leaves the program as it is."""

import asyncio
from collections.abc import AsyncGenerator, Callable

from saywell.agent.instructions import turn_instructions
from saywell.agent.terminal.terminal import Terminal
from saywell.agent.terminal.turn import Listener, SentTurn
from saywell.app.conversation.tools import Decision, ToolCall
from saywell.app.ports.agent import (
    Aborted,
    AgentEvent,
    Approve,
    AskUser,
    Finished,
    Interrupted,
    Request,
    ask_no_one,
    deny,
)
from saywell.app.system.errors import AgentError


class AgentInTerminal:
    def __init__(self, terminal: Terminal, session: str) -> None:
        """`session` is the conversation that it stands for, which the terminal may have left by now."""
        self._terminal, self._session = terminal, session
        self._follower = Listener(lambda event: None, deny, ask_no_one)
        self._started = asyncio.Event()

    def ask_through(self, ask: AskUser) -> None:
        self._follower.ask = ask

    async def start(self, unprompted: Callable[[AgentEvent], None], approve: Approve) -> None:
        self._follower.emit, self._follower.approve = unprompted, approve
        if self._terminal.session == self._session:
            self._terminal.attach(self._follower)
        self._started.set()

    async def reply(self, request: Request, approve: Approve) -> AsyncGenerator[AgentEvent, None]:
        events = asyncio.Queue[AgentEvent]()
        told = turn_instructions(request, remembers=True)

        async def approve_in_order(call: ToolCall) -> Decision:
            await events.join()  # the reader must have the call before it is asked about it
            return await approve(call)

        sent = SentTurn(events.put_nowait, approve_in_order, request.ask, request.text, told)
        await self._started.wait()
        try:
            await self._terminal.send(sent, self._follower)
            while not isinstance(event := await events.get(), Aborted):
                yield event
                events.task_done()
                if isinstance(event, Finished):
                    return
                if isinstance(event, Interrupted):
                    raise AgentError("The turn was interrupted in its terminal.")
            raise AgentError(event.reason)
        finally:
            self._terminal.stop(sent)

    def interrupt(self) -> None:
        self._terminal.stop(None)

    async def close(self) -> None:
        self._terminal.detach(self._follower)
