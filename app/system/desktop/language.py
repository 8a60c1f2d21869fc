"""The language that the user's computer is set to."""

import ctypes
import locale
import os
import plistlib
import re
import sys
from contextlib import suppress
from pathlib import Path

_VARIABLES = ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")  # in gettext's order
_AS_WHISPER_HAS_IT = {"nb": "no", "fil": "tl", "jv": "jw"}


def system_language() -> str:
    """Its code, or "en" where none is set."""
    found = re.match(r"[a-z]{2,3}(?![a-z])", _locale_name())
    return _AS_WHISPER_HAS_IT.get(found[0], found[0]) if found else "en"


def _locale_name() -> str:
    if sys.platform == "win32":
        return locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    if sys.platform == "darwin":  # an app that is started from the Dock has none of the variables
        with suppress(OSError, ValueError, LookupError):
            preferences = (Path.home() / "Library/Preferences/.GlobalPreferences.plist").read_bytes()
            return str(plistlib.loads(preferences)["AppleLanguages"][0])
    return next(filter(None, map(os.environ.get, _VARIABLES)), "")
