"""Background work whose errors are never lost."""

import asyncio
import logging
from collections.abc import Coroutine, Iterable
from typing import Any, Protocol

log = logging.getLogger(__name__)

# Time for cancelled work to let go of its connections and children.
_WIND_DOWN = 3.0


class Closable(Protocol):
    async def close(self) -> None: ...


class Tasks:
    """Keeps each task until it ends, and logs its error."""

    def __init__(self) -> None:
        self._running: set[asyncio.Task[Any]] = set()

    def spawn(self, work: Coroutine[Any, Any, Any]) -> asyncio.Task[Any]:
        task = asyncio.create_task(work)
        self._running.add(task)
        task.add_done_callback(self._done)
        return task

    def _done(self, task: asyncio.Task[Any]) -> None:
        self._running.discard(task)
        if not task.cancelled() and (error := task.exception()):
            log.error("A background task failed", exc_info=error)

    async def finish(self) -> None:
        if self._running:
            await asyncio.wait(self._running)

    async def close(self) -> None:
        for task in self._running:
            task.cancel()
        if self._running:
            await asyncio.wait(self._running, timeout=_WIND_DOWN)


async def close_all(parts: Iterable[Closable | None]) -> None:
    """All at once. One that fails is logged, and holds up no other."""
    closing = Tasks()
    for part in filter(None, parts):
        closing.spawn(part.close())
    await closing.finish()
