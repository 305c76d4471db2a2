"""Build the download for a platform: a portable Python with igtassist in it.

    python scripts/build_download.py windows|linux|macos|macos-intel [--neural] [--output FOLDER] [-- OPTIONS FOR UV...]

It needs `micromamba` and `uv` on PATH, and markdown-it-py. The downloads for macOS are built on macOS, and the others
anywhere. The download has the same minor version of Python as runs this. What follows `--` goes to `uv pip install`,
to pin a version or name an index.
"""

import argparse
import compileall
import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path
from py_compile import PycInvalidationMode
from runpy import run_path
from typing import NamedTuple

from build_manual import add_manual

ROOT = Path(__file__).resolve().parent.parent
VERSION = run_path(str(ROOT / "igtassist/version.py"))["VERSION"]
PYTHON = "{}.{}".format(*sys.version_info)


class Platform(NamedTuple):
    """A system that there is a download for."""

    conda: str  # its name for micromamba
    wheels: str  # and for uv
    program: str  # within the Python folder
    library: str
    start: str  # the file to double-click

    @property
    def is_macos(self) -> bool:
        return self.conda.startswith("osx")


# The oldest systems that a download runs on. conda-forge's current Python needs macOS 11 on both processors, and so
# do the wheels for Apple silicon. torch's current wheels need 14.
LEAST_MACOS = "11.0"
LEAST_MACOS_WITH_TORCH = "14.0"
LEAST_GLIBC = "2.28"

UNIX_LIBRARY = f"lib/python{PYTHON}"
LINUX_WHEELS = f"x86_64-manylinux_{LEAST_GLIBC.replace('.', '_')}"
PLATFORMS = {
    "windows": Platform("win-64", "x86_64-pc-windows-msvc", "python.exe", "Lib", "Start igtassist.bat"),
    "linux": Platform("linux-64", LINUX_WHEELS, "bin/python", UNIX_LIBRARY, "Start igtassist.sh"),
    "macos": Platform("osx-arm64", "aarch64-apple-darwin", "bin/python", UNIX_LIBRARY, "Start igtassist.command"),
    "macos-intel": Platform("osx-64", "x86_64-apple-darwin", "bin/python", UNIX_LIBRARY, "Start igtassist.command"),
}
# Python's own dependencies that igtassist does not use. Two of them are under the GPL.
UNUSED_PACKAGES = ("readline", "ld_impl", "ncurses", "tk", "pip", "setuptools", "wheel", "packaging")
# What only a compiler or a test suite needs.
UNUSED_IN_PYTHON = ("conda-meta", "include", "share", "man", "libs", "Tools", "Scripts", "Library", "compiler_compat")
UNUSED_IN_LIBRARY = ("test", "idlelib", "ensurepip", "tkinter", "turtledemo", "lib2to3", "config-*", "*/readline.*")
UNUSED_IN_WHEELS = ("bin", "torch/include", "torch/test", "torch/share", "torch/bin/test_*", "torch/bin/protoc*")
UNUSED_ANYWHERE = ("*.lib", "*.pdb", "*.a", "*.pyi", "__pycache__", "direct_url.json", "uv_*.json")

BATCH = '@"%~dp0python\\python.exe" -m igtassist {}\r\n'
SHELL = '#!/bin/sh\nexec "$(dirname "$0")/python/bin/python" -m igtassist {}\n'
READ_ME = """igtassist {version}

Unpack this whole folder, anywhere, and double-click "{start}".
igtassist opens in your browser. It needs no installation, no administrator and no network.
Keep the black window open while you work, and press Quit in the browser when you have finished.

If you prefer typed commands, run the file "igtassist" in a terminal, as in: igtassist --help
To read the manual, double-click "Manual.html". The licences of all that is bundled are in "licences".
"""


def remove(folder: Path, patterns: tuple[str, ...]) -> None:
    for path in [path for pattern in patterns for path in folder.glob(pattern)]:
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)


def least_macos(*, neural: bool) -> str:
    return LEAST_MACOS_WITH_TORCH if neural else LEAST_MACOS


def environment_for(platform: Platform, *, neural: bool) -> dict[str, str]:
    """With this, micromamba and uv choose packages for the oldest system, and not for the one that builds."""
    if platform.is_macos:
        version = least_macos(neural=neural)
        return os.environ | {"CONDA_OVERRIDE_OSX": version, "MACOSX_DEPLOYMENT_TARGET": version}
    if platform.conda == "linux-64":
        return os.environ | {"CONDA_OVERRIDE_GLIBC": LEAST_GLIBC}
    return dict(os.environ)


def add_python(home: Path, platform: Platform, licences: Path, *, neural: bool) -> None:
    options = ["--quiet", "--yes", "--always-copy", "--override-channels", "--channel", "conda-forge"]
    command = ["micromamba", "create", *options, "--platform", platform.conda, "--prefix", home, f"python={PYTHON}"]
    subprocess.run(command, env=environment_for(platform, neural=neural), check=True)
    for record in (json.loads(path.read_bytes()) for path in home.glob("conda-meta/*.json")):
        name, own = f"{record['name']}-{record['version']}", Path(record["extracted_package_dir"], "info/licenses")
        if record["name"].startswith(UNUSED_PACKAGES):
            for file in record["files"]:
                (home / file).unlink(missing_ok=True)
            continue
        if own.is_dir():
            shutil.copytree(own, licences / name)
        with (licences / "LIST.txt").open("a", encoding="utf-8") as listed:
            listed.write(f"{name}: {record.get('license', '')}\n")
    if platform.conda == "win-64":
        # ELAN and FlexTools start this Python with their own PATH, so its libraries must lie beside it.
        for library in home.glob("Library/bin/*.dll"):
            shutil.copy(library, home)
        remove(home, ("lib/python*",) if (home / "lib").is_dir() else ())
    else:
        shutil.copy((home / platform.program).resolve(), home / "python")
        remove(home, ("bin/*", "lib/libpython*", "lib/python3.1", "lib/pkgconfig", "lib/terminfo", "*-conda-*"))
        (home / "python").rename(home / platform.program)
    remove(home, UNUSED_IN_PYTHON)
    remove(home / platform.library, (*UNUSED_IN_LIBRARY, "site-packages/*"))
    # With this file, Python ignores whatever another Python has left in the environment. igtassist also tells by it
    # that it is in a download.
    up = "../" * platform.program.count("/")
    extensions = "DLLs" if platform.conda == "win-64" else f"{platform.library}/lib-dynload"
    folders = (platform.library, extensions, f"{platform.library}/site-packages")
    (home / platform.program).with_name("python._pth").write_text("".join(f"{up}{its}\n" for its in folders))


def add_packages(target: Path, platform: Platform, licences: Path, more: list[str], *, neural: bool) -> None:
    options = ["--python-platform", platform.wheels, "--python-version", PYTHON, "--link-mode", "copy"]
    is_pinned = any(option.startswith("torch") for option in more)
    # Only on Linux is PyPI's torch the CUDA build.
    if neural and platform.conda == "linux-64" and not is_pinned:
        options += ["--torch-backend", "cpu"]
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["uv", "build", "--quiet", "--out-dir", folder, ROOT], check=True)
        wheel = next(Path(folder).glob("*.whl"))
        requirement = f"{wheel}[neural]" if neural else wheel
        command = ["uv", "pip", "install", "--quiet", "--only-binary", ":all:", "--target", target]
        environment = environment_for(platform, neural=neural)
        subprocess.run([*command, *options, requirement, *more], env=environment, check=True)
    if not neural and (target / "torch").exists():
        sys.exit("torch has come in, though --neural was not given.")
    if any(target.glob("nvidia*")):
        sys.exit("That is the CUDA build of torch. Pin a CPU build, as in torch==2.13.0+cpu.")
    remove(target, UNUSED_IN_WHEELS)
    for info in sorted(target.glob("*.dist-info")):
        own = licences / info.stem
        own.mkdir()
        shutil.copy(info / "METADATA", own / "METADATA.txt")
        texts = (
            p for p in info.rglob("*") if p.is_file() and p.name.upper().startswith(("LICEN", "COPYING", "NOTICE"))
        )
        # One file for each package, since some have paths that are too long for Windows.
        (own / "LICENCES.txt").write_bytes(
            b"".join(f"\n\n== {path.relative_to(info).as_posix()}\n\n".encode() + path.read_bytes() for path in texts)
        )
        remove(info, ("licenses",))


def add_compiled_files(library: Path, folder: Path) -> None:
    """A stick may be slow or read-only, and does not keep the times by which Python checks compiled files."""
    # The builder's own place for compiled files would keep them out of the download, here and in the workers.
    sys.pycache_prefix = None
    os.environ.pop("PYTHONPYCACHEPREFIX", None)
    mode = PycInvalidationMode.UNCHECKED_HASH
    compileall.compile_dir(library, quiet=2, workers=0, invalidation_mode=mode, stripdir=str(folder))


def add_launchers(folder: Path, platform: Platform) -> None:
    if platform.conda == "win-64":
        # After a failure the window stays, so that its message can be read.
        scripts = {
            "igtassist.bat": BATCH.format("%*"),
            platform.start: BATCH.format("app %*") + "@if errorlevel 1 pause\r\n",
        }
    else:
        scripts = {"igtassist": SHELL.format('"$@"'), platform.start: SHELL.format('app "$@"')}
    for name, script in scripts.items():
        (folder / name).write_bytes(script.encode())
        (folder / name).chmod(0o755)


def add_read_me(folder: Path, platform: Platform, *, neural: bool) -> None:
    text = READ_ME.format(version=VERSION, start=platform.start)
    if platform.is_macos:
        text += f"\nIt needs macOS {least_macos(neural=neural)} or later.\n"
    (folder / "README.txt").write_text(text, "utf-8")


def pack(folder: Path, archive: Path) -> None:
    """Without links, which a USB stick cannot hold."""
    if archive.suffix == ".zip":
        with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as packed:
            for path in sorted(filter(Path.is_file, folder.rglob("*"))):
                packed.write(path, path.relative_to(folder.parent))
    else:
        for link in [path for path in folder.rglob("*") if path.is_symlink() and not path.exists()]:
            link.unlink()
        with tarfile.open(archive, "w:gz", compresslevel=6, dereference=True) as tar:
            tar.add(
                folder, folder.name, filter=lambda entry: entry.replace(uid=0, gid=0, uname="", gname="", deep=False)
            )


def archive_name(name: str, *, neural: bool) -> str:
    variant = "-neural" if neural else ""
    suffix = ".zip" if name == "windows" else ".tar.gz"
    return f"igtassist-{VERSION}-{name}{variant}{suffix}"


def check_possible(name: str, *, neural: bool) -> None:
    if neural and name == "macos-intel":
        sys.exit("torch has no build for Intel Macs. Leave --neural out.")
    # micromamba writes the folder's path into Python's programs, and only macOS can sign them again.
    if PLATFORMS[name].is_macos and sys.platform != "darwin":
        sys.exit("Build this download on macOS. Built elsewhere, it has invalid code signatures, and would not start.")


def build(name: str, output: Path, more: list[str], *, neural: bool) -> Path:
    check_possible(name, neural=neural)
    platform = PLATFORMS[name]
    archive = output / archive_name(name, neural=neural)
    output.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary, "igtassist")
        home, licences = folder / "python", folder / "licences"
        licences.mkdir(parents=True)
        add_python(home, platform, licences, neural=neural)
        add_packages(home / platform.library / "site-packages", platform, licences, more, neural=neural)
        remove(home, tuple(f"**/{pattern}" for pattern in UNUSED_ANYWHERE))
        add_compiled_files(home / platform.library, folder)
        add_manual(folder)
        shutil.copytree(ROOT / "examples", folder / "examples")
        shutil.copy(ROOT / "docs/prior.md", licences / "credits-of-the-prior.md")
        add_launchers(folder, platform)
        add_read_me(folder, platform, neural=neural)
        pack(folder, archive)
    return archive


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("platform", choices=PLATFORMS)
    parser.add_argument("--neural", action="store_true", help="add the CPU build of torch, for the papers' engines")
    parser.add_argument("--output", type=Path, default=ROOT / "dist")
    end = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    options = parser.parse_args(sys.argv[1:end])
    built = build(options.platform, options.output, sys.argv[end + 1 :], neural=options.neural)
    print(f"{built}: {built.stat().st_size / 10**6:.0f} MB")
