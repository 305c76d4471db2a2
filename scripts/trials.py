"""What try_download.py and try_install.py share: an installed igtassist, and the checks that it works.

Each check takes an `Installation`, and raises if it fails.
"""

import json
import os
import subprocess
import time
import urllib.request
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

MEGABYTE = 10**6
PATIENCE = 300  # seconds for one step, on a busy machine or under Wine
# A folder's name of the kind that users have.
AWKWARD_NAME = "Çalışma é "

# Any package that is imported but not declared shows here, even if no check reaches the import.
_IMPORT_EVERYTHING = """
import importlib, pkgutil, igtassist
for module in pkgutil.walk_packages(igtassist.__path__, "igtassist."):
    try:
        if module.name != "igtassist.__main__":
            importlib.import_module(module.name)
    except ModuleNotFoundError as error:
        if error.name not in ("torch", "transformers", "flextoolslib"):
            raise
"""


@dataclass
class Installation:
    """An installed igtassist, and how a user starts it."""

    folder: Path  # in which commands run; it holds `examples`
    environment: dict[str, str]
    command: list[str]
    app: list[str]
    python: list[str]
    advice: str  # a part of what it must say when torch is asked for

    def start(self, command: list[str], folder: Path | None = None) -> "subprocess.Popen[bytes]":
        return subprocess.Popen(
            command,
            cwd=folder or self.folder,
            env=self.environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )

    def output_of(self, command: list[str], status: int = 0, folder: Path | None = None, given: str = "") -> str:
        """All that a program prints. It must end with this status."""
        process = self.start(command, folder)
        try:
            output = process.communicate(given.encode(), PATIENCE)[0].decode(errors="replace")
        finally:
            process.kill()
        assert process.returncode == status, f"{command} ended with {process.returncode}:\n{output}"
        return output

    def run(self, *arguments: str, status: int = 0) -> str:
        return self.output_of([*self.command, *arguments], status)


class Page:
    """The app's server, as its page talks to it."""

    def __init__(self, address: str) -> None:
        self._address = address
        self._opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def get(self, path: str) -> bytes:
        return self._opener.open(self._address + path, timeout=PATIENCE).read()

    def call(self, route: str, **request: object) -> dict[str, Any]:
        """The answer or, if this starts some work, the state after that."""
        answer = self._post(route, request)
        deadline = time.monotonic() + PATIENCE
        while answer.get("job"):
            assert time.monotonic() < deadline, f"{route} never finished"
            time.sleep(0.2)
            answer = self._post("state", {})
        return answer

    def _post(self, route: str, request: dict[str, object]) -> dict[str, Any]:
        sent = urllib.request.Request(f"{self._address}api/{route}", json.dumps(request).encode())
        sent.add_header("Content-Type", "application/json")
        return json.load(self._opener.open(sent, timeout=PATIENCE))


def imports(installation: Installation) -> None:
    installation.output_of([*installation.python, "-c", _IMPORT_EVERYTHING])


def suggest(installation: Installation) -> None:
    output = installation.run("suggest", "examples/turkish.eaf", "-o", "glossed/turkish.eaf")
    assert "filled 69 words" in output, output


def evaluate(installation: Installation) -> None:
    output = installation.run("evaluate", "examples/turkish.eaf")
    assert "in 100 suggestions will be fully right" in output, output


def convert(installation: Installation) -> None:
    """To a workbook and on from it, to Word and to a website, since each needs a library or files of its own."""
    installation.run("convert", "examples/turkish.eaf", "--to", "xlsx", "-o", "converted/turkish.xlsx")
    installation.run("convert", "converted/turkish.xlsx", "--to", "flextext", "-o", "converted/turkish.flextext")
    assert "village" in (installation.folder / "converted/turkish.flextext").read_text("utf-8")
    installation.run("convert", "examples/turkish.txt", "--to", "docx", "--sentences", "1", "-o", "converted/1.docx")
    installation.run("convert", "examples/turkish.txt", "--to", "html", "--join", "-o", "converted/site")


def app(installation: Installation) -> None:
    process = installation.start([*installation.app, "examples/turkish.txt", "--no-browser"])
    assert process.stdout
    address = process.stdout.readline().decode().strip()
    if not address.startswith("http"):
        process.kill()
        raise AssertionError(f"The app did not start with its address:\n{address}")
    page = Page(address)
    try:
        assert b"<title>igtassist" in page.get("")
        assert page.get("app.js")
        assert page.call("state")["project"]["files"]
        assert page.call("run", name="review")["sitting"]
        assert page.call("accept", words=[{"spot": [100, 0], "lines": ["dün", "yesterday"]}])["count"] == 1
    finally:
        farewell = page.call("quit")
    assert "saved 1 decision" in farewell["reviewed"]["files"][0]["done"], farewell
    assert process.wait(PATIENCE) == 0


def advice_on_torch(installation: Installation) -> None:
    """This also fails if torch has come in."""
    output = installation.run("evaluate", "examples/turkish.eaf", "--engine", "hard-attention", status=1)
    assert "needs torch" in output, output
    assert installation.advice in output or "Intel Macs" in output, output


WITHOUT_TORCH = (imports, advice_on_torch, suggest, evaluate, convert, app)


def try_each(checks: Iterable[Callable[[Any], None]], installation: Installation) -> None:
    for check in checks:
        check(installation)
        print(f"{check.__name__}: works", flush=True)


def size_of(folder: Path) -> int:
    """The bytes in all its files. Links are not followed."""
    return sum(Path(parent, name).lstat().st_size for parent, _, names in os.walk(folder) for name in names)
