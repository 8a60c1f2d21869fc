"""Keeps other programs from outliving Saywell."""

import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress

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


if sys.platform == "win32":
    import psutil
    import pywintypes
    import win32api
    import win32con
    import win32job

    NO_CONSOLE = subprocess.CREATE_NO_WINDOW
    PROCESS_TREE_FLAGS = NO_CONSOLE | win32con.CREATE_SUSPENDED  # or a first child could slip out of the job

    class ProcessTree:
        """A program that was started with PROCESS_TREE_FLAGS, and all that it starts, in a job object.

        Windows ends them when the job's handle closes, as it does however Saywell ends.
        """

        def __init__(self, pid: int) -> None:
            self._job = win32job.CreateJobObject(None, "")
            kind = win32job.JobObjectExtendedLimitInformation
            limits = win32job.QueryInformationJobObject(self._job, kind)
            limits["BasicLimitInformation"]["LimitFlags"] |= win32job.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
            win32job.SetInformationJobObject(self._job, kind, limits)
            with suppress(pywintypes.error):  # it still runs, and a good one ends when its input closes
                rights = win32con.PROCESS_SET_QUOTA | win32con.PROCESS_TERMINATE
                win32job.AssignProcessToJobObject(self._job, win32api.OpenProcess(rights, False, pid))
            psutil.Process(pid).resume()

        def terminate(self) -> None:
            self.kill()  # with no console, there is no gentler way

        def kill(self) -> None:
            self._job.Close()

        def leader_exited(self) -> None:
            self.kill()

else:
    NO_CONSOLE = PROCESS_TREE_FLAGS = 0

    class ProcessTree:
        """A program that leads a new session, and all that it starts in its process group."""

        def __init__(self, pid: int) -> None:
            self._pid = pid

        def terminate(self) -> None:
            self._send(signal.SIGTERM)

        def kill(self) -> None:
            self._send(signal.SIGKILL)

        def leader_exited(self) -> None:
            """The watchdog ends whatever it has left behind."""

        def _send(self, ending: signal.Signals) -> None:
            with suppress(ProcessLookupError, PermissionError):  # macOS refuses a group of zombies
                os.killpg(self._pid, ending)
