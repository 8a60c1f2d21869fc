"""Names each project for its folder, so that no two look or sound alike."""

import itertools
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import PurePath

from saywell.app.words.addressing.names_aloud import in_words, sounds

_UNSAYABLE = "folder"  # stands in for a name with no letter or digit


@dataclass(frozen=True, slots=True)
class ProjectName:
    shown: str  # "work/shop"
    spoken: tuple[str, ...]  # the names that it answers to; no other has the first, "work shop"


def project_names(folders: Iterable[PurePath], taken: Collection[str] = ()) -> dict[PurePath, ProjectName]:
    """Alike names get the nearest folder above that differs, or else a number. `taken` are agents' names."""
    parts = {folder: _parts(folder) for folder in sorted(set(folders))}
    heard = {folder: sounds(each[0]) for folder, each in parts.items()}
    reserved = set[str]().union(*map(sounds, taken))
    names = {}
    for folder, own in parts.items():
        rivals = [parts[other] for other in parts if other != folder and heard[other] & heard[folder]]
        names[folder] = _qualified(own, rivals) if rivals or heard[folder] & reserved else own[0]

    uses = Counter([*reserved, *(sound for name in names.values() for sound in sounds(name))])
    for folder, name in names.items():
        if any(uses[sound] > 1 for sound in sounds(name)):
            numbered = (f"{parts[folder][0]} {number}" for number in itertools.count(1))
            names[folder] = next(each for each in numbered if not sounds(each) & uses.keys())
            uses.update(sounds(names[folder]))

    def named(folder: PurePath, name: str) -> ProjectName:
        short = () if heard[folder] & reserved else (parts[folder][0],)
        return ProjectName(name, tuple(dict.fromkeys(map(in_words, (name, *short)))))

    return {folder: named(folder, name) for folder, name in names.items()}


def terminal_name(
    folder: ProjectName, number: int, program: str, *, several: bool, beside_project: bool
) -> ProjectName:
    """Its folder's, unless that has `several` terminals or an open project."""
    own = f" terminal {number}" if several else " terminal" * beside_project
    endings = [own, f" terminal {number}", " terminal", f" {number}", f" {program}", f" {program.split()[0]}"]
    spoken = (name + ending for ending in endings + [""] * (not beside_project) for name in folder.spoken)
    return ProjectName(folder.shown + own, tuple(dict.fromkeys(spoken)))


def _parts(folder: PurePath) -> list[str]:
    """Its own name first, and then those above it."""
    own, *above = reversed(folder.parts)
    return [own if in_words(own) else f"{_UNSAYABLE} {own}", *filter(in_words, above)]


def _qualified(own: list[str], rivals: list[list[str]]) -> str:
    for level, above in enumerate(own[1:], 1):
        if not any(sounds(above) & sounds(other) for rival in rivals for other in rival[level : level + 1]):
            return f"{above}/{'…/' * (level > 1)}{own[0]}"
    return own[0]
