"""Frames are numbered by their samples, so that a test can see which reached the transcriber."""

from concurrent.futures import Future

import numpy as np
import pytest

from saywell.app.ports.sound import CaptureMode
from saywell.audio.hearing.recording import PieceTranscript, frames_in
from saywell.audio.hearing.segmenter import (
    LONGEST_UTTERANCE,
    Segmenter,
    SpeechHint,
    UtteranceBegan,
    UtteranceEnded,
)
from saywell.audio.hearing.vad.detector import FRAME, FRAME_SECONDS, SpeechState

LISTENING, KEY = CaptureMode(listening=True), CaptureMode(key_down=True)


class Ear:
    def __init__(self, mode=LISTENING, piece=PieceTranscript("Words.", finished=True)):  # noqa: B008 (it is frozen)
        self.piece = piece
        self.frame = 0
        self.told, self.asked = [], []
        self.segmenter = Segmenter(self.transcribe, lambda what: self.told.append((self.frame, what)))
        self.segmenter.set(mode)

    def transcribe(self, samples, stale):
        future = Future()
        future.frames, future.stale, future.at = [int(n) for n in samples[::FRAME]], stale, self.frame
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


def test_a_finished_sentence_is_transcribed_at_the_first_hint_of_silence_and_sent_soon():
    ear = Ear()
    before = ear.silence(1)
    words = ear.speech(2)
    ear.silence(0.3)
    (asked,) = ear.asked
    assert (asked.at - max(words)) * FRAME_SECONDS < 0.1
    assert set(ear.sent) >= words | set(sorted(before)[-frames_in(0.4) :])


@pytest.mark.parametrize(
    "ear",
    [
        lambda: Ear(piece=PieceTranscript("Book a table for", finished=False)),
        lambda: Ear(CaptureMode(True, patient=True)),
    ],
    ids=["unfinished", "patient"],
)
def test_a_second_of_thought_does_not_end_the_utterance(ear):
    ear = ear()
    halves = ear.speech(1)
    ear.silence(1.1)
    halves |= ear.speech(1)
    ear.silence(1.3)
    assert len(ear.of(UtteranceEnded)) == 1
    assert set(ear.sent) >= halves
    assert [asked.stale.is_set() for asked in ear.asked] == [True, False]


def test_a_lone_quick_no_is_an_utterance_and_a_click_is_not():
    ear = Ear()
    ear.speech(0.06)
    ear.silence(2)
    assert ear.told == []
    word = ear.speech(0.16)
    ear.silence(0.3)
    assert set(ear.sent) >= word


def test_with_listening_off_only_the_key_is_heard():
    ear = Ear(CaptureMode())
    ear.speech(2, over_voice=True)
    ear.silence(2)
    assert (ear.told, ear.asked) == ([], [])


def test_the_first_and_last_words_arrive_whole_around_the_key():
    ear = Ear(CaptureMode())
    words = ear.speech(0.3)
    ear.segmenter.set(KEY)
    words |= ear.speech(1)
    ear.silence(3)
    words |= ear.speech(1)
    ear.segmenter.set(CaptureMode())
    words |= ear.speech(0.3)
    ear.silence(0.1)
    assert ear.of(UtteranceBegan) == [UtteranceBegan(hands_free=False)]
    assert set(ear.sent) >= words


def test_a_key_held_over_silence_transcribes_nothing():
    ear = Ear(KEY)
    ear.silence(60)
    ear.segmenter.set(CaptureMode())
    ear.silence(0.2)
    assert (ear.of(UtteranceEnded)[0].pieces, ear.asked) == ([], [])


@pytest.mark.parametrize("pause", [0.5, 0], ids=["with pauses", "without a breath"])
def test_six_minutes_of_dictation_all_arrive_once_with_little_left_for_the_end(pause):
    ear, words = Ear(KEY), set()
    for _ in range(90):
        words |= ear.speech(4)
        ear.silence(pause)
    released = ear.frame
    ear.segmenter.set(CaptureMode())
    ear.silence(0.2)
    assert sorted(frame for frame in ear.sent if frame in words) == sorted(words)
    assert max(len(asked.frames) for asked in ear.asked) * FRAME_SECONDS < 30
    assert sum(asked.at >= released for asked in ear.asked) <= 1


def test_a_key_whose_release_never_comes_ends_by_itself_and_is_kept():
    ear = Ear(KEY)
    words = ear.speech(2)
    ear.silence(LONGEST_UTTERANCE)
    assert ear.of(UtteranceEnded)[0].overran
    assert set(ear.sent) >= words


def test_turning_listening_off_in_mid_sentence_still_sends_it():
    ear = Ear()
    words = ear.speech(1)
    ear.segmenter.set(CaptureMode())
    assert set(ear.sent) >= words


def test_the_voice_ducks_at_the_first_hint_and_comes_back_if_nothing_follows():
    ear = Ear()
    ear.speech(FRAME_SECONDS, over_voice=True)
    assert ear.of(SpeechHint) == [SpeechHint(on=True)]
    ear.silence(0.3, over_voice=True)
    assert (ear.of(SpeechHint)[1:], ear.of(UtteranceBegan)) == ([SpeechHint(on=False)], [])


@pytest.mark.parametrize(("mode", "seconds"), [(CaptureMode(key_down=True, latched=True), 10), (KEY, 30)])
def test_a_key_that_is_forgotten_ends_by_itself_after_a_silence_and_its_words_are_kept(mode, seconds):
    ear = Ear(mode)
    words = ear.speech(2)
    ear.silence(seconds - 1)
    assert not ear.of(UtteranceEnded)
    ear.silence(1.1)
    assert ([ended.overran for ended in ear.of(UtteranceEnded)], set(ear.sent) >= words) == ([True], True)


def test_noise_that_passes_for_speech_begins_nothing_and_ducks_the_voice_for_under_a_second():
    ear = Ear()
    for _ in range(10):
        ear.doubt(2, over_voice=True)
        ear.silence(0.4, over_voice=True)
    ear.silence(2)
    (ducked, _), (back, _) = ear.told
    assert (ear.of(SpeechHint), ear.asked) == ([SpeechHint(on=True), SpeechHint(on=False)], [])
    assert (back - ducked) * FRAME_SECONDS < 1


def test_a_key_held_over_such_noise_transcribes_nothing():
    ear = Ear(KEY)
    ear.doubt(20)
    ear.segmenter.set(CaptureMode())
    ear.doubt(0.2)
    assert (ear.of(UtteranceEnded)[0].pieces, ear.asked) == ([], [])


def test_soft_first_and_last_words_arrive_with_the_certain_ones():
    ear = Ear()
    words = ear.doubt(1.5)
    ear.silence(0.8)
    words |= ear.doubt(0.2) | ear.speech(1)
    ear.silence(0.2)
    words |= ear.doubt(1)
    ear.silence(0.3)
    assert len(ear.of(UtteranceEnded)) == 1
    assert set(ear.sent) >= words


def test_noise_after_the_last_word_is_not_transcribed_and_does_not_hold_up_the_turn():
    ear = Ear(CaptureMode(listening=True, patient=True))
    words = ear.speech(1)
    ear.silence(0.6)
    noise = ear.doubt(5)
    ((end, _),) = (told for told in ear.told if isinstance(told[1], UtteranceEnded))
    assert (end - max(words)) * FRAME_SECONDS < 1.3
    assert (len(ear.asked), noise & set(ear.sent)) == (1, set())


def test_a_word_that_begins_as_the_wait_runs_out_gets_its_time_to_become_certain():
    ear = Ear(CaptureMode(listening=True, patient=True))
    words = ear.speech(1)
    ear.silence(1.1)
    words |= ear.doubt(0.3) | ear.speech(1)
    ear.silence(1.3)
    assert len(ear.of(UtteranceEnded)) == 1
    assert set(ear.sent) >= words
