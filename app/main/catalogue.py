"""Every protocol and engine, in the order in which the dialog offers them. Nothing else lists them."""

from saywell.agent.acp.description import AcpSettings
from saywell.agent.agui.description import AgUiSettings
from saywell.agent.aisdk.description import AiSdkSettings
from saywell.agent.anthropic.description import AnthropicSettings
from saywell.agent.builtin.description import BuiltinSettings
from saywell.agent.letta.description import LettaSettings
from saywell.agent.openai.description import OpenAISettings
from saywell.agent.responses.description import ResponsesSettings
from saywell.agent.terminal.claude.program import ClaudeProgram
from saywell.agent.terminal.codex.program import CodexProgram
from saywell.agent.terminal.opencode.program import OpenCodeProgram
from saywell.audio.hearing.judges.description import SMART_TURN, WORDS
from saywell.audio.transcribers.auto.description import AutoTranscriberSettings
from saywell.audio.transcribers.parakeet.description import ParakeetSettings
from saywell.audio.transcribers.pipecat.description import PipecatSettings
from saywell.audio.transcribers.server.description import TranscriptionServerSettings
from saywell.audio.transcribers.whisper.description import WhisperSettings
from saywell.audio.voices.edge.description import EdgeSettings
from saywell.audio.voices.kokoro.description import KokoroSettings
from saywell.audio.voices.piper.description import PiperSettings
from saywell.audio.voices.realtime.description import RealtimeSettings
from saywell.audio.voices.server.description import SpeechServerSettings

# A section that names no protocol gets the first whose required setting it has, so add new ones last.
PROTOCOLS = (
    OpenAISettings,
    AnthropicSettings,
    AcpSettings,
    LettaSettings,
    AgUiSettings,
    AiSdkSettings,
    BuiltinSettings,
    ResponsesSettings,
)
TERMINAL_PROGRAMS = (ClaudeProgram(), CodexProgram(), OpenCodeProgram())
TRANSCRIBERS = (AutoTranscriberSettings, ParakeetSettings, WhisperSettings, PipecatSettings)
TRANSCRIPTION_SERVER = TranscriptionServerSettings  # chosen by `url`, whatever `engine` says
VOICES = (PiperSettings, KokoroSettings, EdgeSettings, SpeechServerSettings, RealtimeSettings)
JUDGES = (WORDS, SMART_TURN)
