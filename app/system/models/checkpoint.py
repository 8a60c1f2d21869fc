"""A publisher's checkpoint: fetching its safetensors files, and reading them without PyTorch."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from saywell.app.system.errors import SaywellError
from saywell.app.system.models import hub

WEIGHTS = "model.safetensors"
SHARD_INDEX = "model.safetensors.index.json"
MAX_HEADER_BYTES = 100_000_000  # the format's own limit

_TYPES = {"F32": "<f4", "F16": "<f2", "BF16": "<u2"}

Tensor = NDArray[Any]


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def weight_files(folder: Path) -> list[str]:
    if (folder / WEIGHTS).is_file():
        return [WEIGHTS]
    return sorted(set(read_json(folder / SHARD_INDEX)["weight_map"].values()))


def fetch_weights(repo: str, files: list[str], into: Path, progress: hub.OnProgress) -> None:
    hub.fetch(repo, WEIGHTS if WEIGHTS in files else SHARD_INDEX, progress, into=into)
    for name in weight_files(into):
        hub.fetch(repo, name, progress, into=into)


class Checkpoint:
    """Tensors by name, each read when it is used. The safetensors library cannot give NumPy a bfloat16."""

    def __init__(self, folder: Path, meter: hub.ProgressMeter) -> None:
        self._entries: dict[str, tuple[Path, int, Any]] = {}
        self._meter, self._done, self._total = meter, 0, 0
        for path in (folder / name for name in weight_files(folder)):
            with path.open("rb") as file:
                length = int.from_bytes(file.read(8), "little")
                if length > MAX_HEADER_BYTES:
                    raise ValueError(f"{path.name} is not a safetensors file")
                index = json.loads(file.read(length))
            index.pop("__metadata__", None)
            self._entries |= {name: (path, 8 + length, entry) for name, entry in index.items()}
            self._total += path.stat().st_size

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __contains__(self, name: str) -> bool:
        return name in self._entries

    def __getitem__(self, name: str) -> Tensor:
        path, header, entry = self._entries[name]
        start, end = entry["data_offsets"]
        tensor = np.fromfile(path, np.uint8, end - start, offset=header + start).view(_TYPES[entry["dtype"]])
        if entry["dtype"] == "BF16":  # the top half of a float32
            tensor = (tensor.astype("<u4") << 16).view("<f4")
        self._done += end - start
        self._meter.update(self._done, self._total)
        return tensor.reshape(entry["shape"])


def read_tensors(folder: Path, meter: hub.ProgressMeter) -> Iterator[tuple[str, Tensor]]:
    checkpoint = Checkpoint(folder, meter)
    return ((name, checkpoint[name]) for name in checkpoint)


@contextmanager
def converting(model: str) -> Iterator[None]:
    """Explains a checkpoint that is damaged, or is not of the kind that the converter reads."""
    try:
        yield
    except (FileNotFoundError, KeyError, TypeError, ValueError) as error:
        raise SaywellError(
            f"Could not convert {model}: its files are incomplete, damaged or of another kind of "
            f"model ({type(error).__name__}: {error}). Choose another model."
        ) from error
