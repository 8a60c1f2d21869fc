"""Projects as the user sees them, and what the user does with one."""

from dataclasses import dataclass
from enum import StrEnum

BUILTIN = "builtin"  # the agent that needs no section in the settings


class HeadingKind(StrEnum):
    OPEN = "open"
    IN_SETTINGS = "in_settings"  # open for as long as an agent's section names its folder
    TERMINAL = "terminal"  # open for as long as its program runs there
    RECENT = "recent"  # closed
    AGENT = "agent"  # on offer, with no project

    @property
    def is_open(self) -> bool:
        return self in (HeadingKind.OPEN, HeadingKind.IN_SETTINGS, HeadingKind.TERMINAL)

    @property
    def is_project(self) -> bool:
        return self is not HeadingKind.AGENT

    @property
    def can_be_changed(self) -> bool:
        """By giving it another agent, or closing it."""
        return self.is_project and self is not HeadingKind.TERMINAL


@dataclass(frozen=True, slots=True)
class Heading:
    """A project, or an agent that has none. Conversations are listed under it."""

    key: str
    name: str
    kind: HeadingKind
    agents: tuple[str, ...] = ()  # the keys of those that work there, its own first
    agent: str = ""  # the name of its own
    program: str = ""  # and that one's label
    folder: str = ""
    missing: bool = False  # its folder is gone


@dataclass(frozen=True, slots=True)
class ProjectList:
    headings: tuple[Heading, ...] = ()  # the last used first
    front: str = ""  # the key of one
    programs: tuple[tuple[str, str], ...] = ()  # the name and label of each coding agent

    def heading(self, key: str) -> Heading | None:
        return next((each for each in self.headings if each.key == key), None)


@dataclass(frozen=True, slots=True)
class OpenProject:
    """Bring it to the front. Giving an open project another agent ends the work of the one that it had."""

    folder: str
    agent: str = ""  # empty is its own, or the coding agent last used


@dataclass(frozen=True, slots=True)
class CloseProject:
    """Ends its work and its agent's process. Its conversations are kept."""

    project: str  # its folder or its name; empty is the one in front
    forget: bool = False  # and take it off the list of recent ones


ProjectIntent = OpenProject | CloseProject
