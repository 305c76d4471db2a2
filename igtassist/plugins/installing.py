"""Putting our files into another program's folder, and taking them out."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from igtassist import files
from igtassist.errors import FileError
from igtassist.project import recent

_INSTALLED = "plugins"


def write(folder: Path, contents: Mapping[str, bytes]) -> None:
    try:
        files.write_together({folder / name: data for name, data in contents.items()})
    except FileError as error:
        if isinstance(error.__cause__, PermissionError):
            remedy = "Run igtassist as an administrator, for this one step."
            raise FileError(folder.parent, "you may not write there.", remedy) from error
        raise
    recent.remember(_INSTALLED, [folder])


def installed_before() -> list[Path]:
    """The folders that we have written to, which need not be in the usual places."""
    return [folder for folders in recent.recalled(_INSTALLED) for folder in folders]


def remove(folders: Sequence[Path], names: Sequence[str]) -> list[Path]:
    """Returns the folders that had them. Files that are not ours stay."""
    found = [folder for folder in dict.fromkeys(folders) if (folder / names[0]).exists()]
    for folder in found:
        with files.explained(folder, "removed"):
            for name in names:
                (folder / name).unlink(missing_ok=True)
        with suppress(OSError):
            folder.rmdir()
    return found
