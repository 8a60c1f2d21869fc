"""Joins a thread only while it works. Codex closes one when its last client has left, and Saywell is one."""

import asyncio
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any

from saywell.agent.terminal.rpc import CallRefused, RpcConnection

# A thread cannot be joined until its first turn is on disk, a moment after that has begun.
_RETRY_SECONDS = (0.02, 0.05, 0.1, 0.2, 0.5, 1.0, 2.0, 5.0)


class Subscription:
    def __init__(
        self,
        rpc: RpcConnection,
        thread: str,
        *,
        spawn: Callable[[Coroutine[Any, Any, None]], object],
        catch_up: Callable[[dict[str, Any]], None],
        on_status: Callable[[], None],
        is_needed: Callable[[], object],
    ) -> None:
        """`catch_up` gets the latest turn as it stands when the thread is joined."""
        self._rpc, self._thread = rpc, thread
        self._spawn, self._catch_up, self._on_status, self._is_needed = spawn, catch_up, on_status, is_needed
        self.active = self.waits = False
        self._joined = self._missed = False
        self._changing = asyncio.Lock()

    def status_changed(self, status: dict[str, Any]) -> None:
        self.active, self.waits = status["type"] == "active", bool(status.get("activeFlags"))
        self._missed |= self.active and not self._joined
        self._on_status()
        self.adjust()

    def adjust(self) -> None:
        self._spawn(self._adjust())

    async def join_ahead(self) -> None:
        """Join before Saywell sends a turn, to miss none of it. A thread with no turn yet refuses."""
        async with self._changing:
            with suppress(CallRefused):
                await self._join()

    async def _adjust(self) -> None:
        async with self._changing:
            if self._missed:
                await self._join_patiently()
            if self._joined and not (self.active or self._is_needed()):
                self._joined = False
                await self._rpc.call("thread/unsubscribe", threadId=self._thread)

    async def _join_patiently(self) -> None:
        for seconds in _RETRY_SECONDS:
            with suppress(CallRefused):
                await self._join()
            if not self._missed:
                return
            await asyncio.sleep(seconds)
        await self._join(last_try=True)

    async def _join(self, *, last_try: bool = False) -> None:
        if self._joined and not self._missed:
            return
        latest = {"limit": 1, "itemsView": "full"}
        joined = await self._rpc.call(
            "thread/resume", threadId=self._thread, excludeTurns=True, initialTurnsPage=latest
        )
        missed, self._joined, self._missed = self._missed, True, False
        works = joined["thread"]["status"]["type"] == "active"
        for turn in joined["initialTurnsPage"]["data"]:
            ended_unseen = missed and not works  # or it is the one before
            # Until its end is on disk too, it is called interrupted, however it has ended.
            if ended_unseen and turn["completedAt"] is None and not last_try:
                self._missed = True
                self._catch_up(turn | {"status": "inProgress"})
            elif ended_unseen or turn["status"] == "inProgress":
                self._catch_up(turn)
