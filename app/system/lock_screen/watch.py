"""Tells the app when the screen locks or unlocks, and when the machine wakes from sleep."""

import sys
from collections.abc import Callable


async def watch(locked: Callable[[bool], None], woke: Callable[[], None]) -> None:
    """Run until cancelled. `locked` gets the state at the start, and then each change.

    Both are called on the running loop. Where the system cannot tell, the screen counts as unlocked.
    """
    if sys.platform == "win32":
        from saywell.app.system.lock_screen.windows import follow
    elif sys.platform == "darwin":
        from saywell.app.system.lock_screen.macos import follow
    else:
        from saywell.app.system.lock_screen.linux import follow
    await follow(locked, woke)
