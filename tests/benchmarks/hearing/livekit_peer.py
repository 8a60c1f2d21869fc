"""The peer to beat: LiveKit Agents, all local, with its own turn detector and every head start on.

    python livekit_peer.py URL VOICE.onnx

It asks the model and synthesizes before a turn is certain, and hears with Saywell's own Parakeet. bench.py
installs it for the run. The licence of LiveKit's turn detector allows its use inside LiveKit Agents alone.
"""

import asyncio
import signal
import sys
import time

# First, since it switches ONNX Runtime's telemetry off.
from saywell.audio.transcribers.parakeet import store
from saywell.audio.transcribers.parakeet.transcriber import ParakeetTranscriber

# isort: split
import numpy as np
import piper
import sounddevice
import soxr
from livekit import rtc
from livekit.agents import Agent, AgentSession, inference, stt, tts, utils
from livekit.agents.voice import io
from livekit.plugins import openai

RATE = 24_000
STREAM = {"samplerate": RATE, "blocksize": RATE // 100, "channels": 1, "dtype": "int16", "latency": "low"}


class Transcriber(stt.STT):
    def __init__(self):
        super().__init__(capabilities=stt.STTCapabilities(streaming=False, interim_results=False))
        self.parakeet = ParakeetTranscriber(store.locate(print), ["en"])

    async def _recognize_impl(self, buffer, **_):
        frame = rtc.combine_audio_frames(buffer)
        samples = np.frombuffer(frame.data, np.int16) / np.float32(32768)
        heard = await asyncio.to_thread(
            self.parakeet.transcribe, soxr.resample(samples, frame.sample_rate, 16_000)
        )
        return stt.SpeechEvent(
            stt.SpeechEventType.FINAL_TRANSCRIPT, alternatives=[stt.SpeechData("en", heard.text)]
        )


class Voice(tts.TTS):
    def __init__(self, model):
        self.piper = piper.PiperVoice.load(model)
        rate = self.piper.config.sample_rate
        super().__init__(capabilities=tts.TTSCapabilities(streaming=False), sample_rate=rate, num_channels=1)

    def synthesize(self, text, *, conn_options):
        return Sentence(tts=self, input_text=text, conn_options=conn_options)


class Sentence(tts.ChunkedStream):
    async def _run(self, output):
        output.initialize(
            request_id=utils.shortuuid(),
            sample_rate=self._tts.sample_rate,
            num_channels=1,
            mime_type="audio/pcm",
        )
        for chunk in await asyncio.to_thread(lambda: list(self._tts.piper.synthesize(self.input_text))):
            output.push(chunk.audio_int16_bytes)
        output.flush()


class Microphone(io.AudioInput):
    def __init__(self):
        super().__init__(label="microphone")
        self.frames, later = asyncio.Queue(), asyncio.get_running_loop().call_soon_threadsafe

        def heard(data, count, *_):
            later(self.frames.put_nowait, rtc.AudioFrame(bytes(data), RATE, 1, count))

        self.stream = sounddevice.RawInputStream(**STREAM, callback=heard)
        self.stream.start()

    async def __anext__(self):
        return await self.frames.get()


class Speaker(io.AudioOutput):
    def __init__(self):
        super().__init__(
            label="speaker", capabilities=io.AudioOutputCapabilities(pause=False), sample_rate=RATE
        )
        self.unplayed, self.began, self.ending = bytearray(), None, None
        self.stream = sounddevice.RawOutputStream(**STREAM, callback=self.pull)
        self.stream.start()

    def pull(self, out, *_):
        taken = bytes(self.unplayed[: len(out)])
        del self.unplayed[: len(taken)]
        out[:] = taken.ljust(len(out), b"\0")

    async def capture_frame(self, frame):
        await super().capture_frame(frame)
        if self.began is None:
            self.began = time.time()
            self.on_playback_started(created_at=self.began)
        self.unplayed += bytes(frame.data)

    def flush(self):
        super().flush()
        self.ending = asyncio.get_running_loop().call_later(len(self.unplayed) / 2 / RATE, self.finish, False)

    def clear_buffer(self):
        self.unplayed.clear()
        if self.ending:
            self.ending.cancel()
        self.finish(True)

    def finish(self, interrupted):
        if self.began is not None:
            played, self.began = time.time() - self.began, None
            self.on_playback_finished(playback_position=played, interrupted=interrupted)


async def main(url, voice):
    session = AgentSession(
        stt=Transcriber(),
        llm=openai.LLM(base_url=url, api_key="none", model="instant"),
        tts=Voice(voice),
        turn_handling={
            "turn_detection": inference.TurnDetector(version="v1-mini"),
            "interruption": {"mode": "vad"},
            "preemptive_generation": {"preemptive_tts": True},
        },
    )
    session.input.audio, session.output.audio = Microphone(), Speaker()
    await session.start(Agent(instructions="Take the order."), record=False)
    asyncio.get_running_loop().add_signal_handler(signal.SIGUSR1, session.interrupt)  # bench.py's Stop
    await asyncio.Event().wait()


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
