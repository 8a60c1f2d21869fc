"""Loads the models that hearing needs."""

from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from functools import partial
from typing import Any

from saywell.app.ports.audio import Transcriber, TurnJudge
from saywell.app.ports.sound import HearingModels
from saywell.app.system.threads import in_daemon_thread


@dataclass(frozen=True, slots=True)
class LoadedModels:
    transcriber: Transcriber
    judge: TurnJudge
    live: Transcriber | None


class ModelLoader:
    """Loads on threads of its own, so that models which replace these need not wait for their download."""

    def __init__(self, models: HearingModels) -> None:
        self.models = models
        self._loading: Future[LoadedModels] | None = None
        self._standing_in = False
        self._successor: Future[LoadedModels] | None = None
        self._given_up: Future[Any] = Future()

    def wait(self) -> LoadedModels | None:
        """For one thread. None once they are given up. A load that has failed is tried again."""
        if self._loading is None or _has_failed(self._loading):
            self._loading = in_daemon_thread(self._load_first, "loader")
        wait([self._loading, self._given_up], return_when=FIRST_COMPLETED)
        return None if self._given_up.done() else self._loading.result()

    def load_successor(self) -> Future[LoadedModels] | None:
        """The real models, while a stand-in hears. Likewise for that thread, and tried again."""
        if self._standing_in and (self._successor is None or _has_failed(self._successor)):
            self._successor = in_daemon_thread(partial(_load, self.models), "loader")
        return self._successor

    def hand_over(self) -> bool:
        """Whether the successor was ready, and the stand-in has been let go."""
        if not (self._successor and self._successor.done()) or self._successor.exception():
            return False
        self._loading, self._successor, self._standing_in = self._successor, None, False
        return True

    def give_up(self) -> None:
        self._given_up.set_result(None)
        self.models.give_up()

    def _load_first(self) -> LoadedModels:
        stand_in = self.models.stand_in()
        self._standing_in = stand_in is not None
        return _load(stand_in or self.models)


def _load(models: HearingModels) -> LoadedModels:
    transcriber, live = models.transcriber(), models.live_transcriber
    return LoadedModels(transcriber, models.judge(), live(transcriber) if live else None)


def _has_failed(loading: Future[LoadedModels]) -> bool:
    return loading.done() and loading.exception() is not None
