"""Makes the row for each setting from its declaration."""

from typing import assert_never

from PySide6.QtWidgets import QWidget

from saywell.app.settings.setting import Group, Key, Setting
from saywell.ui.settings.controls import CheckBox, Dropdown, LineList, Slider, TextArea, TextField
from saywell.ui.settings.editor import Editor
from saywell.ui.settings.languages import LanguageList, languages
from saywell.ui.settings.rows.hotkey import HotkeyRow
from saywell.ui.settings.rows.row import Row
from saywell.ui.settings.rows.server import KeyRow, ListedRow
from saywell.ui.settings.rows.sound import DeviceRow, MicrophoneRow, VoiceRow


def rows_of(editor: Editor, group: Group) -> list[Row[QWidget]]:
    return [
        make_row(editor, key, setting) for key, setting in editor.store.declared if setting.group == group
    ]


def make_row(editor: Editor, key: Key, setting: Setting) -> Row[QWidget]:
    control: QWidget
    match setting.control:
        case "check" | "inverted check":
            control = CheckBox(setting.label, inverted=setting.control != "check")
        case "text" | "number" | "json" | "command" | None:
            control = TextField(setting.placeholder)
        case "paragraph":
            control = TextArea(setting.placeholder)
        case "lines":
            control = LineList(setting.placeholder)
        case "slider":
            control = Slider(setting)
        case "choice":
            control = Dropdown(setting.placeholder)
        case "language":
            control = Dropdown(options=languages())
        case "languages":
            control = LanguageList()
        case "listed by server":
            return ListedRow(editor, key, setting)
        case "api key":
            return KeyRow(editor, key, setting)
        case "hotkey":
            return HotkeyRow(editor, key, setting)
        case "microphone":
            return MicrophoneRow(editor, key, setting)
        case "speaker":
            return DeviceRow(editor, key, setting, editor.store.speakers)
        case "voice":
            return VoiceRow(editor, key, setting)
        case _:
            assert_never(setting.control)
    return Row(editor, key, setting, control)
