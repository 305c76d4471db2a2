"""Finding the recording that a file links to. Archives move, so it is also looked for beside the file."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import unquote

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
    playable = [path for path in found if path.suffix.lower() in TYPES]
    return min(playable, key=lambda path: TYPES[path.suffix.lower()].startswith("video"), default=None)
