"""The online voice: Microsoft Edge's read-aloud service, through edge-tts."""

import asyncio
import re
from collections.abc import AsyncIterator

from saywell.app.ports.audio import AudioError, ClipPart
from saywell.audio.voices.clips import checked_text, finished_clip
from saywell.audio.voices.edge import libraries

DEFAULT_VOICE = "en-US-EmmaMultilingualNeural"  # finds the text's language by itself

DEADLINE_SECONDS = 4.0  # a longer silence is worse than the local voice; edge-tts's own timeout never fires
SECONDS_PER_CHARACTER = 0.01  # added to the deadline: about a sixth of the time that the text takes to say
SHORTFALL_SECONDS = 0.5  # the service's timings may run a little past its sound
CANCEL_SECONDS = 0.01  # time for a cancelled request to reach its next wait
TICKS_PER_SECOND = 10_000_000  # the service's unit of time

# edge-tts escapes the text, but writes the name into the SSML as it is.
_NAME = re.compile(r"[a-z]{2,3}-[A-Z]{2}-[A-Za-z\d-]+Neural", re.ASCII)
_STOPPED_SHORT = "The online voice stopped short."


class EdgeVoice:
    streams = False

    def __init__(self, name: str | None) -> None:
        self._name = name or DEFAULT_VOICE
        self._started = False

    async def start(self) -> None:
        """Contacts no one: the service hears from Saywell only when there is something to say."""
        if not _NAME.fullmatch(self._name):
            raise AudioError(
                f"“{self._name}” is not an online voice. Give a name such as {DEFAULT_VOICE}; "
                "`edge-tts --list-voices` lists them."
            )
        if not self._started:
            await asyncio.to_thread(libraries.load)  # importing them would hold up the event loop
            self._started = True

    async def synthesize(self, text: str, language: str) -> AsyncIterator[ClipPart]:
        text = checked_text(text)
        await self.start()
        request = asyncio.create_task(_request(text, self._name))
        try:
            await asyncio.wait([request], timeout=DEADLINE_SECONDS + SECONDS_PER_CHARACTER * len(text))
            if not request.done():
                raise AudioError("The online voice did not answer in time.")
        finally:
            # Cancelled once, the client would go on waiting for a silent server to agree to close.
            while request.cancel():
                await asyncio.wait([request], timeout=CANCEL_SECONDS)
        yield await asyncio.to_thread(_decode, *request.result())

    async def close(self) -> None:
        """Nothing is held: each sentence has a connection of its own."""


async def _request(text: str, name: str) -> tuple[bytes, float]:
    """The MP3, and how many seconds of speech the service says that it holds."""
    import aiohttp
    import edge_tts

    mp3, ticks = bytearray(), 0.0
    try:
        client = edge_tts.Communicate(text, name, boundary="WordBoundary")
        async for chunk in client.stream():
            if chunk["type"] == "audio":
                mp3 += chunk["data"]
            else:
                ticks = chunk["offset"] + chunk["duration"]
    except (aiohttp.ClientResponseError, edge_tts.exceptions.SkewAdjustmentError) as error:
        status = getattr(error, "status", 403)  # the client takes a 403 for a wrong clock
        raise AudioError(f"The online voice refused the request (HTTP {status}).") from error
    except (aiohttp.ClientError, OSError) as error:
        raise AudioError("The online voice could not be reached.") from error
    except edge_tts.exceptions.NoAudioReceived as error:
        raise AudioError(f"The online voice sent no sound. Check that {name} exists.") from error
    except Exception as error:  # a malformed message surfaces as whatever parsing it raised
        raise AudioError("The online voice sent something unexpected.") from error
    # A cut connection ends the stream as a finished clip does. Only the end marker moves this count.
    if client.state["cumulative_audio_bytes"] != len(mp3):
        raise AudioError(_STOPPED_SHORT)
    return bytes(mp3), ticks / TICKS_PER_SECOND


def _decode(mp3: bytes, promised_seconds: float) -> ClipPart:
    from saywell.audio.voices import decoding

    try:
        clip = decoding.decoded(mp3)
    except decoding.NotSound as error:
        raise AudioError("The online voice sent sound that could not be read.") from error
    if clip.seconds < promised_seconds - SHORTFALL_SECONDS:
        raise AudioError(_STOPPED_SHORT)
    return finished_clip(clip.samples, clip.rate)
