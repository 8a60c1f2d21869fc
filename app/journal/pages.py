"""Finds the rows in a damaged SQLite file, by "Database File Format" in SQLite's manual.

SQLite reaches a row from its table's root, so one bad byte there costs the whole table. Here each page is
read alone. The `sqlite3` program's `.recover` does the same, but Python's module lacks it.
"""

import struct
from collections.abc import Iterator
from contextlib import suppress

PAGE_BYTES = 4096  # SQLite's default, which Saywell leaves alone

ColumnValue = int | float | str | bytes | None

_PAGE_HEADER_BYTES = 8
_INTEGER_BYTES = (0, 1, 2, 3, 4, 6, 8)
# A longer row keeps only its start in its page, and the rest in a chain of others.
_MOST_IN_PAGE = PAGE_BYTES - 35
_LEAST_IN_PAGE = (PAGE_BYTES - 12) * 32 // 255 - 23
_LINK_BYTES = 4


def rows(image: bytes) -> Iterator[tuple[int, tuple[ColumnValue, ...]]]:
    """Each row with its rowid, of whichever table. No page's header is trusted, so some rows are noise."""
    for start in range(PAGE_BYTES, len(image), PAGE_BYTES):  # the first page holds the schema
        page = image[start : start + PAGE_BYTES]
        for cell in _cells(page):
            with suppress(IndexError, ValueError, struct.error):
                size, at = _varint(page, cell)
                rowid, at = _varint(page, at)
                yield rowid, _record(image, page[at:], size)


def _cells(page: bytes) -> Iterator[int]:
    """The offsets in its cell pointer array. The count may be damaged, so two bad ones in a row end it."""
    misses = 0
    for at in range(_PAGE_HEADER_BYTES, len(page), 2):
        cell = int.from_bytes(page[at : at + 2])
        if at < cell < len(page):
            misses = 0
            yield cell
        elif (misses := misses + 1) == 2:
            return


def _record(image: bytes, cell: bytes, size: int) -> tuple[ColumnValue, ...]:
    header_end, at = _varint(cell, 0)
    kinds = []
    while at < header_end:
        kind, at = _varint(cell, at)
        kinds.append(kind)
    if at + sum(map(_length, kinds)) != size or size > len(image):
        raise ValueError("not a row")
    payload, values = _payload(image, cell, size), []
    for kind in kinds:
        values.append(_value(kind, payload[at : at + _length(kind)]))
        at += _length(kind)
    return tuple(values)


def _payload(image: bytes, cell: bytes, size: int) -> bytes:
    """As much of the row as its chain of overflow pages still leads to."""
    if size <= _MOST_IN_PAGE:
        return cell[:size]
    in_page = _LEAST_IN_PAGE + (size - _LEAST_IN_PAGE) % (PAGE_BYTES - _LINK_BYTES)
    in_page = in_page if in_page <= _MOST_IN_PAGE else _LEAST_IN_PAGE
    payload, link = bytearray(cell[:in_page]), int.from_bytes(cell[in_page : in_page + _LINK_BYTES])
    while len(payload) < size and 0 < link < len(image) / PAGE_BYTES + 1:
        page = image[(link - 1) * PAGE_BYTES : link * PAGE_BYTES]
        payload += page[_LINK_BYTES:]
        link = int.from_bytes(page[:_LINK_BYTES]) if len(page) == PAGE_BYTES else 0
    return bytes(payload[:size])


def _varint(data: bytes, at: int) -> tuple[int, int]:
    """Its value, and where it ends. No number in a journal needs the ninth byte."""
    value = 0
    for end in range(at, at + 8):
        value = value << 7 | data[end] & 0x7F
        if data[end] < 0x80:
            return value, end + 1
    raise ValueError("too large")


def _length(kind: int) -> int:
    return _INTEGER_BYTES[kind] if kind < 7 else 8 if kind == 7 else max(0, kind - 12) // 2


def _value(kind: int, data: bytes) -> ColumnValue:
    if kind >= 12:
        return data.decode(errors="replace") if kind % 2 else data
    if kind == 7:
        return float(struct.unpack(">d", data)[0])
    return {0: None, 8: 0, 9: 1}.get(kind, int.from_bytes(data, signed=True))
