import threading
from unittest.mock import Mock

from saywell.audio.hearing.ears import Ears
from saywell.audio.hearing.judge import WordsJudge
from saywell.audio.hearing.models import Models
from saywell.audio.words.vocabulary import Vocabulary


def test_a_model_that_is_still_downloading_is_given_up_for_the_one_chosen_after_it():
    downloading, given_up, small = threading.Event(), threading.Event(), object()

    def large():
        downloading.set()
        threading.Event().wait(60)

    ears = Ears(Models(large, WordsJudge, Vocabulary([]), give_up=given_up.set), Mock())
    loaded = ears.start()
    assert downloading.wait(30)
    ears.use(Models(lambda: small, WordsJudge, Vocabulary([])))
    assert (loaded.result(30).transcriber, given_up.is_set()) == (small, True)
