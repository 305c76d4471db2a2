"""The whole object model as versioned JSON."""

import json
from collections.abc import Sequence
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import cache
from typing import Any, get_args, get_origin, get_type_hints

from igtassist.converters.document import Document, ReadOptions
from igtassist.errors import FormatError
from igtassist.igt.model import Text

VERSION = 1
NAME = "igtassist"


def write_json(texts: Sequence[Text]) -> bytes:
    def plain(item: Any) -> dict[str, Any]:
        return {field.name: getattr(item, field.name) for field in fields(item)}

    content = {"format": NAME, "version": VERSION, "texts": list(texts)}
    return (json.dumps(content, default=plain, ensure_ascii=False) + "\n").encode()


_hints = cache(get_type_hints)


def _build(kind: Any, data: Any) -> Any:
    if isinstance(kind, type) and is_dataclass(kind):
        return kind(**{name: _build(_hints(kind)[name], value) for name, value in data.items()})
    if isinstance(kind, type) and issubclass(kind, Enum):
        return kind(data)
    if get_origin(kind) is list and isinstance(data, list):
        return [_build(get_args(kind)[0], item) for item in data]
    if get_origin(kind) is dict and isinstance(data, dict):
        return {key: _build(str, value) for key, value in data.items()}
    if get_origin(kind) in (list, dict) or not (
        isinstance(data, kind) or (float in get_args(kind) and isinstance(data, int))
    ):
        raise TypeError(f"{data!r:.40} is not what its key holds")
    if isinstance(data, str):
        data.encode()  # refuses half a surrogate pair
    return data


class JsonDocument(Document):
    format = "json"

    def __init__(self, data: bytes, options: ReadOptions) -> None:
        super().__init__(data, options)
        try:
            content = json.loads(data)
            if content["version"] > VERSION:
                raise FormatError("it was written by a newer igtassist. Upgrade igtassist to open it.")
            self.texts = _build(list[Text], content["texts"])
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
            raise FormatError(f"its JSON is damaged or cut short ({error}). Convert its source again.") from error
