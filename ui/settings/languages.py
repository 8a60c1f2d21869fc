"""The languages that Whisper knows."""

from PySide6.QtCore import QLocale

from saywell.app.settings.setting import Option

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
