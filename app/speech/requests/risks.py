"""Why a request needs a look, though it could be read out."""

import re
import tomllib
from collections.abc import Iterable
from pathlib import PurePath

from saywell.app.conversation.turns import Risk
from saywell.app.system.paths import within
from saywell.resources import read_text

_PATTERNS = {name: "|".join(each) for name, each in tomllib.loads(read_text("risks.toml")).items()}
_SENSITIVE = re.compile(_PATTERNS["sensitive"], re.IGNORECASE)
_IN_COMMANDS = {
    Risk.PRIVILEGED: re.compile(_PATTERNS["privileged"]),
    Risk.DESTRUCTIVE: re.compile(_PATTERNS["destructive"]),
    Risk.SENSITIVE: _SENSITIVE,
    Risk.UNCLEAR: re.compile(r"\$[\w({]"),  # what runs depends on something that is not said
}
_WORD = re.compile(r"""[^\s"'=<>|;&(),@]+""")
_HARMLESS = re.compile(r"/dev/(null|stdout|stderr)|(/usr(/local)?)?/bin/[\w.-]+")
_LEAVES = re.compile(r"(?<![\w-])cd\s*(-\s*)?($|[;&|])")


def risk_of_command(command: str, folder: str, project: str) -> Risk | None:
    """`folder` is where it runs."""
    for risk, pattern in _IN_COMMANDS.items():
        if pattern.search(command.replace(project, ".") if project else command):
            return risk
    words = _WORD.findall(command.replace(project, "\0") if project else command)
    # A flag may have its path joined on, as in -o/etc/passwd.
    paths = [re.sub(r"^-\w(?=[/~.])", "", word).replace("\0", project) for word in words]
    paths = [
        path if path[0] == "~" else str(PurePath(folder, path))
        for path in paths
        if not _HARMLESS.fullmatch(path)
    ]
    outside = _LEAVES.search(command) or any(within(project, path) is None for path in (folder, *paths))
    return Risk.OUTSIDE if project and outside else None


def risk_of_files(paths: Iterable[str], project: str) -> Risk | None:
    inside = [within(project, path) for path in paths]
    if None in inside:
        return Risk.OUTSIDE
    return Risk.SENSITIVE if any(_SENSITIVE.search(str(path)) for path in inside) else None
