"""Saywell's own graphs, against the library whose model they run."""

import shutil

import numpy as np
import pytest
from faster_whisper import WhisperModel
from faster_whisper.tokenizer import Tokenizer
from threadpoolctl import threadpool_limits

from saywell.app.ports.audio import CancelToken
from saywell.app.system.errors import SaywellError
from saywell.app.words.hints import Hints
from saywell.audio import inference
from saywell.audio.hearing.files import read_audio
from saywell.audio.inference import softmax
from saywell.audio.transcribers.whisper.cuda import StockTranscriber
from saywell.audio.transcribers.whisper.graphs import write_graphs
from saywell.audio.transcribers.whisper.loops import first_round, repeats
from saywell.audio.transcribers.whisper.network import Network
from saywell.audio.transcribers.whisper.store import locate
from saywell.audio.transcribers.whisper.transcriber import WhisperTranscriber
from tests.rig.sound.recordings import AMIABLE, YOUNG_MAN, reading, synthesized, whisper, words

pytestmark = pytest.mark.xdist_group("whisper")


@pytest.fixture(scope="module")
def folder():
    return locate("base", lambda download: None)


def test_the_graphs_give_each_token_the_chance_that_ctranslate2_gives_it_in_full_precision(folder, tmp_path):
    stock = WhisperModel(str(folder), "cpu", compute_type="float32")
    tokenizer = Tokenizer(stock.hf_tokenizer, True, "transcribe", "en")
    with threadpool_limits(1, "blas"):  # as in the app; 8 bits magnify even the rounding that threads change
        features = stock.feature_extractor(read_audio(reading(YOUNG_MAN)))
    features = np.pad(features, ((0, 0), (0, 1000 - features.shape[1])))
    opening = [*tokenizer.sot_sequence, tokenizer.no_timestamps]
    (wanted,) = stock.model.generate(stock.encode(features), [opening], beam_size=1, return_logits_vocab=True)

    write_graphs(folder / "model.bin", tmp_path / "graphs")
    decoding = Network(tmp_path / "graphs").encode(features, inference.AbortableRun())
    logits, errors = decoding.step([opening]), []
    for token, theirs in zip(wanted.sequences_ids[0], wanted.logits[0], strict=False):
        errors.append(abs(softmax(logits[0])[token] - softmax(np.array(theirs).ravel())[token]))
        logits = decoding.step([[token]])
    # In 8 bits, noise of a millionth moves the worst error between 0.15 and 0.27. The mean stays near 0.05.
    assert np.mean(errors) < 0.07
    assert max(errors) < 0.4


def test_the_transcriber_for_cuda_hears_too_when_it_is_given_the_cpu(folder):
    stock = StockTranscriber(WhisperModel(str(folder), "cpu", compute_type="int8"), [])
    assert words(stock.transcribe(read_audio(reading(YOUNG_MAN))).text).endswith("young man")


def test_words_that_have_gone_stale_are_given_up_and_the_next_are_heard():
    cancelled, samples = CancelToken(), read_audio(reading(AMIABLE))
    cancelled.set()
    assert whisper().transcribe(samples, cancelled).text == ""
    assert "amiable" in whisper().transcribe(samples).text


def test_what_was_really_said_twice_is_not_taken_for_a_loop():
    heard = words(whisper().transcribe(synthesized("Try it again. Try it again.")).text)
    assert heard == "try it again try it again"


def test_a_vocabulary_steers_the_spelling():
    suits = Hints(prompt="Clubs, Spades, Hearts.")
    cards = read_audio(reading(YOUNG_MAN).parents[1] / "cards" / "005.wav")
    assert ["Spades" in whisper().transcribe(cards, hints=hints).text for hints in (Hints(), suits)] == [
        False,
        True,
    ]


def test_a_model_that_was_cut_short_is_refused_by_name(folder, tmp_path, monkeypatch):
    monkeypatch.setattr("saywell.app.system.models.hub.models_folder", lambda: tmp_path / "models")
    cut = shutil.copytree(folder, tmp_path / "cut", ignore=shutil.ignore_patterns("model.bin"))
    with (folder / "model.bin").open("rb") as whole:
        (cut / "model.bin").write_bytes(whole.read(100_000))
    with pytest.raises(SaywellError, match=r"cut.*damaged"):
        WhisperTranscriber(cut)


def test_a_long_sentence_that_comes_twice_is_a_possible_loop():
    sentence = " ".join(f"word{number}" for number in range(40)) + "."
    assert (repeats(sentence), repeats(f"{sentence} {sentence}")) == (False, True)
    assert first_round(f"{sentence} {sentence}") == sentence


def test_more_words_than_the_decoder_has_room_for_are_heard_in_halves(monkeypatch):
    monkeypatch.setattr("saywell.audio.transcribers.whisper.transcriber._MOST_TOKENS", 20)
    heard = words(whisper().transcribe(read_audio(reading(870))).text)
    assert ("dashwood" in heard, heard.endswith("for them")) == (True, True)
