import asyncio

import pytest

from saywell.app.system.lock_screen import polling


def readings(*values):
    """Each value in turn, and then the last for good."""
    rest = list(values)
    return lambda: rest.pop(0) if len(rest) > 1 else rest[0]


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    monkeypatch.setattr(polling, "LOCK_POLL_SECONDS", 0)
    monkeypatch.setattr(polling, "SLEEP_POLL_SECONDS", 0)


async def news_of(is_locked, seconds_slept):
    news = []
    task = asyncio.create_task(
        polling.poll(is_locked, seconds_slept, news.append, lambda: news.append("woke"))
    )
    for _ in range(20):
        await asyncio.sleep(0)
    task.cancel()
    await asyncio.wait([task])
    return news


async def test_the_lock_is_told_at_the_start_and_at_each_change():
    assert await news_of(readings(False, False, True, True, False), readings(0)) == [False, True, False]


async def test_each_sleep_is_one_waking_and_neither_an_earlier_one_nor_jitter_is():
    slept = readings(500, 500.01, 499.99, 560, 560, 9000)
    assert await news_of(readings(True), slept) == [True, "woke", "woke"]
