"""Finding the recording that a file links to. Archives move, so it is also looked for beside the file."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from igtassist.converters.document import Document
from igtassist.converters.sfm.document import SfmDocument
from igtassist.converters.sfm.sound import Clip
from igtassist.igt.model import Text

# Only these are ever served, so a crafted link cannot give away any other file.
TYPES = {
    ".wav": "audio/wav",
    ".mp3": "audio/mpeg",
    ".m4a": "audio/mp4",
    ".flac": "audio/flac",
    ".ogg": "audio/ogg",
    ".opus": "audio/ogg",
    ".mp4": "video/mp4",
    ".mov": "video/mp4",
    ".webm": "video/webm",
}


class Recording(NamedTuple):
    """The stretch of a file in which a sentence is spoken, in milliseconds. With no end, it runs to the file's."""

    path: Path
    start: int
    end: int | None


class Unplayable(NamedTuple):
    """Why a sentence cannot be played."""

    reason: str


_NO_LINK = Unplayable("The file names no recording for this sentence.")
_NO_TIMES = Unplayable("The file does not say when this sentence is spoken in its recording.")


def clip_of(document: Document, number: int) -> Clip:
    """What a file says of a sentence's sound."""
    if isinstance(document, SfmDocument) and (clip := document.clip_of(number)):
        return clip
    sentence = document.sentences[number]
    return Clip(sentence.media, sentence.start, sentence.end)


def recording_of(text: Text, clip: Clip, find: Callable[[tuple[str, ...]], Path | None]) -> Recording | Unplayable:
    """Sound comes before video. `find` is `recording` for the sentence's file."""
    links = [clip.link] if clip.link else text.media
    if not links:
        return _NO_LINK
    if not clip.end and not clip.link:
        return _NO_TIMES
    found = {link: path for link in links if (path := find((text.nearby_media.get(link, link), link)))}
    playable = [link for link, path in found.items() if path.suffix.lower() in TYPES]
    if not playable:
        return _why_not(links, found)
    link = min(playable, key=lambda link: TYPES[found[link].suffix.lower()].startswith("video"))
    offset = text.media_offsets.get(link, 0)
    return Recording(found[link], max((clip.start or 0) + offset, 0), max(clip.end + offset, 0) if clip.end else None)


def _why_not(links: Sequence[str], found: Mapping[str, Path]) -> Unplayable:
    names = [unquote(link).replace("\\", "/").rpartition("/")[2] for link in links if link not in found]
    reasons = [f"{name} is neither where the file says, nor beside the file." for name in names]
    reasons += [f"Browsers cannot play {path.name}. Link a WAV, MP3 or MP4 copy of it." for path in found.values()]
    return Unplayable(" ".join(reasons))


def recording(document: Path, links: Sequence[str]) -> Path | None:
    """The file that a link leads to. Only one of the `TYPES` may be served."""
    candidates = []
    for link in links:
        for spelling in dict.fromkeys((unquote(link), link)):
            local = re.sub(r"^file:(//(?=/))?(/(?=[A-Za-z]:))?", "", spelling.replace("\\", "/"))
            # Merely looking at a network path would contact that computer.
            if not re.match(r"//|\w+://", local):
                candidates.append(document.parent / local)
            candidates.append(document.parent / local.rpartition("/")[2])
    found = [path.resolve() for path in candidates if os.path.isfile(path)]  # noqa: PTH113 (it never raises)
    return min(found, key=lambda path: path.suffix.lower() not in TYPES, default=None)
