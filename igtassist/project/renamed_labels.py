"""Labels that a project has renamed, so that files which are only read do not bring the old ones back.

Its settings have each as `OLD=NEW=TIME`. The times order those that were made for different files and folders.
"""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from igtassist import files
from igtassist.converters.document import Document
from igtassist.igt import relabelling
from igtassist.igt.model import Morpheme, Word
from igtassist.project import settings_change
from igtassist.project.settings_lookup import SettingsLookup

KEY = "renamed"


class Renaming(NamedTuple):
    old: str
    new: str
    time: str = ""  # one that the user has typed in has none, and comes first

    @classmethod
    def now(cls, old: str, new: str) -> "Renaming":
        return cls(old, new, datetime.now(UTC).isoformat())


def of_files(paths: Iterable[Path]) -> list[Renaming]:
    """Those that hold for any of these files, the oldest first."""
    found = dict.fromkeys(Renaming(*item) for own in SettingsLookup().lists_for(paths, KEY) for item in own)
    return sorted(found, key=lambda renaming: renaming.time)


def without(renamings: Iterable[Renaming], made: Iterable[Renaming]) -> list[Renaming]:
    """Less those that were `made`, at whatever time."""
    pairs = {(renaming.old, renaming.new) for renaming in made}
    return [renaming for renaming in renamings if (renaming.old, renaming.new) not in pairs]


def remember(owner: Path, renaming: Renaming) -> None:
    """For a file, or for a folder with all that is in it."""
    settings_change.store_list(owner, KEY, [*SettingsLookup().list_of(owner, KEY), renaming])


def forget(path: Path, renamed: Sequence[str]) -> None:
    """Take a renaming, as a journal has it, out of the settings of a file, and of the folders above it."""
    if not renamed:
        return
    lookup, path = SettingsLookup(), files.absolute(path)
    for owner in (path, *path.parents):
        own = lookup.list_of(owner, KEY)
        if tuple(renamed) in own:
            settings_change.store_list(owner, KEY, [item for item in own if item != tuple(renamed)])


def apply_to(document: Document, renamings: Sequence[Renaming]) -> None:
    """Only in memory, and so only for a document that is never written."""
    for sentence in document.sentences:
        sentence.words = _renamed(sentence.words, renamings)
    document.approved = _renamed(document.approved, renamings)
    document.rejected = _renamed(document.rejected, renamings)
    document.is_relabelled = True


def in_entries(entries: list[Morpheme], renamings: Sequence[Renaming]) -> list[Morpheme]:
    return _renamed([Word("", entries)], renamings)[0].morphemes


def _renamed(words: list[Word], renamings: Sequence[Renaming]) -> list[Word]:
    for old, new, _ in renamings:
        words = [relabelling.relabelled(word, old, new) or word for word in words]
    return words
