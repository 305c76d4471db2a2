"""Finding the recording that a file links to. Archives move, so it is also looked for beside the file."""

import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from igtassist.igt.model import Sentence, Text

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
    path: Path
    offset: int  # milliseconds into it at which the file's time 0 is


def recording_of(text: Text, sentence: Sentence, find: Callable[[tuple[str, ...]], Path | None]) -> Recording | None:
    """Sound comes before video. `find` is `recording` for the sentence's file."""
    links = [] if not sentence.end else [sentence.media] if sentence.media else text.media
    found = [
        Recording(path, text.media_offsets.get(link, 0))
        for link in links
        if (path := find((text.nearby_media.get(link, link), link)))
    ]
    return min(found, key=lambda own: TYPES[own.path.suffix.lower()].startswith("video"), default=None)


def recording(document: Path, links: Sequence[str]) -> Path | None:
    candidates = []
    for link in links:
        for spelling in dict.fromkeys((unquote(link), link)):
            local = re.sub(r"^file:(//(?=/))?(/(?=[A-Za-z]:))?", "", spelling.replace("\\", "/"))
            # Merely looking at a network path would contact that computer.
            if not re.match(r"//|\w+://", local):
                candidates.append(document.parent / local)
            candidates.append(document.parent / local.rpartition("/")[2])
    found = [path.resolve() for path in candidates if os.path.isfile(path)]  # noqa: PTH113 (it never raises)
    return next((path for path in found if path.suffix.lower() in TYPES), None)
