"""How downloads are put to a person. No Qt here."""

from collections.abc import Sequence

from saywell.app.ports.settings_store import Download
from saywell.ui.wording import size


def amount(download: Download) -> str:
    return "size not known beforehand" if download.size is None else size(download.size)


def listed(downloads: Sequence[Download]) -> str:
    # A label may end in a bracket of its own, with the licence.
    *others, last = (f"{each.label} ({amount(each)})".replace(") (", ", ") for each in downloads)
    return f"{', '.join(others)} and {last}" if others else last


def total(downloads: Sequence[Download]) -> str:
    known = [download.size for download in downloads if download.size is not None]
    if len(known) == len(downloads):
        return size(sum(known))
    return f"over {size(sum(known))}" if known else "an unknown amount"
