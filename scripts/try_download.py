"""Unpack a download as a user would, and check that it is small and works with no Python on PATH.

    python scripts/try_download.py ARCHIVE [--wine]

It glosses, evaluates and converts the example, serves the app, and runs both plugins as their programs start them.
A download with `neural` in its name must train one of the papers' engines, and any other must say how to get torch.
"""

import argparse
import os
import runpy
import shutil
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

import trials

LIMIT_FOR_WINDOWS = 100 * trials.MEGABYTE
LIMIT_FOR_OTHERS = 150 * trials.MEGABYTE  # their Python and their libraries are larger
LIMIT_WITH_TORCH = 400 * trials.MEGABYTE


class Download(trials.Installation):
    """An archive, unpacked in `place`."""

    def __init__(self, archive: Path, place: Path, *, wine: bool) -> None:
        shutil.unpack_archive(archive, place)
        self.place = place
        self.folder = place / "igtassist"
        self.is_windows = archive.suffix == ".zip"
        self.wine = [shutil.which("wine") or "wine"] if wine else []
        python = self.folder / ("python/python.exe" if self.is_windows else "python/bin/python")
        super().__init__(
            folder=self.folder,
            environment=self._bare_environment(),
            command=self._launcher("igtassist"),
            app=self._launcher("Start"),
            python=[*self.wine, str(python)],
            advice="docs/download.html",
        )

    def named(self, path: Path) -> str:
        """The path as the download's own system writes it."""
        if self.wine:
            return "Z:" + str(path).replace("/", "\\")
        return str(path)

    def _bare_environment(self) -> dict[str, str]:
        """That of a computer with no Python, and with what another Python has left behind."""
        if os.name == "nt":
            tools = Path(os.environ["SYSTEMROOT"], "System32")
        else:
            tools = self.place / "tools"
            tools.mkdir()
            for name in ("dirname", "sh"):
                (tools / name).symlink_to(shutil.which(name) or name)
        return os.environ | {
            "PATH": str(tools),
            "WINEPATH": "",
            "PYTHONHOME": "another Python",
            "IGTASSIST_CACHE": self.named(self.place / "cache"),
        }

    def _launcher(self, name: str) -> list[str]:
        file = next(path for path in self.folder.glob(f"{name}*") if path.is_file())
        if self.is_windows:
            return [*self.wine, "cmd.exe", "/c", file.name]
        return [str(file)]


def compiled_files(download: Download) -> None:
    """This comes first, since running igtassist would make them."""
    assert any(download.folder.glob("**/site-packages/igtassist/__pycache__/*.pyc"))


def recognizer(download: Download) -> None:
    place = download.place
    download.run("plugin", "install", "elan", "--dir", "../ELAN")
    description = ElementTree.parse(place / "ELAN/igtassist/igtassist.cmdi").find(".//{*}recognizer")
    assert description is not None
    text = "Çocuklar ve köpekler dün köylerden geldi."
    (place / "text.xml").write_text(f'<TIER><span start="0" end="2"><v>{text}</v></span></TIER>', "utf-8")
    files = {"text": place / "text.xml", "model": download.folder / "examples/turkish.eaf", "result": place / "out.xml"}
    parameters = "".join(f'<param name="{name}">{download.named(path)}</param>\n' for name, path in files.items())
    command = description.attrib["runWin" if download.is_windows else "runLinux"].split()
    output = download.output_of(
        [*download.wine, *command], folder=place / "ELAN/igtassist", given=f"<PARAM>\n{parameters}</PARAM>"
    )
    assert "RESULT: DONE" in output, output
    assert "village-PL-ABL" in files["result"].read_text("utf-8")


def flextools_planner(download: Download) -> None:
    """The module's side needs FLEx. This checks that it names a Python that starts igtassist's side."""
    download.run("plugin", "install", "flex", "--dir", "../Modules")
    module = (download.place / "Modules/igtassist/Add_Guesses.py").read_text("utf-8")
    line = next(line for line in module.splitlines() if line.startswith("ACTION, PYTHON"))
    (download.place / "line.py").write_text(line, "utf-8")
    python = runpy.run_path(str(download.place / "line.py"))["PYTHON"]
    command = [*download.wine, python, "-E", "-P", "-c", "import igtassist.plugins.flex.planner"]
    download.output_of(command, folder=download.place)


def hard_attention(download: Download) -> None:
    sentences = "\\t evler\n\\m ev-ler\n\\g house-PL\n\n\\t ev\n\\m ev\n\\g house\n\n\\t evler ev\n"
    (download.folder / "tiny.txt").write_text(sentences, "utf-8")
    output = download.run("suggest", "tiny.txt", "--engine", "hard-attention")
    assert "filled 2 words" in output, output


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("archive", type=Path)
    parser.add_argument("--wine", action="store_true", help="run the Windows download under Wine")
    options = parser.parse_args()
    limit = LIMIT_FOR_WINDOWS if options.archive.suffix == ".zip" else LIMIT_FOR_OTHERS
    checks = [compiled_files, *trials.WITHOUT_TORCH, recognizer, flextools_planner]
    if "neural" in options.archive.name:
        limit = LIMIT_WITH_TORCH
        checks.remove(trials.advice_on_torch)
        checks.append(hard_attention)
    size = options.archive.stat().st_size
    if size >= limit:
        sys.exit(f"It is {size / trials.MEGABYTE:.0f} MB, and must be under {limit // trials.MEGABYTE} MB.")
    with tempfile.TemporaryDirectory(prefix=trials.AWKWARD_NAME) as place:
        download = Download(options.archive, Path(place), wine=options.wine)
        unpacked = trials.size_of(download.folder)
        print(f"{size / trials.MEGABYTE:.0f} MB, and {unpacked / trials.MEGABYTE:.0f} MB unpacked", flush=True)
        trials.try_each(checks, download)


if __name__ == "__main__":
    main()
