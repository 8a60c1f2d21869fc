"""Runs a command's event loop."""

import asyncio
from collections.abc import Coroutine
from typing import Any, TypeVar

Result = TypeVar("Result")


def run_async(main: Coroutine[Any, Any, Result]) -> Result:
    """Unlike `asyncio.run`, this waits for no worker at the end, and leaves the loop open for late posts."""
    return asyncio.Runner().run(main)
