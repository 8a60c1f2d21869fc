"""Finds a project's files for the text box's completion, off the event loop."""

import asyncio
import itertools
import math
import time
from functools import partial
from pathlib import Path

from saywell.app.conversation.updates import FoundFiles
from saywell.app.runtime.tasks import Tasks
from saywell.app.runtime.view_updates import ViewUpdates
from saywell.app.system.projects.files import project_files
from saywell.app.system.threads import in_daemon_thread
from saywell.app.words.completions import CompletionIndex

_MOST_FOUND = 50
FIRST_FILES = 5000  # of a large project, these are offered while the rest are listed
# An older listing is still used, while a new one is made. One that was slow to make lasts longer.
FRESH_SECONDS = 5.0
FRESH_TIMES_ITS_COST = 20


class FileFinder:
    """It keeps the listing of one project. Of several queries that pile up, the last is answered."""

    def __init__(self, updates: ViewUpdates) -> None:
        self._updates, self._tasks = updates, Tasks()
        self._folder: Path | None = None
        self._index: CompletionIndex | None = None
        self._stale_at = math.inf
        self._query = ""
        self._searching = asyncio.Lock()

    def find(self, folder: Path | None, query: str) -> None:
        if folder != self._folder:
            self._folder, self._index, self._stale_at = folder, None, -math.inf
        if folder and time.monotonic() > self._stale_at:
            self._stale_at = math.inf
            self._tasks.spawn(self._list(folder))
        self._query = query
        self._tasks.spawn(self._search(query))

    async def close(self) -> None:
        await self._tasks.close()

    async def _list(self, folder: Path) -> None:
        began, unread, files = time.monotonic(), project_files(folder), list[str]()

        def index_more(count: int | None) -> CompletionIndex:
            files.extend(itertools.islice(unread, count))
            return CompletionIndex(files)

        for count in (None,) if self._index else (FIRST_FILES, None):
            index = await asyncio.wrap_future(in_daemon_thread(partial(index_more, count), "files"))
            if folder != self._folder:
                return
            self._index = index
            await self._search(self._query)
        now = time.monotonic()
        self._stale_at = now + max(FRESH_SECONDS, FRESH_TIMES_ITS_COST * (now - began))

    async def _search(self, query: str) -> None:
        async with self._searching:
            if (index := self._index) and query == self._query:
                found = await asyncio.to_thread(index.best, query, _MOST_FOUND)
                if index is self._index:
                    self._updates.show(FoundFiles(query, tuple(found)))
