import json
import os
import shutil

import numpy as np
import pytest
from faster_whisper import WhisperModel, available_models
from safetensors.numpy import load_file, save

from saywell.app.system.errors import SaywellError
from saywell.app.system.models import hub
from saywell.audio.transcribers.whisper.store import SIZES, locate
from tests.rig import needs
from tests.rig.scripted_hub import scripted_hub


def unheard(download):
    pass


@pytest.fixture(scope="module")
def published():
    """The real tiny checkpoint's files, from which each test makes the variant that it needs."""
    names = ["config.json", "generation_config.json", "tokenizer.json", "model.safetensors"]
    return {name: hub.fetch("openai/whisper-tiny", name, unheard) for name in names}


@pytest.fixture(scope="module")
def tiny():
    return locate("tiny", unheard)


@pytest.fixture
def remote(published, tiny, monkeypatch, tmp_path):
    with scripted_hub(monkeypatch, tmp_path / "models") as remote:
        remote.repos["openai/whisper-tiny"] = {"tokenizer.json": published["tokenizer.json"].read_bytes()}
        yield remote


def hears(folder):
    recording = needs.file("/usr/share/pocketsphinx/test/data/goforward.raw", "pocketsphinx-testdata")
    samples = np.fromfile(recording, "<i2").astype(np.float32) / 32768
    model = WhisperModel(str(folder), device="cpu", compute_type="int8", cpu_threads=1)
    segments, _ = model.transcribe(samples, language="en", beam_size=1, temperature=0, max_new_tokens=12)
    return "".join(segment.text for segment in segments).lower()


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.glob("[!.]*")}


def test_a_size_in_any_case_is_converted_from_its_publisher_and_hears(tiny):
    assert locate(" Tiny", unheard) == locate("OpenAI/whisper-tiny", unheard) == tiny
    assert "go forward" in hears(tiny)


def test_every_size_that_faster_whisper_knows_is_known():
    assert set(available_models()) <= set(SIZES)


def test_a_fine_tuned_model_in_float16_shards_with_no_tokenizer_converts_and_is_not_kept(remote, published):
    weights = {name: w.astype(np.float16) for name, w in load_file(published["model.safetensors"]).items()}
    shards = {name: f"model-0000{1 + ('decoder' in name)}-of-00002.safetensors" for name in weights}
    remote.repos["acme/tuned"] = {
        "config.json": published["config.json"].read_bytes(),
        "model.safetensors.index.json": json.dumps({"weight_map": shards}).encode(),
        **{
            shard: save({n: w for n, w in weights.items() if shards[n] == shard})
            for shard in set(shards.values())
        },
    }
    folder = locate("acme/tuned", unheard)
    assert "go forward" in hears(folder)
    assert list(hub.models_folder().rglob("*.safetensors")) == []
    remote.requests.clear()
    assert (locate("acme/tuned", unheard), remote.requests) == (folder, [])


def test_a_folder_with_128_mel_bands_is_converted_and_again_when_it_changes(remote, published, tmp_path):
    weights = load_file(published["model.safetensors"])
    name = "model.encoder.conv1.weight"
    weights[name] = np.pad(weights[name], ((0, 0), (0, 48), (0, 0)))
    source = tmp_path / "my model"
    source.mkdir()
    (source / "model.safetensors").write_bytes(save(weights))
    config = json.loads(published["config.json"].read_bytes()) | {"num_mel_bins": 128}
    (source / "config.json").write_text(json.dumps(config))

    first = locate(str(source), unheard)
    model = WhisperModel(str(first), device="cpu")
    assert model.feature_extractor(np.zeros(16000, np.float32)).shape[0] == model.model.n_mels == 128
    assert locate(str(source), unheard) == first

    os.utime(source / "model.safetensors", ns=(0, 0))
    assert (locate(str(source), unheard) / "model.bin").is_file()
    assert not first.exists()


@pytest.mark.parametrize("lacking", ["nothing", "tokenizer.json"])
def test_a_ready_made_conversion_is_fetched_as_it_is(remote, tiny, lacking):
    files = {name: content for name, content in contents(tiny).items() if name != lacking}
    remote.repos["acme/ready"] = files | {"README.md": b"Not needed."}
    assert contents(locate("acme/ready", unheard)) == contents(tiny)


def test_a_ready_made_folder_is_used_where_it_is_if_it_needs_nothing_from_the_hub(tiny, tmp_path):
    folder = shutil.copytree(tiny, tmp_path / "ready")
    assert locate(str(folder), unheard) == folder
    (folder / "tokenizer.json").unlink()
    with pytest.raises(SaywellError, match="has no tokenizer"):
        locate(str(folder), unheard)


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ("huge", "Name a size"),
        ("", "Name a size"),
        ("/no/such/folder", "Name a size"),
        ("acme/absent", "does not offer acme/absent"),
        ("acme/pickled", "safetensors format"),
        ("acme/llama", "not a Whisper model"),
        ("acme/damaged", "Could not convert acme/damaged"),
    ],
)
def test_what_is_no_usable_model_is_explained(remote, published, model, message):
    config = published["config.json"].read_bytes()
    remote.repos |= {
        "acme/pickled": {"config.json": config, "pytorch_model.bin": b""},
        "acme/llama": {"config.json": b'{"model_type": "llama"}', "model.safetensors": b""},
        "acme/damaged": {"config.json": config, "model.safetensors": b"version https://git-lfs"},
    }
    with pytest.raises(SaywellError, match=message):
        locate(model, unheard)
