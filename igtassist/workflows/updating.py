"""What `convert` has made before, so that `--update` can pass over what has not changed."""

import hashlib
import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from igtassist import files
from igtassist.converters.losses import Loss
from igtassist.version import VERSION

Outputs = list[tuple[str, list[Loss]]]


class _Note(msgspec.Struct):
    """What one conversion wrote."""

    outputs: Outputs
    digests: dict[str, str]  # of each file, by its path; an output may be a folder of several


def _digest(path: Path) -> str:
    """Of a file's bytes, or "" if there is no such file."""
    if not path.is_file():
        return ""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def note_for(sources: Sequence[Path], places: Sequence[Path], *settings: object) -> Path:
    """A file in the cache, whose name stands for all that decides what is written, and to which `places`."""
    contents = [(os.path.realpath(source), _digest(source)) for source in sources]
    description = repr((VERSION, contents, list(map(os.path.realpath, places)), settings))
    name = hashlib.sha256(description.encode(errors="replace")).hexdigest()[:32]
    return files.cache_folder() / "converted" / name


def made_before(note: Path) -> Outputs:
    """The outputs with their losses, if each of their files still has the bytes that were written."""
    with suppress(OSError, msgspec.DecodeError):
        made = msgspec.json.decode(note.read_bytes(), type=_Note)
        if all(_digest(Path(name)) == digest for name, digest in made.digests.items()):
            return made.outputs
    return []


def remember(note: Path, outputs: Outputs, contents: Mapping[Path, bytes]) -> None:
    digests = {str(path.absolute()): hashlib.sha256(data).hexdigest() for path, data in contents.items()}
    with suppress(OSError, UnicodeError):  # which only costs time
        files.private_folder("converted")
        note.write_bytes(msgspec.json.encode(_Note(outputs, digests)))
