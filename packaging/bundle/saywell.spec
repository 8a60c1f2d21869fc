# The folder bundle for Linux and Windows, and the macOS app. packaging/build.py runs this.

import os
import sys
import sysconfig
from importlib.metadata import version
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

sys.path.insert(0, SPECPATH)
import contents

from saywell.resources import APP_ID

HERE = Path(SPECPATH)
ICON = str(Path(DISTPATH, "work/icons/1024.png"))  # PyInstaller has Pillow make the .ico and .icns
PYTHON_LICENCES = [Path(folder, "LICENSE.txt") for folder in (sysconfig.get_path("stdlib"), sys.base_prefix)]

analysis = Analysis(
    [str(HERE / "main.py")],
    runtime_hooks=[str(HERE / "early.py")],
    # Commands and adapters are imported by name.
    hiddenimports=collect_submodules("saywell", on_error="raise"),
    datas=[
        (str(HERE.parents[1] / "LICENSE"), "."),
        *((str(file), "python-licence") for file in PYTHON_LICENCES if file.exists()),
        *copy_metadata("saywell", recursive=True),  # each library's version, entry points and licence
        *(
            file
            for package, patterns in contents.DATA.items()
            for file in collect_data_files(package, includes=patterns)
        ),
    ],
    excludes=contents.UNUSED_MODULES,
)
if sys.platform == "linux":
    analysis.exclude_system_libraries(list_of_exceptions=contents.SYSTEM_LIBRARIES)
files = [file for file in analysis.binaries + analysis.datas if contents.is_used(file[0])]
modules = PYZ(analysis.pure)


def program(name, *python_options, **options):
    flags = [(option, None, "OPTION") for option in python_options]
    return EXE(modules, analysis.scripts, flags, name=name, exclude_binaries=True, **options)


if sys.platform == "win32":
    # A Windows program either has a console or has none. Without UTF-8 mode, a pipe gets the old code page.
    programs = [
        program("saywell", "X utf8", icon=ICON),
        program("saywell-window", "X utf8", icon=ICON, console=False),
    ]
elif sys.platform == "darwin":
    programs = [
        program(
            "saywell",
            console=False,
            codesign_identity=os.environ.get("SAYWELL_CODESIGN_IDENTITY"),
            entitlements_file=str(HERE.parent / "macos/entitlements.plist"),
        )
    ]
else:
    programs = [program("saywell")]

folder = COLLECT(*programs, files, name="saywell")

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="Saywell.app",
        icon=ICON,
        bundle_identifier=APP_ID,
        version=version("saywell"),
        info_plist={
            "CFBundleVersion": version("saywell"),
            "LSApplicationCategoryType": "public.app-category.productivity",
            "NSMicrophoneUsageDescription": (
                "Saywell listens while you hold its key or have listening on, to turn your words into text."
            ),
            "NSLocalNetworkUsageDescription": "Saywell connects to the agents and servers that you name.",
        },
    )
