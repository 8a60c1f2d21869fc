"""What `uv run` installs, for a user who may make no links and whose name has an accent."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from tests.rig import needs

ROOT = Path(__file__).parents[2]
NO_LINKS = "import os\ndef refuse(*_, **__): raise OSError(1314, 'no privilege')\nos.symlink = refuse\n"


def test_it_imports_with_no_links_and_in_any_encoding(tmp_path):
    checkout, site = tmp_path / "José Ł" / "saywell", tmp_path / "site"
    for name in ("app", "ui", "audio", "agent", "resources", "packaging"):
        shutil.copytree(ROOT / name, checkout / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, checkout)
    hook = checkout / "packaging/hatch_build.py"
    hook.write_text(NO_LINKS + hook.read_text("utf-8"), "utf-8")

    uv = needs.program("uv", "pipx && pipx install uv")
    install = [uv, "pip", "install", "-q", "--no-deps", "--python", sys.executable, "--target", site]
    subprocess.run([*install, "--editable", checkout], check=True)

    assert [file.name for file in (checkout / ".editable/saywell").iterdir()] == ["__init__.py"]
    assert (site / "_saywell.pth").read_bytes().isascii()
    assert not (site / "saywell").exists()
    code = "import site, sys; site.addsitedir(sys.argv[1]); import saywell.resources as r"
    code += "; print(ascii(r.__file__))"
    found = subprocess.check_output([sys.executable, "-S", "-P", "-c", code, site], text=True)
    assert found.strip() == ascii(os.fspath(checkout / "resources/__init__.py"))
