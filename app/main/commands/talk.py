"""`saywell talk`: a new conversation from files and text, with no devices."""

import asyncio
import itertools
import time
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from pathlib import Path

from saywell.app.conversation.intents import Decide, DeclineQuestion, Send
from saywell.app.conversation.tools import Verdict
from saywell.app.core.events import Said
from saywell.app.core.state import State
from saywell.app.journal.entries import Failed, Record, as_json
from saywell.app.main.assembly import Assembly
from saywell.app.main.config import Config, load_config
from saywell.app.main.console import Console
from saywell.app.main.control.client import check_text
from saywell.app.main.dialogue import DialogueFormatter
from saywell.app.ports.audio import HEARING_RATE, AudioError
from saywell.app.runtime.loop import run_async
from saywell.app.system.errors import BadInput, SaywellError
from saywell.app.system.printing import warn, write
from saywell.audio.devices.wav_file import WavFileBackend
from saywell.audio.hearing.files import read_audio

_AUDIO_SUFFIXES = {".wav", ".flac", ".mp3", ".ogg", ".oga", ".opus", ".m4a", ".aac", ".aif", ".aiff", ".webm"}
# In real time, what a text stands for would take about this long to say or type.
_SECONDS_TO_SAY = 1.0

_TalkInput = Path | Said | Send


def run(arguments: Namespace) -> int:
    config = load_config(arguments, scripted=True)
    speaker = Path(arguments.speaker) if arguments.speaker else None
    try:
        inputs = list(_checked_inputs(arguments.inputs))
        if speaker and speaker.exists() and any(isinstance(i, Path) and i.samefile(speaker) for i in inputs):
            raise BadInput(
                f"{speaker} is one of the inputs, so --speaker would overwrite it. Name another file."
            )
        backend = WavFileBackend(speaker, real_time=bool(arguments.converse))
    except AudioError as error:
        raise BadInput(str(error)) from error

    async def talk() -> int:
        return await _ScriptedUser(config, backend, arguments.converse, as_events=arguments.json).talk(inputs)

    with closing(backend):
        return run_async(talk())


def _checked_inputs(given: list[tuple[str, str]]) -> Iterator[_TalkInput]:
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


class _ScriptedUser:
    """Gives the inputs one by one, as a patient user would, and prints the conversation."""

    def __init__(
        self, config: Config, backend: WavFileBackend, minutes: float | None, *, as_events: bool
    ) -> None:
        self._minutes = minutes
        self._as_events = as_events
        self._dialogue = DialogueFormatter()
        self._offsets = itertools.count()
        self._failed = False
        self._output_error: OSError | None = None
        # An agent that cannot start fails its first turn with the same message.
        built = Assembly(config, backend, Console(ignored_topics={"agent"}).show, self._print)
        self._names = {agent.key: agent.name for agent in config.agents}
        self._assistant, self._stepper, self._sound = built.assistant, built.stepper, built.sound
        self._agents, self._parts, self._problems = built.agents, built.parts, built.updates.problems
        self._vocabulary = built.vocabulary

    async def talk(self, inputs: list[_TalkInput]) -> int:
        async with self._assistant:
            await self._load_models(inputs)
            for utterance in self._schedule(inputs):
                await self._until(_ready_for_input)
                await self._give(utterance)
            while True:
                await self._until(lambda state: _ready_for_input(state) and (_asking(state) or _done(state)))
                if not _asking(self._stepper.state):
                    break
                approving = self._stepper.state.approvals.current
                self._stepper.post(Decide(Verdict.DENIED) if approving else DeclineQuestion())
        troubled = any(map(self._problems.get, ("speaker", "transcriber", "journal", "core")))
        return 1 if self._failed or troubled else 0

    async def _until(self, condition: Callable[[State], bool]) -> None:
        """After a bug in a step the condition may never come, and with no output there is no point."""
        problems = self._problems
        await self._stepper.settled(
            lambda state: self._output_error or problems.get("core") or condition(state)
        )
        if self._output_error:
            raise self._output_error
        if problems.get("core"):
            raise SaywellError("The conversation cannot go on.")

    async def _load_models(self, inputs: list[_TalkInput]) -> None:
        starting = self._agents.runner(self._stepper.state.active).start()
        self._parts.load(hearing=False, voice=not all(isinstance(utterance, Send) for utterance in inputs))
        if any(isinstance(utterance, Path) for utterance in inputs):
            try:
                await self._sound.load_models()
            except SaywellError as error:
                raise BadInput(str(error)) from error
        if self._stepper.state.front.options.folder:
            await starting  # a coding agent's modes and models can be named only once it lists them

    def _schedule(self, inputs: list[_TalkInput]) -> Iterable[_TalkInput]:
        if self._minutes is None:
            return inputs
        end = time.monotonic() + 60 * self._minutes
        return itertools.takewhile(lambda _: time.monotonic() < end, itertools.cycle(inputs))

    async def _give(self, utterance: _TalkInput) -> None:
        if not isinstance(utterance, Send):
            await self._vocabulary.up_to_date()
        if isinstance(utterance, Path):
            await self._play(utterance)
        else:
            if self._minutes:
                await asyncio.sleep(_SECONDS_TO_SAY)
            self._stepper.post(utterance)

    async def _play(self, path: Path) -> None:
        capture = self._sound.begin_capture()
        samples = await asyncio.to_thread(read_audio, path)
        if self._minutes:
            await asyncio.sleep(len(samples) / HEARING_RATE)
        if not await self._sound.hear_recording(capture, samples):
            warn(f"{path} holds no speech, and was skipped.")

    def _print(self, agent: str, record: Record) -> None:
        self._failed |= isinstance(record.entry, Failed)
        try:
            # One count runs through the output, also when the agent, and so the conversation, changes.
            event = as_json(record, offset=next(self._offsets), agent=self._names[agent])
            write(event if self._as_events else self._dialogue.line(record.entry))
        except OSError as error:
            self._output_error = error
        if self._as_events and isinstance(record.entry, Failed):
            warn(record.entry.reason)


def _asking(state: State) -> bool:
    return state.approvals.announced or state.forms.presented is not None


def _ready_for_input(state: State) -> bool:
    """The previous turn's speech, failure, approval request or question is over."""
    speaking = (
        state.queues.playing or state.queues.foreground or state.front.narrating or state.front.choosing
    )
    return not (speaking or state.capturing) and (state.front.turn is None or _asking(state))


def _done(state: State) -> bool:
    return not (any(agent.at_work for agent in state.agents.values()) or state.queues.items)
