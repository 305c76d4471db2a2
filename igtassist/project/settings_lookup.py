"""Which settings hold for which files.

A settings file's general settings hold for all that is in and below its folder, unless a nearer file has general ones
too. Those in a table `for` belong to one file, or to one folder with the files directly in it.
"""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from igtassist.files import absolute, folder_of
from igtassist.project.settings_file import FOLDER, NAME, SettingsFile


class StoredSetting(NamedTuple):
    value: Any
    file: Path  # the settings file that has it
    owner: Path | None  # the file or folder that it was made for; None for a general one


StoredSettings = dict[str, StoredSetting]  # by name


def _shared(first: StoredSettings, *others: StoredSettings) -> StoredSettings:
    return {
        name: setting
        for name, setting in first.items()
        if all(name in other and other[name].value == setting.value for other in others)
    }


class SettingsLookup:
    """Reads each folder's settings file once."""

    def __init__(self) -> None:
        self._files: dict[Path, SettingsFile | None] = {}

    def of_project(self, paths: Sequence[Path]) -> StoredSettings:
        """The general settings of the first path and, over them, those that all the paths or their folders share."""
        if not paths:
            return {}
        of_folders = _shared(*(self.made_for(folder_of(path)) for path in paths))
        return self.general(paths[0]) | of_folders | _shared(*map(self.made_for, paths))

    def general(self, path: Path) -> StoredSettings:
        folder = folder_of(path)
        for file in filter(None, map(self._file_in, (folder, *folder.parents))):
            if file.is_general:
                return {name: StoredSetting(value, file.path, None) for name, value in file.general.items()}
        return {}

    def made_for(self, path: Path) -> StoredSettings:
        """A file's own settings prevail over those of the folder that it lies in."""
        path, folder = absolute(path), folder_of(path)
        file = self._file_in(folder)
        if not file:
            return {}
        found = {name: StoredSetting(value, file.path, folder) for name, value in file.made_for(FOLDER).items()}
        if path != folder:
            found |= {name: StoredSetting(value, file.path, path) for name, value in file.made_for(path.name).items()}
        return found

    def list_of(self, owner: Path, name: str) -> list[Any]:
        """A list that was made for just this file or folder."""
        owner, folder = absolute(owner), folder_of(owner)
        file = self._file_in(folder)
        return list(file.made_for(FOLDER if owner == folder else owner.name).get(name, ())) if file else []

    def lists_for(self, paths: Iterable[Path], name: str) -> list[list[Any]]:
        """The lists of these files and of all folders above them, for a setting that holds however a file is opened."""
        found: dict[Path, list[Any]] = {}
        for path in map(absolute, paths):
            if general := self.general(path).get(name):
                found[general.file] = general.value
            found |= {
                owner: self.list_of(owner, name) for owner in (*reversed(path.parents), path) if owner not in found
            }
        return list(found.values())

    def _file_in(self, folder: Path) -> SettingsFile | None:
        if folder not in self._files:
            is_there = os.path.isfile(folder / NAME)  # noqa: PTH113 (it never raises)
            self._files[folder] = SettingsFile.read(folder / NAME) if is_there else None
        return self._files[folder]
