"""What the commands that have no window show of the app's updates."""

import sys
import threading
from collections.abc import Collection
from typing import TYPE_CHECKING, NoReturn

from saywell.app.conversation.updates import AgentInfo, Problem, Progress, Update
from saywell.app.system.printing import one_line, warn

if TYPE_CHECKING:
    from tqdm import tqdm


class Console:
    """Shows problems and downloads on standard error. Safe from any thread."""

    def __init__(self, ignored_topics: Collection[str] = ()) -> None:
        self._ignored_topics = ignored_topics
        self._bars: dict[str, tqdm[NoReturn]] = {}
        self._lock = threading.Lock()

    def show(self, update: Update) -> None:
        if isinstance(update, Problem) and update.message and update.topic not in self._ignored_topics:
            warn(update.message)
        elif isinstance(update, AgentInfo) and update.online_voice:
            warn(update.online_voice)
        elif isinstance(update, Progress):
            with self._lock:
                self._draw(update)

    def _draw(self, progress: Progress) -> None:
        from tqdm import tqdm

        if progress.label not in self._bars:
            tqdm.set_lock(threading.RLock())  # its default is a semaphore, which needs an orderly exit
            redraw = 0.1 if sys.stderr.isatty() else 5.0
            self._bars[progress.label] = tqdm(
                desc=one_line(progress.label),
                total=progress.total,
                unit="B",
                unit_scale=True,
                mininterval=redraw,
                leave=True,
            )
        bar = self._bars[progress.label]
        bar.total = progress.total
        bar.update(progress.done - bar.n)
        if progress.finished:
            self._bars.pop(progress.label).close()
