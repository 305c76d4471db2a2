"""The whole object model as versioned JSON."""

import json
from collections.abc import Sequence
from dataclasses import replace

import msgspec

from igtassist.converters.document import Document, ReadOptions
from igtassist.errors import FormatError
from igtassist.igt.model import Text

VERSION = 2  # which only adds keys to version 1
NAME = "igtassist"


class _Header(msgspec.Struct):
    version: int


class _Content(msgspec.Struct):
    texts: list[Text]


def write_json(texts: Sequence[Text]) -> bytes:
    content = {"format": NAME, "version": VERSION, "texts": [replace(text, folder="") for text in texts]}
    return msgspec.json.format(msgspec.json.encode(content), indent=0) + b"\n"


class JsonDocument(Document):
    format = "json"

    def __init__(self, data: bytes, options: ReadOptions) -> None:
        super().__init__(data, options)
        try:
            text = data.decode(json.detect_encoding(data))
            if msgspec.json.decode(text, type=_Header).version > VERSION:
                raise FormatError("it was written by a newer igtassist.", "Upgrade igtassist to open it.")
            self.texts = msgspec.json.decode(text, type=_Content).texts
        except (msgspec.DecodeError, ValueError, RecursionError) as error:
            raise FormatError(f"its JSON is damaged or cut short ({error}).", "Convert its source again.") from error
        self._learn_orthography()
