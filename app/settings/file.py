"""Reads the settings file, and rewrites it safely."""

import errno
import os
import shutil
import threading
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from pydantic import ValidationError

from saywell.app.settings.section import Section
from saywell.app.system.atomic import draft_beside
from saywell.app.system.errors import BadInput, SaywellError
from saywell.resources import read_text

_BOM = "\ufeff"
_PASTED = set("\xa0“”‘’")  # from a web page, and hard to see
_ATTEMPTS = 3  # an editor may save while a change is being worked out; it will not do so three times running

Schema = TypeVar("Schema", bound=Section)

_writing = threading.RLock()  # the dialog and the assistant write from different threads


def load(path: Path, schema: type[Schema]) -> Schema:
    """Read the file, first writing a commented one if there is none."""
    return _checked(path, schema, _read(path))


def load_text(path: Path, schema: type[Section]) -> str:
    """The text of a file that has no mistake."""
    _checked(path, schema, text := _read(path))
    return text.removeprefix(_BOM)


def first_fault(error: ValidationError) -> tuple[str, str]:
    """Where it is, and what it is. The value itself is left out, since it may be a misplaced key."""
    first = error.errors()[0]
    fault = first["msg"].removeprefix("Value error, ").replace("valid tuple", "list in [ ]").rstrip(".")
    return ".".join(map(str, first["loc"])), fault if fault.endswith("?") else f"{fault}."


def rewrite(path: Path, schema: type[Section], edit: Callable[[str], str]) -> None:
    """Edit the file as it is now. One that has a mistake, before or after, is left alone."""
    with _writing:
        for _ in range(_ATTEMPTS):
            before = _read(path)
            _checked(path, schema, before)
            text = before.removeprefix(_BOM)
            crlf = 0 < text.count("\r\n") == text.count("\n")
            after = edit(text.replace("\r\n", "\n") if crlf else text)
            after = before.removesuffix(text) + (after.replace("\n", "\r\n") if crlf else after)
            try:
                schema.model_validate(tomllib.loads(after.removeprefix(_BOM)))
                if after == before or _replace(path, after, expected=before):
                    return
            except ValidationError as error:
                raise BadInput(f"The change was not saved: {first_fault(error)[1]}") from error
            except tomllib.TOMLDecodeError as error:
                raise SaywellError(
                    f"This change does not fit the layout of {path}. Make it there."
                ) from error
            except OSError as error:
                raise SaywellError(f"The change could not be saved in {path}: {error.strerror}.") from error
    raise SaywellError(f"The change was not saved, since another program keeps writing {path}.")


def _read(path: Path) -> str:
    try:
        with _writing:
            if not path.exists():
                _replace(path, read_text("settings.toml") + "\n", expected=None)
            return path.read_bytes().decode()
    except OSError as error:
        raise BadInput(f"Cannot read the settings file {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise BadInput(f"The settings file {path} is not UTF-8 text. Save it as UTF-8.") from error


def _checked(path: Path, schema: type[Schema], text: str) -> Schema:
    try:
        return schema.model_validate(tomllib.loads(text.removeprefix(_BOM)))
    except tomllib.TOMLDecodeError as error:
        pasted = " Retype any no-break space or curly quote there." if _PASTED & set(text) else ""
        raise BadInput(f"The settings file {path} is not valid TOML: {error}.{pasted}") from error
    except ValidationError as error:
        place, fault = first_fault(error)
        raise BadInput(
            f"The settings file {path} has a mistake{place and f' in {place}'}: {fault}"
        ) from error


def _replace(path: Path, text: str, expected: str | None) -> bool:
    """Whole or not at all, and only if the file still holds `expected`."""
    target = path.resolve()  # a link into someone's dotfiles stays a link
    if expected is not None and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, "it is read-only")
    with draft_beside(target, text.encode()) as draft:
        if (target.read_bytes().decode(errors="replace") if target.exists() else None) != expected:
            return False
        if expected is not None:
            shutil.copymode(target, draft)
        draft.replace(target)
        return True
