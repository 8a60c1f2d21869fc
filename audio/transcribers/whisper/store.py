"""Finds the faster-whisper folder for a size, a hub name or a folder, fetching and converting once."""

import hashlib
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path

from saywell.app.system.errors import SaywellError
from saywell.app.system.models import hub
from saywell.app.system.models.checkpoint import converting, fetch_weights, read_json
from saywell.app.system.paths import expanded

_OPENAI = ["tiny", "base", "small", "medium"]
_OPENAI += [f"{size}.en" for size in _OPENAI] + ["large-v2", "large-v3", "large-v3-turbo"]
_DISTILLED = ["small.en", "medium.en", "large-v2", "large-v3", "large-v3.5"]

SIZES = {
    **{size: f"openai/whisper-{size}" for size in _OPENAI},
    "large-v1": "openai/whisper-large",
    "large": "openai/whisper-large-v3",
    "turbo": "openai/whisper-large-v3-turbo",
    **{f"distil-{size}": f"distil-whisper/distil-{size}" for size in _DISTILLED},
}
"""The names that faster-whisper knows, each with its publisher's checkpoint."""

# Many fine-tuned models ship no tokenizer.json. Whisper has three, told apart by their size.
_TOKENIZERS = {51864: SIZES["tiny.en"], 51865: SIZES["tiny"], 51866: SIZES["large-v3"]}

_READY_WEIGHTS = "model.bin"
_CHECKPOINT_WEIGHTS = ("model.safetensors", "model.safetensors.index.json")
_TOKENIZER = "tokenizer.json"
_VOCABULARIES = ("vocabulary.json", "vocabulary.txt")


def locate(model: str, progress: hub.OnProgress) -> Path:
    """Blocks. The folder is complete, so faster-whisper loads it without contacting anyone."""
    if repo := SIZES.get(model.strip().lower()):
        return _from_hub(repo, progress)
    folder = expanded(model)
    if model and folder.is_dir():
        return _from_folder(folder.resolve(), progress)
    if hub.is_repo(model):
        return _from_hub(model, progress)
    raise SaywellError(
        f"There is no Whisper model “{model}”. Name a size ({', '.join(SIZES)}), "
        "a model on the hub as owner/name, or a folder."
    )


def missing(model: str) -> hub.MissingModel | None:
    """What `locate` would download. Only the disk is looked at."""
    size, fetch = model.strip().lower(), partial(locate, model)
    if repo := SIZES.get(size):
        return hub.missing_conversion(_cache_name(repo), repo, f"Whisper {size}", fetch)
    on_hub = hub.is_repo(model) and not expanded(model).is_dir()
    return hub.missing_conversion(_cache_name(model), model, model, fetch) if on_hub else None


def _cache_name(repo: str) -> str:
    return f"whisper/{repo.lower()}"


def _from_hub(repo: str, progress: hub.OnProgress) -> Path:
    def make(sources: Path, draft: Path, meter: hub.ProgressMeter) -> None:
        files = hub.list_files(repo)
        ready = _READY_WEIGHTS in files and any(name in files for name in _VOCABULARIES)
        if "config.json" not in files or not (ready or any(name in files for name in _CHECKPOINT_WEIGHTS)):
            raise _not_whisper(repo)
        config = hub.fetch(repo, "config.json", progress, into=sources)
        if ready:
            _fetch_ready(repo, files, sources, progress)
            sources.rename(draft)
        else:
            _check_kind(repo, config)  # before gigabytes are fetched for nothing
            _fetch_checkpoint(repo, files, sources, progress)
            _convert(repo, sources, draft, meter, progress)

    return hub.convert_once(_cache_name(repo), make, progress, repo.partition("/")[2])


def _from_folder(folder: Path, progress: hub.OnProgress) -> Path:
    if (folder / _READY_WEIGHTS).is_file():
        if not (folder / _TOKENIZER).is_file():
            raise SaywellError(f"{folder} has no {_TOKENIZER}. Copy it there from the original model.")
        return folder
    if not any((folder / name).is_file() for name in _CHECKPOINT_WEIGHTS):
        raise _not_whisper(str(folder))

    def make(_sources: Path, draft: Path, meter: hub.ProgressMeter) -> None:
        _check_kind(str(folder), folder / "config.json")
        _convert(str(folder), folder, draft, meter, progress)

    return _convert_latest("whisper-folders", folder, sorted(folder.glob("*.safetensors")), make, progress)


def graphs_of(folder: Path, progress: hub.OnProgress) -> Path:
    """Blocks. The graphs that run a located model on the CPU."""

    def make(_sources: Path, draft: Path, _meter: hub.ProgressMeter) -> None:
        from saywell.audio.transcribers.whisper.graphs import write_graphs

        with converting(str(folder)):
            write_graphs(folder / _READY_WEIGHTS, draft)

    return _convert_latest("whisper-graphs", folder, [folder / _READY_WEIGHTS], make, progress)


def _convert_latest(
    kind: str,
    folder: Path,
    weights: list[Path],
    make: Callable[[Path, Path, hub.ProgressMeter], None],
    progress: hub.OnProgress,
) -> Path:
    """A model that is trained further is converted again, and replaces its earlier conversion."""
    stamps = [(path.name, path.stat().st_mtime_ns) for path in weights]
    converted = hub.convert_once(f"{kind}/{_digest(folder)}/{_digest(stamps)}", make, progress, folder.name)
    for other in converted.parent.iterdir():
        if other != converted and other.is_dir():
            shutil.rmtree(other, ignore_errors=True)
    return converted


def _fetch_ready(repo: str, files: list[str], into: Path, progress: hub.OnProgress) -> None:
    for name in (*_VOCABULARIES, _TOKENIZER, "preprocessor_config.json", _READY_WEIGHTS):
        if name in files:
            hub.fetch(repo, name, progress, into=into)
    if _TOKENIZER not in files:  # faster-whisper would ask the hub for one at every start
        shutil.copyfile(_stock_tokenizer(repo, _vocabulary_size(repo, into), progress), into / _TOKENIZER)


def _vocabulary_size(model: str, folder: Path) -> int:
    as_json, as_lines = (folder / name for name in _VOCABULARIES)
    with converting(model):
        return len(read_json(as_json) if as_json.is_file() else as_lines.read_bytes().splitlines())


def _fetch_checkpoint(repo: str, files: list[str], into: Path, progress: hub.OnProgress) -> None:
    for name in ("generation_config.json", _TOKENIZER):
        if name in files:
            hub.fetch(repo, name, progress, into=into)
    with converting(repo):
        fetch_weights(repo, files, into, progress)


def _check_kind(model: str, config: Path) -> None:
    with converting(model):
        if read_json(config)["model_type"] != "whisper":
            raise _not_whisper(model)


def _convert(
    model: str, source: Path, draft: Path, meter: hub.ProgressMeter, progress: hub.OnProgress
) -> None:
    from saywell.audio.transcribers.whisper.convert import convert

    with converting(model):
        tokenizer = source / _TOKENIZER
        if not tokenizer.is_file():
            tokenizer = _stock_tokenizer(model, read_json(source / "config.json")["vocab_size"], progress)
        convert(source, tokenizer, draft, meter)


def _stock_tokenizer(model: str, size: int, progress: hub.OnProgress) -> Path:
    if size not in _TOKENIZERS:
        raise SaywellError(f"{model} has no {_TOKENIZER}, and none of Whisper's fits. Choose another model.")
    return hub.fetch(_TOKENIZERS[size], _TOKENIZER, progress)


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]


def _not_whisper(model: str) -> SaywellError:
    return SaywellError(
        f"{model} is not a Whisper model that Saywell can read. Choose one in the faster-whisper "
        "format (model.bin), or a checkpoint in the safetensors format."
    )
