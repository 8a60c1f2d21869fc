"""Imports Pipecat, an optional extra, with its logging off."""

from collections.abc import Iterator
from contextlib import contextmanager

from saywell.app.ports.audio import AudioError


@contextmanager
def importing_pipecat() -> Iterator[None]:
    try:
        from loguru import logger

        logger.disable("pipecat")  # it logs each transcript to standard error
        yield
    except ImportError as error:
        raise AudioError(
            "That setting needs Saywell's optional extra pipecat, which does not exist for Intel Macs or "
            "macOS 13. Elsewhere, start it in the checkout with: uv run --extra pipecat saywell"
        ) from error
