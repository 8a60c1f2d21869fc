"""Runs a local voice's decoder on one window of a sentence at a time, so that its start can play early.

A decoder is convolutional: a frame's sound depends only on the frames near it. Each window is given those,
so the windows join into exactly the sound of the whole sentence.
"""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import onnxruntime

from saywell.app.ports.audio import AudioError, ClipPart, Samples
from saywell.audio.inference import AbortableRun
from saywell.audio.voices.clips import NO_SOUND, Leveller

FIRST_SECONDS = 0.2  # the first sound waits for this much, and it must last while the next is made
LONGEST_SECONDS = 1.0  # a longer window saves little work on its edges, and outgrows the processor's cache

Values = Mapping[str, Any]

# One thread, since glibc keeps each thread's freed buffers apart, and a window needs tens of megabytes.
_worker = ThreadPoolExecutor(1, "voice")


@dataclass(frozen=True, slots=True)
class Stage:
    """A piece of a decoder, with one output."""

    session: onnxruntime.InferenceSession
    reach: int  # how many frames to either side bear on a frame of its output

    def run(self, values: Values, run: AbortableRun) -> tuple[str, Any]:
        name = self.session.get_outputs()[0].name
        inputs = {each.name: values[each.name] for each in self.session.get_inputs()}
        return name, self.session.run([name], inputs, run.options)[0]


@dataclass(frozen=True, slots=True)
class Encoded:
    """A sentence whose timing and melody are settled, and whose sound is still to be made."""

    stages: Sequence[Stage]  # with none, the last value of `timed` is the sound
    timed: Values  # time is the last axis of each, with a whole number of steps to a frame
    fixed: Values
    frames: int
    frame_seconds: float
    silent_seconds: float = 0.0  # about how long the voice is silent before it begins

    @property
    def reach(self) -> int:
        """That of the last stage, which does most of the work. A sentence that is made whole has none."""
        return self.stages[-1].reach if self.stages and self.frames > 1 else 0

    @property
    def edges(self) -> float:
        """The seconds that are made with each window, and dropped."""
        return 2 * self.reach * self.frame_seconds

    def widened(self, window: range, reach: int) -> range:
        return range(max(0, window.start - reach), min(self.frames, window.stop + reach))

    def windows(self) -> Iterator[range]:
        """Each is half as long as the sound before it, within the limits, and no shorter than its edges."""
        start, shortest = 0, max(FIRST_SECONDS, self.edges)
        while start < self.frames:
            sounded = start * self.frame_seconds - self.silent_seconds
            seconds = min(max(sounded / 2, shortest), LONGEST_SECONDS) - min(sounded, 0)
            end = start + max(1, round(seconds / self.frame_seconds))
            yield range(start, min(end, self.frames))
            start = end

    def sound(self, window: range, run: AbortableRun) -> Samples:
        samples: Samples = [*self._values(self.stages, window, run).values()][-1].ravel()
        return samples

    def _values(self, stages: Sequence[Stage], window: range, run: AbortableRun) -> dict[str, Any]:
        values = {name: _cut(value, range(self.frames), window) for name, value in self.timed.items()}
        if stages:
            *earlier, stage = stages
            wider = self.widened(window, stage.reach)
            name, value = stage.run({**self.fixed, **self._values(earlier, wider, run)}, run)
            values[name] = _cut(value, wider, window)
        return values


def _cut(value: Any, whole: range, part: range) -> Any:
    steps = value.shape[-1] // len(whole)
    return value[..., (part.start - whole.start) * steps : (part.stop - whole.start) * steps]


def decoded(sentences: Sequence[Encoded], leveller: Leveller, run: AbortableRun) -> Iterator[ClipPart]:
    """Each step blocks while it makes a window."""
    if not sentences:
        raise AudioError(NO_SOUND)
    windows = [(sentence, window) for sentence in sentences for window in sentence.windows()]
    lengths = tuple(len(window) * sentence.frame_seconds for sentence, window in windows)
    for index, (sentence, window) in enumerate(windows):
        began, to_come = time.perf_counter(), lengths[index + 1 :]
        samples = leveller.feed(sentence.sound(window, run), last=not to_come)
        made = len(sentence.widened(window, sentence.reach)) * sentence.frame_seconds
        yield ClipPart(samples, leveller.rate, to_come, (time.perf_counter() - began) / made, sentence.edges)


async def streamed(say: Callable[[AbortableRun], Iterator[ClipPart]], voice: str) -> AsyncIterator[ClipPart]:
    run = AbortableRun()
    parts = say(run)
    try:
        while part := await asyncio.wrap_future(_worker.submit(next, parts, None)):
            yield part
    except AudioError:
        raise
    except Exception as error:  # onnxruntime's errors have no common base
        raise AudioError(
            f"The {voice} voice failed ({type(error).__name__}). If this goes on, choose another voice."
        ) from error
    finally:
        run.abort()  # when cancelled, this frees the cores for the user's next words
