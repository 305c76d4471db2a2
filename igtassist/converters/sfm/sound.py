"""Toolbox's way to link a record to its sound: `\\wav story.wav 3.0 5.5`, under any marker, with times in seconds."""

import re
from collections.abc import Container, Iterable
from typing import NamedTuple

from igtassist.converters import times
from igtassist.converters.sfm.fields import Field
from igtassist.converters.sfm.reader import MEDIA

_SUFFIXES = "wav|mp3|m4a|flac|ogg|opus|wma|aiff?|mp4|mov|webm|mpe?g|avi|wmv"
_SOUND = re.compile(rf"(.+\.(?:{_SUFFIXES}))(?:\s+([\d.,:]+)(?:\s+([\d.,:]+))?)?", re.IGNORECASE)


class Clip(NamedTuple):
    """A link to a recording, and a sentence's times in it in milliseconds. A file may leave out any of these."""

    link: str
    start: int | None
    end: int | None


def clip_in(fields: Iterable[Field], read: Container[str]) -> Clip | None:
    """The sound that a record names, outside the markers that are `read`. Each part of a long one may have a field."""
    # ELAN's link stands after the last record, and is that of the whole text.
    values = (field.value.strip() for field in fields if field.marker != MEDIA and field.marker not in read)
    matches = map(_SOUND.fullmatch, values)
    sounds = [match for match in matches if match]
    if not sounds:
        return None
    link, start = sounds[0][1], sounds[0][2]
    end = next(sound[3] for sound in reversed(sounds) if sound[1] == link)
    return Clip(link, times.milliseconds(start or "", times.SECOND), times.milliseconds(end or "", times.SECOND))
