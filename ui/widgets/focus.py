"""Groups of keys, and a tab order that follows the layout: Qt's would put new turns after the text box."""

from collections.abc import Iterator

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLayout, QScrollArea, QWidget

ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)  # the second is the keypad's
ARROWS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Left, Qt.Key.Key_Right)


def is_unmodified(event: QKeyEvent) -> bool:
    return not event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier


def tab_stops(widget: QWidget) -> Iterator[QWidget]:
    if not (widget.isVisible() and widget.isEnabled()):
        return
    if widget.focusPolicy().value & Qt.FocusPolicy.TabFocus.value and not widget.focusProxy():
        yield widget
    children = widget.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly)
    laid_out = list(_widgets_in(layout)) if (layout := widget.layout()) else []
    floating = sorted((child for child in children if child not in laid_out), key=QWidget.y)
    for child in laid_out + floating:
        if not child.isWindow():
            yield from tab_stops(child)


def move_focus(root: QWidget, forward: bool, fallback: QWidget) -> QWidget | None:
    """To the next tab stop, which is returned. From a widget that is no stop, it goes to `fallback`."""
    stops, current = list(tab_stops(root)), root.window().focusWidget()
    if current is None or current not in stops:
        fallback.setFocus()
        return None
    target = stops[(stops.index(current) + (1 if forward else -1)) % len(stops)]
    target.setFocus(Qt.FocusReason.TabFocusReason if forward else Qt.FocusReason.BacktabFocusReason)
    return target


def scroll_to(widget: QWidget, point: QPoint | None = None) -> None:
    """Bring some of it into view, or this point of it."""
    parent = widget.parentWidget()
    while parent:
        if isinstance(parent, QScrollArea) and point is not None and (content := parent.widget()):
            parent.ensureVisible(0, widget.mapTo(content, point).y())
        elif isinstance(parent, QScrollArea) and widget.visibleRegion().isEmpty():
            parent.ensureWidgetVisible(widget)
        parent = parent.parentWidget()


def _widgets_in(layout: QLayout) -> Iterator[QWidget]:
    for index in range(layout.count()):
        item = layout.itemAt(index)
        if item and (widget := item.widget()):
            yield widget
        elif item and (inner := item.layout()):
            yield from _widgets_in(inner)
