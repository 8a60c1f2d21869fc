"""Loads the models that hearing needs."""

from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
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
    """Loads on a thread of its own, so that models which replace these need not wait for their download."""

    def __init__(self, models: HearingModels) -> None:
        self.models = models
        self._loading: Future[LoadedModels] | None = None
        self._given_up: Future[Any] = Future()

    def wait(self) -> LoadedModels | None:
        """For one thread. None once they are given up. A load that has failed is tried again."""
        if self._loading is None or (self._loading.done() and self._loading.exception()):
            self._loading = in_daemon_thread(self._load, "loader")
        wait([self._loading, self._given_up], return_when=FIRST_COMPLETED)
        return None if self._given_up.done() else self._loading.result()

    def give_up(self) -> None:
        self._given_up.set_result(None)
        self.models.give_up()

    def _load(self) -> LoadedModels:
        transcriber, live = self.models.transcriber(), self.models.live_transcriber
        return LoadedModels(transcriber, self.models.judge(), live(transcriber) if live else None)
