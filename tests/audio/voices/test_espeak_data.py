"""packaging/check-wine runs the real espeak for Windows on such a copy."""

import sys

import pytest

from saywell.app.ports.audio import AudioError
from saywell.audio.voices.espeak_data import readable_by_espeak


def data_in(folder):
    folder.mkdir()
    (folder / "phontab").write_text("phonemes")
    return folder


def test_on_windows_only_data_under_a_name_that_is_not_ascii_is_copied(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setenv("PROGRAMDATA", str(tmp_path))
    assert readable_by_espeak(data_in(tmp_path / "Jose")) == tmp_path / "Jose"
    copy = readable_by_espeak(data_in(tmp_path / "José"))
    assert (str(copy).isascii(), (copy / "phontab").read_text()) == (True, "phonemes")

    monkeypatch.setenv("PROGRAMDATA", str(tmp_path / "absent"))
    with pytest.raises(AudioError, match="only English letters"):
        readable_by_espeak(data_in(tmp_path / "田中"))
