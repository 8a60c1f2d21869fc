"""The formats in which sound comes and goes."""

import numpy as np

from saywell.app.ports.audio import Samples

# Playlists are left out: FFmpeg would follow them to other files and to the network.
FFMPEG_OPTIONS = {"format_whitelist": "wav,w64,flac,mp3,ogg,mov,aac,aiff,caf,matroska"}


def as_pcm(samples: Samples) -> bytes:
    """16 bits, little-endian."""
    return (np.clip(samples, -1, 1) * 32767).astype("<i2").tobytes()
