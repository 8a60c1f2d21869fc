"""Carries out the core's effects on the microphone and the speaker, and tells it what they do."""

import asyncio
from collections.abc import Awaitable

from saywell.app.conversation.updates import Discretion, Level
from saywell.app.core import effects, events
from saywell.app.ports.audio import AudioBackend, Voice
from saywell.app.runtime.tasks import Tasks, explain
from saywell.app.runtime.view_updates import ViewUpdates
from saywell.app.runtime.worker import Post
from saywell.app.speech.speakable.language import detector
from saywell.audio.devices.thread import DeviceThread
from saywell.audio.hearing.hearing import Hearing
from saywell.audio.hearing.microphone import MicrophonePipeline
from saywell.audio.hearing.models import HearingModels
from saywell.audio.hearing.segmenter import CaptureMode
from saywell.audio.inference import return_freed_memory
from saywell.audio.playback.cues import CUES
from saywell.audio.playback.player import Player
from saywell.audio.playback.speaker import TextSpeaker
from saywell.audio.playback.synthesis import Phrase


class Sound:
    def __init__(self, device: AudioBackend, models: HearingModels, post: Post, outlet: ViewUpdates) -> None:
        self._post = post
        self._report = outlet.report
        self._tasks = Tasks()
        self._player = Player()
        self.ears = Hearing(models, self)
        microphone = MicrophonePipeline(self.ears.segmenter, lambda level: outlet.show(Level(level)))
        self._link = DeviceThread(device, self._player, microphone, self)
        self._speaker = TextSpeaker(self._player, self._link.speaker_open)
        self._speaking: asyncio.Task[None] | None = None
        self._speaker_wanted = False

    def start_hearing(self) -> None:
        self._tasks.spawn(self._start("transcriber", asyncio.wrap_future(self.ears.start())))

    def start_voice(self, voice: Voice) -> None:
        self._tasks.spawn(self._start("speaker", voice.start()))
        self._tasks.spawn(asyncio.to_thread(detector))  # or the first answer would wait for it

    async def _start(self, topic: str, starting: Awaitable[object]) -> None:
        try:
            await starting
        except Exception as error:
            self._report(topic, explain(error))
        else:
            self._report(topic, "")

    def set_devices(self, devices: effects.SetDevices) -> None:
        if self._speaker_wanted and not devices.speaker:  # the conversation has gone quiet
            self._link.call(return_freed_memory)
        self._speaker_wanted = devices.speaker
        hearing = CaptureMode(devices.hands_free, devices.key_down, devices.latched, devices.patient)
        self._link.set(speaker=devices.speaker, hearing=hearing if devices.microphone else None)

    def choose_devices(self, microphone: str | None, speaker: str | None) -> None:
        self._link.choose(microphone, speaker)

    def tune(self, speed: float | None, volume: float | None) -> None:
        if speed is not None:
            self._speaker.speed = speed
        if volume is not None:
            self._player.volume = volume

    def woke(self) -> None:
        self._link.reopen()

    def cue(self, cue: effects.Cue) -> None:
        self._link.call(lambda: self._player.cue(CUES[cue.name]))  # after the device has opened

    def prepare(self, effect: effects.Prepare, voice: Voice) -> None:
        self._tasks.spawn(self._speaker.prepare(voice, effect.text, effect.language))

    def play(self, effect: effects.Play, voice: Voice) -> None:
        self._speaking = self._tasks.spawn(self._speak(effect, voice))

    def silence(self) -> None:
        if self._speaking:
            self._speaking.cancel()
        self._player.clear()

    async def _speak(self, play: effects.Play, voice: Voice) -> None:
        def began(phrase: Phrase, seconds: float) -> None:
            self._post(
                events.SentenceBegan(play.ticket, phrase.sentence, phrase.text, seconds, phrase.written)
            )
            self._report("speaker", "")

        try:
            await self._speaker.speak(voice, play.text, play.language, play.first_sentence, began)
        except Exception as error:
            self._report("speaker", explain(error))
            self._post(events.PlaybackEnded(play.ticket, failed=True))
        else:
            self._post(events.PlaybackEnded(play.ticket))

    async def close(self) -> None:
        await self._tasks.close()
        self._speaker.close()
        await asyncio.to_thread(self._link.close)

    # What hearing tells, from its own threads.

    def hinted(self, on: bool) -> None:
        self._player.ducked = on

    def began(self, capture: int, hands_free: bool) -> None:
        self._post(events.CaptureBegan(capture, hands_free))

    def heard_so_far(self, capture: int, words: str) -> None:
        self._post(events.HeardSoFar(capture, words))

    def ended(self, capture: int, silence: float, overran: bool) -> None:
        self._post(events.CaptureEnded(capture, silence))
        if overran:
            self._post(events.KeyExpired())

    def transcribed(self, capture: int, words: str, raw: str, language: str) -> None:
        self._post(events.Transcribed(capture, words, raw, language))

    def overheard(self, words: str) -> None:
        self._post(events.Overheard(words))

    def piece_done(self) -> None:
        self._link.call(self.ears.segmenter.review)

    def transcriber_trouble(self, message: str) -> None:
        self._report("transcriber", message)

    # What the devices tell.

    def microphone_trouble(self, message: str, *, unopened: bool) -> None:
        self._report("microphone", message)
        self._post(events.MicrophoneChanged(works=not (message and unopened)))

    def speaker_trouble(self, message: str) -> None:
        self._report("chosen speaker", message)

    def microphone_shared(self, shared: bool) -> None:
        self._post(events.Discreet(Discretion.CALL, shared))

    def speaker_lost(self) -> None:
        self._post(events.SpeakerLost())
