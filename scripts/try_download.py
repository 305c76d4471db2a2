"""Unpack a download as a user would, and check that it works with no Python on PATH.

    python scripts/try_download.py ARCHIVE [--wine]

It glosses the example, serves the app, and runs both plugins as their programs start them.
"""

import argparse
import json
import os
import runpy
import shutil
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path
from xml.etree import ElementTree


class Download:
    def __init__(self, archive: Path, place: Path, *, wine: bool) -> None:
        shutil.unpack_archive(archive, place)
        self.folder, self.is_windows = place / "igtassist", archive.suffix == ".zip"
        self._wine = [shutil.which("wine") or "wine"] * wine
        tools = place / "tools"  # all that there is on PATH
        tools.mkdir()
        if os.name != "nt":
            for name in ("dirname", "sh"):
                (tools / name).symlink_to(shutil.which(name) or name)
        path = [str(tools), *([os.environ["SYSTEMROOT"] + "\\System32"] if os.name == "nt" else [])]
        self._environment = os.environ | {"PATH": os.pathsep.join(path), "IGTASSIST_CACHE": self.named(place / "cache")}
        self._environment |= {"PYTHONHOME": "another Python", "WINEPATH": ""}

    def named(self, path: Path) -> str:
        return "Z:" + str(path).replace("/", "\\") if self._wine else str(path)

    def start(self, command: list[str], folder: Path) -> "subprocess.Popen[bytes]":
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        return subprocess.Popen([*self._wine, *command], cwd=folder, env=self._environment, **pipes)

    def launcher(self, name: str) -> list[str]:
        file = next(path for path in self.folder.glob(f"{name}*") if path.is_file())
        return ["cmd.exe", "/c", file.name] if self.is_windows else [str(file)]

    def run(self, *arguments: str) -> str:
        process = self.start([*self.launcher("igtassist"), *arguments], self.folder)
        output = process.communicate()[0].decode()
        assert process.returncode == 0, output
        return output


def gloss(download: Download) -> None:
    assert "filled 69 words" in download.run("suggest", "examples/turkish.eaf", "-o", "glossed/turkish.eaf")


def serve(download: Download) -> None:
    process = download.start([*download.launcher("Start"), "examples/turkish.txt", "--no-browser"], download.folder)
    assert process.stdout
    address = process.stdout.readline().decode().strip()
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def call(route: str, **request: object) -> dict:
        sent = urllib.request.Request(f"{address}api/{route}", json.dumps(request).encode())
        sent.add_header("Content-Type", "application/json")
        answer = json.load(opener.open(sent, timeout=120))
        while answer.get("job"):
            time.sleep(0.2)
            answer = call("state")
        return answer

    try:
        assert b"<title>igtassist" in opener.open(address).read() and call("state")["project"]["files"]
        assert call("run", name="review")["sitting"]
        assert call("accept", words=[{"spot": [100, 0], "lines": ["dün", "yesterday"]}])["count"] == 1
    finally:
        assert "saved 1 decision" in call("quit")["reviewed"][0]
    assert process.wait(60) == 0


def recognize(download: Download) -> None:
    place = download.folder.parent
    download.run("plugin", "install", "elan", "--dir", "../ELAN")
    recognizer = ElementTree.parse(place / "ELAN/igtassist/igtassist.cmdi").find(".//{*}recognizer")
    assert recognizer is not None
    text = "Çocuklar ve köpekler dün köylerden geldi."
    (place / "text.xml").write_text(f'<TIER><span start="0" end="2"><v>{text}</v></span></TIER>', "utf-8")
    files = {"text": place / "text.xml", "model": download.folder / "examples/turkish.eaf", "result": place / "out.xml"}
    parameters = "".join(f'<param name="{name}">{download.named(path)}</param>\n' for name, path in files.items())
    command = recognizer.attrib["runWin" if download.is_windows else "runLinux"].split()
    output = download.start(command, place / "ELAN/igtassist").communicate(f"<PARAM>\n{parameters}</PARAM>".encode())[0]
    assert b"RESULT: DONE" in output and "village-PL-ABL" in files["result"].read_text("utf-8"), output


def plan_for_flextools(download: Download) -> None:
    """The module's side needs FLEx. This checks that it names a Python that starts igtassist's side."""
    download.run("plugin", "install", "flex", "--dir", "../Modules")
    module = (download.folder.parent / "Modules/igtassist/Add_Guesses.py").read_text("utf-8")
    line = next(line for line in module.splitlines() if line.startswith("ACTION, PYTHON"))
    (download.folder.parent / "line.py").write_text(line, "utf-8")
    python = runpy.run_path(str(download.folder.parent / "line.py"))["PYTHON"]
    process = download.start(
        [python, "-E", "-P", "-c", "import igtassist.plugins.flex.planner"], download.folder.parent
    )
    assert process.wait() == 0, process.communicate()[0]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("archive", type=Path)
    parser.add_argument("--wine", action="store_true", help="run the Windows download under Wine")
    options = parser.parse_args()
    if options.archive.stat().st_size > 400 * 10**6:
        sys.exit("It is larger than 400 MB.")
    with tempfile.TemporaryDirectory(prefix="Çalışma é ") as temporary:
        unpacked = Download(options.archive, Path(temporary), wine=options.wine)
        for check in (gloss, serve, recognize, plan_for_flextools):
            check(unpacked)
            print(f"{check.__name__}: works", flush=True)
