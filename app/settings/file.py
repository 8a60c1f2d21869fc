"""Reading the settings file, and changing values in it."""

import errno
import os
import shutil
import threading
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from saywell.app.settings.schema import Settings
from saywell.app.settings.section import as_written, listed
from saywell.app.system.atomic import draft_beside
from saywell.app.system.errors import BadInput, SaywellError
from saywell.resources import read_text

_BOM = "\ufeff"
_PASTED = set("\xa0“”‘’")  # from a web page, and hard to see
_ATTEMPTS = 3  # an editor may save while a change is being worked out; it will not do so three times running

_writing = threading.RLock()  # the dialog and the assistant write from different threads


def load_settings(path: Path) -> Settings:
    """Read the file, first writing a commented one if there is none."""
    return _checked(path, _read(path))


def load_text(path: Path) -> str:
    """The text of a file that has no mistake."""
    text = _read(path)
    _checked(path, text)
    return text.removeprefix(_BOM).replace("\r\n", "\n")


def first_fault(error: ValidationError) -> tuple[str, str]:
    """Where it is, and what it is. The value itself is left out, since it may be a misplaced key."""
    first = error.errors()[0]
    fault = first["msg"].removeprefix("Value error, ").replace("valid tuple", "list in [ ]").rstrip(".")
    return ".".join(map(str, first["loc"])), fault if fault.endswith("?") else f"{fault}."


def value_at(text: str, place: tuple[str, ...]) -> Any:
    """What the file has there, however it spells the keys, or None."""
    found: Any = tomllib.loads(text)
    for depth in range(1, len(place) + 1):
        found = found.get(as_written(found, place[:depth])) if isinstance(found, dict) else None
    return listed(place[-1], found) if place else found


def change_setting(
    path: Path, section: str | tuple[str, ...], key: str, change: Callable[[Any], object]
) -> None:
    """Replace one value by what `change` makes of it. None, either way, is a value that is not set."""
    from saywell.app.settings.document import with_value, without

    place = (*([section] if isinstance(section, str) else section), key)

    def edit(text: str) -> str:
        value = change(value_at(text, place))
        return without(text, place) if value is None else with_value(text, place, value)

    try:
        rewrite(path, edit)
    except SaywellError as error:
        raise SaywellError(f"{error} The change holds until you quit.") from error


def rewrite(path: Path, edit: Callable[[str], str]) -> None:
    """Edit the file as it is now. One that has a mistake, before or after, is left alone."""
    with _writing:
        for _ in range(_ATTEMPTS):
            before = _read(path)
            _checked(path, before)
            text = before.removeprefix(_BOM)
            crlf = 0 < text.count("\r\n") == text.count("\n")
            after = edit(text.replace("\r\n", "\n") if crlf else text)
            after = before.removesuffix(text) + (after.replace("\n", "\r\n") if crlf else after)
            try:
                Settings.model_validate(tomllib.loads(after.removeprefix(_BOM)))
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


def _checked(path: Path, text: str) -> Settings:
    try:
        return Settings.model_validate(tomllib.loads(text.removeprefix(_BOM)))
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
