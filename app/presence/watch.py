"""Tells the app when the screen locks or unlocks, and when the machine wakes from sleep."""

from collections.abc import Callable

from saywell.app.presence.sleep import watch_clocks


async def watch(locked: Callable[[bool], None], woke: Callable[[], None]) -> None:
    """Run until cancelled. `locked` gets the state at the start, and then each change.

    Both are called on the running loop. Where the system cannot tell, the screen counts as unlocked.
    """
    locked(False)
    await watch_clocks(woke)
