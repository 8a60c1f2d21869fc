"""A model's reply that is read ahead of its turn, and kept back until that begins."""

import asyncio
from collections.abc import AsyncGenerator, Callable
from dataclasses import replace

from saywell.app.ports.agent import (
    Accepted,
    AgentEvent,
    Delayed,
    Finished,
    Reasoning,
    Request,
    Text,
    ask_no_one,
)


class EarlyReply:
    """Reading ahead stops at the first tool call. A model runs none until it is read any further."""

    def __init__(
        self,
        work: int,
        request: Request,
        reply: AsyncGenerator[AgentEvent, None],
        whole: Callable[[str], None],
    ) -> None:
        """`whole` gets the text of a reply that ends well with no call."""
        self._asked, self._reply = (work, _as_the_model_sees(request)), reply
        self._read: asyncio.Queue[AgentEvent | None] = asyncio.Queue()
        self._failure: Exception | None = None
        self._reading = asyncio.create_task(self._read_ahead(whole))

    def answers(self, work: int, request: Request) -> bool:
        return self._asked == (work, _as_the_model_sees(request))

    async def events(self) -> AsyncGenerator[AgentEvent, None]:
        """The whole reply, as if it had been asked for now."""
        while event := await self._read.get():
            yield event
        if self._failure:
            raise self._failure
        async for event in self._reply:
            yield event

    async def close(self) -> None:
        self._reading.cancel()
        await asyncio.wait([self._reading])
        await self._reply.aclose()

    async def _read_ahead(self, whole: Callable[[str], None]) -> None:
        written = []
        try:
            async for event in self._reply:
                self._read.put_nowait(event)
                if isinstance(event, Text):
                    written.append(event.text)
                elif isinstance(event, Finished):
                    whole("".join(written))
                elif not isinstance(event, Accepted | Delayed | Reasoning):
                    return
        except Exception as error:  # it is the turn's failure, if there is to be a turn
            self._failure = error
        finally:
            self._read.put_nowait(None)


def _as_the_model_sees(request: Request) -> Request:
    """Without its callbacks, which are made anew for each."""
    return replace(request, tools=(), ask=ask_no_one)
