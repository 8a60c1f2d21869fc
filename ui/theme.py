"""The window's colours and type, in light and dark."""

import functools
import string
from dataclasses import asdict, dataclass
from importlib.resources import files
from typing import Literal

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QGuiApplication, QPalette, QTextBlockFormat
from PySide6.QtWidgets import QApplication

from saywell.app.system import process
from saywell.resources import read_text

ThemeChoice = Literal["system", "light", "dark"]

SMALLEST_POINTS = 10.5  # responses are read at length; a larger system font is kept
SMALL_SCALE = 0.88  # labels and buttons stand back from the conversation
LINE_HEIGHT_PERCENT = 122  # a font's own is too tight for paragraphs
ICONS = str(files("saywell.resources") / "icons").replace("\\", "/")  # as a style sheet names the folder
_TEXT_FAMILIES = ("Inter", "Adwaita Sans", "Segoe UI")
_CODE_FAMILIES = ("JetBrains Mono", "Cascadia Mono", "Menlo", "DejaVu Sans Mono")


@dataclass(frozen=True, slots=True)
class Colors:
    page: str
    surface: str
    sunken: str
    hover: str
    line: str
    strong_line: str
    text: str
    muted: str
    accent: str
    accent_hover: str
    accent_soft: str
    on_accent: str
    selection: str
    marker: str  # behind the sentence that is being read
    link: str
    ambient: str
    ambient_soft: str
    warning: str
    warning_soft: str
    danger: str
    danger_soft: str
    added: str
    added_soft: str
    removed_soft: str


LIGHT = Colors(
    page="#fbfaf8",
    surface="#ffffff",
    sunken="#f3f1ed",
    hover="#ebe9e4",
    line="#e6e3dd",
    strong_line="#cbc7bf",
    text="#1f2326",
    muted="#62676c",
    accent="#0d7068",
    accent_hover="#0a5c55",
    accent_soft="#e5f2ef",
    on_accent="#ffffff",
    selection="#bfe2dc",
    marker="#fbe9a9",
    link="#1f62b0",
    ambient="#6250ad",
    ambient_soft="#f3f1fa",
    warning="#8a5700",
    warning_soft="#fcf3df",
    danger="#b3342a",
    danger_soft="#fbebe8",
    added="#1c6b35",
    added_soft="#dff2e1",
    removed_soft="#fbe4e0",
)
DARK = Colors(
    page="#16181b",
    surface="#1e2125",
    sunken="#22262a",
    hover="#2b2f34",
    line="#2c3035",
    strong_line="#464c53",
    text="#e5e7e9",
    muted="#9ba2a9",
    accent="#62cbbd",
    accent_hover="#82dacd",
    accent_soft="#1a2d2c",
    on_accent="#0b211e",
    selection="#28534e",
    marker="#4d4420",
    link="#85b8f2",
    ambient="#b4a7f0",
    ambient_soft="#201f2c",
    warning="#e8bb66",
    warning_soft="#2c2618",
    danger="#f2948a",
    danger_soft="#31201f",
    added="#8ad49b",
    added_soft="#1b3323",
    removed_soft="#3d2322",
)


def colors() -> Colors:
    """The current theme's colours. A widget that paints for itself asks again on each style change."""
    return DARK if QGuiApplication.palette().window().color() == QColor(DARK.page) else LIGHT


def paragraph() -> QTextBlockFormat:
    block = QTextBlockFormat()
    block.setLineHeight(LINE_HEIGHT_PERCENT, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value)
    return block


def small_font(font: QFont) -> QFont:
    small = QFont(font)
    small.setPointSizeF(font.pointSizeF() * SMALL_SCALE)
    return small


def code_font() -> QFont:
    font = QFont(_code_family())
    font.setPointSizeF(QGuiApplication.font().pointSizeF() * SMALL_SCALE)
    return font


@functools.cache
def _code_family() -> str:
    fallback = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()
    return next(filter(QFontDatabase.hasFamily, _CODE_FAMILIES), fallback)


class Theme(QObject):
    """Sets the application's palette, font and style sheet, and follows the system while it lives."""

    def __init__(self, app: QApplication, choice: ThemeChoice) -> None:
        super().__init__()
        self._app, self._choice = app, choice
        if not app.styleSheet():
            app.setStyle("Fusion")
        font = app.font()
        font.setFamily(next(filter(QFontDatabase.hasFamily, _TEXT_FAMILIES), font.family()))
        font.setPointSizeF(max(font.pointSizeF(), SMALLEST_POINTS))
        app.setFont(font)
        self._follow(app.styleHints().colorScheme())
        app.styleHints().colorSchemeChanged.connect(self._follow)

    def choose(self, choice: ThemeChoice) -> None:
        if choice != self._choice:
            self._choice = choice
            self._follow(self._app.styleHints().colorScheme())

    def _follow(self, system: Qt.ColorScheme) -> None:
        dark = system == Qt.ColorScheme.Dark if self._choice == "system" else self._choice == "dark"
        chosen = DARK if dark else LIGHT
        points = self._app.font().pointSizeF()
        sheet = string.Template(read_text("window.qss"))
        if self._app.styleSheet():
            # Qt walks a list of all widgets, and crashes if the collector frees one meanwhile.
            process.collect_garbage()
        self._app.setPalette(_palette(chosen))
        self._app.setStyleSheet(
            sheet.substitute(
                asdict(chosen),
                small=f"{points * SMALL_SCALE:.1f}pt",
                normal=f"{points:.1f}pt",
                large=f"{points * 1.08:.1f}pt",
                title=f"{points * 1.75:.1f}pt",
                code_family=_code_family(),
                icons=ICONS,
            )
        )


def _palette(chosen: Colors) -> QPalette:
    palette = QPalette(QColor(chosen.surface), QColor(chosen.page))
    role = QPalette.ColorRole
    for roles, color in (
        ((role.WindowText, role.Text, role.ButtonText, role.HighlightedText, role.ToolTipText), chosen.text),
        ((role.Base, role.ToolTipBase), chosen.surface),
        ((role.PlaceholderText,), chosen.muted),
        ((role.Highlight,), chosen.selection),
        ((role.Link, role.Accent), chosen.accent),
    ):
        for each in roles:
            palette.setColor(each, QColor(color))
    return palette
