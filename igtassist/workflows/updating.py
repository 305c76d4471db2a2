"""What `convert` has made before, so that `--update` can pass over what has not changed."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

import msgspec

from igtassist import files
from igtassist.converters.losses import Loss
from igtassist.version import VERSION

Outputs = list[tuple[str, list[Loss]]]


def note_for(source: Path, output: Path, *settings: object) -> Path:
    """A file in the cache, whose name stands for all that decides what is written."""
    start = repr((VERSION, os.path.realpath(source), os.path.realpath(output), settings)).encode(errors="replace")
    with source.open("rb") as file:
        return (
            files.cache_folder()
            / "converted"
            / hashlib.file_digest(file, lambda: hashlib.sha256(start)).hexdigest()[:32]
        )


def made_before(note: Path) -> Outputs:
    """The outputs with their losses, if all are still there."""
    with suppress(OSError, msgspec.DecodeError):
        outputs = msgspec.json.decode(note.read_bytes(), type=Outputs)
        return outputs if all(Path(name).exists() for name, _ in outputs) else []
    return []


def remember(note: Path, outputs: Outputs) -> None:
    with suppress(OSError, UnicodeError):  # which only costs time
        files.private_folder("converted")
        note.write_bytes(msgspec.json.encode(outputs))
