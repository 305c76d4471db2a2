"""From a choice on the project screen to the setting that it changes, and whether the project can bear it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from igtassist.converters.document import OTHER_ROLES
from igtassist.messages.problems import Problem
from igtassist.project.settings_file import PATH_KEYS, encoding_setting, tier_setting
from igtassist.project.settings_lookup import SettingsLookup
from igtassist.workflows.check import CheckReport

KEYS = (*PATH_KEYS, "tier", "encoding", "gloss-lang", "language", "lines")  # that the page can change
SettingChange = dict[Path, dict[str, Any]]  # for some files or folders: new values of their settings, by name


def change_of(paths: Sequence[Path], key: str, value: str, *, remove: bool) -> SettingChange:
    """Set a value for a project, add it to a list, or take it out."""
    name = key.replace("-", "_")
    setting = SettingsLookup().of_project(paths).get(name)
    new: Any = "" if remove else value.strip()
    if key in PATH_KEYS:
        others = [path for path in setting.value if path != value] if setting else []
        new = others if remove else [value, *others]
    elif key == "lines":
        new = []  # they are only ever set as the answer to the first day's question
    elif key == "encoding":
        encoding_setting(new)
    return {path: {name: new} for path in paths}


def role_change(paths: Sequence[Path], members: Sequence[Path], text: str, *, remove: bool) -> SettingChange:
    """Give a tier a role, or take that back. It must also reach those of the `members` that have roles of their own."""
    lookup, rule = SettingsLookup(), tier_setting(text)
    own_roles = (lookup.made_for(path).get("tier") for path in members)
    inner = [
        roles.owner for roles in own_roles if roles and roles.owner and any(map(roles.owner.is_relative_to, paths))
    ]
    change: SettingChange = {}
    for owner in (*paths, *inner):
        roles = lookup.of_project([owner]).get("tier")
        # The first pattern that fits a tier decides, and a tier has one role.
        others = [(role, pattern) for role, pattern in roles.value if pattern != rule[1]] if roles else []
        change[owner] = {"tier": others if remove else [rule, *others]}
    return change


def harm(before: CheckReport, after: CheckReport, added: Path | None) -> Problem | None:
    """What speaks against a new setting: fewer files can be read or filled, or what it has `added` cannot be read."""
    needed = {added, *(file.path for file in before.files)}
    for note in (*after.failed, *after.skipped):
        if note.path in needed:
            return note
    was_fine = {file.path for file in before.files if OTHER_ROLES not in file.problems}
    locked = (file.path for file in after.files if file.path in was_fine and OTHER_ROLES in file.problems)
    return next(map(OTHER_ROLES.at, locked), None)
