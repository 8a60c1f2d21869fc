"""Runs slow work, such as connecting, once for all who are waiting for it."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Generic, TypeVar

from saywell.app.system.errors import AgentError

_Result = TypeVar("_Result")


class SharedTask(Generic[_Result]):
    """One run at a time serves all who wait. A Stop ends only its own wait, since the next turn needs it."""

    def __init__(self, work: Callable[[], Coroutine[None, None, _Result]], closed: str) -> None:
        """`closed` is the message for those who are waiting when it is cancelled."""
        self._work, self._closed = work, closed
        self._task: asyncio.Task[_Result] | None = None

    @property
    def running(self) -> bool:
        return self._task is not None and not self._task.done()

    async def result(self) -> _Result:
        """Of the run that is under way, or of a new one."""
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._work())
            # When no one is left to hear of a failure, asyncio would log it.
            self._task.add_done_callback(lambda done: done.cancelled() or done.exception())
        task = self._task
        await asyncio.wait([task])
        if task.cancelled():
            raise AgentError(self._closed)
        return task.result()

    async def cancel(self) -> None:
        if self._task and self._task.cancel():
            await asyncio.wait([self._task])
