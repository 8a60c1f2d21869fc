"""The weights in a faster-whisper folder's model.bin, which CTranslate2 itself will not hand out."""

from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

_FORMAT = 6  # as old as CTranslate2's Whisper
_TYPES = ("<f4", "i1", "<i2", "<i4", "<f2", "<u2")  # the last is bfloat16, which NumPy lacks


class Ct2Weights:
    """By CTranslate2's names, such as "encoder/layer_0/ffn/linear_0/weight". Each is read when it is used."""

    def __init__(self, path: Path) -> None:
        self._arrays: dict[str, np.ndarray] = {}
        whole = np.memmap(path, mode="r")
        with path.open("rb") as file:
            if (_number(file, "I"), _string(file)) != (_FORMAT, "WhisperSpec"):
                raise ValueError("it is not a Whisper model in a known format")
            _number(file, "I")  # the revision, none of which has moved a weight
            for _ in range(_number(file, "I")):
                name = _string(file)
                shape = [_number(file, "I") for _ in range(_number(file, "B"))]
                kind, size = _TYPES[_number(file, "B")], _number(file, "I")
                self._arrays[name] = whole[file.tell() : file.seek(size, 1)].view(kind).reshape(shape)
            for _ in range(_number(file, "I")):
                alias, name = _string(file), _string(file)
                for suffix in ("", "_scale"):
                    if name + suffix in self:
                        self._arrays[alias + suffix] = self._arrays[name + suffix]

    def __contains__(self, name: str) -> bool:
        return name in self._arrays

    def __getitem__(self, name: str) -> NDArray[np.float32]:
        stored = self._arrays[name]
        if stored.dtype == np.uint16:
            return (stored.astype(np.uint32) << 16).view(np.float32)
        values = np.array(stored, np.float32)
        if f"{name}_scale" in self:  # one for each row, or one for all
            values /= self[f"{name}_scale"].reshape(-1, *[1] * (values.ndim - 1))
        return values


def _number(file: BinaryIO, code: str) -> int:
    return int(np.frombuffer(file.read(np.dtype(code).itemsize), code, count=1)[0])


def _string(file: BinaryIO) -> str:
    return file.read(_number(file, "H"))[:-1].decode()
