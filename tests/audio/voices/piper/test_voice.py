import asyncio
import json
import logging
import threading
from pathlib import Path

import pytest

from saywell.app.speech.speakable.sentences import pronounce
from saywell.app.system.errors import SaywellError
from saywell.app.system.models import hub
from saywell.audio.voices import loading
from saywell.audio.voices.piper import model as piper_model
from saywell.audio.voices.piper.voice import CATALOGUE, DEFAULT_VOICE, REPO, PiperVoice, hub_path, missing
from tests.rig.sound.espeak import espeak
from tests.rig.sound.voices import clip_of, parts_of


def unwatched(download):
    pass


@pytest.fixture(scope="module")
def model_file():
    hub.fetch(REPO, f"{hub_path(DEFAULT_VOICE)}.json", unwatched)
    return hub.fetch(REPO, hub_path(DEFAULT_VOICE), unwatched)


class Shelf:
    """Stands in for the hub and its models. A model answers with its name and whose rules it read by."""

    def __init__(self):
        self.voices = {DEFAULT_VOICE, CATALOGUE["de"], "en_GB-cori-high"}
        self.asked_for = []
        self.open = threading.Event()
        self.open.set()

    def fetch(self, repo, filename, progress):
        name = Path(filename).name.partition(".")[0]
        if filename.endswith(".json"):
            self.asked_for.append(name)
        if name not in self.voices:
            raise SaywellError("The hub refused.")
        while name != DEFAULT_VOICE and not self.open.wait(0.01):
            progress(hub.DownloadProgress(name, 0, None))
        return Path(filename)

    class Model:
        def __init__(self, model, config):
            self.name = model.stem

        def say(self, text, run, rules):
            yield self.name, rules


async def speaker_of(voice, text, language):
    [answer] = await parts_of(voice, text, language)
    return answer


@pytest.fixture
def shelf(monkeypatch):
    shelf = Shelf()
    monkeypatch.setattr(hub, "fetch", shelf.fetch)
    monkeypatch.setattr(piper_model, "PiperModel", shelf.Model)
    return shelf


async def test_a_german_reply_gets_a_german_voice_fetched_on_first_need(shelf):
    voice = PiperVoice(None, unwatched)
    await voice.start()
    assert shelf.asked_for == [DEFAULT_VOICE]
    assert await speaker_of(voice, "Guten Tag.", "de") == (CATALOGUE["de"], None)
    assert await speaker_of(voice, "Good day.", "en") == (DEFAULT_VOICE, None)


async def test_a_voice_for_non_commercial_use_is_fetched_only_when_asked_for(shelf, tmp_path, monkeypatch):
    monkeypatch.setattr(hub, "models_folder", lambda: tmp_path)
    turkish, window = CATALOGUE["tr"], []
    shelf.voices.add(turkish)
    assert await speaker_of(PiperVoice(None, unwatched, window.append), "Merhaba.", "tr") == (
        DEFAULT_VOICE,
        "tr",
    )
    assert f"forbids commercial use. To have it even so, run `saywell download {turkish}`" in window[0]
    assert turkish not in shelf.asked_for
    assert missing(turkish).label.endswith("(CC BY-NC-SA 4.0)")
    assert await speaker_of(PiperVoice(turkish, unwatched), "Merhaba.", "tr") == (turkish, None)


async def test_a_named_voice_speaks_every_language(shelf):
    assert await speaker_of(PiperVoice("en_GB-cori-high", unwatched), "Tag.", "de") == (
        "en_GB-cori-high",
        None,
    )


async def test_a_voice_that_cannot_be_had_is_asked_for_once_and_again_much_later(shelf, monkeypatch):
    voice = PiperVoice(None, unwatched)
    for _ in range(3):
        assert await speaker_of(voice, "Bonjour.", "fr") == (DEFAULT_VOICE, "fr")
    assert shelf.asked_for.count(CATALOGUE["fr"]) == 1
    shelf.voices.add(CATALOGUE["fr"])
    monkeypatch.setattr(loading, "RETRY_SECONDS", 0)
    assert await speaker_of(voice, "Bonjour.", "fr") == (CATALOGUE["fr"], None)


async def test_the_window_says_that_a_voice_cannot_be_had_until_it_can(shelf, monkeypatch):
    window = []
    voice = PiperVoice(None, unwatched, window.append)
    await speaker_of(voice, "Bonjour.", "fr")
    await speaker_of(voice, "Guten Tag.", "de")
    assert window == [
        f"The voice {CATALOGUE['fr']} is unavailable, so {DEFAULT_VOICE} stands in. The hub refused."
    ]
    shelf.voices.add(CATALOGUE["fr"])
    monkeypatch.setattr(loading, "RETRY_SECONDS", 0)
    await speaker_of(voice, "Bonjour.", "fr")
    assert window[1:] == [""]


async def test_closing_the_voice_ends_a_download(shelf):
    shelf.open.clear()
    begun = threading.Event()
    voice = PiperVoice("en_GB-cori-high", lambda download: begun.set())
    starting = asyncio.create_task(voice.start())
    await asyncio.to_thread(begun.wait)
    await voice.close()
    with pytest.raises(asyncio.CancelledError):
        await starting


async def test_the_main_voice_speaks_while_a_slow_download_goes_on(shelf, monkeypatch):
    voice = PiperVoice(None, unwatched)
    shelf.open.clear()
    with monkeypatch.context() as impatient:
        impatient.setattr(loading, "PATIENCE_SECONDS", 0)
        assert await speaker_of(voice, "Guten Tag.", "de") == (DEFAULT_VOICE, "de")
    shelf.open.set()
    assert await speaker_of(voice, "Guten Tag.", "de") == (CATALOGUE["de"], None)
    assert shelf.asked_for.count(CATALOGUE["de"]) == 1


def test_closing_the_app_ends_a_download(shelf):
    shelf.open.clear()
    begun = threading.Event()

    async def app():
        starting = asyncio.create_task(PiperVoice("en_GB-cori-high", lambda download: begun.set()).start())
        await asyncio.to_thread(begun.wait)
        return starting

    assert asyncio.run(app()).cancelled()


async def test_the_main_voice_is_tried_again_when_the_network_is_back(shelf):
    voice = PiperVoice(None, unwatched)
    shelf.voices.remove(DEFAULT_VOICE)
    with pytest.raises(SaywellError, match="refused"):
        await voice.start()
    shelf.voices.add(DEFAULT_VOICE)
    assert await speaker_of(voice, "Hello.", "en") == (DEFAULT_VOICE, None)


@pytest.mark.parametrize(
    ("name", "message"), [("../lessac", "is not a Piper voice"), ("/nowhere/voice.onnx", "is missing")]
)
async def test_a_wrong_name_says_what_a_right_one_is(name, message):
    with pytest.raises(SaywellError, match=message):
        await PiperVoice(name, unwatched).start()


async def test_a_damaged_model_is_named(tmp_path, model_file):
    (tmp_path / "voice.onnx").write_text("not a model")
    (tmp_path / "voice.onnx.json").write_bytes(model_file.with_suffix(".onnx.json").read_bytes())
    with pytest.raises(SaywellError, match=r"voice\.onnx.* could not be loaded"):
        await PiperVoice(str(tmp_path / "voice.onnx"), unwatched).start()


async def test_double_brackets_are_read_as_words_and_no_words_are_logged(model_file, caplog):
    caplog.set_level(logging.DEBUG)
    clip = await clip_of(PiperVoice(str(model_file), unwatched), "[[7777]] secret", "en")
    assert clip.seconds > 2  # as phonemes, the digits would make almost no sound
    assert "secret" not in caplog.text


def test_every_voice_of_the_catalogue_is_on_the_hub():
    listed = json.loads(hub.fetch(REPO, "voices.json", unwatched).read_bytes())
    for language, name in CATALOGUE.items():
        assert listed[name]["language"]["family"] == language
        assert hub_path(name) in listed[name]["files"]


def test_a_german_decimal_reaches_the_voice_as_one_number():
    def phonemes(text):
        [sentence] = espeak().phonemize("de", text)
        return "".join(sentence)

    said = phonemes(pronounce("Es sind 21,5 °C", "de"))
    assert "kˌɔmɑː" in said
    assert "ɡrˈɑːt" in said
    assert "," not in said
