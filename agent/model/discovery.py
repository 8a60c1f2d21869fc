"""Asks a server for a model's limits. Each kind of server has its own way, in any dialect."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from saywell.agent.http.endpoint import BadResponse, Endpoint
from saywell.agent.model.listing import ModelEntry, answers_to, entries, look_up_entries

OLLAMA_DEFAULT_TOKENS = 4096  # the least that Ollama gives a model, whatever the model could hold
LM_STUDIO_DEFAULT_TOKENS = 4096  # likewise
LOAD_SECONDS = 300.0  # Ollama's own limit for loading a model

# In order of trust: the context in use, before the one that the model was trained for.
_CONTEXT_FIELDS = (
    "loaded_context_length",  # LM Studio before 0.4
    "n_ctx",  # llama.cpp
    "max_model_len",  # vLLM, SGLang
    "context_length",  # OpenRouter, Together, the loaded models of Ollama and LM Studio
    "context_window",  # Groq
    "max_input_tokens",  # Anthropic
)


@dataclass(frozen=True, slots=True)
class ModelLimits:
    """What the server has told of one model."""

    context_tokens: int | None = None
    settled: bool = True  # false while loading the model may yet decide its context
    output_tokens: int | None = None
    cuts_silently: Literal["Ollama", "LM Studio"] | None = None  # or may be set to
    assumed: bool = False  # the context is only the least that it could be

    @property
    def is_ollama(self) -> bool:
        return self.cuts_silently == "Ollama"

    @property
    def told_context_tokens(self) -> int | None:
        return None if self.assumed else self.context_tokens

    @property
    def to_enlarge(self) -> str:
        if self.is_ollama:
            return "start Ollama with a larger OLLAMA_CONTEXT_LENGTH"
        return "load the model with a larger context"


async def discover(endpoint: Endpoint, model: str, *, load: bool = False) -> ModelLimits:
    """With `load`, a server that can tell the size only of a loaded model is asked to load it."""
    listed = await look_up_entries(endpoint)
    # A server of one model answers to any name.
    entry = _named(listed, model) or (listed[0] if len(listed) == 1 else {})
    if tokens := _size(entry) or _size(entry.get("meta")):
        return ModelLimits(tokens, output_tokens=_size(entry, ("max_tokens",)))
    root = endpoint.path.removesuffix("/v1")
    match entry.get("owned_by"):
        case "openai" | "system" | "openai-internal":
            return ModelLimits()
        case "llamacpp":
            return await _llama_cpp(endpoint, root, model)
        case "organization_owner":
            return await _lm_studio(endpoint, root, model, load=load)
        case _:  # Ollama names each model's publisher here
            return await _ollama(endpoint, root, model, load=load)


async def _llama_cpp(endpoint: Endpoint, root: str, model: str) -> ModelLimits:
    match await endpoint.look_up(f"{root}/props", model=model):
        case {"default_generation_settings": settings}:
            return ModelLimits(_size(settings))
        case _:
            return ModelLimits(settled=False)


async def _lm_studio(endpoint: Endpoint, root: str, model: str, *, load: bool) -> ModelLimits:
    """It loads a model on demand and unloads an idle one, so it is never settled either."""
    if known := entries(await endpoint.look_up(f"{root}/api/v1/models"), "models"):
        own = [entry for entry in known if entry.get("key") == model]
        loaded = [instance for entry in own or known for instance in entries(entry, "loaded_instances")]
        instance = _named(loaded, model) or (loaded[0] if own and loaded else {})
        told, unloaded = _size(instance.get("config")), bool(own and not loaded)
    else:
        entry = _named(entries(await endpoint.look_up(f"{root}/api/v0/models")), model) or {}
        told, unloaded = _size(entry), entry.get("state") == "not-loaded"
    if unloaded and load:
        # Unlike its route for loading, a request obeys the user's settings for loading and unloading.
        request = {"model": model, "messages": [{"role": "user", "content": "Hi"}], "max_tokens": 1}
        with suppress(BadResponse):
            await endpoint.fetch(f"{root}/v1/chat/completions", LOAD_SECONDS, body=request)
        return await _lm_studio(endpoint, root, model, load=False)
    tokens = LM_STUDIO_DEFAULT_TOKENS if unloaded else told
    return ModelLimits(tokens, settled=False, cuts_silently="LM Studio", assumed=unloaded)


async def _ollama(endpoint: Endpoint, root: str, model: str, *, load: bool) -> ModelLimits:
    """Ollama cuts a long prompt without a word, so until it tells the size the least is assumed.

    It is never settled: another program may have loaded the model with a context that we will not get.
    """
    match await endpoint.look_up(f"{root}/api/ps"):
        case {"models": list(running)} if not model.endswith("cloud"):  # those never run locally
            if not load:
                told = _size(_named(entries(running), model))
                tokens = told or OLLAMA_DEFAULT_TOKENS
                return ModelLimits(tokens, settled=False, cuts_silently="Ollama", assumed=not told)
            with suppress(BadResponse):
                await endpoint.fetch(f"{root}/api/generate", LOAD_SECONDS, body={"model": model})
            return await _ollama(endpoint, root, model, load=False)
        case _:
            return ModelLimits()


def _named(listed: list[ModelEntry], model: str) -> ModelEntry | None:
    """In any letter case, as Ollama takes it. The exact name comes first."""
    matches = [e for e in listed if answers_to(str(e.get("id", e.get("name"))).lower(), model.lower())]
    return min(matches, key=lambda entry: entry.get("id") != model, default=None)


def _size(entry: object, fields: tuple[str, ...] = _CONTEXT_FIELDS) -> int | None:
    sizes = map(entry.get, fields) if isinstance(entry, dict) else ()
    return next((size for size in sizes if type(size) is int and size > 0), None)
