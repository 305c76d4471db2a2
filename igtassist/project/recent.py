"""What the user has worked on lately, so that it need not be chosen again."""

import os
from contextlib import suppress
from pathlib import Path

import msgspec

from igtassist import files
from igtassist.errors import FileError

_KEPT = 10


def recalled(kind: str) -> list[list[Path]]:
    """The latest first, without what has since been moved."""
    with suppress(OSError, msgspec.DecodeError):
        stored = msgspec.json.decode((files.cache_folder() / "recent" / kind).read_bytes(), type=list[list[str]])
        return [list(map(Path, names)) for names in stored if all(map(os.path.exists, names))]
    return []


def remember(kind: str, paths: list[Path]) -> None:
    paths = [path.absolute() for path in paths]
    known = [paths, *(other for other in recalled(kind) if other != paths)][:_KEPT]
    with suppress(OSError, FileError, UnicodeError):  # which only costs the user a few clicks
        data = msgspec.json.encode([list(map(str, own)) for own in known])
        files.write_together({files.private_folder("recent") / kind: data})
