"""Putting our files into another program's folder, and taking them out."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from igtassist import files
from igtassist.errors import FileError


def write(folder: Path, contents: Mapping[str, bytes]) -> None:
    try:
        files.write_together({folder / name: data for name, data in contents.items()})
    except FileError as error:
        if isinstance(error.__cause__, PermissionError):
            remedy = "Run igtassist as an administrator, for this one step."
            raise FileError(folder.parent, "you may not write there.", remedy) from error
        raise


def remove(folders: Sequence[Path], names: Sequence[str]) -> list[Path]:
    """Returns the folders that had them. Files that are not ours stay."""
    found = [folder for folder in folders if (folder / names[0]).exists()]
    for folder in found:
        with files.explained(folder, "removed"):
            for name in names:
                (folder / name).unlink(missing_ok=True)
        with suppress(OSError):
            folder.rmdir()
    return found
