"""Carries out the core's effects on the Sound port, and turns what the port reports into events."""

import asyncio
from collections.abc import Callable
from typing import assert_never

from saywell.app.conversation.intents import IgnoreRecorder
from saywell.app.conversation.updates import Discretion, Level, Remedy
from saywell.app.core import effects, events
from saywell.app.ports.audio import Voice
from saywell.app.ports.sound import CaptureMode, Sound
from saywell.app.runtime.stepper import Post
from saywell.app.runtime.tasks import Tasks
from saywell.app.runtime.view_updates import ViewUpdates
from saywell.app.system.logs import explain

SoundEffect = effects.SetDevices | effects.Cue | effects.Prepare | effects.Play | effects.Silence

_IN_A_CALL = "{} is using the microphone. Saywell takes that for a call, and holds listening and speech."


class SoundRunner:
    def __init__(
        self, sound: Sound, voice_of: Callable[[str], Voice], post: Post, updates: ViewUpdates
    ) -> None:
        self._sound = sound
        self._voice_of = voice_of
        self._post = post
        self._report = updates.report
        self._tasks = Tasks()
        self._speaking: asyncio.Task[None] | None = None

    def perform(self, agent: str, effect: SoundEffect) -> None:
        match effect:
            case effects.SetDevices():
                mode = CaptureMode(effect.hands_free, effect.key_down, effect.latched, effect.patient)
                self._sound.set_devices(speaker=effect.speaker, capture=mode if effect.microphone else None)
            case effects.Cue():
                self._sound.cue(effect.name)
            case effects.Prepare():
                self._tasks.spawn(self._sound.prepare(self._voice_of(agent), effect.text, effect.language))
            case effects.Play():
                self._speaking = self._tasks.spawn(self._speak(effect, self._voice_of(agent)))
            case effects.Silence():
                if self._speaking:
                    self._speaking.cancel()
                self._sound.silence()
            case _:
                assert_never(effect)

    async def _speak(self, play: effects.Play, voice: Voice) -> None:
        def began(sentence: int, words: str, seconds: float, written: str) -> None:
            self._post(events.SentenceBegan(play.ticket, sentence, words, seconds, written))
            self._report("speaker", "")

        try:
            await self._sound.speak(voice, play.text, play.language, play.first_sentence, began)
        except Exception as error:
            self._report("speaker", explain(error))
            self._post(events.PlaybackEnded(play.ticket, failed=True))
        else:
            self._post(events.PlaybackEnded(play.ticket))

    async def close(self) -> None:
        await self._tasks.close()
        await self._sound.close()


class SoundEvents:
    """The port's SoundListener."""

    def __init__(self, post: Post, updates: ViewUpdates) -> None:
        self._post = post
        self._updates = updates
        self._recorders: frozenset[str] = frozenset()

    def level_changed(self, level: float) -> None:
        self._updates.show(Level(level))

    def began(self, capture: int, hands_free: bool) -> None:
        self._post(events.CaptureBegan(capture, hands_free))

    def heard_so_far(self, capture: int, words: str) -> None:
        self._post(events.HeardSoFar(capture, words))

    def paused(self, capture: int, words: str, raw: str, language: str) -> None:
        self._post(events.CapturePaused(events.Transcribed(capture, words, raw, language)))

    def resumed(self, capture: int) -> None:
        self._post(events.CaptureResumed(capture))

    def ended(self, capture: int, silence: float, overran: bool) -> None:
        self._post(events.CaptureEnded(capture, silence))
        if overran:
            self._post(events.KeyExpired())

    def transcribed(self, capture: int, words: str, raw: str, language: str) -> None:
        self._post(events.Transcribed(capture, words, raw, language))

    def overheard(self, words: str) -> None:
        self._post(events.Overheard(words))

    def transcriber_trouble(self, message: str) -> None:
        self._updates.report("transcriber", message)

    def microphone_trouble(self, message: str, *, unopened: bool) -> None:
        self._updates.report("microphone", message)
        self._post(events.MicrophoneChanged(works=not (message and unopened)))

    def speaker_trouble(self, message: str) -> None:
        self._updates.report("chosen speaker", message)

    def microphone_shared(self, programs: frozenset[str]) -> None:
        before, self._recorders = self._recorders, programs
        if bool(programs) != bool(before):
            self._post(events.Discreet(Discretion.CALL, bool(programs)))
        for program in sorted(programs ^ before):
            message = _IN_A_CALL.format(program) if program in programs else ""
            self._updates.report(f"call {program}", message, Remedy("Ignore it", IgnoreRecorder(program)))

    def microphone_is_bluetooth(self, on: bool) -> None:
        self._post(events.MicrophoneIsBluetooth(on))

    def speaker_lost(self) -> None:
        self._post(events.SpeakerLost())
