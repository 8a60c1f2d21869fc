"""What the user has chosen for each project, across conversations: its agent's mode, model and effort."""

import json
import logging
import threading
from dataclasses import dataclass

from pydantic import TypeAdapter, ValidationError

from saywell.app.system import folders
from saywell.app.system.atomic import write_atomically
from saywell.app.system.errors import SaywellError

log = logging.getLogger(__name__)

_ALL = TypeAdapter(dict[str, dict[str, str]])
_writing = threading.Lock()


@dataclass(frozen=True, slots=True)
class SavedChoices:
    """Both methods wait for the disk."""

    identity: str  # of the agent with its folder

    def read(self) -> dict[str, str]:
        return _read().get(self.identity, {})

    def write(self, name: str, value: str) -> None:
        with _writing:
            choices, path = _read(), folders.choices_file()
            choices.setdefault(self.identity, {})[name] = value
            try:
                write_atomically(path, json.dumps(choices, indent=2).encode())
            except OSError as error:
                raise SaywellError(
                    f"The {name} could not be saved in {path}: {error.strerror}. It holds until you quit."
                ) from error


def _read() -> dict[str, dict[str, str]]:
    try:
        return _ALL.validate_json(folders.choices_file().read_bytes())
    except FileNotFoundError:
        return {}
    except (OSError, ValidationError):  # every agent then starts in the mode that asks
        log.warning("The choices of mode, model and effort could not be read")
        return {}
