"""From a choice on the project screen to the setting that it changes, and whether the project can bear it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from igtassist.converters.document import OTHER_ROLES
from igtassist.messages.problems import Problem
from igtassist.project.settings_file import PATH_KEYS, encoding_setting, tier_setting
from igtassist.project.settings_lookup import SettingsLookup
from igtassist.workflows.check import CheckReport

TYPED_KEYS = ("tier", "encoding", "gloss-lang", "language", "lines")


class SettingChange(NamedTuple):
    """New values of settings, by name, and the files or folders that they are made for."""

    owners: Sequence[Path]
    values: dict[str, Any]


def change_of(paths: Sequence[Path], key: str, value: str, *, remove: bool, file: Path | None) -> SettingChange:
    """Set a value, add it to a list, or take it out. `file` is the one for which a role was chosen."""
    name, lookup = key.replace("-", "_"), SettingsLookup()
    owners, setting = paths, lookup.of_project(paths).get(name)
    own = lookup.made_for(file).get(name) if file else None
    if own and own.owner and own != setting:
        owners, setting = [own.owner], own  # the project's roles would not reach a file that has its own
    old = setting.value if setting else []
    new: Any = "" if remove else value.strip()
    if key == "tier":
        # The first pattern that fits a tier decides, and a tier has one role.
        rule = tier_setting(value)
        others = [(role, pattern) for role, pattern in old if pattern != rule[1]]
        new = others if remove else [rule, *others]
    elif key in PATH_KEYS:
        others = [path for path in old if path != value]
        new = others if remove else [value, *others]
    elif key == "lines":
        new = []  # they are only ever set as the answer to the first day's question
    elif key == "encoding":
        encoding_setting(new)
    return SettingChange(owners, {name: new})


def harm(before: CheckReport, after: CheckReport, added: Path | None) -> Problem | None:
    """What speaks against a new setting: fewer files can be read or filled, or what it has `added` cannot be read."""
    needed = {added, *(file.path for file in before.files)}
    for note in (*after.failed, *after.skipped):
        if note.path in needed:
            return note
    was_fine = {file.path for file in before.files if OTHER_ROLES not in file.problems}
    locked = (file.path for file in after.files if file.path in was_fine and OTHER_ROLES in file.problems)
    return next(map(OTHER_ROLES.at, locked), None)
