"""Makes the .deb from the folder bundle: deb.py BUNDLE ICONS OUTPUT-FOLDER."""

import gzip
import os
import shutil
import subprocess
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path
from string import Template

from saywell.resources import APP_ID, read_text

LINUX = Path(__file__).resolve().with_name("linux")
PROJECT = LINUX.parents[1]

# What is opened by name or read at run time, which no linker knows.
UNLINKED_DEPENDS = [
    "libpulse0",  # sound through PulseAudio or PipeWire
    "libportaudio2",  # sound where neither runs
    "ca-certificates",
]
# Qt tries this theme on a GTK desktop and does without it elsewhere, so GTK is no dependency.
OPTIONAL_PLUGINS = {"libqgtk3.so"}
LARGEST_THEME_ICON = 512
# xz takes minutes longer. The variable is dpkg's own, and 1 suits a trial build.
COMPRESSION = ["-Zzstd", f"-z{os.environ.get('DPKG_DEB_COMPRESSOR_LEVEL', '10')}"]


def build(bundle: Path, icons: Path, output: Path) -> Path:
    with tempfile.TemporaryDirectory(dir=output) as work:
        root = Path(work, "debian/saywell")  # where dpkg-shlibdeps knows a package's own libraries to be
        _lay_out(root, bundle, icons)
        fields = {
            "version": version("saywell"),
            "architecture": _output("dpkg", "--print-architecture"),
            "maintainer": os.environ.get("SAYWELL_MAINTAINER", "The Saywell authors <saywell@localhost>"),
            "kibibytes": _output("du", "-sk", "--apparent-size", root).split()[0],
            "depends": ", ".join([_linked_depends(root), *UNLINKED_DEPENDS]),
        }
        (root / "DEBIAN/control").write_text(Template((LINUX / "control").read_text()).substitute(fields))
        _output("chmod", "-R", "u=rwX,go=rX", root)  # whatever the builder's umask is
        deb = output / "saywell_{version}_{architecture}.deb".format_map(fields)
        _output("dpkg-deb", "--root-owner-group", *COMPRESSION, "--build", root, deb)
    return deb


def _lay_out(root: Path, bundle: Path, icons: Path) -> None:
    shutil.copytree(bundle, root / "usr/lib/saywell", symlinks=True)
    (root / "DEBIAN").mkdir()
    (root / "usr/bin").mkdir()
    (root / "usr/bin/saywell").symlink_to("../lib/saywell/saywell")
    shared = {
        f"applications/{APP_ID}.desktop": (LINUX / f"{APP_ID}.desktop").read_bytes(),
        f"metainfo/{APP_ID}.metainfo.xml": (LINUX / f"{APP_ID}.metainfo.xml").read_bytes(),
        f"icons/hicolor/scalable/apps/{APP_ID}.svg": read_text("icons/saywell.svg").encode(),
        "man/man1/saywell.1.gz": gzip.compress((LINUX / "saywell.1").read_bytes(), mtime=0),
        "doc/saywell/copyright": (LINUX / "copyright").read_bytes(),
        "doc/saywell/changelog.gz": gzip.compress((PROJECT / "CHANGELOG.md").read_bytes(), mtime=0),
        "doc/saywell/README.md": (PROJECT / "README.md").read_bytes(),
    }
    for icon in icons.glob("*.png"):
        if (size := int(icon.stem)) <= LARGEST_THEME_ICON:
            shared[f"icons/hicolor/{size}x{size}/apps/{APP_ID}.png"] = icon.read_bytes()
    for name, content in shared.items():
        file = root / "usr/share" / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)
    shutil.copytree(PROJECT / "docs", root / "usr/share/doc/saywell/docs")


def _linked_depends(root: Path) -> str:
    """The packages, with their least versions, that hold the symbols which the bundle takes from outside."""
    binaries = [file for file in root.rglob("*") if _is_binary(file) and file.name not in OPTIONAL_PLUGINS]
    own_folders = [f"-l{folder}" for folder in sorted({binary.parent for binary in binaries})]
    root.with_name("control").write_text("Source: saywell\n\nPackage: saywell\nArchitecture: any\n")
    found = _output("dpkg-shlibdeps", "-O", "--warnings=0", *own_folders, *binaries, cwd=root.parents[1])
    return found.removeprefix("shlibs:Depends=")


def _is_binary(file: Path) -> bool:
    if file.is_symlink() or not file.is_file():
        return False
    with file.open("rb") as stream:
        return stream.read(4) == b"\x7fELF"


def _output(*command: str | Path, cwd: Path | None = None) -> str:
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{done.stderr}{command[0]} failed. docs/install.md lists what the build needs.")
    return done.stdout.strip()


if __name__ == "__main__":
    print("Built", build(*(Path(argument).resolve() for argument in sys.argv[1:])))
