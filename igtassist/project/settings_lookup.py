"""Which settings hold for which files.

A settings file's general settings hold for all that is in and below its folder, unless a nearer file has general ones
too. Those in a table `for` belong to one file, or to one folder with the files directly in it. Only roles, lines and
the code page, which describe a folder's files, also reach the folders below.
"""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from igtassist.project.settings_file import FOLDER, NAME, SettingsFile

READING_SETTINGS = ("tier", "encoding", "lines")


class StoredSetting(NamedTuple):
    value: Any
    file: Path  # the settings file that has it
    owner: Path | None  # the file or folder that it was made for; None for a general one


def absolute(path: Path) -> Path:
    return Path(os.path.abspath(path))  # noqa: PTH100 (it takes out `..`, and follows no link)


class SettingsLookup:
    """Reads each folder's settings file once."""

    def __init__(self) -> None:
        self._files: dict[Path, SettingsFile | None] = {}

    def of_project(self, paths: Sequence[Path]) -> dict[str, StoredSetting]:
        """The general settings of the first path, and over them those that all the paths share."""
        if not paths:
            return {}
        found = self.general(paths[0])
        first, *others = map(self.made_for, paths)
        for name, setting in first.items():
            if all(name in other and other[name].value == setting.value for other in others):
                found[name] = setting
        return found

    def general(self, path: Path) -> dict[str, StoredSetting]:
        found: dict[str, StoredSetting] = {}
        for file in self._above(absolute(path)):
            found |= {name: StoredSetting(value, file.path, None) for name, value in file.general.items()}
        return found

    def made_for(self, path: Path) -> dict[str, StoredSetting]:
        """A file's own settings prevail over its folder's, and those over the ones from further up."""
        path = absolute(path)
        folder = path if os.path.isdir(path) else path.parent  # noqa: PTH112 (it never raises)
        found: dict[str, StoredSetting] = {}
        for file in reversed(list(self._above(path))):
            is_beside = file.path.parent == folder
            for name, value in file.made_for(FOLDER).items():
                if is_beside or name in READING_SETTINGS:
                    found[name] = StoredSetting(value, file.path, file.path.parent)
            if is_beside and path != folder:
                found |= {
                    name: StoredSetting(value, file.path, path) for name, value in file.made_for(path.name).items()
                }
        return found

    def _above(self, path: Path) -> Iterator[SettingsFile]:
        """The nearest first, up to the one with the general settings."""
        for folder in (path, *path.parents):
            if folder not in self._files:
                is_there = os.path.isfile(folder / NAME)  # noqa: PTH113 (it never raises)
                self._files[folder] = SettingsFile.read(folder / NAME) if is_there else None
            if file := self._files[folder]:
                yield file
                if file.is_general:
                    return
