"""Checkouts of some of a repository's files, at one commit."""

import os
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from prior_corpora.sources import SourceError


def checkout_of(repository: str, commit: str, patterns: Sequence[str], checkouts: Path) -> Path:
    """The folder `checkouts/OWNER/NAME`, at this commit. One that is already there is never changed."""
    owner, name = repository.split("/")[-2:]
    folder = checkouts / owner / name
    if not folder.exists():
        _fetch(repository, commit, patterns, folder)
    elif not (folder / ".git").exists() or _git(folder, "rev-parse", "HEAD") != commit:
        raise SourceError(f"{folder} is not a checkout of commit {commit}. Move it away to have it fetched again.")
    return folder


def _fetch(repository: str, commit: str, patterns: Sequence[str], folder: Path) -> None:
    folder.parent.mkdir(parents=True, exist_ok=True)
    # It gets its name only when it is complete, so that an interrupted fetch is never taken for a checkout.
    with tempfile.TemporaryDirectory(dir=folder.parent) as temporary:
        unfinished = Path(temporary, folder.name)
        unfinished.mkdir()
        _git(unfinished, "init")
        _git(unfinished, "remote", "add", "origin", repository)
        _git(unfinished, "sparse-checkout", "set", "--no-cone", *patterns)
        # With this filter, only the files that are checked out are downloaded.
        _git(unfinished, "fetch", "--depth=1", "--filter=blob:none", "origin", commit)
        _git(unfinished, "checkout", "--detach", commit)
        unfinished.rename(folder)


def _git(folder: Path, *arguments: str) -> str:
    """What a git command prints."""
    # GitHub asks for a password when a repository is gone.
    environment = os.environ | {"GIT_TERMINAL_PROMPT": "0"}
    command = ["git", "-C", str(folder), *arguments]
    try:
        result = subprocess.run(command, env=environment, capture_output=True, encoding="utf-8", errors="replace")
    except FileNotFoundError as error:
        raise SourceError("git is not installed.") from error
    if result.returncode:
        raise SourceError(f"git {arguments[0]} failed: {result.stderr.strip()}")
    return result.stdout.strip()
