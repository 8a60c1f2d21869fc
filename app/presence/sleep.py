"""Notices a sleep afterwards, by the gap between a clock that counts it and one that does not."""

import asyncio
import time
from collections.abc import Callable


async def watch_clocks(woke: Callable[[], None]) -> None:
    before = time.time() - time.monotonic()
    while True:
        await asyncio.sleep(2)
        now = time.time() - time.monotonic()
        if now - before > 5:
            woke()
        before = now
