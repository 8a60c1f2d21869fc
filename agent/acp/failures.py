"""Turns an ACP agent's failures into messages for the user."""

import re
import shlex
from pathlib import Path

from acp import RequestError
from acp.schema import InitializeResponse, TerminalAuthMethod

from saywell.agent.acp.launch.presets import PRESETS, Preset
from saywell.agent.acp.redaction import Redactor
from saywell.app.system.errors import AgentError
from saywell.app.system.text import error_message

QUOTED_LINES = 3  # of a failed program's output

_AUTH_REQUIRED = RequestError.auth_required().code
# Agents pass on their model's 401 as an internal error.
_BAD_KEY = re.compile(
    r"(invalid|incorrect|missing)[ _](x-)?api[ _-]key|api[ _]key.{0,12}(invalid|not valid|missing)"
    r"|\b401\b|unauthori[sz]ed|authentication[ _](required|failed|error)",
    re.IGNORECASE,
)
_NOT_FOUND = re.compile(r"not found|no (rollout|previous sessions?) found|invalid session", re.IGNORECASE)
_STOP_REASONS = {
    "max_tokens": "reached its token limit before the reply was complete. Ask it to go on, or for less.",
    "max_turn_requests": "reached its limit of steps for one turn. Ask it to go on.",
    "refusal": "refused to go on with this request. Put it another way.",
    "cancelled": "cancelled the reply by itself. Try again.",
    # These four are not the protocol's own.
    "unknown": "ended the reply without saying that it was complete. Try again.",
    "empty": "ended its turn without a reply. Try again.",
    "gave up": "asked its model again and again, and got no complete reply. Try again.",
    "call not run": "broke off in a tool call that never ran. Try again.",
}


class LoginNeeded(AgentError):
    pass


class AcpFailures:
    """Of the command, only the program is ever named, since an argument may be a key."""

    def __init__(self, program: str, redactor: Redactor) -> None:
        self._redactor = redactor
        self.name = f'"{Path(program).name}"'
        self._login = "Do so in a terminal"
        self.preset: Preset | None = None
        self._known = self._recognise(Path(program).stem)
        if self.preset and Path(program).is_absolute():  # it need not be on the PATH
            self._login = self._login.replace(self.preset.command[0], shlex.quote(program), 1)

    def identify(self, hello: InitializeResponse) -> None:
        """An agent that no preset knows is called what it calls itself, and says how to log in."""
        info, methods = hello.agent_info, hello.auth_methods or ()
        if self._known:
            return
        if info and not self._recognise(info.name):  # it may be started through npx
            self.name = self._redactor.quote(info.title or info.name) or self.name
        if arguments := next((way.args for way in methods if isinstance(way, TerminalAuthMethod)), None):
            added = self._redactor.quote(shlex.join(arguments))
            self._login = f'Run its command in a terminal with "{added}" at the end'
        elif not self.preset and (ways := "; ".join(way.description or way.name for way in methods)):
            self._login += f" ({self._redactor.quote(ways)})"

    def not_an_agent(self, fault: str, error_output: str) -> AgentError:
        return AgentError(
            f"{self.name} did not start as an ACP agent: it {fault}.{self._it_said(error_output)} "
            'Check its command, which may need an argument such as "acp" or "--acp".'
        )

    def no_conversation(self, fault: str, error_output: str) -> AgentError:
        return AgentError(
            f"{self.name} {fault} while it was starting.{self._it_said(error_output)} "
            "Check that it works in a terminal."
        )

    def broke_off(self, fault: str) -> AgentError:
        return AgentError(f"The reply broke off: {self.name} {fault}. Try again to restart it.")

    def stopped(self, reason: str) -> AgentError:
        return AgentError(f"{self.name} {_STOP_REASONS[reason]}")

    def answered(self, error: RequestError) -> AgentError:
        return self.failed(_words(error), needs_login=error.code == _AUTH_REQUIRED)

    def not_loaded(self, error: RequestError) -> AgentError:
        if isinstance(failure := self.answered(error), LoginNeeded):
            return failure
        if _NOT_FOUND.search(words := _words(error)):
            return AgentError(f"{self.name} no longer has that conversation.")
        return AgentError(f"{self.name} could not open that conversation: {self._redactor.quote(words)}.")

    def refused(self, option: str, value: str, why: RequestError | str) -> AgentError:
        if isinstance(why, RequestError):
            why = _words(why).removeprefix("Invalid params").lstrip(": ") or "it gave no reason"
        value, why = self._redactor.quote(value), self._redactor.quote(why)
        return AgentError(f'{self.name} did not take the {option} "{value}": {why}.')

    def failed(self, words: str, *, needs_login: bool = False) -> AgentError:
        """The words may be the JSON that its model's server answered with."""
        if needs_login or _BAD_KEY.search(words):
            # Never quoted: servers repeat the key here, whole or in part.
            return LoginNeeded(f"{self.name} needs you to log in. {self._login}, then try again.")
        words = error_message(words) or words
        return AgentError(
            f"{self.name} failed: {self._redactor.quote(words) or 'it gave no reason'}. Try again."
        )

    def _recognise(self, name: str) -> bool:
        name = name.rpartition("/")[2].lower()  # without an npm scope
        for preset in PRESETS:
            if name == preset.command[0]:
                self.preset = preset
                self.name, self._login = preset.label, f'Run "{preset.login}" in a terminal'
                return True
        return False

    def _it_said(self, error_output: str) -> str:
        # The frames of a traceback, and a usage text's options, are indented; the reason is not.
        lines = [line for line in self._redactor.redact(error_output).splitlines() if line[:1].strip()]
        words = self._redactor.quote("\n".join(lines[-QUOTED_LINES:]) or error_output)
        return f" It said: {words}." if words else ""


def _words(error: RequestError) -> str:
    words = str(error).removeprefix("Internal error").lstrip(": ")
    match error.data:
        case {"details": str(details)} | {"message": str(details)} | str(details) if details not in words:
            return f"{words}: {details}" if words else details
    return words
