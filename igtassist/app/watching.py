"""Noticing that another program has added, changed or removed a project's files."""

from contextlib import suppress
from pathlib import Path

from igtassist import files
from igtassist.app.browsing import SUFFIXES
from igtassist.errors import FileError
from igtassist.project import corpus
from igtassist.project.outcome import Outcome
from igtassist.project.project import Project
from igtassist.project.settings_change import file_for

_READ = SUFFIXES["texts"] | SUFFIXES["dictionary"]


def stamps(paths: list[Path]) -> dict[Path, files.Stamp]:
    """Of each file that has a bearing on the project, as it is now."""
    roots = [*paths, *map(file_for, paths)]
    try:
        project = Project.open(paths)
        roots += [*project.train, *project.lexicon, *project.settings_files]
    except FileError as error:
        roots.append(error.problem.path)  # the settings file that has to be mended
    found = {}
    for item in corpus.find(roots, Outcome(), with_copies=True):
        with suppress(OSError):
            if item.named or item.path.suffix.lower() in _READ:
                found[item.path] = files.stamp(item.path)
    return found
