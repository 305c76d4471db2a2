"""Choosing files. The page can name only paths that it has been offered: folders, and files of kinds that we read."""

import os
import string
from pathlib import Path
from typing import NamedTuple

import platformdirs

from igtassist import files
from igtassist.converters.registry import FORMATS
from igtassist.project.replacing import BACKUPS

_TEXTS = {suffix for row in FORMATS.values() if row.read for suffix in row.suffixes} | {".xml", ".db"}
SUFFIXES = {
    "texts": _TEXTS,
    "glossed": _TEXTS - {".eaf"},
    "dictionary": (_TEXTS | {".lift", ".eafl", ".dic", ".lex", ".mdf"}) - {".eaf", ".flextext"},
    "folder": set(),
}
_LISTED = 3000


class NotOfferedError(Exception):
    """No page of ours asks for this."""


class Listing(NamedTuple):
    folder: Path
    parent: Path | None
    folders: list[Path]
    files: list[Path]
    left_out: int  # past the limit


def places() -> list[Path]:
    """Where people keep their work: their own folders, and drives."""
    own = (platformdirs.user_documents_path(), platformdirs.user_desktop_path(), platformdirs.user_downloads_path())
    drives = [Path(f"{letter}:\\") for letter in string.ascii_uppercase] if os.name == "nt" else []
    return list(filter(os.path.isdir, dict.fromkeys([*own, Path.home(), *drives, Path("/Volumes"), Path("/media")])))


class Offers:
    def __init__(self) -> None:
        self._paths: dict[str, Path] = {}
        self._names: dict[Path, str] = {}

    def offer(self, path: Path) -> str:
        """The page gets a number, since a file's name need not survive JSON."""
        name = self._names.setdefault(path, str(len(self._names)))
        self._paths[name] = path
        return name

    def taken(self, name: str) -> Path:
        if name not in self._paths:
            raise NotOfferedError(name)
        return self._paths[name]


def listing(folder: Path, kind: str) -> Listing:
    with files.explained(folder, "opened"), os.scandir(folder) as entries:
        visible = [e for e in entries if e.name[0] not in ".$~" and e.name != BACKUPS]
    visible.sort(key=lambda entry: entry.name.casefold())
    folders = [Path(entry) for entry in visible if os.path.isdir(entry)]  # noqa: PTH112 (it never raises)
    named = (Path(entry) for entry in visible if Path(entry).suffix.lower() in SUFFIXES[kind])
    found = [
        path
        for path in filter(os.path.isfile, named)
        if not path.name.endswith((".notes.flextext", ".import.flextext"))
    ]
    left_out = max(len(folders) - _LISTED, 0) + max(len(found) - _LISTED, 0)
    return Listing(
        folder, folder.parent if folder.parent != folder else None, folders[:_LISTED], found[:_LISTED], left_out
    )
