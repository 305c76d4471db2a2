"""Storing the choices that are made in the app. A settings file's comments and layout stay."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from igtassist import files
from igtassist.project import settings_file
from igtassist.project.settings_file import FOLDER, FOR, NAME, PATH_KEYS, SettingsFile, file_key, key_of
from igtassist.project.settings_lookup import SettingsLookup


def file_for(owner: Path) -> Path:
    """The settings file that takes what is chosen for a file or a folder."""
    return files.folder_of(owner) / NAME


@contextmanager
def on_trial(owners: Iterable[Path]) -> Iterator[None]:
    """Whatever is stored for these files and folders is taken back, unless the block comes to its end."""
    before = {}
    for path in map(file_for, owners):
        with files.explained(path, "read"):
            before[path] = path.read_bytes() if path.exists() else None
    try:
        yield
    except BaseException:
        for path, old in before.items():
            _put(path, old)
        raise


def _put(path: Path, data: bytes | None) -> None:
    with files.explained(path, "written"):
        if data is None and path.exists():
            path.unlink()
        elif data is not None and not (path.exists() and path.read_bytes() == data):
            files.write_together({path: data})


def store(owner: Path, settings: Mapping[str, Any]) -> None:
    """Set some settings for a file or a folder. They are named, and have their values, as in a `SettingsFile`."""
    for name, value in settings.items():
        if _only_takes_away(owner, name, value):
            _write(file_for(owner), None, name, value or None)
            continue
        table = FOLDER if owner.is_dir() else owner.name
        _write(file_for(owner), table, name, None)
        # Only what differs from the settings that it would have anyway needs writing down.
        inherited = SettingsLookup().of_project([owner]).get(name)
        if (value or None) != ((inherited.value or None) if inherited else None):
            _write(file_for(owner), table, name, value)


def store_list(owner: Path, name: str, items: Sequence[Any]) -> None:
    """Set a list that adds to those of the folders above, and does not take their place."""
    _write(file_for(owner), FOLDER if owner.is_dir() else owner.name, name, list(items) or None)


def _only_takes_away(owner: Path, name: str, value: Any) -> bool:
    """Whether something is removed from a folder's own general settings. An addition would govern all below."""
    lookup = SettingsLookup()
    general = lookup.general(owner).get(name)
    if not general or general.file.parent != files.absolute(owner) or name in lookup.made_for(owner):
        return False
    return not value or (isinstance(value, list) and set(value) < set(general.value))


def _write(path: Path, table_name: str | None, name: str, value: Any) -> None:
    """Write one setting, among the general ones or in a table of `FOR`. None takes it out."""
    import tomlkit  # most commands never write one

    document = tomlkit.parse(settings_file.text_of(path) if path.exists() else "")
    table: Any = document
    if table_name:
        tables: Any = document.setdefault(FOR, tomlkit.table(is_super_table=True))
        table_name = next((typed for typed in tables if file_key(typed) == file_key(table_name)), table_name)
        table = tables.setdefault(table_name, {})
    key = next((typed for typed in table if key_of(typed) == key_of(name)), key_of(name))
    if key in table and (value is None or isinstance(table[key], dict)):
        del table[key]
    if value is not None:
        table[key] = _as_written(name, value, path.parent)
    if table_name and not table:
        del tables[table_name]
        if not tables:
            del document[FOR]
    if document.keys() <= {FOR} and _hides_others(path):
        document["train"] = []
        document["train"].comment("keeps the settings of the folders above from holding here")
    text = tomlkit.dumps(document)
    _put(path, text.encode() if text.strip() else None)


def _hides_others(path: Path) -> bool:
    """Whether a settings file takes the place of one further up, which it can only do with a general setting."""
    if not path.exists() or not SettingsFile.read(path).is_general:
        return False
    return bool(SettingsLookup().general(path.parent.parent))


def _as_written(name: str, value: Any, folder: Path) -> Any:
    if name in ("tier", "renamed", "abbreviations"):
        return ["=".join(pair) for pair in value]
    if name in PATH_KEYS:
        # Relative where they can be, so that the project can be moved.
        paths = map(Path, value)
        return [path.relative_to(folder).as_posix() if path.is_relative_to(folder) else str(path) for path in paths]
    return value
