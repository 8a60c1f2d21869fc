"""Reads an audio file."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import av
import numpy as np

from saywell.app.ports.audio import HEARING_RATE, AudioError, Samples
from saywell.audio.formats import FFMPEG_OPTIONS
from saywell.audio.hearing.downmix import Downmix
from saywell.audio.hearing.segmenter import LONGEST_UTTERANCE


def read_audio(path: Path) -> Samples:
    """Mono at HEARING_RATE, whatever the file's container, rate and channels."""
    try:
        if not path.stat().st_size:
            raise AudioError(f"{path} is empty.")
        with (
            path.open("rb") as file,
            av.open(file, "r", options=FFMPEG_OPTIONS) as container,
        ):
            blocks = list(_decode(container, path)) if container.streams.audio else []
    except av.FFmpegError as error:
        raise AudioError(f"{path} is damaged, or is not WAV, FLAC, MP3, Ogg or M4A audio.") from error
    except OSError as error:
        raise AudioError(f"Cannot read {path}: {error.strerror}.") from error
    if not blocks:
        raise AudioError(f"{path} holds no sound.")
    return np.concatenate(blocks)


def _decode(container: av.container.InputContainer, path: Path) -> Iterator[Samples]:
    resampler = av.AudioResampler("flt", rate=HEARING_RATE)
    downmix = Downmix()  # FFmpeg's own leaves out channels such as the fourth of six
    length = 0
    for frame in chain(container.decode(audio=0), [None]):
        for block in resampler.resample(frame):
            length += block.samples
            if length > LONGEST_UTTERANCE * HEARING_RATE:
                minutes = LONGEST_UTTERANCE / 60
                raise AudioError(f"{path} is longer than {minutes:.0f} minutes, the limit for one utterance.")
            yield downmix.mono(np.nan_to_num(block.to_ndarray().reshape(block.samples, -1)))
