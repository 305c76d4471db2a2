"""The order of the rows in a CLDF table of examples."""

import re

from igtassist.converters.tables.cldf_dataset import CldfColumn, Record


def in_order(records: list[Record], text_column: CldfColumn | None) -> list[Record]:
    """Text by text, and in each by position if every row has one of its own."""
    by_text: dict[str, list[Record]] = {"": []}  # those of no text come first, or they would continue another
    for record in records:
        by_text.setdefault(record.value(text_column) if text_column else "", []).append(record)
    ordered = []
    for own in by_text.values():
        by_position = {_position(record): record for record in own}
        is_numbered = len(by_position) == len(own) and all(by_position)
        ordered += [by_position[position] for position in sorted(by_position)] if is_numbered else own
    return ordered


def _position(record: Record) -> tuple[tuple[int, str], ...]:
    """In an order in which 9 comes before 10."""
    pieces = re.findall(r"\d+|[^\W\d]+", record["position"])
    return tuple((len(piece) if piece.isdecimal() else 0, piece) for piece in pieces)
