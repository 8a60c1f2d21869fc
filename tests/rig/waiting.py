"""Time passing, in a test that has an event loop."""

import asyncio

from saywell.app.system.network import sleep

PATIENCE_SECONDS = 30  # only broken code uses it up


async def until(condition):
    async with asyncio.timeout(PATIENCE_SECONDS):
        while not condition():  # noqa: ASYNC110 - other threads and processes set no events
            await asyncio.sleep(0.005)


def sleep_an_hour(monkeypatch):
    """As a machine does: the time of day moves on, and the timers do not."""
    lag = sleep._monotonic_lag() + 3600
    monkeypatch.setattr(sleep, "_monotonic_lag", lambda: lag)
