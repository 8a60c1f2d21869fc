"""Builds the bundle for this system into dist/, and on Debian or Ubuntu also the .deb.

    uv run --no-project packaging/build.py

It installs Saywell's wheel and the locked libraries into an environment of its own, so that nothing of the
tests or the optional extras can get into the bundle.
"""

import argparse
import os
import shutil
import subprocess
import sys
from pathlib import Path

PACKAGING = Path(__file__).resolve().parent
DIST = PACKAGING.parent / "dist"
WORK = DIST / "work"
ENVIRONMENT = WORK / "environment"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")


def build_bundle() -> None:
    only_the_app = ["--no-dev", "--group", "bundle", "--no-editable", "--reinstall-package", "saywell"]
    _run(os.environ.get("UV", "uv"), "sync", "--quiet", "--locked", "--project", DIST.parent, *only_the_app)
    _run(PYTHON, PACKAGING / "icons.py", WORK / "icons")
    folders = ["--distpath", DIST, "--workpath", WORK / "pyinstaller"]
    spec = PACKAGING / "bundle/saywell.spec"
    _run(PYTHON, "-m", "PyInstaller", "--clean", "--noconfirm", "--log-level", "WARN", *folders, spec)
    print("Built", DIST / ("Saywell.app" if sys.platform == "darwin" else "saywell"), flush=True)


def build_deb() -> None:
    _run(PYTHON, PACKAGING / "deb.py", DIST / "saywell", WORK / "icons", DIST)


def _run(*command: str | Path) -> None:
    WORK.mkdir(parents=True, exist_ok=True)
    # PyInstaller imports the libraries to inspect them, ONNX Runtime among them.
    environment = os.environ | {"UV_PROJECT_ENVIRONMENT": str(ENVIRONMENT), "ORT_DISABLE_TELEMETRY": "1"}
    environment.pop("VIRTUAL_ENV", None)
    try:
        subprocess.run(command, cwd=WORK, env=environment, check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"The build failed: {error}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("only", nargs="?", choices=["bundle", "deb"], help="take just this step")
    only = parser.parse_args().only
    with_deb = only == "deb" or (not only and sys.platform == "linux" and shutil.which("dpkg"))
    if with_deb and not shutil.which("dpkg-shlibdeps"):
        sys.exit("The .deb needs Debian's tools: sudo apt install dpkg-dev")
    if only != "deb":
        build_bundle()
    if with_deb:
        build_deb()


if __name__ == "__main__":
    main()
