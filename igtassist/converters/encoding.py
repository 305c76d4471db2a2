"""Text files in any Unicode encoding."""

import json

from igtassist.errors import FormatError


def codec_of(data: bytes) -> str:
    """A codec that keeps the BOM as a character, so that encoding again gives the same bytes."""
    order = "-be" if data.startswith((b"\xfe\xff", b"\0\0\xfe\xff")) else "-le"
    codec = json.detect_encoding(data)
    return {"utf-8-sig": "utf-8", "utf-16": codec + order, "utf-32": codec + order}.get(codec, codec)


def decode(data: bytes, encoding: str = "") -> tuple[str, str]:
    """The text, and its codec. `encoding` is for files that are not Unicode, so a mixed folder works."""
    codec = codec_of(data)
    try:
        return data.decode(codec), codec
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        if not encoding:
            raise FormatError(
                f"line {line} is not {codec.upper()} (byte {data[error.start]:#04x}). Correct that character or, if "
                "the whole file is in an older code page, name it with --encoding, such as --encoding cp1252."
            ) from error
    try:
        return data.decode(encoding), encoding
    except UnicodeError as error:
        raise FormatError(f"it is neither Unicode nor {encoding}. Name its code page with --encoding.") from error
