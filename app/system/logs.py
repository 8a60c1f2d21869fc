"""Sets up the log, which holds metadata and never the conversation's words."""

import logging
import os
import sys
import threading
import traceback
from contextlib import suppress
from io import TextIOWrapper
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

from saywell.app.system.errors import SaywellError
from saywell.app.system.printing import one_line, write

log = logging.getLogger(__name__)

_LARGEST_LOG = 1_000_000


class _WordlessFormatter(logging.Formatter):
    """A library's message or an exception's text may quote the conversation, so only its place is kept."""

    def format(self, record: logging.LogRecord) -> str:
        ours = record.name.startswith("saywell.")
        message = one_line(record.getMessage()) if ours else f"{record.filename}:{record.lineno}"
        line = f"{self.formatTime(record)} {record.levelname} {record.name}: {message}"
        if record.exc_info and (error := record.exc_info[1]):
            line += f"\n{_wordless(error, set())}"
        return line


def _wordless(error: BaseException, seen: set[int]) -> str:
    """Its places and its type, after those of the errors that led to it."""
    seen.add(id(error))
    members = error.exceptions if isinstance(error, BaseExceptionGroup) else ()
    causes = (error.__cause__ or error.__context__, *members)
    before = "".join(f"{_wordless(cause, seen)}\n" for cause in causes if cause and id(cause) not in seen)
    places = "".join(traceback.format_tb(error.__traceback__))
    return f"{before}Traceback (most recent call last):\n{places}{type(error).__name__}"


def _uncaught(kind: type[BaseException], error: BaseException | None, trace: TracebackType | None) -> None:
    if error is None or isinstance(error, SystemExit):
        return
    log.error("Uncaught error in the thread %s", threading.current_thread().name, exc_info=error)
    if stream := sys.stderr:  # unless it is a terminal, it usually leads to the system's log
        whole = "".join(traceback.format_exception(kind, error, trace))
        with suppress(OSError):
            write(whole.rstrip() if stream.isatty() else _wordless(error, set()), stream)


class _PrivateFile(RotatingFileHandler):
    def _open(self) -> TextIOWrapper:
        return open(
            self.baseFilename, "a", encoding="utf-8", opener=lambda path, flags: os.open(path, flags, 0o600)
        )


def start_logging(path: Path) -> None:
    handler = _PrivateFile(path, maxBytes=_LARGEST_LOG, backupCount=1)
    handler.setFormatter(_WordlessFormatter())
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.getLogger("saywell").setLevel(logging.INFO)
    logging.captureWarnings(True)
    logging.raiseExceptions = False  # a full disk must not fill the terminal with tracebacks
    # Qt hands a slot's error to the first of these. asyncio logs its own.
    sys.excepthook = _uncaught
    threading.excepthook = lambda lost: _uncaught(lost.exc_type, lost.exc_value, lost.exc_traceback)
    sys.unraisablehook = lambda lost: _uncaught(lost.exc_type, lost.exc_value, lost.exc_traceback)


def explain(error: BaseException) -> str:
    """What to tell a person. Any error but Saywell's own is a bug, and is logged."""
    if isinstance(error, SaywellError):
        return str(error)
    log.error("Unexpected error", exc_info=error)
    return f"Saywell ran into an unexpected {type(error).__name__}. Its log has the details."
