"""The bytes of a project, whether they stand alone or in a backup's zip."""

import hashlib
import posixpath
import re
import shutil
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from lxml import etree

from igtassist import limits
from igtassist.converters.xml_text import broken
from igtassist.errors import FormatError

WRITING_SYSTEMS = "WritingSystemStore"  # the folder beside a project
_CHUNK = 2**22
# A comment or a processing instruction, which may go on past the end of what has been read.
_REMARK = re.compile(rb"<(?:!--.*?(?:-->|\Z)|\?.*?(?:\?>|\Z))", re.DOTALL)
_NEW_BACKUP = "Make a new one in FLEx."


def _check_size(size: int) -> None:
    if size > limits.PROJECT_BYTES:
        detail = f"the project is larger than the limit of {limits.PROJECT_BYTES // 2**30} GB."
        raise FormatError(detail, "Export its texts as FLExText.")


def is_backup(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(2) == b"PK"


@contextmanager
def _unpacked(path: Path) -> Iterator[tuple[zipfile.ZipFile, zipfile.ZipInfo]]:
    try:
        with zipfile.ZipFile(path) as backup:
            projects = (info for info in backup.infolist() if info.filename.lower().endswith(".fwdata"))
            member = min(projects, key=lambda info: info.filename.count("/"), default=None)
            if member is None:
                raise FormatError("it holds no .fwdata project, so it is not a FLEx backup.")
            _check_size(member.file_size)
            yield backup, member
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise FormatError(f"the backup is damaged or cut short ({error}).", _NEW_BACKUP) from error


@contextmanager
def opened(path: Path) -> Iterator[IO[bytes]]:
    if is_backup(path):
        with _unpacked(path) as (backup, member), backup.open(member) as source:
            yield source
    else:
        _check_size(path.stat().st_size)
        with path.open("rb") as source:
            yield source


def writing_system(path: Path, tag: str) -> bytes:
    """A writing system's LDML file, which is empty if the project came without it."""
    name = f"{WRITING_SYSTEMS}/{Path(tag).name}.ldml"
    if not is_backup(path):
        return _content(path.parent / name)
    with _unpacked(path) as (backup, member):
        return _content(zipfile.Path(backup, posixpath.join(posixpath.dirname(member.filename), name)))


def _content(path: Path | zipfile.Path) -> bytes:
    if not path.is_file():
        return b""
    with path.open("rb") as file:
        return file.read(limits.FILE_BYTES)


def masked(piece: bytes) -> bytes:
    """For searching: the same bytes with comments and processing instructions blotted out, as they may hold tags."""
    return _REMARK.sub(lambda remark: b"#" * len(remark[0]), piece)


def pieces(source: IO[bytes]) -> Iterator[bytes]:
    """A project in pieces that hold whole objects."""
    rest = b""
    while chunk := source.read(_CHUNK):
        data = rest + chunk
        last_start = max(masked(data).rfind(b"<rt "), 0)
        yield data[:last_start]
        rest = data[last_start:]
    yield rest


def well_formed(pieces: Iterable[bytes]) -> Iterator[bytes]:
    """The same pieces, which are checked on the way."""
    parser = etree.XMLParser(target=_Nothing(), resolve_entities=False, no_network=True)  # type: ignore[arg-type]
    try:
        for piece in pieces:
            parser.feed(piece)
            yield piece
        parser.close()
    except etree.XMLSyntaxError as error:
        raise FormatError(broken(error)) from error


class _Nothing:
    """A parser's target that builds no tree."""

    def close(self) -> None:
        pass


def other_members(path: Path) -> list[tuple[str, bytes]]:
    """The names of a backup's members, each with a digest of its content. The project counts as empty."""
    members = []
    with _unpacked(path) as (backup, project):
        for info in backup.infolist():
            digest = hashlib.sha256()
            with backup.open(info) as member:
                while info is not project and (chunk := member.read(_CHUNK)):
                    digest.update(chunk)
            members.append((info.filename, digest.digest()))
    return members


def rewrite(path: Path, target: IO[bytes], change: Callable[[Iterable[bytes]], Iterable[bytes]]) -> None:
    """Copy a backup, with its project changed. `target` must be seekable, or FLEx cannot restore the result."""
    with _unpacked(path) as (old, project), zipfile.ZipFile(target, "w") as new:
        new.comment = old.comment
        for info in old.infolist():
            own = zipfile.ZipInfo(info.filename, info.date_time)
            own.compress_type, own.external_attr, own.create_system = (
                info.compress_type,
                info.external_attr,
                info.create_system,
            )
            own.file_size = info.file_size  # by which zipfile knows whether it needs Zip64
            with old.open(info) as source, new.open(own, "w") as copy:
                if info is project:
                    copy.writelines(change(pieces(source)))
                else:
                    shutil.copyfileobj(source, copy)
