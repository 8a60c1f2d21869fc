"""Runs after PyInstaller's start-up hooks."""

import multiprocessing
import os

import launcher

# The hooks point variables such as QT_PLUGIN_PATH into the bundle. Our Qt is also told in another way, and a
# browser or file manager that we open must not load its plugins.
for name in os.environ.keys() - launcher.USERS_ENVIRONMENT.keys():
    del os.environ[name]
os.environ.update(launcher.USERS_ENVIRONMENT)

multiprocessing.freeze_support()  # a library's lock can start a helper process, which is this program again
launcher.run()
