"""Carries out the core's effects on the microphone and the speaker, and tells it what they do."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass

from saywell.agent.errors import SaywellError
from saywell.app.core import effects, events
from saywell.app.runtime.tasks import Tasks, explain
from saywell.app.runtime.worker import Post
from saywell.audio.hearing.ears import Ears
from saywell.audio.hearing.microphone import Mode
from saywell.audio.playback.speaker import Speaker
from saywell.audio.playback.synthesis import Phrase
from saywell.audio.ports import AudioDevice, Transcriber, Voice
from saywell.ui.intents import TalkKey
from saywell.ui.view import Level, Update


@dataclass(frozen=True, slots=True)
class Engines:
    device: AudioDevice
    load_transcriber: Callable[[], Transcriber]
    voice: Voice


class Sound:
    def __init__(
        self, engines: Engines, post: Post, show: Callable[[Update], None], report: Callable[[str, str], None]
    ) -> None:
        self._voice = engines.voice
        self._post = post
        self._show = show
        self._report = report
        self._tasks = Tasks()
        self._speaker = Speaker(engines.voice, engines.device)
        self._speaking: asyncio.Task[None] | None = None
        self._devices = effects.SetDevices()
        self.ears = Ears(engines.load_transcriber, engines.device, self, self._speaker.audible)

    def start(self) -> None:
        self._tasks.spawn(self._start("transcriber", asyncio.wrap_future(self.ears.start())))
        self.start_voice()

    def start_voice(self) -> None:
        self._tasks.spawn(self._start("speaker", self._voice.start()))

    async def _start(self, topic: str, starting: Awaitable[object]) -> None:
        try:
            await starting
        except Exception as error:
            self._report(topic, explain(error))

    def set_devices(self, devices: effects.SetDevices) -> None:
        self.ears.set(Mode(devices.microphone, devices.hands_free, devices.key_down))
        if devices.speaker != self._devices.speaker:
            self._tasks.spawn(self._wake_speaker() if devices.speaker else self._speaker.rest())
        self._devices = devices

    async def _wake_speaker(self) -> None:
        with suppress(SaywellError):  # it is reported if something is to be played
            await self._speaker.open()

    def prepare(self, effect: effects.Prepare) -> None:
        self._tasks.spawn(self._speaker.prepare(effect.text, effect.language))

    def play(self, effect: effects.Play) -> None:
        self._speaking = self._tasks.spawn(self._speak(effect, after=self._speaking))

    def silence(self) -> None:
        if self._speaking:
            self._speaking.cancel()

    async def _speak(self, play: effects.Play, after: asyncio.Task[None] | None) -> None:
        def began(phrase: Phrase, seconds: float) -> None:
            self._post(events.SentenceBegan(play.ticket, phrase.sentence, phrase.text, seconds))
            self._report("speaker", "")

        if after and not after.done():
            await asyncio.wait([after])  # it clears the player as it ends
        try:
            await self._speaker.speak(play.text, play.language, play.first_sentence, began)
        except Exception as error:
            self._report("speaker", explain(error))
            self._post(events.PlaybackEnded(play.ticket, failed=True))
        else:
            self._post(events.PlaybackEnded(play.ticket))

    async def close(self) -> None:
        await self._tasks.close()
        await asyncio.gather(self._speaker.close(), asyncio.to_thread(self.ears.close))

    # What the ears tell, from their own threads.

    def began(self, capture: int, hands_free: bool) -> None:
        self._post(events.CaptureBegan(capture, hands_free))

    def ended(self, capture: int, silence: float, overran: bool) -> None:
        self._post(events.CaptureEnded(capture, silence))
        if overran:
            self._post(TalkKey(down=False))

    def transcribed(self, capture: int, words: str) -> None:
        self._post(events.Transcribed(capture, words))

    def level(self, value: float) -> None:
        self._show(Level(value))

    def microphone_trouble(self, message: str) -> None:
        self._report("microphone", message)
        if message:
            self._post(events.MicrophoneFailed())

    def transcriber_trouble(self, message: str) -> None:
        self._report("transcriber", message)
