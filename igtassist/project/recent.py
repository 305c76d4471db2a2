"""What the user has worked on lately, so that it need not be chosen again."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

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


class Bookmark(NamedTuple):
    """The word at which a review was left."""

    file: str  # its whole path, since two folders may hold files of one name
    sentence: int
    word: int


def _place_name(paths: list[Path]) -> str:
    return "place-" + hashlib.sha256(b"\0".join(map(os.fsencode, paths))).hexdigest()[:16]


def place_in(paths: list[Path]) -> Bookmark | None:
    """Where the review of these files was left."""
    with suppress(OSError, msgspec.DecodeError):
        return msgspec.json.decode((files.cache_folder() / "recent" / _place_name(paths)).read_bytes(), type=Bookmark)
    return None


def keep_place(paths: list[Path], bookmark: Bookmark | None) -> None:
    with suppress(OSError, UnicodeError):
        if bookmark and bookmark != place_in(paths):
            (files.private_folder("recent") / _place_name(paths)).write_bytes(msgspec.json.encode(bookmark))
