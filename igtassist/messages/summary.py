"""What a piece of work came to. The terminal prints it line by line, and the app shows its files as a table."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from igtassist.messages.problems import Message


@dataclass
class FileResult:
    """What was done with one file."""

    path: Path
    done: str  # such as "filled 69 words."
    remarks: list[Message] = field(default_factory=list)
    made: dict[str, Path] = field(default_factory=dict)  # new files, by what each is


class Table(NamedTuple):
    """Figures, as they are to be shown."""

    headings: tuple[str, ...]
    rows: list[tuple[str, ...]]


@dataclass
class Summary:
    """Its parts are shown in this order."""

    opening: list[Message] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    files: list[FileResult] = field(default_factory=list)
    closing: list[Message] = field(default_factory=list)  # what to do next
