"""Install igtassist with pip into fresh environments, and check that it is small, has no torch and works.

    python scripts/try_install.py [--only git|wheel]

It installs the files as they are now, committed or not, once from a git URL and once from a wheel. It needs git and
a package index, and leaves the checkout as it is.
"""

import argparse
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

import trials

ROOT = Path(__file__).resolve().parent.parent
LIMIT = 300 * trials.MEGABYTE  # of the whole environment, with its pip
SOURCES = ("git", "wheel")
# These would bring in the checkout's own code, or its repository.
_LEFT_OUT = ("PYTHONPATH", "PYTHONHOME", "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
ENVIRONMENT = {name: value for name, value in os.environ.items() if name not in _LEFT_OUT}


def run(*command: str | Path) -> None:
    subprocess.run(command, env=ENVIRONMENT, check=True)


def snapshot(repository: Path) -> str:
    """The URL of a new repository, whose one commit has all the files here that git does not ignore."""
    run("git", "init", "--quiet", "--bare", repository)
    git = ["git", "-C", ROOT, "--git-dir", repository, "--work-tree", ROOT]
    author = ["-c", "user.name=igtassist", "-c", "user.email=igtassist@example.org"]
    run(*git, "add", "--all")
    run(*git, *author, "commit", "--quiet", "--no-verify", "--no-gpg-sign", "--message", "Snapshot")
    return f"git+{repository.as_uri()}"


def install(source: str, url: str, place: Path) -> trials.Installation:
    """A new environment in `place` with igtassist in it. As in the README, it is never activated."""
    home = place / "venv"
    programs = home / ("Scripts" if os.name == "nt" else "bin")
    python = str(programs / "python")
    venv.create(home, with_pip=True, symlinks=os.name != "nt")
    requirement: str | Path = url
    if source == "wheel":
        run(python, "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", place, url)
        requirement = next(place.glob("igtassist-*.whl"))
    run(python, "-m", "pip", "install", "--quiet", requirement)
    shutil.copytree(ROOT / "examples", place / "examples")
    command = [str(programs / "igtassist")]
    return trials.Installation(
        folder=place,
        environment=ENVIRONMENT | {"IGTASSIST_CACHE": str(place / "cache")},
        command=command,
        app=[*command, "app"],
        python=[python],
        advice='-m pip install "torch',
    )


def try_source(source: str, url: str) -> None:
    with tempfile.TemporaryDirectory(prefix=trials.AWKWARD_NAME) as place:
        installation = install(source, url, Path(place))
        size = trials.size_of(Path(place, "venv"))
        print(f"Installed from {source}: {size / trials.MEGABYTE:.0f} MB", flush=True)
        if size >= LIMIT:
            sys.exit(f"It must be under {LIMIT // trials.MEGABYTE} MB.")
        trials.try_each(trials.WITHOUT_TORCH, installation)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", choices=SOURCES, help="install from just this source")
    options = parser.parse_args()
    # CI ends this when another step fails. As an exception, that also ends pip and removes the folders.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with tempfile.TemporaryDirectory() as folder:
        url = snapshot(Path(folder, "igtassist.git"))
        for source in [options.only] if options.only else SOURCES:
            try_source(source, url)


if __name__ == "__main__":
    main()
