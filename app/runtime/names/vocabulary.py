"""Keeps the names of the agents' projects at hand, and up to date."""

import asyncio
import logging
from functools import lru_cache, partial
from pathlib import Path

from saywell.app.core.state import State
from saywell.app.runtime.agents import Agents
from saywell.app.runtime.names.project_index import ProjectIndex
from saywell.app.runtime.stepper import Stepper
from saywell.app.runtime.tasks import Tasks
from saywell.app.system.projects.files import branch_of
from saywell.app.words.dictionary import ordinary_words
from saywell.app.words.hints import Hints
from saywell.app.words.names import sources
from saywell.app.words.names.index import NameIndex, NameKind
from saywell.app.words.names.mending import hints_found_a_name, mend_names
from saywell.app.words.names.transcript import prepare_patterns

log = logging.getLogger(__name__)

_KEPT_PROJECTS = 4
_MOST_RECENT_NAMES = 500
_RESPONSE_CHARACTERS = 20_000  # at its end, where its names are looked for
_NO_NAMES = NameIndex({})


class ProjectVocabulary:
    """Nothing watches the folders. They are looked at again as the user begins to speak, and after a turn."""

    def __init__(self, *, scripted: bool) -> None:
        """A script calls `up_to_date` instead, since it speaks sooner than any index could be made."""
        self._scripted = scripted
        self._folders: dict[str, Path | None] = {}
        self._projects: dict[Path | None, ProjectIndex] = {}  # the one that was last in front is last
        self._known = _NO_NAMES
        self._front, self._recent = "", _NO_NAMES  # its branch, and the names in its last response
        self._updating = asyncio.Lock()
        self._tasks = Tasks()

    def mend(self, agent: str, words: str) -> str:
        """With the names that are at hand. It never waits for more."""
        try:
            return mend_names(words, *self._indexes(agent))
        except Exception:  # a bug here must not cost the user's words
            log.exception("The names in a transcript were not mended")
            return words

    def hints(self) -> Hints:
        indexes, recent = self._indexes(self._front)
        return sum((index.hints for index in indexes), recent.hints)

    def were_said(self, unhinted: str, hinted: str) -> bool:
        return hints_found_a_name(unhinted, hinted, *self._indexes(self._front))

    def _indexes(self, agent: str) -> tuple[list[NameIndex], NameIndex]:
        project = self._projects.get(self._folders.get(agent))
        recent = self._recent if agent == self._front else _NO_NAMES
        return [self._known, project.index if project else _NO_NAMES], recent

    def follow(self, stepper: Stepper, agents: Agents) -> None:
        self._stepper, self._agents = stepper, agents
        if not self._scripted:
            self._tasks.spawn(self._follow())

    async def up_to_date(self) -> None:
        if indexing := await self._update(with_files=True):
            await asyncio.wait([indexing])

    async def close(self) -> None:
        await self._tasks.close()

    async def _follow(self) -> None:
        while True:
            state = self._stepper.state
            # While a reply is on its way to the speaker, the cores are needed for that.
            await self._update(with_files=state.capturing or not (state.front.turn or state.queues.playing))
            await self._stepper.settled(partial(_needs_update, state))

    async def _update(self, *, with_files: bool) -> asyncio.Task[None] | None:
        async with self._updating:
            state = self._stepper.state
            last = self._agents.front_conversation.latest(lambda turn: turn.response)
            folders = self._folders = {agent: self._agents.folder(agent) for agent in state.agents}
            names = tuple(name for agent in state.agents.values() for name in agent.options.names)
            front, response = folders[state.active], last.response[-_RESPONSE_CHARACTERS:] if last else ""
            self._known = await asyncio.to_thread(_always_known, names)
            recent = await asyncio.to_thread(lambda: _recent(branch_of(front) if front else "", response))
            self._front, self._recent = state.active, recent
            indexing = self._index(front) if front and (with_files or front not in self._projects) else None
            if state.capturing and (heard := folders.get(state.heard_from[0])) and heard != front:
                self._index(heard)  # of the terminal that these words may be a reply to
            for folder in folders.values():  # an utterance may address one that has not been in front
                if folder and folder not in self._projects and len(self._projects) < _KEPT_PROJECTS:
                    self._index(folder)
            return indexing

    def _index(self, folder: Path) -> asyncio.Task[None]:
        project = self._projects.pop(folder) if folder in self._projects else ProjectIndex(folder)
        self._projects[folder] = project
        if len(self._projects) > _KEPT_PROJECTS:
            del self._projects[next(iter(self._projects))]
        return project.refresh(self._tasks)


def _needs_update(before: State, now: State) -> bool:
    return _update_key(before) != _update_key(now)


def _update_key(state: State) -> object:
    """What changes when there may be other names, or they are about to be needed."""
    options = [agent.options for agent in state.agents.values()]
    return state.active, options, state.capturing, state.front.turn is None, not state.queues.playing


@lru_cache(1)
def _always_known(agents: tuple[str, ...]) -> NameIndex:
    ordinary_words()  # now, so that no utterance waits for it
    prepare_patterns()
    return NameIndex(sources.gather(sources.always_known(agents), {}, _MOST_RECENT_NAMES))


@lru_cache(1)
def _recent(branch: str, response: str) -> NameIndex:
    found = [(branch, NameKind.BRANCH), *sources.in_response(response)]
    return NameIndex(sources.gather(found, {}, _MOST_RECENT_NAMES))
