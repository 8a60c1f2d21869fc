"""The window's state between runs. None of it is a setting, and losing it does no harm."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings


class SavedWindowState:
    def __init__(self, file: Path | None) -> None:
        if file:  # or Qt's own file dialog would note the user's folders in ~/.config/QtProject.conf
            QSettings.setPath(QSettings.Format.NativeFormat, QSettings.Scope.UserScope, str(file.parent))
        self._file = QSettings(str(file), QSettings.Format.IniFormat) if file else None
        geometry = self._file and self._file.value("geometry")
        self.geometry = geometry if isinstance(geometry, QByteArray) else QByteArray()
        self.list_hidden = self._is_set("list_hidden")
        self.told_of_tray = self._is_set("told_of_tray")
        self.told_of_model = self._is_set("told_of_model")

    def save(self) -> None:
        if self._file:
            self._file.setValue("geometry", self.geometry)
            self._file.setValue("list_hidden", self.list_hidden)
            self._file.setValue("told_of_tray", self.told_of_tray)
            self._file.setValue("told_of_model", self.told_of_model)
            self._file.sync()

    def _is_set(self, key: str) -> bool:
        return bool(self._file and self._file.value(key, False, bool))
