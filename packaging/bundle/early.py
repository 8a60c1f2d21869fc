"""Runs before PyInstaller's own start-up hooks, which load Qt and take longer than all of `saywell ctl`."""

import os
import sys

import launcher

launcher.undo_bootloader(os.environ)
launcher.restore_virtual_env(os.environ)
launcher.USERS_ENVIRONMENT.update(os.environ)
if sys.argv[1:2] in (["ctl"], ["notify"], ["-P"]):
    launcher.run()
