"""`igtassist.toml`: a corpus's settings, so that they need not be typed each time."""

import tomllib
from pathlib import Path
from typing import Any

from igtassist import files
from igtassist.converters.encoding import decode
from igtassist.errors import FileError, FormatError

NAME = "igtassist.toml"
# Each key's type. A list may be given as one string.
KEYS: dict[str, type] = {
    **dict.fromkeys(("engine", "translation-encoder", "device", "gloss-lang", "language", "encoding", "model"), str),
    **dict.fromkeys(("ensemble", "seed"), int),
    **dict.fromkeys(("train", "lexicon", "text", "speaker", "tier"), list),
    "min-confidence": float,
}


def find(paths: list[Path]) -> Path | None:
    """The file in the first input's folder, or in the nearest folder above it."""
    start = paths[0].absolute() if paths else None
    folders = (start, *start.parents) if start else ()
    return next((folder / NAME for folder in folders if (folder / NAME).is_file()), None)


def read(path: Path) -> dict[str, Any]:
    try:
        with files.explained(path, "read"):
            content = tomllib.loads(decode(path.read_bytes())[0].removeprefix("\ufeff"))
    except (tomllib.TOMLDecodeError, FormatError) as error:
        raise FileError(
            path, f"it is not valid TOML: {error}. Put text in 'single quotes', Windows paths above all."
        ) from error
    settings = {}
    for typed, value in content.items():
        key = typed.lower().replace("_", "-")
        if key not in KEYS:
            raise FileError(path, f"there is no setting called {typed!r}. The settings are: {', '.join(KEYS)}.")
        settings[key] = _with_paths(key, _checked(path, key, value), path.parent)
    return settings


def _checked(path: Path, key: str, value: Any) -> Any:
    kind = KEYS[key]
    if key == "tier" and isinstance(value, dict):
        value = [
            f"{role}={one}" for role, given in value.items() for one in (given if type(given) is list else [given])
        ]
    if kind is list and isinstance(value, str):
        value = [value]
    elif kind is float and type(value) is int:
        value = float(value)
    if type(value) is not kind or (isinstance(value, list) and not all(isinstance(item, str) for item in value)):
        raise FileError(path, f"{key} must be {'a number' if kind in (int, float) else 'text in quotes'}.")
    return value


def _with_paths(key: str, value: Any, folder: Path) -> Any:
    """Paths count from the file's own folder."""
    if key in ("train", "lexicon"):
        return [str(folder / item) for item in value]
    is_folder = key == "model" or (key == "translation-encoder" and value and (folder / value).is_dir())
    return str(folder / value) if is_folder else value
