"""One project's index, which a child process makes and makes again."""

import asyncio
import logging
import pickle
import time
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen

from saywell.app.runtime.names.indexer import COMMAND, IndexerResult
from saywell.app.runtime.tasks import Tasks
from saywell.app.system.children import NO_CONSOLE
from saywell.app.words.names.index import NameIndex

log = logging.getLogger(__name__)

# After an indexing that took longer than this, the next waits some times as long, to spare the battery.
_QUICK_SECONDS = 2.0
_COOLDOWN_FACTOR = 5


class ProjectIndex:
    def __init__(self, folder: Path) -> None:
        self.index = NameIndex({})
        self._folder, self._fingerprint, self._cooldown_end = folder, "", 0.0
        self._indexing: asyncio.Task[None] | None = None

    def refresh(self, tasks: Tasks) -> asyncio.Task[None]:
        if not self._indexing or (self._indexing.done() and time.monotonic() > self._cooldown_end):
            self._indexing = tasks.spawn(self._index())
        return self._indexing

    async def _index(self) -> None:
        child = _started([*COMMAND, str(self._folder), self._fingerprint])
        try:
            result = await asyncio.to_thread(_result_of, child)
        except (EOFError, pickle.UnpicklingError):
            log.warning("A project's names were not indexed (exit code %s)", child.returncode)
            return
        finally:
            child.kill()
        self._fingerprint, self.index = result.fingerprint, result.names or self.index
        if result.cpu_seconds > _QUICK_SECONDS:
            self._cooldown_end = time.monotonic() + _COOLDOWN_FACTOR * result.cpu_seconds


def _started(command: list[str]) -> Popen[bytes]:
    return Popen(command, stdin=DEVNULL, stdout=PIPE, stderr=DEVNULL, creationflags=NO_CONSOLE)


def _result_of(child: Popen[bytes]) -> IndexerResult:
    """Read straight into its arrays, since copying them would hold the interpreter's lock."""
    with child:
        assert child.stdout is not None
        return IndexerResult(*pickle.load(child.stdout))
