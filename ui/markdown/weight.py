"""Estimates what a text costs to lay out. No Qt here."""

PART_WEIGHT = 64_000  # some twenty printed pages, which Qt still lays out afresh within a few frames
LINE_WEIGHT = 30  # a line or a table's cell costs as much as this many characters
CALLS_SHOWN = 25  # of a turn's, until the user asks for more
CALL_WEIGHT = 1500  # its row, and the widget for the text before it


def weight(text: str) -> int:
    return len(text) + LINE_WEIGHT * (text.count("\n") + text.count("|"))
