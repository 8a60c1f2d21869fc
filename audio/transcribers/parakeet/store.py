"""Fetches Parakeet from its publisher and converts it, once."""

import json
import logging
import shutil
import zlib
from pathlib import Path

from saywell.app.system.models import hub

log = logging.getLogger(__name__)

REPO = "nvidia/parakeet-tdt-0.6b-v3"
TOKENIZER = "tokenizer.json"

_REVISION = "541d1f99c6b0c3cd0b11a95167540bb8edefd82b"
_SHA256 = {
    TOKENIZER: "bd321b096832a3f270bd3b2a88823957920f1a5c5ada71114a26ea729d0cbe91",
    "model.safetensors": "3a2026366188c8c68598edbbff92f8d11590a08e0ae2e6775544e7b07d6a5e11",
}
_NAME = "parakeet-tdt-0.6b-v3-1"  # the last number goes up with any change to the graphs
_CONVERTED_BYTES = 720_000_000
_CHECKSUMS = "checksums.json"
_CREDIT = f"""\
Parakeet TDT 0.6B v3, by NVIDIA: https://huggingface.co/{REPO}, revision {_REVISION}.
Licensed under CC BY 4.0: https://creativecommons.org/licenses/by/4.0/
Changed by Saywell: converted to ONNX graphs with 8-bit weights.
"""


def missing() -> hub.MissingModel | None:
    return hub.missing_conversion(_NAME, REPO, "Parakeet", locate)


def locate(progress: hub.OnProgress) -> Path:
    """Blocks. The checkpoint is read as numbers alone, and is deleted once it has been converted."""

    def make(sources: Path, draft: Path, meter: hub.ProgressMeter) -> None:
        from saywell.app.system.models.checkpoint import Checkpoint
        from saywell.audio.transcribers.parakeet.graphs import write_graphs

        to_come = missing()
        hub.require_space(((to_come and to_come.size) or 0) + _CONVERTED_BYTES)
        for name, sha256 in _SHA256.items():
            hub.fetch(REPO, name, progress, into=sources, pin=hub.PinnedFile(_REVISION, sha256))
        draft.mkdir()
        write_graphs(Checkpoint(sources, meter), draft)
        shutil.copyfile(sources / TOKENIZER, draft / TOKENIZER)
        (draft / _CHECKSUMS).write_text(json.dumps({file.name: _crc(file) for file in draft.iterdir()}))
        (draft / "NOTICE").write_text(_CREDIT)

    return hub.convert_once(_NAME, make, progress, "Parakeet")


def discard_if_damaged() -> bool:
    """Damaged weights would load without complaint, and give wrong words."""
    folder = hub.converted_path(_NAME)
    try:
        if not folder.exists():
            return False
        checksums = json.loads((folder / _CHECKSUMS).read_bytes())
        if all(_crc(folder / name) == crc for name, crc in checksums.items()):
            return False
    except (FileNotFoundError, ValueError) as error:
        log.warning("Parakeet's files are incomplete: %s", error)
    shutil.rmtree(folder)
    return True


def _crc(path: Path) -> int:
    crc = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            crc = zlib.crc32(block, crc)
    return crc
