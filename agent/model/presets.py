"""The model servers that Saywell knows by name. Data only, so that importing it costs nothing."""

from dataclasses import dataclass
from typing import Literal

Dialect = Literal["openai", "anthropic"]


@dataclass(frozen=True, slots=True)
class Preset:
    name: str
    label: str
    dialect: Dialect
    base_url: str
    key_variable: str | None = None  # None for a local server, which needs no key unless it was given one


PRESETS = (
    Preset("openai", "OpenAI", "openai", "https://api.openai.com/v1", "OPENAI_API_KEY"),
    Preset("anthropic", "Anthropic", "anthropic", "https://api.anthropic.com/v1", "ANTHROPIC_API_KEY"),
    Preset("openrouter", "OpenRouter", "openai", "https://openrouter.ai/api/v1", "OPENROUTER_API_KEY"),
    # Not "localhost": these listen on IPv4 alone, and Windows is slow to give up on IPv6.
    Preset("ollama", "Ollama", "openai", "http://127.0.0.1:11434/v1"),
    Preset("lmstudio", "LM Studio", "openai", "http://127.0.0.1:1234/v1"),
    Preset("llamacpp", "llama.cpp", "openai", "http://127.0.0.1:8080/v1"),
)
