"""`saywell talk`: a new conversation from files and text, with no devices."""

import asyncio
import itertools
import time
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from pathlib import Path

from saywell.app.conversation.intents import Decide, Send
from saywell.app.conversation.tools import Verdict
from saywell.app.core.events import Said
from saywell.app.core.state import State
from saywell.app.journal.entries import Failed, Record
from saywell.app.journal.store import as_json
from saywell.app.main.commands.ctl import check_text
from saywell.app.main.config import Config, load_config
from saywell.app.main.terminal import Console, Script
from saywell.app.main.wiring import Wiring
from saywell.app.ports.audio import HEARING_RATE, AudioError
from saywell.app.runtime.assistant import Assistant
from saywell.app.runtime.loop import run_async
from saywell.app.system.errors import BadInput, SaywellError
from saywell.app.system.printing import warn, write
from saywell.audio.devices.wav_file import WavFileBackend
from saywell.audio.hearing.files import read_audio

_AUDIO_SUFFIXES = {".wav", ".flac", ".mp3", ".ogg", ".oga", ".opus", ".m4a", ".aac", ".aif", ".aiff", ".webm"}
# In real time, what a text stands for would take about this long to say or type.
_SECONDS_TO_SAY = 1.0

Input = Path | Said | Send


def run(arguments: Namespace) -> int:
    plan = load_config(arguments, scripted=True)
    speaker = Path(arguments.speaker) if arguments.speaker else None
    try:
        inputs = list(_checked_inputs(arguments.inputs))
        if speaker and speaker.exists() and any(isinstance(i, Path) and i.samefile(speaker) for i in inputs):
            raise BadInput(
                f"{speaker} is one of the inputs, so --speaker would overwrite it. Name another file."
            )
        device = WavFileBackend(speaker, real_time=bool(arguments.converse))
    except AudioError as error:
        raise BadInput(str(error)) from error
    with closing(device):
        return run_async(_Talk(inputs, arguments.converse, as_events=arguments.json).run(plan, device))


def _checked_inputs(given: list[tuple[str, str]]) -> Iterator[Input]:
    """Every input is tried first, so that a bad one is refused before anything has been sent."""
    if not given:
        raise BadInput("Give an audio file, a folder, --say TEXT or --type TEXT.")
    for kind, value in given:
        if kind == "file":
            for path in _audio_files(Path(value)):
                read_audio(path)
                yield path
        else:
            check_text(value)
            yield Said(value) if kind == "say" else Send(value)


def _audio_files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    files = [
        file for file in path.iterdir() if file.suffix.lower() in _AUDIO_SUFFIXES and file.name[0] != "."
    ]
    if not files:
        raise BadInput(f"The folder {path} holds no audio file.")
    return sorted(files)


class _Talk:
    def __init__(self, inputs: list[Input], minutes: float | None, *, as_events: bool) -> None:
        self._inputs = inputs
        self._minutes = minutes
        self._as_events = as_events
        self._script = Script()
        self._offsets = itertools.count()
        self._failed = False
        self._output_error: OSError | None = None

    async def run(self, plan: Config, device: WavFileBackend) -> int:
        # An agent that cannot start fails its first turn with the same message.
        assistant = Wiring(Console(unsaid_topics={"agent"}).show).assemble(plan, device, self._print)
        async with assistant:
            await self._load_models(assistant)
            for utterance in self._schedule():
                await self._until(assistant, _ready_for_input)
                await self._give(assistant, utterance)
            while True:
                await self._until(
                    assistant, lambda state: _ready_for_input(state) and (_asking(state) or _done(state))
                )
                if not _asking(assistant.state):
                    break
                assistant.post(Decide(Verdict.DENIED))
        problems = assistant.outlet.problems
        troubled = any(map(problems.get, ("speaker", "transcriber", "journal", "core")))
        return 1 if self._failed or troubled else 0

    async def _until(self, assistant: Assistant, condition: Callable[[State], bool]) -> None:
        """After a bug in a step the condition may never come, and with no output there is no point."""
        problems = assistant.outlet.problems
        await assistant.settled(lambda state: self._output_error or problems.get("core") or condition(state))
        if self._output_error:
            raise self._output_error
        if problems.get("core"):
            raise SaywellError("The conversation cannot go on.")

    async def _load_models(self, assistant: Assistant) -> None:
        assistant.start_agent()
        assistant.start_words()
        if any(isinstance(utterance, Said | Path) for utterance in self._inputs):
            assistant.start_voice()
        if any(isinstance(utterance, Path) for utterance in self._inputs):
            try:
                await asyncio.wrap_future(assistant.sound.ears.start())
            except SaywellError as error:
                raise BadInput(str(error)) from error

    def _schedule(self) -> Iterable[Input]:
        if self._minutes is None:
            return self._inputs
        end = time.monotonic() + 60 * self._minutes
        return itertools.takewhile(lambda _: time.monotonic() < end, itertools.cycle(self._inputs))

    async def _give(self, assistant: Assistant, utterance: Input) -> None:
        if isinstance(utterance, Path):
            await self._play(assistant, utterance)
        else:
            if self._minutes:
                await asyncio.sleep(_SECONDS_TO_SAY)
            assistant.post(utterance)

    async def _play(self, assistant: Assistant, path: Path) -> None:
        capture = assistant.sound.ears.begin()
        samples = await asyncio.to_thread(read_audio, path)
        if self._minutes:
            await asyncio.sleep(len(samples) / HEARING_RATE)
        if not await asyncio.to_thread(assistant.sound.ears.hear, capture, samples):
            warn(f"{path} holds no speech, and was skipped.")

    def _print(self, agent: str, record: Record) -> None:
        self._failed |= isinstance(record.entry, Failed)
        try:
            # One count runs through the output, also when the agent, and so the conversation, changes.
            event = as_json(record, offset=next(self._offsets), agent=agent)
            write(event if self._as_events else self._script.line(record.entry))
        except OSError as error:
            self._output_error = error
        if self._as_events and isinstance(record.entry, Failed):
            warn(record.entry.reason)


def _asking(state: State) -> bool:
    return state.approvals.announced


def _ready_for_input(state: State) -> bool:
    """The previous turn's speech, failure or approval request is over."""
    speaking = state.queues.playing or state.queues.foreground or state.front.narrating
    return not (speaking or state.capturing) and (state.front.turn is None or _asking(state))


def _done(state: State) -> bool:
    return not (any(desk.at_work for desk in state.agents.values()) or state.queues.items)
