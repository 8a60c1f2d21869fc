"""Other people's programs as child processes that do not outlive Saywell."""

import sys
from collections.abc import Sequence

# A good program ends when its input closes. This ends the others, and their children, once the program or
# Saywell is gone, even by kill -9.
_WATCHDOG = """
(
  pause() { sleep 1 || command -p sleep 1; }
  while kill -0 "$PPID" && kill -0 $$; do pause; done
  trap '' TERM; kill -TERM -$$; pause; kill -KILL -$$
) </dev/null >/dev/null 2>&1 &
exec "$@"
"""


def watched(command: Sequence[str]) -> list[str]:
    """The command under a watchdog. Start it as the leader of a new session, whose group is what is ended."""
    return list(command) if sys.platform == "win32" else ["/bin/sh", "-c", _WATCHDOG, "sh", *command]
