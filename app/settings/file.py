"""Reading the settings file, and changing a value in it."""

import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from saywell.agent.errors import BadInput, SaywellError
from saywell.app.settings.schema import Settings
from saywell.resources import read_text


def load_settings(path: Path) -> Settings:
    """Read the file, first writing a commented one if there is none."""
    try:
        if not path.exists():
            _write(path, read_text("settings.toml") + "\n")
        return Settings.model_validate(tomllib.loads(path.read_text("utf-8-sig")))
    except OSError as error:
        raise BadInput(f"Cannot read the settings file {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise BadInput(f"The settings file {path} is not UTF-8 text. Save it as UTF-8.") from error
    except tomllib.TOMLDecodeError as error:
        raise BadInput(f"The settings file {path} is not valid TOML: {error}.") from error
    except ValidationError as error:
        place, fault = first_fault(error)
        raise BadInput(
            f"The settings file {path} has a mistake{place and f' in {place}'}: {fault}"
        ) from error


def first_fault(error: ValidationError) -> tuple[str, str]:
    """Where it is, and what it is. The value itself is left out, since it may be a misplaced key."""
    first = error.errors()[0]
    fault = first["msg"].removeprefix("Value error, ").rstrip(".")
    return ".".join(map(str, first["loc"])), fault if fault.endswith("?") else f"{fault}."


def change_setting(path: Path, section: str, key: str, change: Callable[[Any], object]) -> None:
    """Replace one value by what `change` makes of it, keeping the file's comments and layout."""
    import tomlkit

    try:
        document = tomlkit.parse(path.read_text("utf-8-sig"))
        table = document.setdefault(_as_written(document, section), tomlkit.table())
        key = _as_written(table, key)
        table[key] = change(table.get(key))
        _write(path, document.as_string())
    except (OSError, ValueError) as error:
        raise SaywellError(
            f"The change could not be saved in {path}: {error}. It holds until you quit."
        ) from error


def _as_written(table: dict[str, Any], key: str) -> str:
    return next((written for written in table if written.lower() == key), key)


def _write(path: Path, text: str) -> None:
    target = path.resolve()  # a link into someone's dotfiles stays a link
    draft = target.with_name(f"{target.name}.new")
    draft.touch(mode=0o600)
    draft.write_text(text, "utf-8")
    draft.replace(target)
