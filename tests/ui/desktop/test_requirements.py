import re
import subprocess
import sys
from pathlib import Path

import PySide6
import pytest

from saywell.app.system.errors import SaywellError
from saywell.ui.desktop import requirements
from tests.rig import needs
from tests.rig.desktop.display import Display

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="other systems bring what Qt needs")


@pytest.fixture(autouse=True)
def qt_chooses_for_itself(monkeypatch):
    monkeypatch.delenv("QT_QPA_PLATFORM")


def test_no_display_suggests_headless():
    with pytest.raises(SaywellError, match=r"no display.*--headless"):
        requirements.check()


def test_a_live_display_passes_and_one_that_has_gone_does_not(monkeypatch):
    with Display((320, 240)) as display:
        monkeypatch.setenv("DISPLAY", display.name)
        requirements.check()
    monkeypatch.setenv("DISPLAY", "not a display")
    with pytest.raises(SaywellError, match=r"cannot be opened.*--headless"):
        requirements.check()


@pytest.mark.parametrize(
    ("manager", "line"),
    [
        ("apt", "sudo apt install libegl1 libxcb-cursor0"),
        ("dnf", "sudo dnf install 'libEGL.so.1()(64bit)' 'libxcb-cursor.so.0()(64bit)'"),
    ],
)
def test_all_missing_libraries_come_in_one_install_line(monkeypatch, manager, line):
    monkeypatch.setenv("DISPLAY", "not a display")
    monkeypatch.setattr(
        requirements, "_loads", lambda name: name not in ("libEGL.so.1", "libxcb-cursor.so.0")
    )
    monkeypatch.setattr(requirements.shutil, "which", lambda name: name == manager)
    with pytest.raises(SaywellError) as refusal:
        requirements.check()
    assert str(refusal.value).endswith(line)


def test_the_list_covers_all_that_the_installed_qt_links_to():
    qt = Path(PySide6.__file__).parent / "Qt"
    binaries = [qt / f"lib/libQt6{name}.so.6" for name in ("Core", "Gui", "Widgets", "Svg", "DBus", "XcbQpa")]
    binaries += [qt / f"plugins/platforms/libq{name}.so" for name in ("xcb", "wayland")]
    headers = subprocess.check_output([needs.program("objdump", "binutils"), "-p", *binaries], text=True)
    linked = {name for name in re.findall(r"NEEDED\s+(\S+)", headers) if not (qt / "lib" / name).exists()}
    runtime = {
        name for name in linked if re.match(r"ld-linux|lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+)\.so", name)
    }
    assert linked - runtime == set(requirements.QT_LIBRARIES).union(*requirements.PLATFORM_LIBRARIES.values())


def test_checking_loads_neither_qt_nor_xlib():
    code = "import sys, saywell.ui.desktop.requirements, saywell.app.settings.chord\n"
    code += "print({'PySide6', 'Xlib'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
