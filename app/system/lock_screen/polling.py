"""Polls for the lock and for sleep, on the systems that send no event for them."""

import asyncio
from collections.abc import Callable

LOCK_POLL_SECONDS = 1.0  # the microphone closes before the user has walked away
SLEEP_POLL_SECONDS = 2.0  # sound devices take about as long to come back
SHORTEST_SLEEP_SECONDS = 2.0  # two clocks are never read at quite the same moment


async def poll(
    is_locked: Callable[[], bool],
    seconds_slept: Callable[[], float],
    locked: Callable[[bool], None],
    woke: Callable[[], None],
) -> None:
    async with asyncio.TaskGroup() as tasks:
        tasks.create_task(_poll_lock(is_locked, locked))
        tasks.create_task(poll_sleep(seconds_slept, woke))


async def _poll_lock(is_locked: Callable[[], bool], locked: Callable[[bool], None]) -> None:
    before = None
    while True:
        if (now := is_locked()) != before:
            locked(now)
        before = now
        await asyncio.sleep(LOCK_POLL_SECONDS)


async def poll_sleep(seconds_slept: Callable[[], float], woke: Callable[[], None]) -> None:
    """`seconds_slept` is the gap between a clock that counts sleep and one that does not.

    Neither is the time of day, so setting that is not taken for a sleep, and nor is a busy machine.
    """
    before = seconds_slept()
    while True:
        await asyncio.sleep(SLEEP_POLL_SECONDS)
        if (now := seconds_slept()) - before > SHORTEST_SLEEP_SECONDS:
            woke()
        before = now
