"""The open request on the overlay. Nothing there scrolls, so it says when it cannot show all."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPaintEvent, QTextLayout
from PySide6.QtWidgets import QFrame

from saywell.app.conversation.turns import Approval
from saywell.app.conversation.updates import Status
from saywell.ui import request_wording
from saywell.ui.theme import code_font, colors
from saywell.ui.widgets.boxes import column, named, row, rule
from saywell.ui.widgets.styled import Passages, TextStyle
from saywell.ui.widgets.text import ElidedLabel, Label, prose, wrapped

WIDTH = 720  # some 90 columns of code
SCREEN_SHARE = 0.4  # of its height, for the code; the rest stays the user's
PADDING = 8
LEADING = 2
ROW_CHARACTERS = 400  # more than a row can hold


class _CodeBox(Label):
    """As many rows as there is room for."""

    def __init__(self) -> None:
        super().__init__(name="overlayCode")
        self._rows: list[tuple[TextStyle, QTextLayout, int]] = []
        self._pitch = 0

    def fill(self, passages: Passages, width: int, height: int) -> bool:
        """Returns whether all of it is shown."""
        font = code_font()
        self._pitch = QFontMetrics(font).height() + LEADING
        most, self._rows, shown = height // self._pitch, [], []
        lines = ((style, line) for style, text in passages for line in text.split("\n", most + 1))
        whole = True
        for style, line in lines:
            part = line[: most * ROW_CHARACTERS]
            layout = wrapped(part, font, width - 2 * PADDING, direction=Qt.LayoutDirection.LeftToRight)
            self._rows += [(style, layout, number) for number in range(layout.lineCount())]
            if not (whole := len(self._rows) <= most and part == line):
                break
            shown.append(line)
        del self._rows[most:]
        self.setText("\n".join(shown))
        self.setFixedHeight(len(self._rows) * self._pitch + 2 * PADDING)
        self.update()
        return whole

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(colors().line))
            painter.setBrush(QColor(colors().page))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 8, 8)
            for place, (style, layout, number) in enumerate(self._rows):
                top = PADDING + place * self._pitch
                if style.background:
                    painter.fillRect(
                        1, top, self.width() - 2, self._pitch, getattr(colors(), style.background)
                    )
                painter.setPen(QColor(getattr(colors(), style.color)))
                layout.lineAt(number).draw(painter, QPointF(PADDING, top + LEADING / 2))


class OverlayRequest(QFrame):
    def __init__(self) -> None:
        super().__init__()
        named(self, "overlayRequest", "Approval")
        self._shown: int | None = None
        self._title = ElidedLabel(look="strong", name="overlayTitle")
        self._number, self._code = Label(name="approvalNumber"), _CodeBox()
        self._why, self._more = prose("", "caution", "overlayRisk"), prose("", "caution", "overlayMore")
        self._covers, self._hint = prose("", "note", "overlayAlways"), prose("", "note", "overlayHint")
        foot = row(self._hint, self._number)
        foot.setStretch(0, 1)
        foot.setAlignment(self._number, Qt.AlignmentFlag.AlignVCenter)
        head = column(self._title, self._why, gap=3)
        self.setLayout(column(rule(), head, self._code, self._more, self._covers, foot, margins=(0, 0, 0, 2)))

    def show_status(self, status: Status) -> None:
        approval = status.approval
        self.setVisible(approval is not None)
        if approval is None:
            self._shown = None
            return
        if approval.id != self._shown:
            self._shown = approval.id
            self._show_call(approval)
        self._number.show_or_hide(request_wording.confirmation(approval))
        self._covers.show_or_hide(request_wording.always_covers(approval) if approval.confirms_always else "")
        self._hint.show_or_hide(request_wording.how_to_answer(approval, status))

    def _show_call(self, approval: Approval) -> None:
        room = self.screen().availableGeometry()
        self.setFixedWidth(min(WIDTH, room.width() - 60))
        self._title.setText(request_wording.title(approval))
        self._why.show_or_hide(request_wording.why_look(approval))
        size = self.width(), int(room.height() * SCREEN_SHARE)
        if self._code.fill(request_wording.what_runs(approval), *size):
            self._more.show_or_hide("")
        elif self._code.fill(request_wording.what_runs(approval, context=False), *size):
            self._more.show_or_hide("Only the lines that change are shown.")
        else:
            self._more.show_or_hide(request_wording.NOT_ALL)
