"""Telling whether a stored model was trained by this very code."""

import hashlib
from functools import cache
from importlib.metadata import version
from pathlib import Path

_PACKAGE = Path(__file__).parent.parent
_LAYERS = ("igt", "models")
_TEXT_SUFFIXES = (".py", ".toml")
_LIBRARIES = ("simplemma",)  # it gives the dictionary forms that are counted


@cache
def code_fingerprint() -> str:
    """A hash of all that decides what a model makes of its data: the code, the prior and the lemmatiser.

    It is the same for the same release on every system, so that colleagues can swap models.
    """
    fingerprint = hashlib.sha256(" ".join(map(version, _LIBRARIES)).encode())
    for layer in _LAYERS:
        for path in sorted((_PACKAGE / layer).rglob("*"), key=Path.as_posix):
            if path.suffix in _TEXT_SUFFIXES:
                fingerprint.update(path.read_text("utf-8").encode())  # whatever line ends a checkout gave it
            elif path.suffix == ".safetensors":
                fingerprint.update(path.read_bytes())
    return fingerprint.hexdigest()[:8]
