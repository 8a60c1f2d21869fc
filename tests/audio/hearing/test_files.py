import av
import numpy as np
import pytest
import soundfile
import soxr

from saywell.app.ports.audio import HEARING_RATE, AudioError
from saywell.audio.hearing import files
from saywell.audio.hearing.files import read_audio
from tests.rig.sound.recordings import AMIABLE, YOUNG_MAN, reading


def write(path, samples, codec, rate, layout):
    with av.open(str(path), "w") as container:
        stream = container.add_stream(codec, rate=rate, layout=layout)
        planes = np.tile(soxr.resample(samples, HEARING_RATE, rate), (stream.layout.nb_channels, 1))
        frame = av.AudioFrame.from_ndarray(planes, "fltp", layout)
        frame.rate = rate
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return path


@pytest.mark.parametrize(
    ("name", "codec", "rate", "layout"),
    [
        ("a.wav", "pcm_s24le", 96_000, "stereo"),
        ("a.wav", "pcm_f32le", 8_000, "mono"),
        ("a.flac", "flac", 44_100, "5.1"),
        ("a.mp3", "mp3", 44_100, "stereo"),
        ("a.ogg", "libopus", 48_000, "stereo"),
        ("a.m4a", "aac", 48_000, "mono"),
    ],
)
def test_any_container_rate_and_channel_count_gives_the_same_sound(tmp_path, name, codec, rate, layout):
    speech = read_audio(reading(YOUNG_MAN))
    path = write(tmp_path / name, speech, codec, rate, layout).rename(tmp_path / "misnamed: take 1.WAV")
    read = read_audio(path)
    assert abs(len(read) - len(speech)) < 0.1 * HEARING_RATE
    size = 2 * len(speech)
    likeness = np.fft.irfft(np.fft.rfft(read, size) * np.fft.rfft(speech, size).conj()).max()
    assert likeness / np.dot(speech, speech) == pytest.approx(1, abs=0.15)


@pytest.mark.parametrize("gains", [(1, -1), (-1, 1), (1, -0.8), (1, -1, -1, 1), (0, 0, 1, -1, 0, 0)])
def test_inverted_channels_do_not_cancel_the_others_whatever_their_offset_and_hiss(tmp_path, gains):
    speech = np.pad(read_audio(reading(YOUNG_MAN)), (HEARING_RATE, 0))
    hiss = np.random.default_rng(0).normal(0.1, 0.001, (len(speech), len(gains)))
    soundfile.write(tmp_path / "a.wav", np.outer(speech, gains) + hiss, HEARING_RATE)
    read = read_audio(tmp_path / "a.wav")[HEARING_RATE * 3 // 2 :]
    wanted = speech[HEARING_RATE * 3 // 2 :] * np.abs(gains).mean()
    assert abs(np.corrcoef(read, wanted)[0, 1]) > 0.99
    assert read.std() == pytest.approx(wanted.std(), rel=0.05)


def test_two_microphones_that_hear_different_people_keep_their_polarity(tmp_path):
    left = read_audio(reading(YOUNG_MAN))
    both = np.stack([left, read_audio(reading(AMIABLE))[: len(left)]], axis=1)
    soundfile.write(tmp_path / "a.wav", both, HEARING_RATE, "FLOAT")
    assert np.allclose(read_audio(tmp_path / "a.wav"), both.mean(axis=1))


def test_a_playlist_is_not_followed(tmp_path):
    (tmp_path / "real.wav").write_bytes(reading(YOUNG_MAN).read_bytes())
    (tmp_path / "list.wav").write_text("ffconcat version 1.0\nfile real.wav\n")
    with pytest.raises(AudioError, match="is not WAV"):
        read_audio(tmp_path / "list.wav")


def test_a_header_with_no_sound_is_named_as_such(tmp_path):
    (tmp_path / "a.wav").write_bytes(reading(YOUNG_MAN).read_bytes()[:44])
    with pytest.raises(AudioError, match="holds no sound"):
        read_audio(tmp_path / "a.wav")


def test_a_file_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(files, "LONGEST_UTTERANCE", 1)
    with pytest.raises(AudioError, match="limit for one utterance"):
        read_audio(reading(YOUNG_MAN))
