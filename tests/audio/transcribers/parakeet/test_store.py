"""Fetching Parakeet, with a few bytes in place of its checkpoint. CI also converts the real one."""

import errno
import hashlib
from unittest.mock import Mock

import numpy as np
import pytest
import safetensors.numpy

from saywell.app.main.settings import Settings
from saywell.app.system.errors import SaywellError
from saywell.audio.transcribers.parakeet import store
from tests.rig.scripted_hub import scripted_hub

FILES = {"tokenizer.json": b"{}", "model.safetensors": safetensors.numpy.save({"w": np.ones(50_000, "f")})}
WRITE_GRAPHS = "saywell.audio.transcribers.parakeet.graphs.write_graphs"


def write_graphs(checkpoint, folder):
    checkpoint["w"].tofile(folder / "encoder.weights")


def ignore(download):
    pass


@pytest.fixture
def hub(monkeypatch, tmp_path):
    monkeypatch.setenv("LANGUAGE", "en")
    monkeypatch.setattr(
        store, "_SHA256", {name: hashlib.sha256(data).hexdigest() for name, data in FILES.items()}
    )
    monkeypatch.setattr(WRITE_GRAPHS, write_graphs)
    with scripted_hub(monkeypatch, tmp_path / "models") as hub:
        hub.repos[store.REPO] = dict(FILES)
        yield hub


def hearing(**values):
    return Settings(hearing=values).hearing


def test_one_revision_is_fetched_and_only_the_converted_model_and_its_credit_are_kept(hub, tmp_path):
    folder = store.locate(ignore)
    assert {path.split("/")[4] for _, path, _ in hub.requests if "/resolve/" in path} == {store._REVISION}
    assert list(tmp_path.rglob("*safetensors*")) == []
    assert "CC BY 4.0" in (folder / "NOTICE").read_text()


def test_another_upload_than_the_pinned_one_is_refused_though_the_hub_vouches_for_it(hub):
    hub.repos[store.REPO]["model.safetensors"] = FILES["model.safetensors"][:-1] + b"!"
    told = []
    with pytest.raises(SaywellError, match="damaged"):
        store.locate(told.append)
    assert store.missing()
    assert all({each.label: each.finished for each in told}.values())  # no bar stays on screen


def test_a_disk_with_room_for_the_download_but_not_for_its_conversion_is_refused_at_once(hub, monkeypatch):
    monkeypatch.setattr("shutil.disk_usage", lambda path: Mock(free=3_000_000_000))
    with pytest.raises(SaywellError, match=r"needs 3,229 MB .* 3,000 MB left"):
        store.locate(ignore)
    assert hub.requests == []


@pytest.mark.parametrize(("damaged", "fetched"), [(False, 0), (True, len(FILES["model.safetensors"]))])
def test_after_a_full_disk_the_checkpoint_is_fetched_again_only_if_it_is_damaged(
    hub, monkeypatch, tmp_path, damaged, fetched
):
    monkeypatch.setattr(WRITE_GRAPHS, Mock(side_effect=OSError(errno.ENOSPC, "No space")))
    with pytest.raises(SaywellError, match="is full"):
        store.locate(ignore)
    assert store.missing()
    if damaged:
        next(tmp_path.rglob("model.safetensors")).write_bytes(b"cut")
    hub.sent = 0
    monkeypatch.setattr(WRITE_GRAPHS, write_graphs)
    store.locate(ignore)
    assert (store.missing(), hub.sent) == (None, fetched)


@pytest.mark.parametrize("file", ["encoder.weights", "checksums.json"])
@pytest.mark.parametrize(
    "damage", [lambda path: path.unlink(), lambda path: path.write_bytes(b"\1" * 200_000)]
)
def test_a_damaged_model_is_named_and_whisper_hears_until_it_is_fetched_again(hub, file, damage):
    damage(store.locate(ignore) / file)
    with pytest.raises(SaywellError, match=r"damaged.*saywell download parakeet"):
        hearing().load(ignore)
    assert hearing().in_use().info.name == "whisper"


@pytest.mark.parametrize(
    ("values", "system", "before", "after"),
    [
        ({}, "de_DE", "whisper", "parakeet"),
        ({}, "ja_JP", "whisper", "whisper"),
        ({"model": "Auto", "languages": "en, uk"}, "ja_JP", "whisper", "parakeet"),
        ({"languages": ["en", "tr"]}, "en_US", "whisper", "whisper"),
        ({"language": "zh", "languages": ["en"]}, "en_US", "whisper", "whisper"),
        ({"model": "base"}, "en_US", "whisper", "whisper"),
        ({"engine": "whisper"}, "en_US", "whisper", "whisper"),
        ({"model": "Parakeet"}, "ja_JP", "parakeet", "parakeet"),
        ({"model": store.REPO}, "en_US", "parakeet", "parakeet"),
    ],
)
def test_who_hears_before_and_after_parakeet_is_on_disk(hub, monkeypatch, values, system, before, after):
    monkeypatch.setenv("LANGUAGE", system)
    settings = hearing(**values)
    to_fetch = ["Whisper base", *["Parakeet"] * (before == "parakeet")]
    assert (settings.in_use().info.name, [each.label for each in settings.downloads()]) == (before, to_fetch)
    store.locate(ignore)
    assert (settings.in_use().info.name, settings.stand_in()) == (after, None)


def test_a_language_that_it_lacks_is_refused_before_anything_is_fetched(hub):
    with pytest.raises(SaywellError, match='does not know the language "ja"'):
        hearing(model="parakeet", language="ja").load(ignore)
    assert hub.requests == []
