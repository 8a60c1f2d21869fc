"""A local voice's models, each fetched and loaded once, in the background."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import Generic, TypeVar

PATIENCE_SECONDS = 15.0  # fetches 60 MB on a fair line; after it, another voice speaks meanwhile
RETRY_SECONDS = 600.0  # a model that could not be had is not asked for at every sentence

Model = TypeVar("Model")


class VoiceModels(Generic[Model]):
    def __init__(self, main: str, load: Callable[[str], Awaitable[Model]]) -> None:
        """The `main` one is tried again whenever it is asked for."""
        self._main = main
        self._load = load
        self._loading: dict[str, tuple[asyncio.Future[Model], float]] = {}

    async def main(self) -> Model:
        # Shielded, so that a Stop does not end the download that the next sentence needs too.
        return await asyncio.shield(self._begin(self._main)[0])

    async def soon(self, name: str) -> Model | None:
        """None while it is still on its way. It raises what the loading did."""
        loading, began = self._begin(name)
        if not loading.done():
            await asyncio.wait([loading], timeout=max(0, began + PATIENCE_SECONDS - time.monotonic()))
        return loading.result() if loading.done() and not loading.cancelled() else None

    async def close(self) -> None:
        if cancelled := [loading for loading, _ in self._loading.values() if loading.cancel()]:
            await asyncio.wait(cancelled)

    def _begin(self, name: str) -> tuple[asyncio.Future[Model], float]:
        if name in self._loading:
            loading, began = self._loading[name]
            failed = loading.done() and (loading.cancelled() or loading.exception())
            if not failed or (name != self._main and time.monotonic() < began + RETRY_SECONDS):
                return loading, began
        self._loading[name] = asyncio.ensure_future(self._load(name)), time.monotonic()
        return self._loading[name]
