"""What the speed benchmarks share. They run on Linux or macOS, which should be otherwise idle."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).resolve().parent.parent
IGTASSIST = [sys.executable, "-m", "igtassist"]


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # the peak of the largest process

    def __str__(self) -> str:
        return f"{self.seconds:.{2 if self.seconds < 10 else 0}f} s, {self.megabytes:.0f} MB"


def cost_of(process: subprocess.Popen, started: float) -> Cost:
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    return Cost(time.perf_counter() - started, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))


def measure(*command: object, source: Path = ROOT, stdin: bytes = b"", cache: Path | None = None) -> Cost:
    """From start to exit, with an empty cache unless one is given. `source` is the checkout whose igtassist runs."""
    with tempfile.TemporaryDirectory() as empty, tempfile.TemporaryFile() as log:
        environment = os.environ | {"IGTASSIST_CACHE": str(cache or empty), "PYTHONPATH": str(source)}
        started = time.perf_counter()
        streams = {"stdin": subprocess.PIPE, "stdout": log, "stderr": log}
        process = subprocess.Popen(list(map(str, command)), cwd=source, env=environment, **streams)
        with process.stdin:
            process.stdin.write(stdin)
        cost = cost_of(process, started)
        log.seek(0)
        output = log.read().decode()
        assert process.returncode == 0 and "RESULT: FAILED" not in output and '{"error"' not in output, output[-2000:]
    return cost


def released(folder: Path, commit: str) -> Path:
    """The source of an earlier release, unpacked in a folder."""
    subprocess.run(["git", "archive", "-o", folder / "released.tar", commit, "igtassist"], cwd=ROOT, check=True)
    shutil.unpack_archive(folder / "released.tar", folder / "released")
    subprocess.run([sys.executable, "-m", "compileall", "-q", folder / "released"], check=True)
    return folder / "released"


def row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def heading(*cells: str) -> None:
    row(*cells)
    row(*["---"] * len(cells))


class App:
    """igtassist's app, with an empty cache."""

    def __init__(self, *arguments: object, source: Path = ROOT) -> None:
        self._cache, self.started = tempfile.TemporaryDirectory(), time.perf_counter()
        # What it exports goes into the user's Documents, which is found from their home.
        own_folders = dict.fromkeys(("IGTASSIST_CACHE", "HOME"), self._cache.name)
        self._process = subprocess.Popen(
            [*IGTASSIST, *map(str, arguments), "--no-browser"],
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=source,
            env=os.environ | own_folders | {"PYTHONPATH": str(source)},
        )
        self.address = self._process.stdout.readline().decode().strip()
        self.opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def call(self, route: str, **request: object) -> dict:
        """Waits for any work that the request starts."""
        headers = {"Content-Type": "application/json"}
        sent = urllib.request.Request(f"{self.address}api/{route}", json.dumps(request).encode(), headers)
        answer = json.load(self.opener.open(sent))
        while answer.get("job"):
            time.sleep(0.05)
            answer = self.call("state")
        return answer

    def quit(self) -> Cost:
        self.call("quit")
        cost = cost_of(self._process, self.started)
        self._cache.cleanup()
        return cost


class TimedReview:
    """A review in a browser's page, and how many milliseconds each key and search has taken."""

    def __init__(self, app: App, page: Any) -> None:
        self.app, self._page, self.ready = app, page, time.perf_counter() - app.started
        self.searches: list[float] = []
        page.goto(app.address)
        page.wait_for_selector(".offer")
        # From the key going down to the page having drawn all that follows from it.
        page.evaluate("""() => {
            let began; window.times = [];
            addEventListener('keydown', (event) => began = event.timeStamp, true);
            new MutationObserver(() => {
                if (began && !document.body.dataset.busy) times.push(performance.now() - began);
                if (!document.body.dataset.busy) began = null;
            }).observe(document.body, {attributeFilter: ['data-busy']});
        }""")

    def press(self, keys: list[str]) -> None:
        for key in keys:
            self._page.keyboard.press(key)
            self._page.wait_for_selector("body:not([data-busy])")
            if self._page.is_visible("#editor"):  # it asks for a gloss
                self._page.click("#cancel-editing")
            time.sleep(0.25)
        time.sleep(1.0)  # the pause lets saving start, and compete

    def search(self, text: str, field: str) -> None:
        began = time.perf_counter()
        self.app.call("search", text=text, field=field)
        self.searches.append(1000 * (time.perf_counter() - began))

    def key_times(self) -> list[float]:
        return self._page.evaluate("times")
