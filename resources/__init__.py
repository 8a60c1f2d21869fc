"""Prompts, icons and catalogues that ship with the program."""

from functools import cache
from importlib.resources import files

# How desktops know the app. GNOME binds no shortcut for an id without a dot.
APP_ID = "app.saywell.Saywell"


@cache
def read_text(name: str) -> str:
    return files(__name__).joinpath(name).read_text("utf-8").strip()


@cache
def names_in(folder: str) -> frozenset[str]:
    """Of its files, without their suffix."""
    return frozenset(file.name.partition(".")[0] for file in files(__name__).joinpath(folder).iterdir())
