"""One utterance's sound, sent to the transcriber as it comes so that little is left to do at its end."""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass

import numpy as np

from saywell.audio.hearing.detector import FRAME_SECONDS
from saywell.audio.ports import Samples, Stale


@dataclass(frozen=True, slots=True)
class Piece:
    text: str
    finished: bool  # the judge's word on whether the user has said all


Transcribe = Callable[[Samples, Stale], Future[Piece]]
"""The event is set when the user has gone on talking, and the words are not wanted after all."""


def frames_in(seconds: float) -> int:
    return round(seconds / FRAME_SECONDS)


# Soft first and last sounds fall outside what the detector calls speech.
PRE_ROLL = frames_in(0.5)
_POST_ROLL = frames_in(0.3)
# A silence this long may be the end, so transcribing starts on the chance that it is.
_HINT_OF_END = frames_in(0.096)
# Less speech than this is a click or a breath; a quick "No" is twice as long.
_LEAST_SPEECH = frames_in(0.09)
# Long speech goes in pieces, so that little is left at its end. A cut can cost a word its context, so a
# short piece waits for a sentence's pause, and a longer one takes less: each length, and its pause.
_CUTS = tuple((frames_in(length), frames_in(pause)) for length, pause in ((7, 0.5), (11, 0.3), (18, 0.1)))
_LONGEST_PIECE = frames_in(27)  # Whisper takes 30 seconds
# Whisper invents words over a long silence, so one is shortened to this.
_LONGEST_SILENCE = frames_in(1.5)


class Recording:
    def __init__(self, transcribe: Transcribe, *, eager: bool = True) -> None:
        self._transcribe = transcribe
        self._eager = eager
        self._frames: list[Samples] = []
        self._is_speech: list[bool] = []
        self._pieces: list[Future[Piece]] = []
        self._guess: Future[Piece] | None = None
        self._stale = Stale()
        self._silent = 0
        self._length = 0
        self.speech_frames = 0

    @property
    def seconds(self) -> float:
        return self._length * FRAME_SECONDS

    @property
    def silence(self) -> float:
        """Seconds since the last speech."""
        return self._silent * FRAME_SECONDS

    @property
    def seems_finished(self) -> bool:
        return bool(self._last_words and self._last_words.finished)

    @property
    def holds_no_words(self) -> bool:
        return bool(not self._pieces and self._last_words and not self._last_words.text)

    @property
    def _last_words(self) -> Piece | None:
        """The latest piece, once it is transcribed and as long as nothing has been said since."""
        return _known(
            self._guess or (self._pieces[-1] if self._pieces and not any(self._is_speech) else None)
        )

    def so_far(self) -> tuple[str, Samples]:
        """The words of the piece before, and the sound since."""
        before = _known(self._pieces[-1]) if self._pieces else None
        return before.text if before else "", np.concatenate(self._frames or [np.zeros(1, np.float32)])

    def add(self, frame: Samples, is_speech: bool) -> None:
        self._length += 1
        self.speech_frames += is_speech
        self._silent = 0 if is_speech else self._silent + 1
        self._frames.append(frame)
        self._is_speech.append(is_speech)
        if is_speech:
            self._drop_guess()
        elif self._silent > _LONGEST_SILENCE and len(self._frames) > PRE_ROLL:
            del self._frames[-PRE_ROLL - 1], self._is_speech[-PRE_ROLL - 1]
        elif self._silent == _HINT_OF_END and self._eager:
            self._guess = self._submit(len(self._frames))

        if any(len(self._frames) >= length and self._silent >= pause for length, pause in _CUTS):
            self._cut(len(self._frames))
        elif len(self._frames) >= _LONGEST_PIECE:
            self._drop_guess()
            loudness = [float(np.abs(frame).mean()) for frame in self._frames[_LONGEST_PIECE // 2 :]]
            self._cut(_LONGEST_PIECE // 2 + int(np.argmin(loudness)))

    def finish(self) -> list[Future[Piece]]:
        """The words of each piece, in order; none when nothing was said."""
        self._cut(len(self._frames))
        return self._pieces

    def _drop_guess(self) -> None:
        if self._guess:
            self._guess.cancel()
            self._stale.set()
        self._guess = None

    def _cut(self, end: int) -> None:
        if piece := self._guess or self._submit(end):
            self._pieces.append(piece)
        self._guess = None
        del self._frames[:end], self._is_speech[:end]

    def _submit(self, end: int) -> Future[Piece] | None:
        speech = np.flatnonzero(self._is_speech[:end])
        if not len(speech) or self.speech_frames < _LEAST_SPEECH:
            return None
        first, last = max(0, speech[0] - PRE_ROLL), min(end, speech[-1] + 1 + _POST_ROLL)
        self._stale = Stale()
        return self._transcribe(np.concatenate(self._frames[first:last]), self._stale)


def _known(piece: Future[Piece] | None) -> Piece | None:
    return piece.result() if piece and piece.done() and not piece.exception() else None
