"""Runs the real app, and keeps a JSON file of its window's and overlay's named widgets: text and place.

python probe.py WIDGETS.json [the app's arguments]
"""

import json
import sys
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QListView, QTextEdit, QWidget

from saywell.app.main import cli
from saywell.ui.desktop.desktop import Desktop
from saywell.ui.desktop.overlay import Overlay


def text_of(widget):
    if isinstance(widget, QListView):
        rows = widget.model()
        return "|".join(str(rows.index(row, 0).data()) for row in range(rows.rowCount()))
    return (getattr(widget, "toPlainText", None) or getattr(widget, "text", str))()


def describe(widget):
    centre = widget.mapToGlobal(widget.rect().center())
    marks = widget.extraSelections() if isinstance(widget, QTextEdit) else []
    return {
        "text": text_of(widget),
        "marked": "".join(mark.cursor.selectedText() for mark in marks),
        "x": centre.x(),
        "y": centre.y(),
        "enabled": widget.isEnabled(),
    }


def write(window, path):
    widgets = {}
    overlays = [widget for widget in QApplication.topLevelWidgets() if isinstance(widget, Overlay)]
    for widget in [child for top in (window, *overlays) for child in top.findChildren(QWidget)]:
        if widget.objectName() and widget.isVisible():
            widgets.setdefault(widget.objectName(), []).append(describe(widget))
    draft = path.with_suffix(".new")
    draft.write_text(json.dumps(widgets))
    draft.replace(path)


def main():
    path, run = Path(sys.argv.pop(1)), Desktop.run

    def run_watched(desktop, shown):
        timer = QTimer(interval=100)
        timer.timeout.connect(lambda: write(desktop.window, path))
        timer.start()
        run(desktop, shown)

    Desktop.run = run_watched
    cli.main()


if __name__ == "__main__":
    main()
