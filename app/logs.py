"""The log holds metadata, never words."""

import logging
import os
import traceback
from io import TextIOWrapper
from logging.handlers import RotatingFileHandler
from pathlib import Path

from saywell.app.printing import one_line

_LARGEST_LOG = 1_000_000


class _WordlessFormatter(logging.Formatter):
    """A library's message or an exception's text may quote the conversation, so only its place is kept."""

    def format(self, record: logging.LogRecord) -> str:
        ours = record.name.startswith("saywell.")
        message = one_line(record.getMessage()) if ours else f"{record.filename}:{record.lineno}"
        line = f"{self.formatTime(record)} {record.levelname} {record.name}: {message}"
        if record.exc_info and (error := record.exc_info[1]):
            line += f"\n{''.join(traceback.format_tb(error.__traceback__))}{type(error).__name__}"
        return line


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
