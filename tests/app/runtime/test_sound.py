import asyncio
import gc
import weakref

import numpy as np

from saywell.app.core import effects
from saywell.app.ports.audio import ClipPart
from saywell.app.runtime.sound import SoundEvents, SoundRunner
from saywell.app.runtime.view_updates import ViewUpdates
from saywell.audio.devices.wav_file import WavFileBackend
from saywell.audio.sound import DeviceSound


class Hum:
    streams = False

    def __init__(self):
        self.made = []

    async def synthesize(self, text, language):
        clip = ClipPart(np.ones(100_000, np.float32), 22_050)
        self.made.append(weakref.ref(clip.samples))
        yield clip


async def test_speech_that_was_cut_short_is_not_kept_for_good():
    loop, events, voice = asyncio.get_running_loop(), asyncio.Queue(), Hum()

    def post(event):
        loop.call_soon_threadsafe(events.put_nowait, event)

    updates, backend = ViewUpdates(print), WavFileBackend(None, real_time=True)
    sound = SoundRunner(
        DeviceSound(backend, None, SoundEvents(post, updates)), lambda agent: voice, post, updates
    )
    for ticket in range(40):
        sound.perform("main", effects.Play(ticket, f"Item {ticket}.", "en"))
        while getattr(await events.get(), "ticket", None) != ticket:
            pass
        sound.perform("main", effects.Silence())
    gc.collect()
    assert [clip() for clip in voice.made[:10]] == [None] * 10
    await sound.close()
