"""A text that grows by many small pieces, each of which would copy the whole of a str."""

from dataclasses import dataclass

BLOCK_CHARS = 16_384  # copying one takes about a microsecond, and the longest reply is a thousand of them


@dataclass(frozen=True, slots=True)
class Rope:
    """Immutable. A longer one shares the blocks of the one that it grew from, so they compare at once."""

    blocks: tuple[str, ...] = ()  # each of exactly BLOCK_CHARS
    tail: str = ""

    def __len__(self) -> int:
        return len(self.blocks) * BLOCK_CHARS + len(self.tail)

    def __str__(self) -> str:
        return self.after(0)

    def __add__(self, text: str) -> "Rope":
        tail = self.tail + text
        full = len(tail) - len(tail) % BLOCK_CHARS
        blocks = tuple(tail[start : start + BLOCK_CHARS] for start in range(0, full, BLOCK_CHARS))
        return Rope(self.blocks + blocks, tail[full:])

    def after(self, offset: int) -> str:
        block, within = divmod(offset, BLOCK_CHARS)
        return "".join((*self.blocks, self.tail)[block:])[within:]

    def before(self, offset: int) -> "Rope":
        block, within = divmod(offset, BLOCK_CHARS)
        return Rope(self.blocks[:block], (*self.blocks, self.tail)[block][:within])

    def startswith(self, other: "Rope") -> bool:
        count = len(other.blocks)
        following = self.blocks[count] if count < len(self.blocks) else self.tail
        return self.blocks[:count] == other.blocks and following.startswith(other.tail)
