"""The peer to beat: Pipecat with its default turn handling, local Whisper and Piper.

    python pipecat_peer.py URL WHISPER_DIR VOICE.onnx

It runs in an environment of its own (see bench.py), which needs Debian's portaudio19-dev to build.
"""

import asyncio
import sys
from pathlib import Path

from pipecat.audio.vad.silero import SileroVADAnalyzer
from pipecat.pipeline.pipeline import Pipeline
from pipecat.pipeline.worker import PipelineWorker
from pipecat.processors.aggregators.llm_context import LLMContext
from pipecat.processors.aggregators.llm_response_universal import (
    LLMContextAggregatorPair,
    LLMUserAggregatorParams,
)
from pipecat.services.openai.llm import OpenAILLMService
from pipecat.services.piper.tts import PiperTTSService
from pipecat.services.whisper.stt import WhisperSTTService
from pipecat.transports.local.audio import LocalAudioTransport, LocalAudioTransportParams
from pipecat.workers.runner import WorkerRunner


async def main(url: str, whisper: str, voice: Path) -> None:
    transport = LocalAudioTransport(LocalAudioTransportParams(audio_in_enabled=True, audio_out_enabled=True))
    user, assistant = LLMContextAggregatorPair(
        LLMContext(), user_params=LLMUserAggregatorParams(vad_analyzer=SileroVADAnalyzer())
    )
    stages = [
        transport.input(),
        WhisperSTTService(
            device="cpu", compute_type="int8", settings=WhisperSTTService.Settings(model=whisper)
        ),
        user,
        OpenAILLMService(base_url=url, api_key="none", settings=OpenAILLMService.Settings(model="instant")),
        PiperTTSService(download_dir=voice.parent, settings=PiperTTSService.Settings(voice=voice.stem)),
        transport.output(),
        assistant,
    ]
    runner = WorkerRunner()
    await runner.add_workers(PipelineWorker(Pipeline(stages)))
    await runner.run()


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1], sys.argv[2], Path(sys.argv[3])))
