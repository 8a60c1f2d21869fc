"""Where espeak reads its data. On Windows, a folder such as C:\\Users\\José makes it end the process."""

import hashlib
import os
import shutil
import sys
import tempfile
from functools import cache
from pathlib import Path

from saywell.app.ports.audio import AudioError


@cache
def readable_by_espeak(data: Path) -> Path:
    """The folder itself, or a copy with an ASCII name. Not every disk has short names."""
    if sys.platform != "win32" or str(data).isascii():
        return data
    version = hashlib.sha256(os.fsencode(data) + (data / "phontab").read_bytes()).hexdigest()[:16]
    copy = Path(os.environ.get("PROGRAMDATA", "C:/ProgramData"), f"saywell-espeak-{version}")
    try:
        if not copy.is_dir():
            with tempfile.TemporaryDirectory(prefix="saywell-", dir=copy.parent) as draft:
                shutil.copytree(data, Path(draft, "data")).rename(copy)
    except OSError as error:
        if not copy.is_dir():  # or another Saywell has just made it
            raise AudioError(
                f"The voice cannot read {data}, nor copy it to {copy}: {error.strerror or error}. "
                "Install Saywell in a folder whose name has only English letters."
            ) from error
    return copy
