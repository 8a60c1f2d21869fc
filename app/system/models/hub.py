"""Models on disk: each is fetched from the hub or converted once, and is either whole or absent.

Everything here blocks, so callers use a worker. To abort, raise from the progress callback.
"""

import asyncio
import errno
import os
import re
import shutil
import threading
import time
import tomllib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import TypeVar

import platformdirs

from saywell.app.system.atomic import flush_to_disk
from saywell.app.system.errors import SaywellError
from saywell.resources import read_text

REPORT_SECONDS = 0.1  # often enough for a smooth bar and a prompt quit

_REPO = re.compile(r"\w[\w.-]{0,95}/\w[\w.-]{0,95}", re.ASCII)
_Result = TypeVar("_Result")


@dataclass(frozen=True, slots=True)
class DownloadProgress:
    """How far the fetching or converting of one file has come, in bytes."""

    label: str
    done: int
    total: int | None
    finished: bool = False


OnProgress = Callable[[DownloadProgress], None]
Fetch = Callable[[OnProgress], object]


@dataclass(frozen=True, slots=True)
class MissingModel:
    """A model that its first use would download."""

    label: str
    size: int | None  # the bytes that are still to come, where known
    fetch: Fetch = field(compare=False)


@dataclass(frozen=True, slots=True)
class PinnedFile:
    """One upload of a file, whatever is published later."""

    revision: str
    sha256: str


class ProgressMeter:
    """Reports one piece of work, no more often than a person can see."""

    def __init__(self, label: str, progress: OnProgress) -> None:
        self._progress = progress
        self._latest = DownloadProgress(label, 0, None)
        self._due = 0.0

    def update(self, done: int, total: int | None) -> None:
        self._latest = replace(self._latest, done=done, total=total)
        if time.monotonic() >= self._due:
            self._due = time.monotonic() + REPORT_SECONDS
            self._progress(self._latest)

    def give_up(self) -> None:
        """Reports the work as over where it stands, so that its progress bar goes away."""
        self._progress(replace(self._latest, finished=True))

    def finish(self) -> None:
        size = self._latest.total or self._latest.done
        self._progress(replace(self._latest, done=size, total=size, finished=True))


class _Abandoned(Exception):
    """Ends a download that no one waits for."""


async def in_worker(work: Callable[[OnProgress], _Result], progress: OnProgress) -> _Result:
    """Runs `work` in a thread. Cancelling ends it at its next report, or a quit would wait for it."""
    abandoned = threading.Event()

    def report(latest: DownloadProgress) -> None:
        if abandoned.is_set():
            raise _Abandoned
        progress(latest)

    try:
        return await asyncio.to_thread(work, report)
    finally:
        abandoned.set()


def models_folder() -> Path:
    return platformdirs.user_cache_path("saywell", appauthor=False) / "models"


def is_offline() -> bool:
    return os.environ.get("HF_HUB_OFFLINE", "").lower() in ("1", "on", "yes", "true")


def is_repo(name: str) -> bool:
    """Whether a name has the hub's form, `owner/name`."""
    return _REPO.fullmatch(name) is not None


def repo_folder(repo: str) -> Path:
    """Where `fetch` keeps a repository's files."""
    if not is_repo(repo):
        raise SaywellError(f"“{repo}” is not a name on the model hub. Write it as owner/name.")
    return models_folder() / "hub" / repo


def fetch(
    repo: str, filename: str, progress: OnProgress, *, into: Path | None = None, pin: PinnedFile | None = None
) -> Path:
    """One file of a hub repository. When it is already on disk, no one is contacted."""
    if any(part in ("", ".", "..") or "\\" in part or ":" in part for part in filename.split("/")):
        raise SaywellError(f"“{filename}” is not the name of a file in {repo}. Check the model's name.")
    target = (into or repo_folder(repo)) / filename
    if target.is_file() and pin is None:
        return target

    from saywell.app.system.models import hub_client

    meter = ProgressMeter(f"Downloading {repo.partition('/')[2]} ({target.name})", progress)
    with _reported(meter), _sole_writer(target, meter):
        if pin and target.is_file() and hub_client.sha256_of(target, meter.update) != pin.sha256:
            target.unlink()
        if not target.is_file():
            _put_in_place(hub_client.download(repo, filename, target, meter.update, pin), target)
    return target


def list_files(repo: str) -> list[str]:
    """Asks the hub which files a repository holds."""
    from saywell.app.system.models import hub_client

    return hub_client.list_files(repo)


def require_space(needed: int) -> None:
    free = shutil.disk_usage(models_folder()).free
    if needed > free:
        raise SaywellError(
            f"The model needs {needed / 1e6:,.0f} MB in {models_folder()}, and the disk has "
            f"{free / 1e6:,.0f} MB left. Free some space and try again."
        )


def converted_path(name: str) -> Path:
    return models_folder() / "converted" / name


def convert_once(
    name: str, convert: Callable[[Path, Path, ProgressMeter], None], progress: OnProgress, label: str
) -> Path:
    """The converted model `name`, a file or a folder, made now unless it is already there.

    `convert(sources, draft, meter)` writes it to `draft`. What it fetches into `sources` outlasts
    an interruption, so that the download resumes, and is deleted once the model is in place.
    """
    target = converted_path(name)
    if target.exists():
        return target
    meter = ProgressMeter(f"Preparing {label}", progress)
    work = _work_folder(target)
    drafts = work / "draft"
    with _reported(meter), _sole_writer(target, meter):
        if not target.exists():
            shutil.rmtree(drafts, ignore_errors=True)  # left by a process that was killed
            drafts.mkdir(parents=True)
            try:
                convert(work / "sources", drafts / target.name, meter)
                _put_in_place(drafts / target.name, target)
            finally:
                shutil.rmtree(drafts, ignore_errors=True)
                with suppress(OSError):  # it stays only if it holds a download to resume
                    work.rmdir()
        shutil.rmtree(work, ignore_errors=True)
    return target


def missing_file(
    repo: str, filename: str, label: str, get: Fetch, size_name: str = ""
) -> MissingModel | None:
    """None when `fetch` has it on disk. `size_name` is its entry in downloads.toml, if it has one."""
    file = repo_folder(repo) / filename
    return None if file.is_file() else MissingModel(label, _bytes_left(size_name, file.parent), get)


def missing_conversion(name: str, repo: str, label: str, get: Fetch) -> MissingModel | None:
    """None when `convert_once` has made it already. `repo` is where its sources come from."""
    target = converted_path(name)
    sources = _work_folder(target) / "sources"
    return None if target.exists() else MissingModel(label, _bytes_left(repo, sources), get)


def _bytes_left(name: str, begun: Path) -> int | None:
    """A download that was cut resumes, so what it left in `begun` does not count."""
    if name not in _sizes():
        return None
    try:
        return max(0, _sizes()[name] - sum(file.stat().st_size for file in begun.glob("*")))
    except OSError:  # it is being renamed into place just now
        return _sizes()[name]


@cache
def _sizes() -> dict[str, int]:
    return tomllib.loads(read_text("downloads.toml"))


def _work_folder(target: Path) -> Path:
    return target.with_name(f"{target.name}.work")


def _put_in_place(draft: Path, target: Path) -> None:
    flush_to_disk(draft)
    draft.replace(target)


@contextmanager
def _reported(meter: ProgressMeter) -> Iterator[None]:
    try:
        yield
    except SaywellError:
        meter.give_up()
        raise
    meter.finish()


@contextmanager
def _sole_writer(target: Path, meter: ProgressMeter) -> Iterator[None]:
    """Waits for any other process that is making `target`, and explains a failure to write."""
    import filelock

    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        lock = filelock.FileLock(target.with_name(f".{target.name}.lock"))
        while True:
            try:
                held = lock.acquire(timeout=REPORT_SECONDS)
                break
            except filelock.Timeout:
                meter.update(0, None)  # the caller's chance to give up
        with held:
            yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise SaywellError(
                f"The disk that holds {models_folder()} is full. Free some space and try again."
            ) from error
        raise SaywellError(
            f"Could not store a model in {models_folder()}: {error.strerror or error}. "
            "Check that the folder is writable and that its disk has space."
        ) from error
