"""Tells the app when the screen locks or unlocks, and when the machine wakes from sleep."""

import sys
from collections.abc import Callable

from saywell.app.system.lock_screen.polling import poll


async def watch(locked: Callable[[bool], None], woke: Callable[[], None]) -> None:
    """Run until cancelled. `locked` gets the state at the start, and then each change.

    Both are called on the running loop. Where the system cannot tell, the screen counts as unlocked.
    """
    if sys.platform == "win32":
        from saywell.app.system.lock_screen import windows

        await poll(windows.is_locked, windows.seconds_slept, locked, woke)
    elif sys.platform == "darwin":
        from saywell.app.system.lock_screen import macos

        await poll(macos.is_locked, macos.seconds_slept, locked, woke)
    else:
        from saywell.app.system.lock_screen import linux

        await linux.follow(locked, woke)
