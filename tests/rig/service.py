"""The running app in this process, as its window would drive it."""

import asyncio
from collections import deque
from contextlib import asynccontextmanager

from saywell.app.conversation import intents
from saywell.app.conversation.turns import Outcome, Turn
from saywell.app.conversation.updates import Problem
from saywell.app.main.config import load_config
from saywell.app.main.options import build_parser
from saywell.app.main.service import Service
from saywell.audio.devices.wav_file import WavFileBackend


def without_devices(monkeypatch, home):
    monkeypatch.setenv("SAYWELL_HOME", str(home))
    monkeypatch.setattr("saywell.app.main.config.start_logging", lambda path: None)
    monkeypatch.setattr(
        "saywell.app.main.service.SystemBackend", lambda: WavFileBackend(None, real_time=False)
    )


def identity(update):
    """An update replaces the last one with the same identity."""
    return type(update), getattr(update, "id", None), getattr(update, "topic", None)


class Window:
    def __init__(self, *arguments):
        self._unread, self._passed_over, self._on_screen = deque(), [], {}
        self.service = Service(
            load_config(build_parser().parse_args(["--headless", *map(str, arguments)])),
            self._show,
        )

    def _show(self, update):
        """It is called from any thread."""
        self._on_screen[identity(update)] = update
        self._unread.append(update)

    def does(self, *acts):
        self._unread.clear()
        self._passed_over.clear()
        for act in acts:
            self.service.post(act)

    async def sees(self, kind, wanted=lambda update: True):
        """The next such update since the user last did something. None is returned twice.

        One that came while another was awaited counts too, until it is replaced on screen. So two updates
        may come in either order.
        """
        for index, update in enumerate(self._passed_over):
            if self._on_screen[identity(update)] is update and isinstance(update, kind) and wanted(update):
                return self._passed_over.pop(index)
        async with asyncio.timeout(60):
            while True:
                while self._unread:
                    if isinstance(update := self._unread.popleft(), kind) and wanted(update):
                        return update
                    self._passed_over.append(update)
                await asyncio.sleep(0.005)

    async def is_told(self, words):
        return await self.sees(Problem, lambda problem: words in problem.message)

    @property
    def problems(self):
        return [message for message in self.service._updates.problems.values() if message]

    async def asks(self, words):
        self.does(intents.Send(words))
        await self.sees(Turn, lambda turn: (turn.words, turn.outcome) == (words, Outcome.ENDED_WELL))


@asynccontextmanager
async def window(*arguments, warm=False):
    opened = Window(*arguments)
    running = asyncio.create_task(opened.service.run(warm=warm))
    try:
        yield opened
    finally:
        opened.service.quit()
        await running
