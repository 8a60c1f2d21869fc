"""What the link tells the app."""

from typing import Protocol


class DeviceListener(Protocol):
    """Called from any thread. A message is empty once its trouble is over."""

    def microphone_trouble(self, message: str, *, unopened: bool) -> None:
        """`unopened` says that there is no stream. The link keeps trying while hearing is wanted."""

    def microphone_shared(self, shared: bool) -> None:
        """Another program records from the microphone that Saywell uses, or would use."""

    def speaker_trouble(self, message: str) -> None:
        """The chosen speaker is absent, and another stands in."""

    def speaker_lost(self) -> None:
        """The device that was playing has gone."""
