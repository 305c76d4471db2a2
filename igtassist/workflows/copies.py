"""Copies that `-o` writes: whether one may be replaced, and writing it."""

import hashlib
import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from igtassist import files
from igtassist.converters.document import Fillable
from igtassist.errors import FileError, FormatError
from igtassist.messages import remedies
from igtassist.project import outputs, transaction
from igtassist.project.journal import Command, Journal
from igtassist.workflows import for_flex
from igtassist.workflows.saving import Saved


def occupied(copy: Path) -> FileError:
    detail = "it exists already, and may hold work that is nowhere else."
    return FileError(copy, detail, remedies.CHOOSE_OUTPUT_OR_OVERWRITE)


def check_replaceable(copy: Path, source: Path, original: Fillable) -> None:
    """A copy that is there already may be replaced only if nobody has worked in it."""
    with files.explained(copy, "read"):
        data = copy.read_bytes() if copy.exists() else original.data
    if data == original.data or receipt(source, copy).exists():
        return
    with suppress(FormatError):
        one, other = (its.apply(its.removals()) for its in (type(original)(data, original.as_read), original))
        if one == other:
            return
    raise occupied(copy)


def receipt(source: Path, copy: Path) -> Path:
    """A mark in the cache, by which a copy is still known as untouched after its source has changed."""
    with files.explained(copy, "read"), copy.open("rb") as file:
        digest = hashlib.file_digest(file, lambda: hashlib.sha256(os.fsencode(source.resolve())))
    return files.cache_folder() / "copies" / digest.hexdigest()[:32]


def give_receipt(source: Path, copy: Path) -> None:
    with suppress(OSError):
        files.private_folder("copies")
        receipt(source, copy).touch()
    outputs.remember(source, copy)


def save_copy(copy: Path, source: Path, new: Fillable, command: Command) -> Saved:
    saved = Saved(copy)
    with files.explained(copy, "written"):
        old = copy.read_bytes() if copy.exists() else None
    if old is None:
        files.write_together({copy: new.data}, made_from=source)
    elif old != new.data:
        saved.backup = transaction.commit(copy, old, new.data, Journal(copy).begin(command))
    give_receipt(source, copy)
    return replace(saved, notes=for_flex.keep_notes(copy, new))
