"""What `convert` has made before, so that `--update` can pass over what has not changed."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from igtassist import files
from igtassist.converters.losses import Loss
from igtassist.project import journal
from igtassist.version import VERSION

Outputs = list[tuple[str, list[Loss]]]


class _Note(msgspec.Struct):
    """What one conversion wrote."""

    outputs: Outputs
    digests: dict[str, str]  # of each file, by its path; an output may be a folder of several


def _digest(path: Path) -> str:
    """Of a file's bytes, or "" if there is no such file."""
    return journal.digest(path) if path.is_file() else ""


def note_for(sources: Sequence[Path], places: Sequence[Path], *settings: object) -> Path:
    """A file in the cache, whose name stands for all that decides what is written, and to which `places`."""
    contents = [(os.path.realpath(source), _digest(source)) for source in sources]
    description = repr((VERSION, contents, list(map(os.path.realpath, places)), settings))
    name = journal.digest(description.encode(errors="replace"))[:32]
    return files.cache_folder() / "converted" / name


def made_before(note: Path) -> Outputs:
    """The outputs with their losses, if each of their files still has the bytes that were written."""
    with suppress(OSError, msgspec.DecodeError):
        made = msgspec.json.decode(note.read_bytes(), type=_Note)
        if all(_digest(Path(name)) == digest for name, digest in made.digests.items()):
            return made.outputs
    return []


def remember(note: Path, outputs: Outputs, contents: Mapping[Path, bytes]) -> None:
    digests = {str(path.absolute()): journal.digest(data) for path, data in contents.items()}
    with suppress(OSError, UnicodeError):  # which only costs time
        files.private_folder("converted")
        note.write_bytes(msgspec.json.encode(_Note(outputs, digests)))
