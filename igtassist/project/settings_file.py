"""`igtassist.toml`: a corpus's settings, so that they need not be typed each time."""

import os
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from igtassist import files
from igtassist.choices import KEPT_LINES, ROLES
from igtassist.converters.encoding import decode
from igtassist.errors import FileError, FormatError, IgtError
from igtassist.igt.spelling import nfc
from igtassist.models.settings import DEVICES, ENGINES

NAME = "igtassist.toml"
FOR = "for"  # the table of the settings that were made for single files, by their names
FOLDER = "."  # the name in it for the settings file's own folder
# Each key's type. A list may be given as one string.
KEYS: dict[str, type] = {
    **dict.fromkeys(("engine", "translation-encoder", "device", "gloss-lang", "language", "encoding", "model"), str),
    **dict.fromkeys(("ensemble", "seed"), int),
    **dict.fromkeys(("train", "lexicon", "text", "speaker", "tier", "lines", "abbreviations"), list),
    **dict.fromkeys(("renamed", "dismissed", "mark-name", "mark-other-language", "mark-false-start"), list),
    "min-confidence": float,
}
PATH_KEYS = ("train", "lexicon")
RANGES = {"ensemble": (1, 50), "seed": (0, 2**32), "min-confidence": (0, 1)}
_QUOTE_IT = (
    "Put text in 'single quotes', Windows paths above all, or in \"double quotes\" if it has an apostrophe. "
    "A name before = needs quotes too, unless it has only the letters A to Z and digits."
)
_CHOICES = {"engine": tuple(ENGINES), "device": DEVICES, "lines": KEPT_LINES}


class SettingError(IgtError):
    """A value that no option of its name can have, wherever it was given."""


@dataclass(frozen=True)
class SettingsFile:
    """One file's settings, checked, with their paths complete, and named as in Python: `gloss_lang`."""

    path: Path
    general: dict[str, Any]
    _by_name: dict[str, dict[str, Any]]

    @classmethod
    def read(cls, path: Path) -> "SettingsFile":
        try:
            content = tomllib.loads(text_of(path))
        except FormatError as error:
            raise FileError(path, "it is not saved as Unicode.", "Save it again, with the encoding UTF-8.") from error
        except tomllib.TOMLDecodeError as error:
            raise FileError(path, f"it is not valid TOML: {error}.", _QUOTE_IT) from error
        tables = content.pop(FOR, {})
        if not isinstance(tables, dict) or not all(isinstance(table, dict) for table in tables.values()):
            raise FileError(path, f"{FOR} must have a table for each file, as in [{FOR}.'story.eaf'].")
        by_name = {file_key(name): _settings(path, table) for name, table in tables.items()}
        return cls(path, _settings(path, content), by_name)

    @property
    def is_general(self) -> bool:
        """Whether it takes the place of the settings files above. An empty one does."""
        return bool(self.general) or not self._by_name

    def made_for(self, name: str) -> dict[str, Any]:
        return self._by_name.get(file_key(name), {})


def text_of(path: Path) -> str:
    with files.explained(path, "read"):
        return decode(path.read_bytes())[0].removeprefix("\ufeff")


def key_of(typed: str) -> str:
    return typed.lower().replace("_", "-")


def file_key(name: str) -> str:
    """What the spellings of one file's name share."""
    return os.path.normcase(nfc(name))


def tier_setting(text: str) -> tuple[str, str]:
    role, _, pattern = text.partition("=")
    if role.strip().lower() not in ROLES or not pattern:
        raise SettingError(f"{text!r} is not ROLE=PATTERN. The roles are: {', '.join(ROLES)}.")
    return role.strip().lower(), pattern


def _renaming(text: str) -> tuple[str, ...]:
    parts = tuple(map(str.strip, text.split("=")))
    if len(parts) not in (2, 3) or not all(parts):
        raise SettingError(f"{text!r} is not OLD=NEW, or OLD=NEW=TIME.")
    return parts


def _abbreviation(text: str) -> tuple[str, str]:
    # A clitic's label may begin with the same sign.
    label, sign, explanation = text.lstrip("=").partition("=")
    if not sign or not label.strip():
        raise SettingError(f"{text!r} is not LABEL=EXPLANATION.")
    return label.strip(), explanation.strip()


def encoding_setting(name: str) -> str:
    try:
        "a".encode(name or "utf-8")
    except LookupError as error:
        raise SettingError(
            f"there is no encoding called {name!r}. Common ones are cp1252, cp1251 and mac-roman."
        ) from error
    return name


def _settings(path: Path, table: dict[str, Any]) -> dict[str, Any]:
    settings = {}
    for typed, value in table.items():
        key = key_of(typed)
        if key not in KEYS:
            raise FileError(path, f"there is no setting called {typed!r}. The settings are: {', '.join(KEYS)}.")
        try:
            settings[key.replace("-", "_")] = _with_paths(key, _valid(key, _checked(path, key, value)), path.parent)
        except SettingError as error:
            raise FileError(path, f"{key}: {error}") from error
    return settings


def _checked(path: Path, key: str, value: Any) -> Any:
    kind = KEYS[key]
    if key in ("tier", "abbreviations") and isinstance(value, dict):
        if dotted := [name for name, given in value.items() if isinstance(given, dict)]:
            raise SettingError(f"a name that begins with {dotted[0]} has a full stop in it. Give each part a line.")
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
    for item in value if isinstance(value, list) else [value]:
        if key in _CHOICES and item not in _CHOICES[key]:
            raise SettingError(f"{item!r} is not one of: {', '.join(_CHOICES[key])}.")
    if key in RANGES and not RANGES[key][0] <= value <= RANGES[key][1]:
        raise SettingError(f"{value} is not in the range from {RANGES[key][0]} to {RANGES[key][1]}.")
    if key == "tier":
        return list(map(tier_setting, value))
    if key == "abbreviations":
        return list(map(_abbreviation, value))
    if key == "renamed":
        return list(map(_renaming, value))
    if key.startswith("mark-") and len(value) > 2:
        raise SettingError("give a gloss and, if you like, a category.")
    return encoding_setting(value) if key == "encoding" else value


def _with_paths(key: str, value: Any, folder: Path) -> Any:
    """Paths count from the file's own folder."""
    if key in PATH_KEYS:
        return [str(folder / item) for item in value]
    is_folder = key == "model" or (key == "translation-encoder" and value and (folder / value).is_dir())
    return str(folder / value) if is_folder else value
