"""Which voices Kokoro has, and its files: fetched at a pinned revision, and split once."""

import re
import shutil
import tomllib
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from saywell.app.system.errors import SaywellError
from saywell.app.system.models import hub
from saywell.app.system.paths import expanded
from saywell.resources import read_text


@dataclass(frozen=True, slots=True)
class Accent:
    language: str
    espeak: str
    default: str
    references: list[str]
    rewrites: list[list[str]]


REPO = "onnx-community/Kokoro-82M-v1.0-ONNX"
TOKENIZER = "tokenizer.json"
VOICE_BYTES = 510 * 256 * 4  # a style for each length of sentence
DEFAULT_VOICE = "af_heart"

_TABLES = tomllib.loads(read_text("kokoro.toml"))
ACCENTS = {letter: Accent(**table) for letter, table in _TABLES["accents"].items()}
VOICES: dict[str, str] = _TABLES["voices"]

_MODEL = "onnx/model.onnx"
_NAME = "kokoro-82m-v1.0-1"  # the last number goes up with any change to the splitting
_SPLIT_BYTES = 330_000_000


def check(name: str) -> None:
    if not name.endswith(".bin"):
        if name not in VOICES:
            raise SaywellError(
                f"“{name}” is not a Kokoro voice that Saywell can speak with. Give a name such as "
                f"{DEFAULT_VOICE} or bm_george, or the path of a .bin file."
            )
    elif not (expanded(name).is_file() and expanded(name).stat().st_size == VOICE_BYTES):
        raise SaywellError(
            f"There is no Kokoro voice at {name}. One is a .bin file of {VOICE_BYTES:,} bytes."
        )


def accent_of(name: str) -> Accent:
    """Kokoro's names begin with the accent's letter and the sex. Any other file is taken as American."""
    letter = re.match("(.)[fm]_", Path(name).name)
    return ACCENTS.get(letter[1] if letter else "", ACCENTS["a"])


def missing(name: str) -> list[hub.MissingModel | None]:
    model, label = hub.missing_conversion(_NAME, REPO, "Kokoro", locate), f"Kokoro voice {name}"
    if name not in VOICES or _kept(name).is_file():
        return [model]
    return [model, hub.MissingModel(label, VOICE_BYTES, partial(voice_file, name))]


def voice_file(name: str, progress: hub.OnProgress) -> Path:
    check(name)
    if name not in VOICES:
        return expanded(name)
    if _kept(name).is_file():
        return _kept(name)
    pin = hub.PinnedFile(_TABLES["revision"], VOICES[name])
    return hub.fetch(REPO, f"voices/{name}.bin", progress, pin=pin)


def locate(progress: hub.OnProgress) -> Path:
    """Blocks. The publisher's file is deleted once it has been split."""

    def make(sources: Path, draft: Path, meter: hub.ProgressMeter) -> None:
        from saywell.audio.voices.kokoro.stages import split

        hub.require_space(_SPLIT_BYTES)
        for name, sha256 in _TABLES["files"].items():
            hub.fetch(REPO, name, progress, into=sources, pin=hub.PinnedFile(_TABLES["revision"], sha256))
        meter.update(0, None)
        split(sources / _MODEL, draft)
        shutil.copyfile(sources / TOKENIZER, draft / TOKENIZER)

    return hub.convert_once(_NAME, make, progress, "Kokoro")


def _kept(name: str) -> Path:
    return hub.repo_folder(REPO) / "voices" / f"{name}.bin"
