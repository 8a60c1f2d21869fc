"""Measures how much of the machine went to anything but the benchmark."""

import time
from contextlib import suppress

import psutil

# In cores. The kernel's own work, which belongs to no process, stays under this.
QUIET = 0.1


class OtherWork:
    """Processes that the benchmark started must be waited for, or still be running, when it is read."""

    def __init__(self):
        self._began, self._before = time.monotonic(), _seconds_of_others()

    @property
    def cores(self):
        return round(max(0, _seconds_of_others() - self._before) / (time.monotonic() - self._began), 2)


def _seconds_of_others():
    machine, ours = psutil.cpu_times(), 0
    for process in [psutil.Process(), *psutil.Process().children(recursive=True)]:
        with suppress(psutil.NoSuchProcess):
            ours += sum(process.cpu_times()[:4])  # with its ended children
    return machine.user + machine.nice + machine.system + machine.steal - ours
