"""Frames are numbered by their samples, so that a test can see which reached the transcriber."""

from concurrent.futures import Future

import numpy as np
import pytest

from saywell.app.ports.sound import CaptureMode
from saywell.audio.ducking import Ducking
from saywell.audio.hearing.recording import PieceTranscript, frames_in
from saywell.audio.hearing.segmenter import (
    LONGEST_UTTERANCE,
    Segmenter,
    UtteranceBegan,
    UtteranceEnded,
    UtterancePaused,
    UtteranceResumed,
)
from saywell.audio.hearing.vad.detector import FRAME, FRAME_SECONDS, SpeechState

LISTENING, KEY = CaptureMode(listening=True), CaptureMode(key_down=True)


class Mic:
    def __init__(self, mode=LISTENING, piece=PieceTranscript("Words.", doubt=0)):  # noqa: B008 (it is frozen)
        self.piece = piece
        self.frame = 0
        self.told, self.asked = [], []
        self.segmenter = Segmenter(self.transcribe, lambda what: self.told.append((self.frame, what)))
        self.segmenter.set(mode)

    def transcribe(self, samples, cancelled):
        future = Future()
        future.frames, future.cancelled, future.at = [int(n) for n in samples[::FRAME]], cancelled, self.frame
        future.set_result(self.piece)
        self.asked.append(future)
        return future

    def feed(self, seconds, speech, **options):
        first = self.frame
        for _ in range(frames_in(seconds)):
            self.segmenter.add(np.full(FRAME, self.frame, np.float32), speech, **options)
            self.frame += 1
        return set(range(first, self.frame))

    def speech(self, seconds, **options):
        return self.feed(seconds, SpeechState.CERTAIN, **options)

    def doubt(self, seconds, **options):
        return self.feed(seconds, SpeechState.POSSIBLE, **options)

    def silence(self, seconds, **options):
        return self.feed(seconds, SpeechState.NONE, **options)

    def of(self, kind):
        return [what for _, what in self.told if isinstance(what, kind)]

    @property
    def sent(self):
        return [
            frame for ended in self.of(UtteranceEnded) for piece in ended.pieces for frame in piece.frames
        ]


def test_a_finished_sentence_is_transcribed_at_the_first_silent_frame_and_sent_soon():
    mic = Mic()
    before = mic.silence(1)
    words = mic.speech(2)
    mic.silence(0.3)
    (asked,) = mic.asked
    assert asked.at == max(words) + 1
    assert set(mic.sent) >= words | set(sorted(before)[-frames_in(0.4) :])


@pytest.mark.parametrize(
    "mic",
    [
        lambda: Mic(piece=PieceTranscript("Book a table for", doubt=0.9)),
        lambda: Mic(CaptureMode(True, patient=True)),
    ],
    ids=["unfinished", "patient"],
)
def test_a_second_of_thought_does_not_end_the_utterance(mic):
    mic = mic()
    halves = mic.speech(1)
    mic.silence(1.1)
    halves |= mic.speech(1)
    mic.silence(1.5)
    assert len(mic.of(UtteranceEnded)) == 1
    assert set(mic.sent) >= halves
    assert [asked.cancelled.is_set() for asked in mic.asked] == [True, False]


def test_transcribing_begins_as_speech_fades_and_begins_again_if_more_follows():
    mic = Mic()
    words = mic.speech(1) | mic.speech(FRAME_SECONDS, fading=True)
    words |= mic.speech(1) | mic.speech(FRAME_SECONDS, fading=True)
    mic.silence(0.3)
    assert [asked.cancelled.is_set() for asked in mic.asked] == [True, False]
    assert (mic.asked[1].at, set(mic.sent)) == (max(words), words)


def wait_with(doubt, mode=LISTENING):
    mic = Mic(mode, PieceTranscript("Words.", doubt))
    last = max(mic.speech(1))
    mic.silence(2)
    return (mic.told[-1][0] - last) * FRAME_SECONDS


def test_the_wait_grows_with_the_doubt_and_a_patient_agent_never_gets_the_short_one():
    waits = [wait_with(doubt) for doubt in (0, 0.15, 0.2, 0.25, 0.3, 1)]
    assert (waits[0] < 0.13, waits == sorted(set(waits)), waits[-1] < 1.5) == (True, True, True)
    assert 1.2 <= wait_with(0, CaptureMode(True, patient=True)) < 1.25


def test_a_pause_is_reported_once_with_the_words_that_would_be_sent_and_so_is_going_on():
    mic = Mic(piece=PieceTranscript("Book a table", doubt=0.9))
    mic.speech(1)
    mic.silence(0.3)
    assert not mic.of(UtterancePaused), "a breath in a sentence that is surely unfinished asks no model"
    mic.silence(0.7)
    mic.speech(1)
    mic.silence(1.5)
    told = [
        what for _, what in mic.told if isinstance(what, UtterancePaused | UtteranceResumed | UtteranceEnded)
    ]
    assert [*map(type, told)] == [UtterancePaused, UtteranceResumed, UtterancePaused, UtteranceEnded]
    assert told[0].pieces != told[2].pieces == told[3].pieces


@pytest.mark.parametrize(("mode", "maybe_echo"), [(KEY, False), (LISTENING, True)], ids=["key", "echo"])
def test_no_pause_is_reported_under_the_key_or_in_what_may_be_the_voices_echo(mode, maybe_echo):
    mic = Mic(mode)
    mic.speech(1, maybe_echo=maybe_echo)
    mic.silence(2)
    assert (len(mic.asked), mic.of(UtterancePaused)) == (1, [])


def test_a_lone_quick_no_is_an_utterance_and_a_click_is_not():
    mic = Mic()
    mic.speech(0.06)
    mic.silence(2)
    assert mic.told == []
    word = mic.speech(0.16)
    mic.silence(0.3)
    assert set(mic.sent) >= word


def test_with_listening_off_only_the_key_is_heard():
    mic = Mic(CaptureMode())
    mic.speech(2, over_voice=True)
    mic.silence(2)
    assert (mic.told, mic.asked) == ([], [])


def test_the_first_and_last_words_arrive_whole_around_the_key():
    mic = Mic(CaptureMode())
    words = mic.speech(0.3)
    mic.segmenter.set(KEY)
    words |= mic.speech(1)
    mic.silence(3)
    words |= mic.speech(1)
    mic.segmenter.set(CaptureMode())
    words |= mic.speech(0.3)
    mic.silence(0.1)
    assert mic.of(UtteranceBegan) == [UtteranceBegan(hands_free=False)]
    assert set(mic.sent) >= words


def test_a_key_held_over_silence_transcribes_nothing():
    mic = Mic(KEY)
    mic.silence(60)
    mic.segmenter.set(CaptureMode())
    mic.silence(0.2)
    assert (mic.of(UtteranceEnded)[0].pieces, mic.asked) == ([], [])


@pytest.mark.parametrize("pause", [0.5, 0], ids=["with pauses", "without a breath"])
def test_six_minutes_of_dictation_all_arrive_once_with_little_left_for_the_end(pause):
    mic, words = Mic(KEY), set()
    for _ in range(90):
        words |= mic.speech(4)
        mic.silence(pause)
    released = mic.frame
    mic.segmenter.set(CaptureMode())
    mic.silence(0.2)
    assert sorted(frame for frame in mic.sent if frame in words) == sorted(words)
    assert max(len(asked.frames) for asked in mic.asked) * FRAME_SECONDS < 30
    assert sum(asked.at >= released for asked in mic.asked) <= 1


def test_a_key_whose_release_never_comes_ends_by_itself_and_is_kept():
    mic = Mic(KEY)
    words = mic.speech(2)
    mic.silence(LONGEST_UTTERANCE)
    assert mic.of(UtteranceEnded)[0].overran
    assert set(mic.sent) >= words


def test_turning_listening_off_in_mid_sentence_still_sends_it():
    mic = Mic()
    words = mic.speech(1)
    mic.segmenter.set(CaptureMode())
    assert set(mic.sent) >= words


def test_the_voice_ducks_at_the_first_hint_and_comes_back_if_nothing_follows():
    mic = Mic()
    mic.doubt(FRAME_SECONDS, over_voice=True)
    assert mic.of(Ducking) == [Ducking.LOWERED]
    mic.silence(0.3, over_voice=True)
    assert (mic.of(Ducking)[1:], mic.of(UtteranceBegan)) == ([Ducking.NONE], [])


@pytest.mark.parametrize(
    ("maybe_echo", "above_residual", "ducking"),
    [(False, False, Ducking.PAUSED), (True, True, Ducking.PAUSED), (True, False, Ducking.LOWERED)],
)
def test_certain_speech_pauses_the_voice_at_once_unless_it_is_likely_echo(
    maybe_echo, above_residual, ducking
):
    mic = Mic()
    mic.speech(FRAME_SECONDS, over_voice=True, maybe_echo=maybe_echo, above_residual=above_residual)
    mic.silence(0.3, over_voice=True)
    assert [what for _, what in mic.told] == [ducking, Ducking.NONE]


def test_a_paused_voice_stays_so_while_the_speech_lasts_and_that_alone_begins_no_utterance():
    mic = Mic()
    mic.speech(0.7, over_voice=True, maybe_echo=True, above_residual=True)
    mic.speech(1, maybe_echo=True)
    assert [what for _, what in mic.told] == [Ducking.PAUSED]


@pytest.mark.parametrize(("mode", "seconds"), [(CaptureMode(key_down=True, latched=True), 10), (KEY, 30)])
def test_a_key_that_is_forgotten_ends_by_itself_after_a_silence_and_its_words_are_kept(mode, seconds):
    mic = Mic(mode)
    words = mic.speech(2)
    mic.silence(seconds - 1)
    assert not mic.of(UtteranceEnded)
    mic.silence(1.1)
    assert ([ended.overran for ended in mic.of(UtteranceEnded)], set(mic.sent) >= words) == ([True], True)


def test_noise_that_passes_for_speech_begins_nothing_and_ducks_the_voice_for_under_a_second():
    mic = Mic()
    for _ in range(10):
        mic.doubt(2, over_voice=True)
        mic.silence(0.4, over_voice=True)
    mic.silence(2)
    (ducked, _), (back, _) = mic.told
    assert (mic.of(Ducking), mic.asked) == ([Ducking.LOWERED, Ducking.NONE], [])
    assert (back - ducked) * FRAME_SECONDS < 1


def test_a_key_held_over_such_noise_transcribes_nothing():
    mic = Mic(KEY)
    mic.doubt(20)
    mic.segmenter.set(CaptureMode())
    mic.doubt(0.2)
    assert (mic.of(UtteranceEnded)[0].pieces, mic.asked) == ([], [])


def test_soft_first_and_last_words_arrive_with_the_certain_ones():
    mic = Mic(piece=PieceTranscript("Words.", doubt=0.2))
    words = mic.doubt(1.5)
    mic.silence(0.8)
    words |= mic.doubt(0.2) | mic.speech(1)
    mic.silence(0.15)
    words |= mic.doubt(1)
    mic.silence(0.3)
    assert len(mic.of(UtteranceEnded)) == 1
    assert set(mic.sent) >= words


def test_noise_after_the_last_word_is_not_transcribed_and_does_not_hold_up_the_turn():
    mic = Mic(CaptureMode(listening=True, patient=True))
    words = mic.speech(1)
    mic.silence(0.6)
    noise = mic.doubt(5)
    ((end, _),) = (told for told in mic.told if isinstance(told[1], UtteranceEnded))
    assert (end - max(words)) * FRAME_SECONDS < 1.3
    assert (len(mic.asked), noise & set(mic.sent)) == (1, set())


def test_a_word_that_begins_as_the_wait_runs_out_gets_its_time_to_become_certain():
    mic = Mic(CaptureMode(listening=True, patient=True))
    words = mic.speech(1)
    mic.silence(1.1)
    words |= mic.doubt(0.3) | mic.speech(1)
    mic.silence(1.3)
    assert len(mic.of(UtteranceEnded)) == 1
    assert set(mic.sent) >= words
