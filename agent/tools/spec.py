"""A tool as a model sees it: its name, its description and its arguments."""

import hashlib
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pydantic_core import from_json

from saywell.app.system.errors import SaywellError

MAX_NAME_CHARS = 64  # what the OpenAI and Gemini APIs accept
_DIGEST_CHARS = 10  # 40 bits: no two of a user's tools share one by chance

# With no double or trailing underscore in a server's name, the first "__" splits a name one way only.
_PLAIN_SERVER = re.compile(r"[A-Za-z][A-Za-z0-9-]*(_[A-Za-z0-9-]+)*")
_VALID_NAME = re.compile(rf"[A-Za-z0-9_-]{{1,{MAX_NAME_CHARS}}}")


class ToolError(SaywellError):
    """A call failed. The model is told why, and the turn goes on."""


@dataclass(frozen=True, slots=True)
class ToolSpec:
    name: str
    description: str
    parameters: Mapping[str, Any]  # a JSON Schema


def is_valid_name(name: str) -> bool:
    return _VALID_NAME.fullmatch(name) is not None


def qualified_name(server: str, tool: str) -> str:
    """Depends on these two names alone, so that a permission never passes to another tool."""
    name = f"{server}__{tool}"
    if _PLAIN_SERVER.fullmatch(server) and is_valid_name(name):
        return name
    # This form has no "__", so it cannot equal a plain name.
    words = "_".join(re.findall("[A-Za-z0-9]+", name))
    stem = words if words[:1].isalpha() else f"mcp_{words}"
    digest = hashlib.sha256(json.dumps([server, tool]).encode()).hexdigest()[:_DIGEST_CHARS]
    return f"{stem[: MAX_NAME_CHARS - _DIGEST_CHARS - 1].rstrip('_')}_{digest}"


def parse_arguments(text: str) -> dict[str, Any]:
    try:
        # Unlike json.loads, this refuses lone surrogates and bounds the nesting.
        arguments = from_json(text.strip() or "{}", allow_inf_nan=False)
    except ValueError as error:
        raise ToolError(f"The arguments are not valid JSON ({error}), so the tool was not run.") from None
    if not isinstance(arguments, dict):
        raise ToolError("The arguments are not a JSON object, so the tool was not run.")
    return arguments
