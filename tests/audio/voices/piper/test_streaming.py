"""The sound that comes in parts, against the publisher's own model run on the whole sentence."""

import asyncio
import json
import threading

import numpy as np
import onnx
import piper
import pytest

from saywell.app.system.models import hub
from saywell.audio.inference import AbortableRun, session
from saywell.audio.voices.piper.model import PiperModel
from saywell.audio.voices.piper.voice import DEFAULT_VOICE, REPO, hub_path
from saywell.audio.voices.streaming import streamed

SENTENCE = "It failed, and the log says why it did."


def fetched(name):
    return [hub.fetch(REPO, hub_path(name) + ending, lambda download: None) for ending in ("", ".json")]


def without_noise(config, folder):
    settings = json.loads(config.read_bytes())
    settings["inference"] |= {"noise_scale": 0, "noise_w": 0}
    (steady := folder / "steady.json").write_text(json.dumps(settings))
    return steady


def assert_is_pipers_own_sound(model, config):
    """Returns how many windows it took."""
    voice = piper.PiperVoice(session(model, 2), piper.PiperConfig.from_dict(json.loads(config.read_bytes())))
    [phonemes] = voice.phonemize(SENTENCE)
    [sentence] = PiperModel(model, config).encode(SENTENCE, run := AbortableRun())
    windows = [sentence.sound(window, run) for window in sentence.windows()]
    whole = voice.phoneme_ids_to_audio(voice.phonemes_to_ids(phonemes))
    np.testing.assert_allclose(np.concatenate(windows), whole, atol=1e-4)
    return len(windows)


@pytest.mark.parametrize("name", [DEFAULT_VOICE, "en_GB-cori-high"])
def test_the_windows_join_into_the_sound_of_the_whole_sentence(name, tmp_path):
    model, config = fetched(name)
    assert assert_is_pipers_own_sound(model, without_noise(config, tmp_path)) > 4


def test_a_network_that_windows_would_change_is_run_whole(tmp_path, monkeypatch):
    source, config = fetched(DEFAULT_VOICE)
    monkeypatch.setattr(hub, "models_folder", lambda: tmp_path)
    model = onnx.load(source)
    model.graph.node[-1].output[0] = "sound"
    model.graph.node.extend(
        [
            onnx.helper.make_node("ReduceMin", ["sound"], ["lowest"]),
            onnx.helper.make_node("Div", ["sound", "lowest"], ["output"]),
        ]
    )
    onnx.save(model, own := tmp_path / "own.onnx")
    assert_is_pipers_own_sound(own, without_noise(config, tmp_path))
    assert not list(tmp_path.rglob("encoder.onnx"))


async def test_cancelling_ends_the_run_that_is_under_way():
    model, begun, go_on, ended = PiperModel(*fetched(DEFAULT_VOICE)), threading.Event(), threading.Event(), []

    def say(run):
        begun.set()
        go_on.wait()
        try:
            yield from model.say(SENTENCE, run)
        except Exception as error:
            ended.append(str(error))
        finally:
            begun.set()

    waiting = asyncio.create_task(anext(streamed(say, "Piper")))
    await asyncio.to_thread(begun.wait)
    waiting.cancel()
    await asyncio.wait([waiting])
    begun.clear()
    go_on.set()
    await asyncio.to_thread(begun.wait, 30)
    assert "terminate" in ended[0]
