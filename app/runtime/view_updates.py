"""Sends updates, problems and download progress to the window or the terminal, from any thread."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from saywell.app.conversation.updates import Problem, Progress, Remedy, Update
from saywell.app.system.errors import SaywellError
from saywell.app.system.logs import explain
from saywell.app.system.models.hub import DownloadProgress


class ViewUpdates:
    def __init__(self, show: Callable[[Update], None]) -> None:
        self.show = show
        self.problems: dict[str, str] = {}
        self.closing = False

    def report(self, topic: str, message: str, remedy: Remedy | None = None) -> None:
        """Say a problem once, however often it recurs. An empty message says that it is over."""
        if self.problems.get(topic, "") != message and not self.closing:
            self.problems[topic] = message
            self.show(Problem(topic, message, remedy))

    @contextmanager
    def reporting(self, topic: str) -> Iterator[None]:
        """An error in the block becomes the topic's problem, and its success ends that."""
        try:
            yield
        except Exception as error:
            self.report(topic, explain(error))
        else:
            self.report(topic, "")

    def progress(self, download: DownloadProgress) -> None:
        if self.closing:
            raise SaywellError("Saywell is closing.")  # which ends the download
        self.show(Progress(download.label, download.done, download.total, download.finished))
