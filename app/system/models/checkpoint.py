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


def read_tensors(folder: Path, meter: hub.ProgressMeter) -> Iterator[tuple[str, Tensor]]:
    """One at a time, to spare memory. The safetensors library cannot give NumPy a bfloat16."""
    paths = [folder / name for name in weight_files(folder)]
    done, total = 0, sum(path.stat().st_size for path in paths)
    for path in paths:
        with path.open("rb") as file:
            length = int.from_bytes(file.read(8), "little")
            if length > MAX_HEADER_BYTES:
                raise ValueError(f"{path.name} is not a safetensors file")
            index = json.loads(file.read(length))
            index.pop("__metadata__", None)
            for name, entry in index.items():
                start, end = entry["data_offsets"]
                file.seek(8 + length + start)
                tensor = np.fromfile(file, np.uint8, end - start).view(_TYPES[entry["dtype"]])
                if entry["dtype"] == "BF16":  # the top half of a float32
                    tensor = (tensor.astype("<u4") << 16).view("<f4")
                meter.update(done := done + end - start, total)
                yield name, tensor.reshape(entry["shape"])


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
