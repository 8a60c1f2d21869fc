"""One utterance's sound, sent to the transcriber as it comes so that little is left to do at its end."""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass

import numpy as np

from saywell.app.ports.audio import CancelToken, Samples
from saywell.audio.hearing.vad.detector import FRAME_SECONDS, SpeechDetector, SpeechState, frames


@dataclass(frozen=True, slots=True)
class PieceTranscript:
    text: str
    doubt: float = 1.0  # the turn judge's chance that the user has more to say
    language: str = ""


Transcribe = Callable[[Samples, CancelToken], Future[PieceTranscript]]
"""The token is set when the user has gone on talking, and the words are not wanted after all."""


def frames_in(seconds: float) -> int:
    return round(seconds / FRAME_SECONDS)


# Soft first and last sounds fall outside what the detector calls speech.
PRE_ROLL = frames_in(0.5)
_POST_ROLL = frames_in(0.3)
# Less speech than this is a click or a breath; a quick "No" is twice as long.
_LEAST_SPEECH = frames_in(0.09)
# Long speech goes in pieces, so that little is left at its end. A cut can cost a word its context, so a
# short piece waits for a sentence's pause, and a longer one takes less: each length, and its pause.
_CUTS = tuple((frames_in(length), frames_in(pause)) for length, pause in ((7, 0.5), (11, 0.3), (18, 0.1)))
_LONGEST_PIECE = frames_in(27)  # a transcriber takes 30 seconds
# Whisper invents words over a long silence, so one is shortened to this.
_LONGEST_SILENCE = frames_in(1.5)
# Possible speech that follows certain speech within this is its soft continuation. Any later, it is noise.
_SAME_BREATH = frames_in(0.5)
# Nearly all speech is certain after this much of it, so noise is not waited for any longer.
_LONGEST_DOUBT = frames_in(0.5)


class Recording:
    def __init__(self, transcribe: Transcribe, *, eager: bool = True) -> None:
        self._transcribe = transcribe
        self._eager = eager
        self._frames: list[Samples] = []
        self._speech: list[SpeechState] = []
        self._pieces: list[Future[PieceTranscript]] = []
        self._early_piece: Future[PieceTranscript] | None = None
        self._cancelled = CancelToken()
        self._length = 0
        self._silent = 0  # frames since any speech, certain or possible
        self._since_certain = 0
        self._doubtful = 0  # frames of possible speech since then
        self.speech_frames = 0  # certain ones

    @property
    def seconds(self) -> float:
        return self._length * FRAME_SECONDS

    @property
    def silence(self) -> float:
        """Seconds since the last certain speech or, while there is none, the last possible."""
        return (self._since_certain if self.speech_frames else self._silent) * FRAME_SECONDS

    @property
    def hears_noise(self) -> bool:
        """What passes for speech has had its time to prove it."""
        return self._doubtful >= _LONGEST_DOUBT

    @property
    def may_be_talking(self) -> bool:
        return not (self._silent or self.hears_noise)

    @property
    def doubt(self) -> float:
        """That the user has finished. It is whole until their last words are transcribed."""
        return words.doubt if (words := self._last_words) else 1.0

    @property
    def transcribed(self) -> list[Future[PieceTranscript]]:
        """The pieces that `finish` would give, once the last is ready. Until then, none."""
        return [*self._pieces, *filter(None, [self._early_piece])] if self._last_words else []

    @property
    def holds_no_words(self) -> bool:
        return bool(not self._pieces and self._last_words and not self._last_words.text)

    @property
    def _last_words(self) -> PieceTranscript | None:
        """The latest piece, once it is transcribed and as long as nothing has been said since."""
        said_since = SpeechState.CERTAIN in self._speech
        return _result_if_ready(
            self._early_piece or (self._pieces[-1] if self._pieces and not said_since else None)
        )

    def so_far(self) -> tuple[str, Samples]:
        """The words of the piece before, and the sound since."""
        before = _result_if_ready(self._pieces[-1]) if self._pieces else None
        return before.text if before else "", np.concatenate(self._frames or [np.zeros(1, np.float32)])

    def add(self, frame: Samples, speech: SpeechState, *, fading: bool = False) -> None:
        if speech is SpeechState.POSSIBLE and self.speech_frames and self._since_certain < _SAME_BREATH:
            speech = SpeechState.CERTAIN
        self._length += 1
        self._silent = self._silent + 1 if speech is SpeechState.NONE else 0
        self._frames.append(frame)
        self._speech.append(speech)
        if speech is SpeechState.CERTAIN:
            self.speech_frames += 1
            self._since_certain = self._doubtful = 0
            self._drop_early_piece()
        else:
            self._since_certain += 1
            self._doubtful += speech is SpeechState.POSSIBLE

        if self._silent > _LONGEST_SILENCE and len(self._frames) > PRE_ROLL:
            del self._frames[-PRE_ROLL - 1], self._speech[-PRE_ROLL - 1]
        elif self._eager and self._since_certain <= 1 and (self._since_certain or fading):
            # Any silence may be the end. Its first frame adds nothing to a piece begun as speech faded.
            self._early_piece = self._early_piece or self._submit(len(self._frames))

        if any(len(self._frames) >= length and self._silent >= pause for length, pause in _CUTS):
            self._cut(len(self._frames))
        elif len(self._frames) >= _LONGEST_PIECE:
            self._drop_early_piece()
            loudness = [float(np.abs(frame).mean()) for frame in self._frames[_LONGEST_PIECE // 2 :]]
            self._cut(_LONGEST_PIECE // 2 + int(np.argmin(loudness)))

    def finish(self) -> list[Future[PieceTranscript]]:
        """The words of each piece, in order; none when nothing was said."""
        self._cut(len(self._frames))
        return self._pieces

    def _drop_early_piece(self) -> None:
        if self._early_piece:
            self._early_piece.cancel()
            self._cancelled.set()
        self._early_piece = None

    def _cut(self, end: int) -> None:
        if piece := self._early_piece or self._submit(end):
            self._pieces.append(piece)
        self._early_piece = None
        del self._frames[:end], self._speech[:end]

    def _submit(self, end: int) -> Future[PieceTranscript] | None:
        """From the first possible speech, since certainty can take a few words, to the last certain."""
        certain = [index for index, speech in enumerate(self._speech[:end]) if speech is SpeechState.CERTAIN]
        possible = [
            index for index, speech in enumerate(self._speech[:end]) if speech is not SpeechState.NONE
        ]
        if not certain or max(self.speech_frames, len(possible)) < _LEAST_SPEECH:
            return None
        first, last = max(0, possible[0] - PRE_ROLL), min(end, certain[-1] + 1 + _POST_ROLL)
        self._cancelled = CancelToken()
        return self._transcribe(np.concatenate(self._frames[first:last]), self._cancelled)


def hear_samples(samples: Samples, transcribe: Transcribe) -> list[Future[PieceTranscript]]:
    detector, recording = SpeechDetector(), Recording(transcribe, eager=False)
    for frame in frames(samples):
        recording.add(frame, detector.speech_in(frame))
    return recording.finish()


def _result_if_ready(piece: Future[PieceTranscript] | None) -> PieceTranscript | None:
    return piece.result() if piece and piece.done() and not piece.exception() else None
