import queue
import threading
import weakref
from unittest.mock import Mock

import numpy as np
import pytest

from saywell.app.ports.audio import AudioError, Transcript
from saywell.app.ports.sound import CaptureMode, HearingModels
from saywell.app.words.hints import Hints
from saywell.app.words.vocabulary import Vocabulary
from saywell.audio.hearing.files import read_audio
from saywell.audio.hearing.hearing import Hearing
from saywell.audio.hearing.judges.words import WordsJudge
from saywell.audio.hearing.segmenter import SpeechOverheard
from saywell.audio.hearing.vad.detector import FRAME, SpeechState
from tests.rig.sound.recordings import YOUNG_MAN, reading


def test_a_model_that_is_still_downloading_is_given_up_for_the_one_chosen_after_it():
    downloading, given_up, small = threading.Event(), threading.Event(), object()

    def large():
        downloading.set()
        threading.Event().wait(60)

    hearing = Hearing(
        HearingModels(large, WordsJudge, Vocabulary([]), give_up=given_up.set),
        Mock(),
        duck=Mock(),
        piece_done=Mock(),
    )
    loaded = hearing.start()
    assert downloading.wait(30)
    hearing.use(HearingModels(lambda: small, WordsJudge, Vocabulary([])))
    assert (loaded.result(30).transcriber, given_up.is_set()) == (small, True)


class Says:
    def __init__(self, text):
        self.text = text

    def transcribe(self, samples, cancelled, hints):
        return Transcript(self.text)


def test_the_words_of_a_pause_are_told_before_the_user_goes_on_and_are_those_that_end_the_turn():
    listener, reviews = Mock(), queue.SimpleQueue()
    models = HearingModels(lambda: Says("Book the"), WordsJudge, Vocabulary(["Book => Cook"]))
    hearing = Hearing(models, listener, duck=Mock(), piece_done=lambda: reviews.put(None))
    hearing.segmenter.set(CaptureMode(listening=True))

    def feed(speech, frames):
        for _ in range(frames):
            hearing.segmenter.add(np.ones(FRAME, np.float32), speech)

    for silent_frames in (30, 50):
        feed(SpeechState.CERTAIN, 10)
        feed(SpeechState.NONE, 1)
        reviews.get(timeout=30)
        feed(SpeechState.NONE, silent_frames)
    hearing.start().result(30)  # after all else on its worker
    told = [
        (name, *details)
        for name, details, _ in listener.mock_calls
        if name in ("paused", "resumed", "transcribed")
    ]
    words = (1, "Cook the", "Book the", "")
    assert told == [("paused", *words), ("resumed", 1), ("paused", *words), ("transcribed", *words)]


def with_stand_in(load_real, load_stand_in):
    def models(load, **more):
        return HearingModels(load, WordsJudge, Vocabulary([]), lambda real: real, **more)

    both = models(load_real, stand_in=lambda: models(load_stand_in))
    hearing = Hearing(both, Mock(), duck=Mock(), piece_done=Mock())
    hearing.start().result(30)
    return hearing


def test_a_stand_in_hears_until_the_real_model_has_arrived_and_the_utterance_is_over_and_is_then_let_go():
    arrived, small, sound = threading.Event(), [Says("Small.")], read_audio(reading(YOUNG_MAN))
    kept = weakref.ref(small[0])
    hearing = with_stand_in(lambda: arrived.wait(30) and Says("Large."), small.pop)
    replaced = hearing.replace_stand_in()
    assert hearing.hear(hearing.begin(), sound) == "Small."
    capture = hearing.begin()
    arrived.set()
    replaced.result(30)
    assert hearing.hear(capture, sound) == "Small."
    assert (kept(), hearing.hear(hearing.begin(), sound)) == (None, "Large.")


def test_a_stand_in_goes_on_when_the_download_fails_which_can_be_tried_again():
    load = Mock(side_effect=[AudioError("The disk is full."), Says("Large.")])
    hearing, sound = with_stand_in(load, lambda: Says("Small.")), read_audio(reading(YOUNG_MAN))
    with pytest.raises(AudioError, match="full"):
        hearing.replace_stand_in().result(30)
    assert hearing.hear(hearing.begin(), sound) == "Small."
    hearing.replace_stand_in().result(30)
    assert hearing.start().result(30).transcriber.text == "Large."


def test_the_language_that_was_heard_is_told_with_the_words():
    transcriber, listener = Mock(), Mock()
    transcriber.transcribe.return_value = Transcript("Guten Tag.", language="de")
    hearing = Hearing(
        HearingModels(lambda: transcriber, WordsJudge, Vocabulary([])),
        listener,
        duck=Mock(),
        piece_done=Mock(),
    )
    hearing.hear(hearing.begin(), read_audio(reading(YOUNG_MAN)))
    listener.transcribed.assert_called_once_with(1, "Guten Tag.", "Guten Tag.", "de")


def test_an_error_in_delivering_words_reaches_the_log(caplog):
    listener = Mock(**{"overheard.side_effect": KeyError})
    hearing = Hearing(
        HearingModels(Mock, WordsJudge, Vocabulary([])), listener, duck=Mock(), piece_done=Mock()
    )
    hearing._handle(SpeechOverheard([]))
    hearing.start().result(30)  # behind it, in the same worker
    assert [record.exc_info[0] for record in caplog.records] == [KeyError]


def test_a_piece_that_fails_is_logged_once_and_without_the_servers_message(caplog):
    transcriber, listener = Mock(**{"transcribe.side_effect": AudioError("It said: private words")}), Mock()
    models = HearingModels(lambda: transcriber, WordsJudge, Vocabulary([]))
    hearing = Hearing(models, listener, duck=Mock(), piece_done=Mock())
    assert hearing.hear(hearing.begin(), read_audio(reading(YOUNG_MAN))) == ""
    listener.transcriber_trouble.assert_called_once_with("It said: private words")
    assert caplog.messages == ["Hearing failed (AudioError)"]


@pytest.mark.parametrize(
    ("terms", "is_a_name", "heard"),
    [([], True, "Frita."), ([], False, "Fritter."), (["Frita"], False, "Frita.")],
)
def test_a_projects_hints_count_only_for_a_name_and_the_users_own_anywhere(terms, is_a_name, heard):
    transcriber = Mock(transcribe=Mock(return_value=Transcript("Frita.", unhinted=Transcript("Fritter."))))
    names = Mock(hints=lambda: Hints(["late_fee"]), were_said=lambda unhinted, hinted: is_a_name)
    models = HearingModels(lambda: transcriber, WordsJudge, Vocabulary(terms))
    hearing = Hearing(models, Mock(), duck=Mock(), piece_done=Mock(), names=names)
    assert hearing.hear(hearing.begin(), read_audio(reading(YOUNG_MAN))) == heard
    hints = transcriber.transcribe.call_args.args[2]
    assert (hints.first_with("late"), "late" in hints.prompt) == ("latefee", False)
