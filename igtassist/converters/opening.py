"""Opening a file by what it holds."""

import re
from pathlib import Path

from igtassist import limits
from igtassist.collector import paused_collector
from igtassist.converters.document import Document, ReadOptions
from igtassist.converters.encoding import codec_of
from igtassist.converters.registry import FORMATS, Format, Start
from igtassist.errors import DictionaryError, FormatError, NotATextError
from igtassist.igt.model import Lexicon

NOT_A_TEXT = "it is not FLExText, EAF, Toolbox, backslash, a spreadsheet or igtassist JSON, nor a FLEx backup."
_ROOT = re.compile(r"\s*(?:<\?.*?\?>\s*|<!--.*?-->\s*|<!DOCTYPE[^\[>]*(?:\[.*?\]\s*)?>\s*)*+<([\w:]+)", re.DOTALL)


def _start(path: Path) -> Start:
    with path.open("rb") as file:
        data = file.read(2**16)
    text = data.decode(codec_of(data), "replace").lstrip("\ufeff")
    return Start(path.suffix.lower(), text, match[1] if (match := _ROOT.match(text)) else "")


def _recognised(start: Start, *, named: bool) -> Format | None:
    rows = (row for row in FORMATS.values() if named or not row.named_only)
    return next((row for row in rows if row.recognise and row.recognise(start)), None)


def file_bytes(path: Path) -> bytes:
    if path.stat().st_size > limits.FILE_BYTES:
        raise FormatError(
            f"it is larger than the limit of {limits.FILE_BYTES // 2**20} MB. Split it into several files."
        )
    return path.read_bytes()


def format_of(path: Path, *, named: bool = True) -> Format:
    """A file's format, by how it begins."""
    start = _start(path)
    found = _recognised(start, named=named)
    has_own_suffix = any(row.own_suffixes and start.suffix in row.suffixes for row in FORMATS.values())
    if found and (found.own_suffixes or not has_own_suffix):
        return found
    if has_own_suffix:
        cause = (
            f"it does not hold what a {start.suffix} file should, or it is cut short."
            if start.text.strip()
            else "it is empty."
        )
        raise FormatError(cause, "Restore it from a backup, or export it again.")
    if "\0" in start.text and re.match(r"\s*\\\w+\s", start.text):
        raise FormatError("it holds zero bytes, so it is damaged.", "Restore it from a backup.")
    raise NotATextError(NOT_A_TEXT if start.text.strip() else "it is empty.")


def read_document(path: Path, options: ReadOptions, *, named: bool = True) -> Document:
    row = format_of(path, named=named)
    if not row.read:
        raise DictionaryError
    try:
        with paused_collector():
            document: Document = row.reader(path if row.streamed else file_bytes(path), options)
    except FormatError as error:
        if named or not row.lexicon or isinstance(error, NotATextError):
            raise
        # A spreadsheet that lies in a folder may hold anything.
        raise NotATextError(error.detail, error.remedy, error.place) from error
    return document


def read_lexicon(path: Path, options: ReadOptions) -> Lexicon:
    start = _start(path)
    row = _recognised(start, named=False)
    if row and row.streamed:
        return read_document(path, options).lexicon
    if (row and not row.lexicon) or (not row and (start.root or start.text.startswith("PK") or "\0" in start.text)):
        remedy = "Pass LIFT, a Toolbox dictionary, an ELAN lexicon, a spreadsheet or a FLEx backup."
        raise FormatError("it is not a lexicon.", remedy)
    with paused_collector():
        lexicon: Lexicon = (row or FORMATS["csv"]).lexicon_reader(file_bytes(path), options)
    return lexicon
