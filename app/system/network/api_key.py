"""An API key as it is sent to a server, and kept out of messages."""

from saywell.app.system.errors import AgentError, SaywellError
from saywell.app.system.text import quoted


class ApiKey:
    """`hint` says where the user keeps it, such as an environment variable. With no key, it is false."""

    def __init__(self, value: str | None, hint: str) -> None:
        self.value, self.hint = (value or "").strip(), hint

    def __bool__(self) -> bool:
        return bool(self.value)

    def headers(self, error: type[SaywellError] = AgentError) -> dict[str, str]:
        """Checked here, since the HTTP client's own refusal of a header would repeat the key."""
        if not (self.value.isascii() and self.value.isprintable()):
            raise error(f"The API key in {self.hint} holds stray characters. Copy it again.")
        return {"authorization": f"Bearer {self.value}"} if self else {}

    def quote(self, text: str | None) -> str:
        """The server's words for a message, without the key."""
        return quoted(text or "", self.value)

    def reason(self, text: str | None) -> str:
        """The same as the end of a sentence, or nothing."""
        return f": {words}" if (words := self.quote(text)) else ""

    @property
    def rejected(self) -> str:
        """What a server did that answered 401. Its own words are left out: they repeat parts of the key."""
        return f"{'rejected the' if self else 'needs an'} API key. Put a valid one in {self.hint}."
