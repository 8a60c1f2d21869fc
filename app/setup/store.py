"""The settings file, as the dialog and the guide see it."""

from pathlib import Path


class FileStore:
    def __init__(self, path: Path) -> None:
        self.path = path
