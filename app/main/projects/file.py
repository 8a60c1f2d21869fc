"""The projects that the user has opened, as they are kept between runs.

The file names each one's agent and never a command, which only the settings and the command line give.
"""

from pathlib import Path
from typing import Annotated, Self

from pydantic import AfterValidator, BaseModel, ValidationError

from saywell.app.system.atomic import write_atomically
from saywell.app.system.errors import SaywellError


def _absolute(folder: Path) -> Path:
    if not folder.is_absolute():
        raise ValueError("it is not a full path")
    return folder


class Project(BaseModel, frozen=True):
    folder: Annotated[Path, AfterValidator(_absolute)]
    agent: str
    open: bool = True
    identities: frozenset[str] = frozenset()  # under which the journal keeps its conversations


class KnownProjects(BaseModel, frozen=True):
    projects: tuple[Project, ...] = ()  # the one last used is first
    front: Path | None = None  # None when an agent of the settings is in front
    agent: str = ""  # the coding agent last used

    def find(self, folder: Path | None) -> Project | None:
        return next((project for project in self.projects if project.folder == folder), None)

    def opened(self, folder: Path, agent: str, identity: str) -> Self:
        before = self.find(folder)
        identities = frozenset({identity, *(before.identities if before else ())})
        others = (project for project in self.projects if project.folder != folder)
        projects = (Project(folder=folder, agent=agent, identities=identities), *others)
        return self.changed(projects=projects, front=folder, agent=agent)

    def closed(self, *folders: Path, forget: bool = False) -> Self:
        projects = tuple(
            each.model_copy(update={"open": False}) if each.folder in folders else each
            for each in self.projects
            if not (forget and each.folder in folders)
        )
        return self.changed(projects=projects, front=None if self.front in folders else self.front)

    def changed(self, **changes: object) -> Self:
        return self.model_copy(update=changes)


def load(path: Path) -> tuple[KnownProjects, str]:
    """With what went wrong, if anything. Losing the list costs no conversation, so it stops no start."""
    try:
        return KnownProjects.model_validate_json(path.read_bytes()), ""
    except FileNotFoundError:
        return KnownProjects(), ""
    except (OSError, ValidationError):
        return KnownProjects(), (
            f"The list of projects in {path} cannot be read. "
            "Open each folder again; its conversations are kept."
        )


def save(path: Path, known: KnownProjects) -> None:
    try:
        write_atomically(path, known.model_dump_json(indent=2).encode())
    except OSError as error:
        raise SaywellError(
            f"The list of projects could not be saved in {path}: {error.strerror}. It holds until you quit."
        ) from error
