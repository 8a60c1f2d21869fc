"""One line of a turn's work that can be pressed: an icon, a few words, and how many lines came and went."""

from dataclasses import dataclass

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QSizePolicy

from saywell.app.conversation.work import line_counts
from saywell.ui.theme import code_font, colors, small_font
from saywell.ui.widgets import icons
from saywell.ui.widgets.focus import ARROWS
from saywell.ui.wording import preview, revealed, tooltip

EDGE = 6
GAP = 7
SUBJECT_CHARACTERS = 240


@dataclass(frozen=True, slots=True)
class RowContent:
    icon: str
    verb: str = ""
    subject: str = ""
    added: int = 0
    removed: int = 0
    remark: str = ""
    tone: str = "muted"  # of the icon and the remark
    is_command: bool = False


class WorkRow(QAbstractButton):
    """Painted whole, since a turn may show a hundred of them."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self._content = RowContent("")
        self.setObjectName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def show_content(self, content: RowContent) -> None:
        if content != self._content:
            self._content = content
            counts = line_counts(content.added, content.removed)
            words = " ".join(filter(None, (content.verb, self._subject, counts)))
            words = " · ".join(filter(None, (words, content.remark)))
            self.setAccessibleName(words)
            self.setText(words.replace("&", "&&"))  # or a command could give itself a shortcut

    def sizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height() + 9)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ARROWS:
            event.ignore()  # arrows scroll; only Tab moves the focus
        else:
            super().keyPressEvent(event)

    @property
    def _subject(self) -> str:
        return revealed(preview(self._content.subject, SUBJECT_CHARACTERS))

    def paintEvent(self, event: QPaintEvent) -> None:
        content, theme, font = self._content, colors(), small_font(self.font())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(theme.accent) if self.hasFocus() else Qt.PenStyle.NoPen)
            painter.setBrush(
                QColor(theme.hover) if self.underMouse() and self.isEnabled() else Qt.BrushStyle.NoBrush
            )
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 7, 7)
            self._draw_icon(painter, content.icon, content.tone, EDGE)
            left = self._draw(painter, content.verb, font, "muted", EDGE + icons.SIZE + GAP)
            endings = (
                (line_counts(content.added, 0), "added"),
                (line_counts(0, content.removed), "danger"),
                (content.remark, content.tone),
            )
            taken = sum(QFontMetrics(font).horizontalAdvance(words) + GAP for words, _ in endings if words)
            room = self.width() - left - taken - EDGE - (icons.SIZE + GAP) * self.isCheckable()
            face = code_font() if content.is_command else font
            # A command says most at its start, and a path at its end.
            mode = Qt.TextElideMode.ElideRight if content.is_command else Qt.TextElideMode.ElideLeft
            subject = QFontMetrics(face).elidedText(self._subject, mode, room)
            self.setToolTip("" if subject == self._subject else tooltip(self._subject))
            left = self._draw(painter, subject, face, "text" if self.isEnabled() else "muted", left)
            for words, tone in endings:
                left = self._draw(painter, words, font, tone, left)
            if self.isCheckable():
                lit = self.underMouse() or self.isChecked()
                arrow = "unfolded" if self.isChecked() else "right"
                self._draw_icon(painter, arrow, "muted" if lit else "strong_line", left - 3)

    def _draw_icon(self, painter: QPainter, name: str, tone: str, left: int) -> None:
        place = QRectF(left, (self.height() - icons.SIZE) // 2, icons.SIZE, icons.SIZE)
        icons.renderer(name, getattr(colors(), tone)).render(painter, place)

    def _draw(self, painter: QPainter, words: str, font: QFont, tone: str, left: int) -> int:
        """Returns where the next part begins."""
        painter.setFont(font)
        painter.setPen(QColor(getattr(colors(), tone)))
        painter.drawText(QRect(left, 0, self.width(), self.height()), Qt.AlignmentFlag.AlignVCenter, words)
        return left + QFontMetrics(font).horizontalAdvance(words) + GAP * bool(words)
