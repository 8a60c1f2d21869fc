"""Helpers for the tests of voices."""

import numpy as np

from saywell.app.ports.audio import Clip


async def parts_of(voice, text, language="en"):
    return [part async for part in voice.synthesize(text, language)]


async def clip_of(voice, text, language="en"):
    """The whole sentence."""
    parts = await parts_of(voice, text, language)
    return Clip(np.concatenate([part.samples for part in parts]), parts[0].rate)
