"""Cuts the microphone's frames into utterances, by the talk key or by listening. No thread or clock."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass

from saywell.audio.hearing.detector import FRAME_SECONDS
from saywell.audio.hearing.recording import PRE_ROLL, Recording, Transcribe, frames_in
from saywell.audio.ports import Samples

# Longer than anyone dictates: past it, the key's release has been lost.
LONGEST_UTTERANCE = 30 * 60.0

# Hands-free, this much unbroken speech begins an utterance.
_ONSET = frames_in(0.09)
# The silence that ends a hands-free utterance whose words make a sentence, and any other.
_END_OF_SENTENCE = 0.6
_END_OF_WAITING = 1.3
# After the key goes up, sound is still on its way from the device; and people let go on the last syllable.
_RELEASE_TAIL = frames_in(0.1)
_LONGEST_RELEASE_TAIL = frames_in(0.6)


@dataclass(frozen=True, slots=True)
class Began:
    hands_free: bool


@dataclass(frozen=True, slots=True)
class Ended:
    pieces: list[Future[str]]
    silence: float  # seconds since the user stopped talking, or let go of the key
    overran: bool = False


class Segmenter:
    def __init__(self, transcribe: Transcribe, tell: Callable[[Began | Ended], None]) -> None:
        self._transcribe = transcribe
        self._tell = tell
        self._recent: deque[tuple[Samples, bool]] = deque(maxlen=PRE_ROLL + _ONSET)
        self._recording: Recording | None = None
        self._held = False
        self._since_release: int | None = None

    def press(self) -> None:
        if self._since_release is not None:
            self.finish()
        self._held = True
        if self._recording is None:
            self._begin(hands_free=False)

    def release(self) -> None:
        if self._held:
            self._held = False
            self._since_release = 0

    def stop_listening(self) -> None:
        """What was being said hands-free is still sent."""
        if not self._held and self._since_release is None:
            self.finish()

    def add(self, frame: Samples, is_speech: bool, *, listening: bool, voice_audible: bool) -> None:
        if recording := self._recording:
            recording.add(frame, is_speech)
            self._end_if_over(recording)
        elif voice_audible:
            self._recent.clear()  # with no echo cancelling, this is the assistant's own voice
        else:
            self._recent.append((frame, is_speech))
            onset = list(self._recent)[-_ONSET:]
            if listening and sum(speech for _, speech in onset) == _ONSET:
                self._begin(hands_free=True)

    def _begin(self, *, hands_free: bool) -> None:
        self._recording = Recording(self._transcribe)
        self._tell(Began(hands_free))
        while self._recent:
            self._recording.add(*self._recent.popleft())

    def _end_if_over(self, recording: Recording) -> None:
        if recording.seconds >= LONGEST_UTTERANCE:
            self.finish(overran=True)
        elif self._since_release is not None:
            self._since_release += 1
            quiet = recording.silence > 0 and self._since_release >= _RELEASE_TAIL
            if quiet or self._since_release >= _LONGEST_RELEASE_TAIL:
                self.finish()
        elif not self._held and recording.silence >= _END_OF_SENTENCE:
            words = recording.words_so_far
            if recording.silence >= _END_OF_WAITING or (words is not None and _is_sentence(words)):
                self.finish()

    def finish(self, *, overran: bool = False) -> None:
        if recording := self._recording:
            released = self._since_release
            silence = recording.silence if released is None else released * FRAME_SECONDS
            self._tell(Ended(recording.finish(), silence, overran))
        self._recording = self._since_release = None
        self._held = False
        self._recent.clear()


def _is_sentence(words: str) -> bool:
    return not words or (words.endswith(tuple(".?!。？！")) and not words.endswith("..."))
