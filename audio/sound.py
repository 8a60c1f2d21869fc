"""The Sound port's adapter: joins the devices, hearing and playback."""

import asyncio
from collections.abc import Collection

from saywell.app.ports.audio import AudioBackend, Samples, Voice
from saywell.app.ports.sound import CaptureMode, ExpectedNames, HearingModels, OnPhrase, SoundListener
from saywell.app.system.process import return_freed_memory
from saywell.audio.devices.thread import DeviceThread
from saywell.audio.ducking import Ducking
from saywell.audio.hearing.hearing import Hearing
from saywell.audio.hearing.microphone import MicrophonePipeline
from saywell.audio.playback.cues import CUES
from saywell.audio.playback.player import Player
from saywell.audio.playback.speaker import TextSpeaker


class DeviceSound:
    def __init__(
        self,
        backend: AudioBackend,
        models: HearingModels,
        listener: SoundListener,
        names: ExpectedNames | None = None,
    ) -> None:
        self._player = Player()
        self._hearing = Hearing(models, listener, duck=self._duck, piece_done=self._review_pause, names=names)
        microphone = MicrophonePipeline(self._hearing.segmenter, listener.level_changed)
        self._devices = DeviceThread(backend, self._player, microphone, listener)
        self._speaker = TextSpeaker(self._player, self._devices.speaker_open)
        self._speaker_wanted = False

    def _duck(self, ducking: Ducking) -> None:
        self._player.ducking = ducking

    def _review_pause(self) -> None:
        self._devices.call(self._hearing.segmenter.review)

    async def load_models(self) -> None:
        await asyncio.wrap_future(self._hearing.start())

    async def replace_stand_in(self) -> None:
        await asyncio.wrap_future(self._hearing.replace_stand_in())

    def use_models(self, models: HearingModels) -> None:
        self._hearing.use(models)

    def begin_capture(self) -> int:
        """For a recording, which `hear_recording` then takes in place of the microphone's sound."""
        return self._hearing.begin()

    async def hear_recording(self, capture: int, samples: Samples) -> str:
        return await asyncio.to_thread(self._hearing.hear, capture, samples)

    def choose_devices(self, microphone: str | None, speaker: str | None) -> None:
        self._devices.choose(microphone, speaker)

    def ignore_recorders(self, programs: Collection[str]) -> None:
        self._devices.ignore_recorders(programs)

    def set_devices(self, *, speaker: bool, capture: CaptureMode | None) -> None:
        if self._speaker_wanted and not speaker:  # the conversation has gone quiet
            self._devices.call(return_freed_memory)
        self._speaker_wanted = speaker
        self._devices.set(speaker=speaker, hearing=capture)

    def reopen_devices(self) -> None:
        self._devices.reopen()

    def tune(self, speed: float | None, volume: float | None) -> None:
        if speed is not None:
            self._speaker.speed = speed
        if volume is not None:
            self._player.volume = volume

    def cue(self, name: str) -> None:
        self._devices.call(lambda: self._player.cue(CUES[name]))  # after the device has opened

    async def prepare(self, voice: Voice, text: str, language: str) -> None:
        await self._speaker.prepare(voice, text, language)

    async def speak(
        self, voice: Voice, text: str, language: str, first_sentence: int, began: OnPhrase
    ) -> None:
        await self._speaker.speak(voice, text, language, first_sentence, began)

    def silence(self) -> None:
        self._player.clear()

    async def close(self) -> None:
        self._speaker.close()
        await asyncio.to_thread(self._devices.close)
