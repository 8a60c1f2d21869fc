"""What both adapters need of Pipecat itself."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from saywell.app.ports.audio import AudioError, Samples


@contextmanager
def importing_pipecat() -> Iterator[None]:
    try:
        from loguru import logger

        logger.disable("pipecat")  # it logs each transcript to standard error
        yield
    except ImportError as error:
        raise AudioError(
            "That setting needs Saywell's optional extra pipecat. "
            "In the checkout, start it with: uv run --extra pipecat saywell"
        ) from error


def as_pcm(samples: Samples) -> bytes:
    return (np.clip(samples, -1, 1) * 32767).astype(np.int16).tobytes()
