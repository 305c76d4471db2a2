"""What has been done to a file, so that it can be undone, and so that a person's decisions outlast a stale save.

Each change is one file of compressed JSON in a folder `NAME.journal` among the backups or, where that cannot be
written, in the cache. It holds words of the text, so it is as private as the file itself.
"""

import gzip
import hashlib
import os
import secrets
import time
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple, TypeVar

import msgspec
from msgspec import Struct

from igtassist import files, limits
from igtassist.converters.document import Fillable, ReadOptions, Template
from igtassist.converters.flex.project.new_morphemes import EntryChoice
from igtassist.errors import FileError
from igtassist.igt import language_tags
from igtassist.igt.edits import Edit, net
from igtassist.igt.model import Place
from igtassist.igt.orthography import Orthography
from igtassist.igt.rewording import Rewording, changed_places
from igtassist.project import replacing
from igtassist.project.places import Outline, outlines

Decoded = TypeVar("Decoded", bound=Struct)
VERSION = 1
OPEN_SECONDS = 14 * 24 * 3600  # for which a decision comes back, from when its file was first seen to hold it
_OPEN, _CLOSED = ".open", ".closed"
_LARGEST = 10 * limits.FILE_BYTES


class Action(StrEnum):
    SUGGEST = "suggest"
    ACCEPT = "accept"
    REJECT = "reject"
    REVIEW = "review"
    CORRECT = "correct"
    REPLACE = "replace"
    FIX = "fix"  # of inconsistencies
    MERGE = "merge"  # of analyses from another file
    ADD_ENTRIES = "add-entries"  # to a dictionary
    RESTORE = "restore"  # putting back decisions that the file had lost

    @property
    def is_deciding(self) -> bool:
        """Whether its edits are a person's decisions. A command can simply be run again."""
        return self in (Action.REVIEW, Action.CORRECT)


class Command(NamedTuple):
    """One run of a command, or one review. `undo` takes back its changes together, across files."""

    action: Action
    id: str

    @classmethod
    def start(cls, action: Action) -> "Command":
        return cls(action, secrets.token_hex(4))


class Reading(Struct, frozen=True):
    """How a file was read. Edits name words and lines, and so mean something only in that reading."""

    encoding: str = ""
    gloss_language: str = ""
    roles: dict[str, str] = {}
    orthography: Orthography = Orthography()
    templates: list[tuple[str, str, Template]] = []  # for the tiers that edits may have to make

    @classmethod
    def of(cls, document: Fillable) -> "Reading":
        options = document.as_read
        templates = [(*key, template) for key, template in options.templates.items()]
        return cls(options.encoding, options.gloss_language, dict(options.pinned), options.orthography, templates)

    def applied_to(self, options: ReadOptions) -> ReadOptions:
        return replace(
            options,
            encoding=self.encoding,
            gloss_language=self.gloss_language,
            tiers=(),
            pinned=self.roles,
            orthography=self.orthography,
            templates={(format, line): template for format, line, template in self.templates},
        )

    def suits(self, document: Fillable) -> bool:
        """Whether a document has been read in this way."""
        now = document.as_read
        return (
            language_tags.agree(self.gloss_language, now.gloss_language)
            and all(now.pinned.get(name, role) == role for name, role in self.roles.items())
            and self.orthography | now.orthography == now.orthography
        )


class BackupReview(Struct):
    """What a sitting on a FLEx backup keeps besides its edits. That file never changes: see `flex_reviews.py`."""

    project: str  # its guid
    output: bytes  # the new backup's path, or its name if the two are in one folder
    follows: list[int] = []  # the numbers of the earlier sittings whose work it has taken over
    overruled: list[str] = []  # analyses that were rejected in this backup, and have been confirmed all the same
    entries: list[EntryChoice] = []  # in the order in which they were made

    @classmethod
    def of(cls, project: str, backup: Path, output: Path, follows: list[int]) -> "BackupReview":
        is_beside = output.resolve().parent == backup.resolve().parent
        return cls(project, os.fsencode(output.resolve().name if is_beside else output.resolve()), follows)

    def output_for(self, backup: Path) -> Path:
        return backup.resolve().parent / os.fsdecode(self.output)


class Change(Struct, kw_only=True):
    """What one command did to one file. A review begins another whenever it has to read the file again."""

    version: int = VERSION
    number: int  # the later, the higher, also across files
    command: Command
    file: bytes = b""  # its path, in a change that is kept in the cache
    edits: list[Edit] = []  # in the order in which they were made
    rewordings: list[Rewording] = []  # likewise. They come first: the edits and `text` have the words that they leave
    is_whole: bool = False  # the file was replaced as a whole, and there are no edits
    reading: Reading = Reading()
    text: list[Outline] = []  # by which the edits' words are found again
    held_since: float = 0.0  # when the file was first seen to hold the edits; 0 if it has not been yet
    backup: str = ""  # the name of the backup that was made before it
    backup_digest: str = ""
    result_digest: str = ""  # of the file as this change left it
    worked_on: float = 0.0  # if this change is no person's decision: when a person had last saved the file
    side_file: str = ""  # the name of a file that was made beside it, for FLEx to import
    told: list[Place] = []  # conflicts that the user has been shown
    withdrawn: list[Place] = []  # words whose edits are no longer to come back
    amends: list[Place] = []  # of a command: where it has changed open decisions, and so comes back with them
    renamed: list[str] = []  # the parts of the `Renaming` that the project's settings were given
    backup_review: BackupReview | None = None

    @property
    def size(self) -> int:
        return len(changed_places(self.edits, self.rewordings))

    @property
    def decisions(self) -> list[Edit]:
        """The edits that can come back."""
        if self.command.action.is_deciding:
            return self.edits
        amended = set(self.amends)
        return [edit for edit in self.edits if edit.place in amended] if amended else []

    def held(self, content: bytes | Path) -> None:
        """Note the version of the file that has it."""
        self.result_digest, self.held_since = digest(content), time.time()

    @property
    def is_open(self) -> bool:
        """Whether its edits come back if the file loses them."""
        is_recent = not self.held_since or time.time() - self.held_since < OPEN_SECONDS
        has_decisions = self.command.action.is_deciding and bool(self.edits or self.rewordings)
        return (has_decisions or bool(self.amends)) and is_recent

    @property
    def is_void(self) -> bool:
        """Whether all of it has been taken back."""
        has_entries = bool(self.backup_review and self.backup_review.entries)
        return self.command.action.is_deciding and not (net(self.edits) or self.rewordings or has_entries)


def digest(content: bytes | Path) -> str:
    if isinstance(content, bytes):
        return hashlib.sha256(content).hexdigest()
    with content.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


class _Version(Struct):
    version: int


class _Dates(Struct):
    """As much of a `Change` as tells how old a file's glosses are."""

    result_digest: str = ""
    worked_on: float = 0.0


class Journal:
    """The changes of one file."""

    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        self.beside = self.path.parent / replacing.BACKUPS / f"{self.path.name}.journal"
        self.in_cache = files.cache_folder() / "journals" / hashlib.sha256(os.fsencode(self.path)).hexdigest()[:32]

    def begin(self, command: Command, document: Fillable | None = None) -> Change:
        """A change with no edits yet. Without a document, the file is to be replaced as a whole."""
        # It comes after all others, even if a colleague's clock was ahead of ours.
        number = max(time.time_ns() // 1000, max(self._files(), default=0) + 1)
        if not document:
            return Change(number=number, command=command, is_whole=True)
        return Change(number=number, command=command, reading=Reading.of(document), text=outlines(document.sentences))

    def _files(self) -> dict[int, Path]:
        """By number. A change is in both folders if the one beside the file could not always be written."""
        found = []
        for path in (*_parts(self.beside), *_parts(self.in_cache)):
            with suppress(FileNotFoundError):  # another igtassist has just closed it
                found.append((path.stat().st_mtime_ns, path))
        return {int(path.stem): path for _, path in sorted(found) if path.stem.isdecimal()}

    def open_changes(self) -> list[Change]:
        """The oldest first. Some may have grown too old since they were last written."""
        return [_read(path) for _, path in sorted(self._files().items()) if path.suffix == _OPEN]

    def history(self) -> Iterator[Change]:
        """The latest first."""
        return (_read(path) for _, path in sorted(self._files().items(), reverse=True))

    def last_worked_on(self) -> float:
        """When the file was last saved, other than by a command of ours that made no decisions."""
        for _, path in sorted(self._files().items())[-1:]:
            with suppress(FileError):
                latest = _decoded(path, _Dates)
                if latest.worked_on and latest.result_digest == digest(self.path):
                    return latest.worked_on
        return self.path.stat().st_mtime

    def backup_of(self, change: Change) -> Path | None:
        """None if it has been deleted or changed since."""
        backup = self.beside.parent / Path(change.backup).name
        return backup if backup.is_file() and digest(backup) == change.backup_digest else None

    def write(self, change: Change) -> None:
        """Once this returns, the change is on disk."""
        name = f"{change.number}{_OPEN if change.is_open else _CLOSED}"
        try:
            with files.explained(self.beside, "written"):
                replacing.make_folder(self.beside.parent)
                replacing.make_folder(self.beside)
            files.write_together(
                {self.beside / name: _packed(change)}, made_from=self.path if self.path.exists() else None
            )
            self.remove(change, but=self.beside / name)
        except FileError:
            with files.explained(self.in_cache, "written"):
                files.private_folder("journals")
            named = msgspec.structs.replace(change, file=os.fsencode(self.path))
            files.write_together({self.in_cache / name: _packed(named)})
            with suppress(FileError):  # the newer of the two counts
                self.remove(change, but=self.in_cache / name)

    def update(self, change: Change) -> None:
        """Write a change that was read earlier, unless its own review has added to it since, or it has been undone."""
        path = self._files().get(change.number)
        stored = _read(path) if path else None
        if stored and (len(stored.edits), len(stored.rewordings)) == (len(change.edits), len(change.rewordings)):
            self.write(change)

    def remove(self, change: Change, but: Path | None = None) -> None:
        for folder in (self.beside, self.in_cache):
            for path in (folder / f"{change.number}{suffix}" for suffix in (_OPEN, _CLOSED)):
                if path != but and os.path.lexists(path):
                    with files.explained(path, "removed"):
                        path.unlink()
            with suppress(OSError):
                folder.rmdir()  # if it is empty


def _parts(folder: Path) -> list[Path]:
    return [path for path in folder.glob("*") if path.suffix in (_OPEN, _CLOSED)]


def latest_in(folder: Path) -> Change | None:
    paths = _parts(folder)
    return _read(max(paths)) if paths else None


def _packed(change: Change) -> bytes:
    return gzip.compress(msgspec.json.encode(change), compresslevel=1, mtime=0)


def _read(path: Path) -> Change:
    return _decoded(path, Change)


def _decoded(path: Path, kind: type[Decoded]) -> Decoded:
    with files.explained(path, "read"):
        packed = path.read_bytes()
    try:
        data = zlib.decompressobj(wbits=31).decompress(packed, _LARGEST)
        if msgspec.json.decode(data, type=_Version).version > VERSION:
            raise FileError(path, "this journal was written by a newer igtassist.", "Upgrade igtassist.")
        return msgspec.json.decode(data, type=kind)
    except (zlib.error, msgspec.DecodeError) as error:
        raise FileError(path, "this part of a journal is damaged.", "Delete it to go on without it.") from error
