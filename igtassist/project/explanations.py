"""A project's own explanations of its labels. Its settings have each as `LABEL=EXPLANATION`."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from igtassist.files import absolute
from igtassist.igt.labels import label_key
from igtassist.project import renamed_labels, settings_change
from igtassist.project.settings_lookup import SettingsLookup

KEY = "abbreviations"


def of_files(paths: Sequence[Path]) -> dict[str, str]:
    """By `label_key`. Those for a file prevail over its folder's, and a renamed label keeps its explanation."""
    lists = SettingsLookup().lists_for(paths, KEY)
    found = {label_key(label): explanation for own in lists for label, explanation in own}
    for old, new, _ in renamed_labels.of_files(paths) if found else ():
        if label_key(old) in found:
            found.setdefault(label_key(new), found[label_key(old)])
    return {key: explanation for key, explanation in found.items() if explanation}


def store(owners: Sequence[Path], members: Iterable[Path], label: str, explanation: str) -> None:
    """Explain a label for some files and folders, and for the `members` that lie in them. "" takes that back."""
    owners, members = list(map(absolute, owners)), list(map(absolute, members))
    inner = {own for member in members for own in (member, *member.parents) if any(map(own.is_relative_to, owners))}
    for path in {*owners, *inner}:
        earlier = SettingsLookup().list_of(path, KEY)
        others = [pair for pair in earlier if label_key(pair[0]) != label_key(label)]
        if others != earlier:
            settings_change.store_list(path, KEY, others)
    # An empty explanation is only written to set aside one that would still hold.
    if explanation or label_key(label) in of_files(members):
        for owner in owners:
            settings_change.store_list(owner, KEY, [*SettingsLookup().list_of(owner, KEY), (label, explanation)])
