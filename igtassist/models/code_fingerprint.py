"""Telling whether a stored model was trained by this very code."""

import hashlib
from functools import cache
from importlib.metadata import version
from pathlib import Path

_PACKAGE = Path(__file__).parent.parent
_LAYERS = ("igt", "models")
_SUFFIXES = (".py", ".toml", ".safetensors")


@cache
def code_fingerprint() -> str:
    """A hash of all that decides what a model makes of its data: the code, the prior and the lemmatiser.

    It does not depend on the system, so colleagues with the same versions of these can swap models.
    """
    fingerprint = hashlib.sha256(version("simplemma").encode())
    for layer in _LAYERS:
        # On a USB stick, macOS puts a hidden `._NAME.py` beside each file.
        for path in sorted((_PACKAGE / layer).rglob("[!.]*"), key=Path.as_posix):
            if path.suffix in _SUFFIXES:
                fingerprint.update(path.read_bytes().replace(b"\r\n", b"\n"))  # git may change line ends
    return fingerprint.hexdigest()[:8]
