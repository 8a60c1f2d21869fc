"""What the bundle needs that PyInstaller cannot see, and what it sees that the bundle does not need."""

import re
from pathlib import PurePath

# Data that a library opens by path, as patterns inside its package.
DATA = {
    "saywell.resources": ["**/*"],
    "faster_whisper": ["assets/*.onnx"],
    "piper": ["espeak-ng-data/**/*", "tashkeel/*", "hebrew/*"],
    "py3langid": ["data/model.npz.xz"],
    "spellchecker": ["resources/en.json.gz"],
}

# Imported somewhere by a library, for a feature that Saywell does not use.
UNUSED_MODULES = [
    "pipecat", "loguru", "PIL", "setuptools", "pkg_resources", "tkinter", "curses", "readline", "pydoc_data",
    "lib2to3", "piper.train", "PySide6.QtNetwork",
]  # fmt: skip

# Its name differs between distributions. Every other system library is the host's: sound, graphics and the
# C++ runtime have to match its drivers and plugins, and the rest gets its security updates.
SYSTEM_LIBRARIES = ["libbz2.so*"]

_QT_PLUGIN = re.compile(r"PySide6/(?:Qt/)?plugins/(.+)")
_USED_QT_PLUGINS = re.compile(
    r"""platforms/(lib)?q(xcb|wayland|windows|cocoa|offscreen)\b
      | (platformthemes|styles|iconengines|xcbglintegrations|wayland-decoration-client)/
      | platforminputcontexts/lib(compose|ibus)
      | imageformats/(lib)?q(svg|jpeg|gif|webp)\.
      | wayland-shell-integration/libxdg-shell
      | wayland-graphics-integration-client/libqt-plugin-wayland-egl""",
    re.VERBOSE,
)
_UNUSED_FILES = re.compile(
    r"""Qt6?(Network|Qml|Quick|Pdf|VirtualKeyboard|EglF[Ss]|WlShell)  # only unused plugins link these
      | PySide6/(Qt/)?translations/
      | opengl32sw\.dll
      | libonnxruntime\.(so|\d)  # for C programs; the Python module holds its own copy
      | \.dist-info/(RECORD|direct_url\.json|uv_\w+\.json)$  # these tell of the machine that built it""",
    re.VERBOSE,
)


def is_used(destination: str) -> bool:
    name = PurePath(destination).as_posix()
    if plugin := _QT_PLUGIN.match(name):
        return bool(_USED_QT_PLUGINS.match(plugin[1]))
    return not _UNUSED_FILES.search(name)
