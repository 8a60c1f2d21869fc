"""A request to leave plan mode: where its plan is, and which of its options let more run unasked."""

import logging
import re
from pathlib import Path

from acp.schema import PermissionOption

from saywell.app.system.text import MAX_RESULT_CHARS

log = logging.getLogger(__name__)

# The protocol does not say which mode an option leads to, so its id and its label must tell.
_WIDENS = re.compile(
    r"auto|bypass|yolo|skip|accept.?(?:all|edits)|without|full.?access|(?:not|n.t|never).ask", re.IGNORECASE
)
_GEMINI_TITLE = re.compile(r"Requesting plan approval for: (.+\.md)")


def widens(option: PermissionOption) -> bool:
    return bool(_WIDENS.search(f"{option.option_id} {option.name}"))


def gemini_plan_file(call: str, title: str | None) -> Path | None:
    """Gemini CLI gives its request no kind, and names only the file that it has written the plan to."""
    found = call.startswith("exit_plan_mode") and _GEMINI_TITLE.fullmatch(title or "")
    return Path(found[1]) if found else None


def read_plan(file: Path) -> str:
    """Empty when it cannot be read."""
    try:
        if file.is_file():
            with file.open(encoding="utf-8", errors="replace") as plan:
                return plan.read(MAX_RESULT_CHARS) + "\n[Cut off: the plan goes on.]" * bool(plan.read(1))
    except (OSError, ValueError) as error:
        log.info("A plan could not be read: %s", type(error).__name__)
    return ""
