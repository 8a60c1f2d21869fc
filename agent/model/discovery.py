"""What an OpenAI-compatible server tells of its models. Each kind of server has its own way."""

from dataclasses import dataclass
from typing import Any

from saywell.agent.model.endpoint import Endpoint

OLLAMA_DEFAULT_TOKENS = 4096  # the least that Ollama gives a model, whatever the model could hold

# In order of trust: the context in use, before the one that the model was trained for.
_CONTEXT_FIELDS = (
    "loaded_context_length",  # LM Studio
    "n_ctx",  # llama.cpp
    "max_model_len",  # vLLM, SGLang
    "context_length",  # OpenRouter, Together, Ollama's running models
    "context_window",  # Groq
)


@dataclass(frozen=True, slots=True)
class Discovery:
    context_tokens: int | None = None
    settled: bool = True  # false while the model is not loaded, since loading decides its context


async def model_names(endpoint: Endpoint) -> list[str]:
    """From the given address alone, so that a missing /v1 is not taken for a wrong name."""
    entries = _entries(await endpoint.look_up(f"{endpoint.path}/models"))
    return [entry["id"] for entry in entries if isinstance(entry.get("id"), str)]


async def discover(endpoint: Endpoint, model: str) -> Discovery:
    entries = _entries(await endpoint.look_up(f"{endpoint.path}/models"))
    # A server of one model answers to any name.
    entry = _named(entries, model) or (entries[0] if len(entries) == 1 else {})
    if tokens := _context(entry) or _context(entry.get("meta")):
        return Discovery(tokens)
    root = endpoint.path.removesuffix("/v1")
    match entry.get("owned_by"):
        case "openai" | "system" | "openai-internal":
            return Discovery()
        case "llamacpp":
            return await _llama_cpp(endpoint, root, model)
        case "organization_owner":
            return await _lm_studio(endpoint, root, model)
        case _:  # Ollama names each model's publisher here
            return await _ollama(endpoint, root, model)


async def _llama_cpp(endpoint: Endpoint, root: str, model: str) -> Discovery:
    match await endpoint.look_up(f"{root}/props", model=model):
        case {"default_generation_settings": settings}:
            return Discovery(_context(settings))
        case _:
            return Discovery(settled=False)


async def _lm_studio(endpoint: Endpoint, root: str, model: str) -> Discovery:
    tokens = _context(_named(_entries(await endpoint.look_up(f"{root}/api/v0/models")), model))
    return Discovery(tokens, settled=tokens is not None)


async def _ollama(endpoint: Endpoint, root: str, model: str) -> Discovery:
    """Ollama cuts a long prompt without a word, so until it tells the size the least is assumed."""
    match await endpoint.look_up(f"{root}/api/ps"):
        case {"models": list(running)} if not model.endswith("cloud"):  # those never run locally
            tokens = _context(_named(_entries(running), model))
            return Discovery(tokens or OLLAMA_DEFAULT_TOKENS, settled=tokens is not None)
        case _:
            return Discovery()


def _entries(listing: object) -> list[dict[str, Any]]:
    entries = listing.get("data") if isinstance(listing, dict) else listing
    return [entry for entry in entries if isinstance(entry, dict)] if isinstance(entries, list) else []


def _named(entries: list[dict[str, Any]], model: str) -> dict[str, Any] | None:
    names = (model, f"{model}:latest")
    return next((entry for entry in entries if entry.get("id", entry.get("name")) in names), None)


def _context(entry: object) -> int | None:
    sizes = map(entry.get, _CONTEXT_FIELDS) if isinstance(entry, dict) else ()
    return next((size for size in sizes if type(size) is int and size > 0), None)
