"""A file's text: decoding it, and changing it so that the rest encodes to the same bytes."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path

from igtassist import limits
from igtassist.errors import FormatError
from igtassist.messages import remedies

Replacement = tuple[int, int, str]  # a span of text, and what replaces it


def file_bytes(path: Path) -> bytes:
    if path.stat().st_size > limits.FILE_BYTES:
        raise FormatError(
            f"it is larger than the limit of {limits.FILE_BYTES // 2**20} MB. Split it into several files."
        )
    return path.read_bytes()


def codec_of(data: bytes) -> str:
    """A codec that keeps the BOM as a character, so that encoding again gives the same bytes."""
    order = "-be" if data.startswith((b"\xfe\xff", b"\0\0\xfe\xff")) else "-le"
    codec = json.detect_encoding(data)
    return {"utf-8-sig": "utf-8", "utf-16": codec + order, "utf-32": codec + order}.get(codec, codec)


def decode(data: bytes, encoding: str = "") -> tuple[str, str]:
    """The text, and its codec. `encoding` is for files that are not Unicode, so a mixed folder works."""
    codec = codec_of(data)
    if encoding and codec == "utf-8" and data.isascii():
        codec = encoding  # so that whatever is written into it is in its project's code page
    try:
        return data.decode(codec), codec
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        detail = f"line {line} is not {codec.upper()} (byte {data[error.start]:#04x})"
        if not encoding:
            raise FormatError(f"{detail}.", remedies.MEND_OR_NAME_ENCODING) from error
    try:
        return data.decode(encoding), encoding
    except UnicodeError as error:
        raise FormatError(f"{detail}, nor is the file in {encoding}.", remedies.MEND_OR_NAME_ENCODING) from error


def pieces_of(text: str, edits: Iterable[Replacement]) -> Iterator[str]:
    """The edited text. An insertion comes before a cut that starts at its place, and a cut swallows the edits in it."""
    done = 0
    for start, end, new in sorted(edits, key=lambda edit: (edit[0], edit[1] > edit[0], -edit[1])):
        if start >= done:
            yield from (text[done:start], new)
            done = end
    yield text[done:]


def edited(text: str, edits: Iterable[Replacement]) -> str:
    return "".join(pieces_of(text, edits))
