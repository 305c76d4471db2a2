"""Time and memory, on an otherwise idle Linux or macOS machine.

python benchmarks/speed.py CORPORA [GROUP...]

CORPORA holds the folders that docs/speed.md names. The groups are the functions in GROUPS; all run by default.
Commands are timed whole, from start to exit, with an empty cache.
"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path
from typing import NamedTuple

CORPORA = Path(sys.argv[1]).absolute()
TASK = CORPORA / "sigmorphon2023"
ROOT = Path(__file__).parent.parent
IGTASSIST = [sys.executable, "-m", "igtassist"]


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # the peak of the largest process

    def __str__(self) -> str:
        return f"{self.seconds:.{2 if self.seconds < 10 else 0}f} s, {self.megabytes:.0f} MB"


def measure(*command: object) -> Cost:
    with tempfile.TemporaryDirectory() as cache, tempfile.TemporaryFile() as log:
        start = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, command)), stdout=log, stderr=log, env=os.environ | {"IGTASSIST_CACHE": cache}
        )
        _, status, usage = os.wait4(process.pid, 0)
        log.seek(0)
        assert status == 0, log.read().decode()
    return Cost(time.perf_counter() - start, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))


def report(work: str, result: object) -> None:
    print(f"| {work} | {result} |", flush=True)


def start(folder: Path) -> None:
    report("`--help`, median of 5", sorted(measure(*IGTASSIST, "--help") for _ in range(5))[2])
    report(
        "`suggest` on the example",
        measure(*IGTASSIST, "suggest", ROOT / "examples/turkish.eaf", "-o", folder / "a.eaf"),
    )


def train(folder: Path) -> None:
    for name, code in (("Lezgi", "lez"), ("Natugu", "ntu"), ("Tsez", "ddo")):
        for track, engine in ((1, "default"), (2, "default"), (1, "hard-attention"))[: 2 if code == "ddo" else 3]:
            data = TASK / name / f"{code}-train-track{track}-uncovered"
            report(
                f"`train`, {name} track {track}, {engine}",
                measure(*IGTASSIST, "train", data, "--engine", engine, "-o", folder / "model"),
            )


def arapaho(folder: Path) -> None:
    whole = CORPORA / "arapaho-reconstructed/arp-train-reconstructed.txt"
    records = whole.read_text("utf-8").split("\n\n")
    (folder / "tenth.txt").write_text("\n\n".join(records[: len(records) // 10]), "utf-8")
    report("`train`, a tenth of Arapaho", measure(*IGTASSIST, "train", folder / "tenth.txt", "-o", folder / "model"))
    report("`train`, Arapaho", measure(*IGTASSIST, "train", whole, "-o", folder / "model"))
    import igtassist

    began = time.perf_counter()
    model = igtassist.load(folder / "model")
    report("loading that model", f"{time.perf_counter() - began:.0f} s")
    for track in (1, 2):
        sentences = igtassist.read(TASK / f"Arapaho/arp-test-track{track}-covered")[0].sentences
        began = time.perf_counter()
        size = sum(map(len, model.suggest(sentences, most=1)))
        report(
            f"glossing the Arapaho track {track} test set with it",
            f"{size / (time.perf_counter() - began):.0f} words a second",
        )


def convert(folder: Path) -> None:
    pympi = "import sys, pympi\nfor n, f in enumerate(sys.argv[2:]): pympi.Eaf(f).to_file(f'{sys.argv[1]}/{n}.eaf')"
    ours, theirs = [], []
    for _ in range(5):
        ours.append(
            measure(*IGTASSIST, "convert", CORPORA / "elan", "--to", "flextext", "-o", folder / "out", "--overwrite")
        )
        theirs.append(measure(sys.executable, "-c", pympi, folder, *sorted((CORPORA / "elan").glob("*.eaf"))))
    report("`convert` of the ELAN files to FLExText, median of 5", sorted(ours)[2])
    report("pympi loading and saving them, median of 5", sorted(theirs)[2])
    for copy in range(10):
        (folder / f"many/{copy}").mkdir(parents=True)
        for file in (CORPORA / "elan").glob("*.eaf"):
            shutil.copyfile(file, folder / f"many/{copy}" / file.name)
    report(
        "`convert` of ten times as many",
        measure(*IGTASSIST, "convert", folder / "many", "--to", "flextext", "-o", folder / "more"),
    )


def project(folder: Path) -> None:
    """A 300 MB project made of nothing but texts, analyses and entries, which is the worst case for memory."""

    def link(field: str, *numbers: int) -> str:
        return (
            f"<{field}>\n"
            + "".join(f'<objsur guid="{n:08x}-0000-4000-8000-000000000000" t="r" />\n' for n in numbers)
            + f"</{field}>\n"
        )

    def record(kind: str, number: int, owner: int, *fields: str) -> str:
        return (
            f'<rt class="{kind}" guid="{number:08x}-0000-4000-8000-000000000000" '
            f'ownerguid="{owner:08x}-0000-4000-8000-000000000000">\n{"".join(fields)}</rt>\n'
        )

    with (
        zipfile.ZipFile(folder / "big.fwbackup", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as backup,
        backup.open("big.fwdata", "w") as file,
    ):
        size, n = file.write(b'<languageproject version="7000072">\n'), 0
        while size < 300 * 2**20:
            form, gloss = (f'<Form><AUni ws="qaa">toku{n}</AUni></Form>', f'<Gloss><AUni ws="en">dog{n}</AUni></Gloss>')
            tokens = [max(n - 20 * back, 0) + 1 for back in range(10)]
            records = [
                record("WfiWordform", n, 0, form),
                record("WfiAnalysis", n + 1, n, link("MorphBundles", n + 2, 2)),
                record("WfiMorphBundle", n + 2, n + 1, link("Morph", n + 4), link("Sense", n + 5)),
                record("LexEntry", n + 3, 0, link("LexemeForm", n + 4), link("Senses", n + 5)),
                record("MoStemAllomorph", n + 4, n + 3, form),
                record("LexSense", n + 5, n + 3, gloss),
                record(
                    "Segment",
                    n + 6,
                    n + 7,
                    link("Analyses", *tokens),
                    f'<FreeTranslation><AStr ws="en"><Run ws="en">Dog {n}.</Run></AStr></FreeTranslation>',
                ),
                record(
                    "StTxtPara",
                    n + 7,
                    n + 8,
                    f'<Contents><Str><Run ws="qaa">{f"toku{n} " * 10}</Run></Str></Contents>',
                    link("Segments", n + 6),
                ),
                record("StText", n + 8, n + 9, link("Paragraphs", n + 7)),
                record("Text", n + 9, 0, link("Contents", n + 8)),
            ]
            size, n = size + file.write("".join(records).encode()), n + 20
        file.write(b"</languageproject>")
    script = f"import sys, igtassist\nassert len(igtassist.read(sys.argv[1])) == {n // 20}"
    report(
        f"reading a 300 MB FLEx project of {n // 2:,} words",
        measure(sys.executable, "-c", script, folder / "big.fwbackup"),
    )


def review(folder: Path) -> None:
    from playwright.sync_api import sync_playwright

    corpus = folder / "tsez.txt"
    parts = ("ddo-train-track2-uncovered", "ddo-dev-track1-covered")
    corpus.write_text("\n\n".join((TASK / "Tsez" / part).read_text("utf-8") for part in parts), "utf-8")
    command = [*IGTASSIST, "review", corpus, "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server, sync_playwright() as playwright:
        address = server.stdout.readline().strip()
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), chromium_sandbox=False).new_page()
        began = time.perf_counter()
        page.goto(address)
        page.wait_for_selector(".offer")
        report("`review` of 42,000 Tsez words: opening the page", f"{time.perf_counter() - began:.2f} s")
        # From the key going down to the page having drawn all that follows from it.
        page.evaluate("""() => {
            let began; window.times = [];
            addEventListener('keydown', (event) => began = event.timeStamp, true);
            new MutationObserver(() => document.body.dataset.busy || times.push(performance.now() - began))
                .observe(document.body, {attributeFilter: ['data-busy']});
        }""")
        for number, key in enumerate(["Enter", "Enter", "2", "n", "Enter", "ArrowRight", "s", "z", "a", "x"] * 10):
            page.keyboard.press(key)
            page.wait_for_selector("body:not([data-busy])")
            time.sleep(1.0 if number % 10 == 9 else 0.25)  # the pauses let saving start, and compete
        times = page.evaluate("times")
        spread = (
            f"median {statistics.median(times):.0f} ms, 95th percentile {statistics.quantiles(times, n=20)[-1]:.0f} "
            f"ms, slowest {max(times):.0f} ms"
        )
        report(f"answering each of {len(times)} keystrokes", spread)
        server.terminate()


GROUPS = {group.__name__: group for group in (start, train, arapaho, convert, project, review)}

if __name__ == "__main__":
    print("| work | measured |\n| --- | --- |")
    for name in sys.argv[2:] or GROUPS:
        with tempfile.TemporaryDirectory() as temporary:
            GROUPS[name](Path(temporary))
