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

from saywell.app.system.project_files import MOST_BYTES, project_files, text_of
from saywell.app.system.project_folder import holds_home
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


def index_project(project: Path, fingerprint: str = "") -> IndexerResult:
    paths = [] if holds_home(project) else list(project_files(project))
    files = list(_source_files(project, paths))
    found = hashlib.sha256(repr((paths, files)).encode()).hexdigest()
    index = None if found == fingerprint else NameIndex(_names(project, paths, files))
    return IndexerResult(found, index, time.process_time())


def _source_files(project: Path, paths: list[str]) -> Iterator[_SourceFile]:
    for path in filter(sources.is_read, paths):
        with suppress(OSError):  # it has gone since it was listed
            status = os.lstat(f"{project}/{path}")
            if status.st_size <= MOST_BYTES:
                yield _SourceFile(path, status.st_mtime_ns, status.st_size)


def _names(project: Path, paths: list[str], files: list[_SourceFile]) -> dict[str, int]:
    """Where not all fit, those of the files that were changed last."""
    files = sorted(files, key=lambda file: (not sources.is_manifest(file.path), -file.changed))
    sizes = accumulate(file.size for file in files)
    read = (file.path for file, size in zip(files, sizes, strict=True) if size <= MOST_SOURCE_BYTES)
    names: dict[str, int] = {project.name: NameKind.PACKAGE}
    inside = (found for path in read for found in sources.in_file(path, text_of(project / path)))
    sources.gather(inside, names, MOST_IDENTIFIERS)
    of_paths = chain(map(sources.in_path, paths), map(sources.derived_from, paths))
    return sources.gather(chain.from_iterable(of_paths), names, MOST_NAMES)


def main() -> None:
    faulthandler.dump_traceback_later(_MOST_SECONDS, exit=True)
    psutil.Process().nice(getattr(psutil, "IDLE_PRIORITY_CLASS", 19))
    pickle.dump(tuple(index_project(Path(sys.argv[1]), sys.argv[2])), sys.stdout.buffer, protocol=5)


if __name__ == "__main__":
    main()
