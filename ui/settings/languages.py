"""The languages that the transcribers know, and the input for several of them."""

from collections.abc import Sequence

from PySide6.QtCore import QLocale, Signal
from PySide6.QtWidgets import QWidget

from saywell.app.ports.settings_store import SettingValue
from saywell.app.settings.setting import Option
from saywell.app.system.desktop.language import system_language
from saywell.ui.settings.controls import CheckBox, Dropdown
from saywell.ui.widgets.boxes import column

_CODES = """
af am ar as az ba be bg bn bo br bs ca cs cy da de el en es et eu fa fi fo fr gl gu ha haw he hi hr ht hu hy
id is it ja jw ka kk km kn ko la lb ln lo lt lv mg mi mk ml mn mr ms mt my ne nl nn no oc pa pl ps pt ro ru
sa sd si sk sl sn so sq sr su sv sw ta te tg th tk tl tr tt uk ur uz vi yi yo zh
"""
_STANDARD_CODES = {"jw": "jv"}  # Whisper's own for Javanese


def languages() -> list[Option]:
    named = [
        (code, QLocale.languageToString(QLocale.codeToLanguage(_STANDARD_CODES.get(code, code))))
        for code in _CODES.split()
    ]
    return [("auto", "Whichever is spoken"), *sorted(named, key=lambda option: option[1])]


class LanguageList(QWidget):
    """A check box for each likely language and each that has been chosen, and a menu of the rest."""

    edited = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._names = dict(languages()[1:])
        self._boxes: dict[str, CheckBox] = {}
        self._chosen: tuple[str, ...] = ()
        self._list = column(gap=4, margins=(0, 4, 0, 0))
        self._menu = Dropdown(options=[("", "Another language…"), *self._names.items()])
        self._menu.setObjectName("anotherLanguage")
        self._menu.edited.connect(lambda code: self._change(code, True) if code else None)
        self.setLayout(column(self._list, self._menu))
        self.setFocusProxy(self._menu)

    def show_value(self, value: SettingValue, options: Sequence[Option]) -> None:
        self._chosen = value if isinstance(value, tuple) else ()
        for code in (*filter(self._names.__contains__, [system_language()]), "en", *self._chosen):
            if code not in self._boxes:
                self._add_box(code)
        for code, box in self._boxes.items():
            box.setChecked(code in self._chosen)
        self._menu.show_value(None, ())

    def _add_box(self, code: str) -> None:
        box = self._boxes[code] = CheckBox(name := self._names.get(code, code))
        box.setObjectName(f"speaks-{code}")
        box.setAccessibleName(name)
        box.edited.connect(lambda spoken: self._change(code, spoken))
        self._list.addWidget(box)

    def _change(self, code: str, spoken: bool) -> None:
        others = tuple(each for each in self._chosen if each != code)
        self._chosen = (*others, code) if spoken else others
        self.edited.emit(self._chosen or None)
