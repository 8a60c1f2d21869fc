"""Decodes the sound that a server sends into a clip. Everything here blocks."""

import io
from itertools import chain

import av
import numpy as np

from saywell.app.ports.audio import Clip, ClipPart
from saywell.audio.formats import FFMPEG_OPTIONS
from saywell.audio.voices.clips import finished_clip

PCM_RATE = 24_000  # of OpenAI's sound with no container: 16 bits, mono, little-endian
LONGEST_SECONDS = 180  # the longest text that a voice takes, said slowly
MAX_BYTES = LONGEST_SECONDS * 48_000 * 4  # that much as 16-bit stereo
MOST_LETTERS_PER_SECOND = 40  # three times the usual pace: a clip that is quicker has lost words
LOWEST_RATE, HIGHEST_RATE = 8_000, 48_000  # from the telephone to all that an ear can use


class NotSound(Exception):
    pass


class CutShort(Exception):
    pass


def from_pcm(pcm: bytes, text: str) -> ClipPart:
    if len(pcm) % 2:
        raise CutShort
    return _checked_clip(Clip(np.frombuffer(pcm, "<i2") / np.float32(2**15), PCM_RATE), text)


def from_container(file: bytes, text: str) -> ClipPart:
    # A server that streams cannot know the length, and declares none or an enormous one.
    if not file or (
        file.startswith(b"RIFF") and len(file) < int.from_bytes(file[4:8], "little") <= MAX_BYTES
    ):
        raise CutShort
    return _checked_clip(decoded(file), text)


def decoded(file: bytes) -> Clip:
    try:
        return _decode(file)
    except (av.FFmpegError, ValueError, IndexError) as error:
        raise NotSound from error


def _decode(file: bytes) -> Clip:
    blocks, length = [np.zeros(0, np.float32)], 0
    with av.open(io.BytesIO(file), "r", options=FFMPEG_OPTIONS) as container:
        rate = min(max(container.streams.audio[0].rate, LOWEST_RATE), HIGHEST_RATE)
        resampler = av.AudioResampler("flt", "mono", rate)
        for frame in chain(container.decode(audio=0), [None]):
            for block in resampler.resample(frame):
                if (length := length + block.samples) > LONGEST_SECONDS * rate:
                    raise NotSound
                blocks.append(np.asarray(block.to_ndarray()[0], np.float32))
    return Clip(np.nan_to_num(np.concatenate(blocks), posinf=0, neginf=0), rate)


def _checked_clip(clip: Clip, text: str) -> ClipPart:
    """A server whose engine fails in mid-sentence may still end its response normally."""
    if clip.seconds < sum(map(str.isalnum, text)) / MOST_LETTERS_PER_SECOND:
        raise CutShort
    return finished_clip(clip.samples, clip.rate)
