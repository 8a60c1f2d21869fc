"""The child process that indexes a project's names, so that the app's own threads never wait for that.

It is given the folder and the fingerprint of the last index, and prints a pickled `IndexerResult`.
"""

import faulthandler
import hashlib
import os
import pickle
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate, chain
from pathlib import Path
from typing import NamedTuple

import psutil

from saywell.app.system.projects.files import MOST_BYTES, project_files, text_of
from saywell.app.system.projects.folder import holds_home
from saywell.app.words.names import sources
from saywell.app.words.names.index import NameIndex, NameKind

# -P: import nothing from the current folder, which may be the project.
COMMAND = (sys.executable, "-P", "-m", "saywell.app.runtime.names.indexer")

MOST_NAMES = 200_000  # about 40 MB
MOST_IDENTIFIERS = 80_000  # of those, so that a large project's files have room too
MOST_SOURCE_BYTES = 40_000_000
_MOST_SECONDS = 900  # a hung network drive, or an ignore pattern that takes for ever


class IndexerResult(NamedTuple):
    fingerprint: str
    names: NameIndex | None  # None when nothing has changed
    cpu_seconds: float


class _SourceFile(NamedTuple):
    path: str
    changed: int
    size: int


class ProjectListing:
    def __init__(self, project: Path) -> None:
        self._project = project
        self._paths = [] if holds_home(project) else list(project_files(project))
        self._sources = list(self._source_files())

    def fingerprint(self) -> str:
        return hashlib.sha256(repr((self._paths, self._sources)).encode()).hexdigest()

    def names(self) -> dict[str, int]:
        """Each with its NameKind. Where not all fit, those of the files that were changed last."""
        files = sorted(self._sources, key=lambda file: (not sources.is_manifest(file.path), -file.changed))
        sizes = accumulate(file.size for file in files)
        read = (file.path for file, size in zip(files, sizes, strict=True) if size <= MOST_SOURCE_BYTES)
        inside = (found for path in read for found in sources.in_file(path, text_of(self._project / path)))
        names = sources.gather(inside, {self._project.name: NameKind.PACKAGE}, MOST_IDENTIFIERS)
        of_paths = chain(map(sources.in_path, self._paths), map(sources.derived_from, self._paths))
        return sources.gather(chain.from_iterable(of_paths), names, MOST_NAMES)

    def _source_files(self) -> Iterator[_SourceFile]:
        for path in filter(sources.is_read, self._paths):
            with suppress(OSError):  # it has gone since it was listed
                status = os.lstat(f"{self._project}/{path}")
                if status.st_size <= MOST_BYTES:
                    yield _SourceFile(path, status.st_mtime_ns, status.st_size)


def index_project(project: Path, fingerprint: str = "") -> IndexerResult:
    listing = ProjectListing(project)
    found = listing.fingerprint()
    return IndexerResult(
        found, None if found == fingerprint else NameIndex(listing.names()), time.process_time()
    )


def main() -> None:
    faulthandler.dump_traceback_later(_MOST_SECONDS, exit=True)
    # Not the lowest priority, at which it would get nowhere while a build runs.
    psutil.Process().nice(
        getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 0) or max(10, psutil.Process().nice())
    )
    pickle.dump(tuple(index_project(Path(sys.argv[1]), sys.argv[2])), sys.stdout.buffer, protocol=5)


if __name__ == "__main__":
    main()
