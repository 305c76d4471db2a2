"""`igtassist.toml`: a corpus's settings, so that they need not be typed each time."""

import os
import tomllib
from pathlib import Path
from typing import Any

from igtassist import files
from igtassist.choices import ROLES
from igtassist.converters.encoding import decode
from igtassist.errors import FileError, FormatError, IgtError
from igtassist.models.settings import DEVICES, ENGINES

NAME = "igtassist.toml"
# Each key's type. A list may be given as one string.
KEYS: dict[str, type] = {
    **dict.fromkeys(("engine", "translation-encoder", "device", "gloss-lang", "language", "encoding", "model"), str),
    **dict.fromkeys(("ensemble", "seed"), int),
    **dict.fromkeys(("train", "lexicon", "text", "speaker", "tier"), list),
    "min-confidence": float,
}


RANGES = {"ensemble": (1, 50), "seed": (0, 2**32), "min-confidence": (0, 1)}
_CHOICES = {"engine": tuple(ENGINES), "device": DEVICES}


class SettingError(IgtError):
    """A value that no option of its name can have, wherever it was given."""


def tier_setting(text: str) -> tuple[str, str]:
    role, _, pattern = text.partition("=")
    if role.strip().lower() not in ROLES or not pattern:
        raise SettingError(f"{text!r} is not ROLE=PATTERN. The roles are: {', '.join(ROLES)}.")
    return role.strip().lower(), pattern


def encoding_setting(name: str) -> str:
    try:
        "a".encode(name or "utf-8")
    except LookupError as error:
        raise SettingError(
            f"there is no encoding called {name!r}. Common ones are cp1252, cp1251 and mac-roman."
        ) from error
    return name


def find(paths: list[Path]) -> Path | None:
    """The file in the first input's folder, or in the nearest folder above it."""
    start = Path(os.path.abspath(paths[0])) if paths else None  # noqa: PTH100 (it takes out `..`, and follows no link)
    folders = (start, *start.parents) if start else ()
    return next((folder / NAME for folder in folders if (folder / NAME).is_file()), None)


def _text(path: Path) -> str:
    with files.explained(path, "read"):
        return decode(path.read_bytes())[0].removeprefix("\ufeff")


def _key(typed: str) -> str:
    return typed.lower().replace("_", "-")


def as_written(path: Path) -> dict[str, Any]:
    """Each setting that is there, with its type checked."""
    try:
        content = tomllib.loads(_text(path)) if path.exists() else {}
    except (tomllib.TOMLDecodeError, FormatError) as error:
        raise FileError(
            path, f"it is not valid TOML: {error}. Put text in 'single quotes', Windows paths above all."
        ) from error
    if unknown := [typed for typed in content if _key(typed) not in KEYS]:
        raise FileError(path, f"there is no setting called {unknown[0]!r}. The settings are: {', '.join(KEYS)}.")
    return {_key(typed): _checked(path, _key(typed), value) for typed, value in content.items()}


def change(path: Path, key: str, value: str, *, remove: bool = False) -> None:
    """Set a value, or add it to a list, or take it out. The file's comments and layout stay."""
    import tomlkit

    written = as_written(path)
    new: Any = "" if remove else value.strip()
    if KEYS[key] is list:
        if key != "tier" and not remove and Path(value).is_relative_to(path.parent):
            value = Path(value).relative_to(path.parent).as_posix()  # so that the project can be moved
        # The first pattern that fits a tier decides, and a tier has one role.
        name = value.partition("=")[2] if key == "tier" else value
        others = (old for old in written.get(key, []) if name != (old.partition("=")[2] if key == "tier" else old))
        new = [*([] if remove else [value]), *others]
    _valid(key, new)
    document = tomlkit.parse(_text(path) if path.exists() else "")
    typed = next((typed for typed in document if _key(typed) == key), key)
    if typed in document and (not new or isinstance(document[typed], dict)):
        del document[typed]
    if new:
        document[typed] = new
    files.write_together({path: tomlkit.dumps(document).encode()})


def read(path: Path) -> dict[str, Any]:
    settings = {}
    for key, value in as_written(path).items():
        try:
            settings[key.replace("-", "_")] = _with_paths(key, _valid(key, value), path.parent)
        except SettingError as error:
            raise FileError(path, f"{key}: {error}") from error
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


def _valid(key: str, value: Any) -> Any:
    if key in _CHOICES and value not in _CHOICES[key]:
        raise SettingError(f"{value!r} is not one of: {', '.join(_CHOICES[key])}.")
    if key in RANGES and not RANGES[key][0] <= value <= RANGES[key][1]:
        raise SettingError(f"{value} is not in the range from {RANGES[key][0]} to {RANGES[key][1]}.")
    if key == "tier":
        return list(map(tier_setting, value))
    return encoding_setting(value) if key == "encoding" else value


def _with_paths(key: str, value: Any, folder: Path) -> Any:
    """Paths count from the file's own folder."""
    if key in ("train", "lexicon"):
        return [str(folder / item) for item in value]
    is_folder = key == "model" or (key == "translation-encoder" and value and (folder / value).is_dir())
    return str(folder / value) if is_folder else value
