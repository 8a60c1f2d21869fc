"""What can be checked without a build. packaging/check-deb checks the package itself."""

import os
import plistlib
import re
import runpy
import subprocess
import sys
from configparser import ConfigParser
from importlib.util import find_spec
from pathlib import Path

import pytest

from saywell.agent.builtin import child
from saywell.app.main.control import relay
from saywell.app.main.control.actions import CTL_ACTIONS
from saywell.app.main.options import build_parser
from saywell.app.runtime.names import indexer
from saywell.resources import APP_ID
from tests.rig import needs

ROOT = Path(__file__).parents[2]
PACKAGING = ROOT / "packaging"
COMMANDS = re.findall(r"^    (\w+)", build_parser().format_help(), re.MULTILINE)


def load(name):
    return runpy.run_path(str(PACKAGING / name))


def test_a_small_bundle_becomes_a_package_with_valid_entries_and_what_it_links(tmp_path):
    needs.program("dpkg-shlibdeps", "dpkg-dev")
    bundle, root = tmp_path / "bundle", tmp_path / "root"
    bundle.mkdir(mode=0o700)
    (bundle / "saywell").write_bytes(Path("/bin/true").read_bytes())
    (bundle / "saywell").chmod(0o700)
    subprocess.run([sys.executable, PACKAGING / "icons.py", tmp_path / "icons"], check=True)
    deb = load("deb.py")["build"](bundle, tmp_path / "icons", tmp_path)

    depends = subprocess.check_output(["dpkg-deb", "--field", deb, "Depends"], text=True)
    assert re.match(r"libc6 \(>= [\d.]+\), libpulse0, libportaudio2,", depends)
    subprocess.run(["dpkg-deb", "--extract", deb, root], check=True)
    assert (root / "usr/bin/saywell").stat().st_mode & 0o777 == 0o755
    assert (root / "usr/lib/saywell").stat().st_mode & 0o777 == 0o755

    share = root / "usr/share"
    entry = share / f"applications/{APP_ID}.desktop"
    validate = needs.program("desktop-file-validate", "desktop-file-utils")
    assert subprocess.check_output([validate, entry]) == b""
    fields = ConfigParser()
    fields.read(entry)
    icon = fields["Desktop Entry"]["Icon"]
    assert (share / f"icons/hicolor/48x48/apps/{icon}.png").read_bytes().startswith(b"\x89PNG")

    validate = needs.program("appstreamcli", "appstream")
    metainfo = share / f"metainfo/{APP_ID}.metainfo.xml"
    report = subprocess.run([validate, "validate", "--no-net", metainfo], capture_output=True, text=True)
    assert re.findall(r"^[EW]: \S+ (\S+)", report.stdout, re.MULTILINE) in ([], ["url-homepage-missing"])
    assert "Validation" in report.stdout


def test_every_command_and_action_is_documented():
    manual = (PACKAGING / "linux/saywell.1").read_text()
    page = (ROOT / "docs/commands.md").read_text()
    assert "doctor" in COMMANDS
    assert [name for name in COMMANDS if f".B {name}\n" not in manual or f"`saywell {name}" not in page] == []
    first_column = re.findall(r"^\| (`.*?) \|", page.partition("## `ctl`")[2].partition("\n## ")[0], re.M)
    assert sorted(re.findall(r"`([a-z-]+)", " ".join(first_column))) == sorted(CTL_ACTIONS)


def test_every_ctl_action_that_is_named_anywhere_exists():
    files = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *PACKAGING.glob("linux/*"), PACKAGING / "check-deb"]
    files += [file for folder in ("app", "ui") for file in (ROOT / folder).rglob("*.py")]
    text = "\n".join(file.read_text() for file in files if file.is_file())
    named = set(re.findall(r"(?:`|saywell )ctl ([a-z-]+)", text))
    assert {"ptt-toggle", "quit"} <= named <= set(CTL_ACTIONS)


def test_the_data_that_the_bundle_asks_for_exists():
    for package, patterns in load("bundle/contents.py")["DATA"].items():
        folder = Path(find_spec(package).origin).parent
        assert [pattern for pattern in patterns if not any(folder.glob(pattern))] == []


@pytest.mark.parametrize(
    ("file", "used"),
    [
        ("PySide6/Qt/plugins/platforms/libqxcb.so", True),
        ("PySide6/Qt/plugins/platforms/libqwayland.so", True),
        ("PySide6/Qt/plugins/platforms/libqcocoa.dylib", True),
        ("PySide6/plugins/platforms/qwindows.dll", True),
        ("PySide6/plugins/styles/qmodernwindowsstyle.dll", True),
        ("onnxruntime/capi/onnxruntime_pybind11_state.so", True),
        ("keyring-25.7.0.dist-info/entry_points.txt", True),
        ("PySide6/Qt/plugins/platforms/libqvnc.so", False),
        ("PySide6/Qt/lib/QtNetwork.framework/QtNetwork", False),
        ("saywell-0.1.0.dist-info/direct_url.json", False),
    ],
)
def test_each_system_keeps_its_plugins(file, used):
    assert load("bundle/contents.py")["is_used"](file) == used


@pytest.mark.parametrize("users", [{}, {"LD_LIBRARY_PATH": "/mine"}, {"LD_LIBRARY_PATH": ""}])
def test_children_get_the_users_library_path_back(users):
    environment = {f"{name}_ORIG": value for name, value in users.items()}
    environment |= {"LD_LIBRARY_PATH": "/bundle:/mine", "_PYI_ARCHIVE_FILE": "/bundle/saywell"}
    load("bundle/launcher.py")["undo_bootloader"](environment)
    assert environment == users


def test_the_bundle_can_be_started_as_the_built_in_models_child(monkeypatch):
    started = []
    monkeypatch.setattr(child, "main", lambda: started.append(sys.argv[1:]))
    monkeypatch.setattr(sys, "argv", [*child.COMMAND, "serve"])
    load("bundle/launcher.py")["run"]()
    assert started == [["serve"]]


def test_the_bundle_can_be_started_as_the_indexer(monkeypatch):
    started = []
    monkeypatch.setattr(indexer, "main", lambda: started.append(sys.argv[1:]))
    monkeypatch.setattr(sys, "argv", [*indexer.COMMAND, "shop", ""])
    load("bundle/launcher.py")["run"]()
    assert started == [["shop", ""]]


def test_the_bundle_can_be_started_as_a_terminals_relay(monkeypatch):
    started = []
    monkeypatch.setattr(relay, "main", lambda: started.append(True))
    monkeypatch.setattr(sys, "argv", relay.command())
    load("bundle/launcher.py")["run"]()
    assert started


def test_a_signed_macos_app_may_use_the_microphone():
    entitlements = plistlib.loads((PACKAGING / "macos/entitlements.plist").read_bytes())
    assert entitlements["com.apple.security.device.audio-input"] is True


def test_the_check_explains_itself():
    script = PACKAGING / "check-deb"
    assert os.access(script, os.X_OK)
    assert subprocess.check_output([script, "--help"], text=True).startswith("usage:")
