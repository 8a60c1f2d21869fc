"""The running app in this process, as its window would drive it."""

import asyncio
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


class Window:
    def __init__(self, *arguments):
        self.updates = asyncio.Queue()
        self.service = Service(
            load_config(build_parser().parse_args(["--headless", *map(str, arguments)])),
            self.updates.put_nowait,
        )

    def does(self, *acts):
        for act in acts:
            self.service.post(act)

    async def sees(self, kind, wanted=lambda update: True):
        async with asyncio.timeout(60):
            while not (isinstance(update := await self.updates.get(), kind) and wanted(update)):
                pass
        return update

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
