"""Cuts the microphone's frames into utterances, by the talk key or by listening. No thread or clock."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass

from saywell.app.conversation.turns import PATIENT_SILENCE
from saywell.app.ports.audio import Samples
from saywell.app.ports.sound import CaptureMode
from saywell.audio.ducking import Ducking
from saywell.audio.hearing.recording import PRE_ROLL, PieceTranscript, Recording, Transcribe, frames_in
from saywell.audio.hearing.vad.detector import FRAME_SECONDS, SpeechState

# Longer than anyone dictates: past it, the key's release has been lost.
LONGEST_UTTERANCE = 30 * 60.0

# Hands-free, this much unbroken speech is recorded, and begins an utterance as soon as it is certain.
_ONSET = frames_in(0.096)
# Over the voice, this much of it must also be louder than the echo can be, which ducking soon allows.
_PROOF = frames_in(0.096)
# The first frame ducks the voice, until this long after the last, or until it has proved to be noise.
_DUCK_HOLD = frames_in(0.25)
# The silence that ends a hands-free utterance, with no doubt about it. Transcribing takes about as long.
_SHORTEST_WAIT = 0.11
# With this much doubt or more, it outlasts a second of thought and the breath after it.
_FULL_DOUBT, _LONGEST_WAIT = 0.4, 1.4
_WAIT_AFTER_NOISE = 0.25  # or after echo
# A pause is reported this long before its wait ends, about a model's time. Any sooner wastes more requests.
_HEAD_START = 0.9
# After the key goes up, sound is still on its way from the device; and people let go on the last syllable.
_RELEASE_TAIL = frames_in(0.1)
_LONGEST_RELEASE_TAIL = frames_in(0.6)
# A latched key is soon forgotten, and the release of a held one may never arrive.
_LATCHED_SILENCE = 10.0
_HELD_SILENCE = 30.0
# Live words are asked for after each this much new speech.
_LIVE_STEP = frames_in(0.55)


@dataclass(frozen=True, slots=True)
class UtteranceBegan:
    hands_free: bool


@dataclass(frozen=True, slots=True)
class UtteranceGrew:
    recording: Recording


@dataclass(frozen=True, slots=True)
class UtterancePaused:
    """Unless it is resumed, it ends with these pieces, which are all transcribed."""

    pieces: list[Future[PieceTranscript]]


@dataclass(frozen=True, slots=True)
class UtteranceResumed:
    pass


@dataclass(frozen=True, slots=True)
class UtteranceEnded:
    pieces: list[Future[PieceTranscript]]
    silence: float  # seconds since the user stopped talking, or let go of the key
    overran: bool = False


@dataclass(frozen=True, slots=True)
class SpeechOverheard:
    """Brief speech over the voice that was never louder than its echo, and so began no utterance."""

    pieces: list[Future[PieceTranscript]]


SegmenterEvent = (
    Ducking | SpeechOverheard
    | UtteranceBegan | UtteranceGrew | UtterancePaused | UtteranceResumed | UtteranceEnded
)  # fmt: skip


def wait_for(doubt: float) -> float:
    """The seconds of silence that end a turn. A slight doubt costs next to nothing."""
    return _SHORTEST_WAIT + (_LONGEST_WAIT - _SHORTEST_WAIT) * min(1, doubt / _FULL_DOUBT) ** 4


class Segmenter:
    def __init__(self, transcribe: Transcribe, report: Callable[[SegmenterEvent], None]) -> None:
        self._transcribe = transcribe
        self._report = report
        self._mode = CaptureMode()
        self._recent: deque[tuple[Samples, SpeechState]] = deque(maxlen=PRE_ROLL + _ONSET)
        self._recording: Recording | None = None
        self._begun = False  # the recording has been announced
        self._paused = False  # and so has this pause in it
        self._speech_run = 0
        self._proof = 0
        self.ducking = Ducking.NONE
        self._ducked_frames_left = 0
        self._held = False
        self._since_release: int | None = None

    def set(self, mode: CaptureMode) -> None:
        before, self._mode = self._mode, mode
        if mode.key_down and not before.key_down:
            if self._since_release is not None:
                self.finish()
            self._held = True
            self._record()
            self._announce(hands_free=False)
        elif self._held and not mode.key_down:
            self._held, self._since_release = False, 0
        elif not (mode.listening or self._held or self._since_release is not None):
            self.finish()  # what was being said hands-free is still sent

    def add(
        self,
        frame: Samples,
        speech: SpeechState,
        *,
        fading: bool = False,
        over_voice: bool = False,
        maybe_echo: bool = False,
        above_residual: bool = False,
    ) -> None:
        """`maybe_echo`: no louder than the echo can be. `above_residual`: louder than what is left of it."""
        is_speech = speech is not SpeechState.NONE
        self._speech_run = self._speech_run + 1 if is_speech else 0
        self._proof = self._proof + (is_speech and not maybe_echo) if is_speech or self._recording else 0
        self._duck_for(speech, over_voice=over_voice, likely_user=above_residual or not maybe_echo)
        if recording := self._recording:
            recording.add(frame, speech, fading=fading)
            if self._paused and not recording.silence:
                self._paused = False
                self._report(UtteranceResumed())
            if self._begun and speech is SpeechState.CERTAIN and recording.speech_frames % _LIVE_STEP == 0:
                self._report(UtteranceGrew(recording))
            if self._since_release is not None:
                self._since_release += 1
        else:
            self._recent.append((frame, speech))
            if self._mode.listening and self._speech_run >= _ONSET:
                self._record()
        if self._recording and self._recording.speech_frames and self._proof >= _PROOF:
            self._announce(hands_free=True)
        self.review()

    def _duck_for(self, speech: SpeechState, *, over_voice: bool, likely_user: bool) -> None:
        paused, is_speech = self.ducking is Ducking.PAUSED, speech is not SpeechState.NONE
        is_noise = speech is SpeechState.POSSIBLE and self._recording and self._recording.hears_noise
        if is_speech and (over_voice or paused) and self._mode.listening and not is_noise:
            pauses = paused or (speech is SpeechState.CERTAIN and likely_user)
            self._duck(Ducking.PAUSED if pauses else Ducking.LOWERED)
            self._ducked_frames_left = _DUCK_HOLD
        elif self._ducked_frames_left > 1:
            self._ducked_frames_left -= 1
        else:
            self._duck(Ducking.NONE)

    def _duck(self, ducking: Ducking) -> None:
        if ducking is not self.ducking:
            self.ducking = ducking
            self._report(ducking)

    def _record(self) -> None:
        self._recording = self._recording or Recording(self._transcribe)
        while self._recent:
            self._recording.add(*self._recent.popleft())

    def _announce(self, *, hands_free: bool) -> None:
        if not self._begun:
            self._begun = True
            self._report(UtteranceBegan(hands_free))

    def review(self) -> None:
        """End the utterance if it is over. Call this also when a transcription has come in."""
        recording = self._recording
        if recording is None:
            return
        forgotten = recording.silence >= (_LATCHED_SILENCE if self._mode.latched else _HELD_SILENCE)
        if forgotten or recording.seconds >= LONGEST_UTTERANCE:
            self.finish(overran=True)
        elif self._since_release is not None:
            quiet = not recording.may_be_talking and self._since_release >= _RELEASE_TAIL
            if quiet or self._since_release >= _LONGEST_RELEASE_TAIL:
                self.finish()
        elif not (self._held or recording.may_be_talking):
            left = self._wait(recording) - recording.silence
            if left <= 0:
                self.finish()
            elif left <= _HEAD_START and self._begun and not self._paused and recording.transcribed:
                self._paused = True
                self._report(UtterancePaused(recording.transcribed))

    def _wait(self, recording: Recording) -> float:
        if recording.holds_no_words or self._proof < _PROOF:
            return _WAIT_AFTER_NOISE
        return max(wait_for(recording.doubt), PATIENT_SILENCE if self._mode.patient else 0)

    def finish(self, *, overran: bool = False) -> None:
        if recording := self._recording:
            released = self._since_release
            silence = recording.silence if released is None else released * FRAME_SECONDS
            pieces = recording.finish()
            if self._begun:
                self._report(UtteranceEnded(pieces, silence, overran))
            elif pieces:
                self._report(SpeechOverheard(pieces))
        self._recording = self._since_release = None
        self._held = self._begun = self._paused = False
        self._proof = 0
        self._recent.clear()
        self._duck(Ducking.NONE)
