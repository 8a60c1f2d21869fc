import errno
import os

import pytest

from saywell.app.system.atomic import write_atomically


def test_a_full_disk_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def no_room(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    file = tmp_path / ("long" * 63)
    write_atomically(file, b"before")
    monkeypatch.setattr(os, "fsync", no_room)
    with pytest.raises(OSError, match="No space"):
        write_atomically(file, b"after")
    assert (list(tmp_path.iterdir()), file.read_bytes()) == ([file], b"before")
