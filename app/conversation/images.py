"""An image that goes with a turn."""

from dataclasses import dataclass, field

MOST_IMAGES = 5  # in one turn


@dataclass(frozen=True, slots=True)
class TurnImage:
    media_type: str
    data: bytes = field(repr=False)  # sent, and never stored
    thumbnail: str = field(repr=False)  # a small JPEG in base64, which is shown and stored
