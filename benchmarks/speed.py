"""Speed against the last release, other engines and other programs, each as a ratio in one run.

python benchmarks/speed.py CORPORA [GROUP...]

CORPORA holds the folders that docs/accuracy.md names. The groups are the functions in GROUPS; all run by default.
"""

import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from itertools import product
from pathlib import Path

from matrix import IN_PLACE, SIZES, SUFFIXES, prepare_apart
from timing import IGTASSIST, ROOT, App, Cost, TimedReview, heading, measure, released, row

RELEASED, BEFORE_JOURNAL = "5d49868", "c73053b"
CORPORA = Path(sys.argv[1]).absolute()
TASK = CORPORA / "sigmorphon2023"
ARAPAHO = CORPORA / "arapaho-reconstructed/arp-train-reconstructed.txt"


def compare(work: str, ours: Cost, theirs: Cost, other: str = RELEASED) -> None:
    row(work, ours, f"{other}: {theirs}", f"{theirs.seconds / ours.seconds:.1f}")


def unglossed(source: Path, target: Path) -> Path:
    lines = source.read_text("utf-8").splitlines(keepends=True)
    target.write_text("".join(line for line in lines if line[:2] not in ("\\m", "\\p", "\\g")), "utf-8")
    return target


def first(folder: Path) -> None:
    """The wait for a first suggestion."""
    old, jobs = released(folder, RELEASED), {"the example": [ROOT / "examples/turkish.eaf"]}
    for train in sorted(CORPORA.glob("languages/*-train.txt")):
        name = train.name.removesuffix("-train.txt")
        jobs[name.title()] = [unglossed(train.with_name(f"{name}-test.txt"), folder / f"{name}.txt"), "--train", train]
    jobs["Tsez, segmented"] = [
        TASK / "Tsez/ddo-test-track2-covered",
        "--train",
        TASK / "Tsez/ddo-train-track2-uncovered",
    ]
    for name, arguments in jobs.items():
        costs = (
            measure(*IGTASSIST, "suggest", *arguments, "-o", folder / f"{name} {n}{arguments[0].suffix}", source=source)
            for n, source in enumerate((ROOT, old))
        )
        compare(f"`suggest`, {name}", *costs)


def learning(folder: Path) -> None:
    """A day's glossing on top of a cached model, and a large model at work."""
    sources = (ROOT, released(folder, BEFORE_JOURNAL))
    records = (TASK / "Tsez/ddo-train-track2-uncovered").read_text("utf-8").strip().split("\n\n")
    output = ["-o", folder / "glossed.txt", "--overwrite"]
    tsez = ["suggest", TASK / "Tsez/ddo-test-track2-covered", "--train", folder / "corpus.txt", *output]
    arapaho = ["suggest", TASK / "Arapaho/arp-test-track1-covered", *output, "--model"]
    for number, source in enumerate(sources):
        measure(*IGTASSIST, "train", ARAPAHO, "-o", folder / f"model {number}", source=source)
    works = ("`suggest`, Tsez, segmented", "the same after 60 more sentences", "glossing the Arapaho test set")
    costs: dict[str, tuple[list[Cost], list[Cost]]] = {work: ([], []) for work in works}
    for _, (number, source) in product(range(3), enumerate(sources)):
        cache = Path(tempfile.mkdtemp(dir=folder))
        for work, corpus in zip(works, (records[:-60], records), strict=False):
            (folder / "corpus.txt").write_text("\n\n".join(corpus) + "\n", "utf-8")
            costs[work][number].append(measure(*IGTASSIST, *tsez, source=source, cache=cache))
        costs[works[2]][number].append(measure(*IGTASSIST, *arapaho, folder / f"model {number}", source=source))
    for work, of_each in costs.items():
        compare(f"{work}, median of 3", *(sorted(own)[1] for own in of_each), BEFORE_JOURNAL)


def train(folder: Path) -> None:
    for name, code in (("Lezgi", "lez"), ("Natugu", "ntu")):
        command = [*IGTASSIST, "train", TASK / name / f"{code}-train-track1-uncovered", "-o", folder / "model"]
        compare(
            f"`train`, {name}", measure(*command), measure(*command, "--engine", "hard-attention"), "hard-attention"
        )


def busy(folder: Path) -> None:
    command = [*IGTASSIST, "train", TASK / "Tsez/ddo-train-track2-uncovered", "-o", folder / "model"]
    idle, spinning = measure(*command), subprocess.Popen([sys.executable, "-c", "while True: pass"])
    try:
        compare("`train`, Tsez", idle, measure(*command), "with a core taken")
    finally:
        spinning.kill()


def arapaho(folder: Path) -> None:
    sources, test = (ROOT, released(folder, RELEASED)), TASK / "Arapaho/arp-test-track1-covered"
    records = ARAPAHO.read_text("utf-8").split("\n\n")
    (folder / "tenth.txt").write_text("\n\n".join(records[: len(records) // 10]), "utf-8")
    tenth = measure(*IGTASSIST, "train", folder / "tenth.txt", "-o", folder / "tenth")
    for name, data in (("100 sentences", CORPORA / "sigmorphon2023-100/arp-train-track1-uncovered"), ("all", ARAPAHO)):
        models = {source: folder / f"{name} {n}" for n, source in enumerate(sources)}
        trained = [measure(*IGTASSIST, "train", data, "-o", model, source=source) for source, model in models.items()]
        compare(f"`train`, Arapaho, {name}", *trained)
        glossed = (
            measure(*IGTASSIST, "suggest", test, "--model", model, "-o", f"{model}.txt", source=source)
            for source, model in models.items()
        )
        compare("glossing the test set with that model", *glossed)
    compare("`train`, a tenth of Arapaho", tenth, trained[0], "all of it")
    timed = (
        "import sys, time, pathlib, torch, igtassist; load = igtassist.load; began = time.perf_counter()\n"
        "model = load(sys.argv[1]); loaded = time.perf_counter()\n"
        "sentences = igtassist.read(sys.argv[2])[0].sentences; read = time.perf_counter()\n"
        "size = sum(map(len, model.suggest(sentences, most=1)))\n"
        "pathlib.Path(sys.argv[3]).write_text(f'{loaded - began} {size / (time.perf_counter() - read)}')"
    )
    found = []
    for source, model in models.items():
        measure(sys.executable, "-c", timed, model, test, folder / "times", source=source)
        found.append(list(map(float, (folder / "times").read_text().split())))
    (load, rate), (old_load, old_rate) = found
    row(
        "`igtassist.load` of the full model", f"{load:.2f} s", f"{RELEASED}: {old_load:.1f} s", f"{old_load / load:.1f}"
    )
    row("`model.suggest`, words a second", f"{rate:,.0f}", f"{RELEASED}: {old_rate:,.0f}", f"{rate / old_rate:.1f}")


def convert(folder: Path) -> None:
    pympi = "import sys, pympi\nfor n, f in enumerate(sys.argv[2:]): pympi.Eaf(f).to_file(f'{sys.argv[1]}/{n}.eaf')"
    costs: dict[str, list[Cost]] = {"eaf": [], "flextext": [], "pympi": []}
    for _ in range(5):
        for to in ("eaf", "flextext"):
            costs[to].append(
                measure(*IGTASSIST, "convert", CORPORA / "elan", "--to", to, "-o", folder / to, "--overwrite")
            )
        costs["pympi"].append(measure(sys.executable, "-c", pympi, folder, *sorted((CORPORA / "elan").glob("*.eaf"))))
    for to in ("eaf", "flextext"):
        medians = (sorted(costs[name])[2] for name in (to, "pympi"))
        compare(f"`convert` of the ELAN files to `{to}`, median of 5", *medians, "pympi's load and save")


def fill(folder: Path) -> None:
    """What it costs to prove each edit and to keep a journal."""
    sources = (ROOT, released(folder, BEFORE_JOURNAL))
    prepare_apart(CORPORA / "daakaka/texts.sfm", folder)
    models = {source: folder / f"model {n}" for n, source in enumerate(sources)}
    for source, model in models.items():
        measure(*IGTASSIST, "train", folder / f"{SIZES[1]}/glossed.flextext", "-o", model, source=source)
    for size, format in product(SIZES[1:], IN_PLACE):
        costs: dict[Path, list[Cost]] = {source: [] for source in sources}
        for source in sources * 3:
            path = shutil.copy(folder / f"{size}/open{SUFFIXES[format]}", tempfile.mkdtemp(dir=folder))
            costs[source].append(measure(*IGTASSIST, "suggest", path, "--model", models[source], source=source))
        medians = (sorted(own)[1] for own in costs.values())
        compare(f"`suggest --model`, {size:,} open words, {format}, median of 3", *medians, BEFORE_JOURNAL)


def project(folder: Path) -> None:
    subprocess.run([sys.executable, ROOT / "benchmarks/large_project.py", folder / "big.fwbackup"], check=True)
    row("`suggest` on a generated 300 MB FLEx project", measure(*IGTASSIST, "suggest", folder / "big.fwbackup"), "", "")
    assert (folder / "big.igtassist.fwbackup").exists()
    running = App("review", folder / "big.fwbackup")
    ready = time.perf_counter() - running.started
    row("`review` of it: ready", Cost(ready, running.quit().megabytes), "", "")
    running = App("review", folder / "big.fwbackup")
    for _ in range(100):
        spot = running.call("find", kind="open")["spot"]
        shown = running.call("detail", spot=spot)["shown"]
        running.call("accept", words=[{"spot": spot, "lines": [shown["morphs"], shown["gloss"]]}])
        time.sleep(1.5)  # meanwhile all its open words are ranked
    started = time.perf_counter()
    megabytes = running.quit().megabytes
    row("writing its new backup, after 100 decisions", Cost(time.perf_counter() - started, megabytes), "", "")
    assert (folder / "big.reviewed.fwbackup").exists()


def app(folder: Path) -> None:
    waits = []
    for _ in range(5):
        running = App("app")
        running.opener.open(running.address).read()
        running.call("state")
        seconds = time.perf_counter() - running.started
        waits.append((Cost(seconds, running.quit().megabytes), measure(sys.executable, "-c", "import torch")))
    compare(
        "the app's first page, median of 5", *(sorted(own)[2] for own in zip(*waits, strict=True)), "`import torch`"
    )


def review(folder: Path) -> None:
    """Both versions run at once and take turns, so that both meet the same machine."""
    from playwright.sync_api import sync_playwright

    parts = (ARAPAHO, TASK / "Arapaho/arp-dev-track1-covered")
    text = "\n\n".join(part.read_text("utf-8") for part in parts)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), chromium_sandbox=False)
        reviews = []
        for number, source in enumerate((ROOT, released(folder, BEFORE_JOURNAL))):
            (folder / f"{number}.txt").write_text(text, "utf-8")
            reviews.append(TimedReview(App("review", folder / f"{number}.txt", source=source), browser.new_page()))
        for turn in range(20):
            for timed in reviews if turn % 2 else reversed(reviews):
                timed.press(["Enter", "Enter", "2", "n", "Enter", "ArrowRight", "s", "z", "y", "x"])
                for field in ("any", "word", "gloss", "translation"):
                    timed.search(("e", "the", "3.S", "hiit", "xyzzy")[turn % 5], field)
        keys = [timed.key_times() for timed in reviews]
    assert all((folder / f"{number}.txt").read_text("utf-8") != text for number in range(2))
    ours, theirs = (timed.ready for timed in reviews)
    work = "`review` of Arapaho, with its dev set to gloss: ready"
    row(work, f"{ours:.0f} s", f"{BEFORE_JOURNAL}: {theirs:.0f} s", f"{theirs / ours:.1f}")
    compare_waits(f"a key there, of {len(keys[0])}, while saving goes on", *keys)
    compare_waits(f"a search there, of {len(reviews[0].searches)}", *(timed.searches for timed in reviews))
    for timed in reviews:
        timed.app.quit()


def compare_waits(work: str, ours: list[float], theirs: list[float]) -> None:
    def spread(waits: list[float]) -> str:
        slow = statistics.quantiles(waits, n=20)[-1]
        return f"median {statistics.median(waits):.0f} ms, 95th percentile {slow:.0f} ms"

    ratio = statistics.median(theirs) / statistics.median(ours)
    row(work, spread(ours), f"{BEFORE_JOURNAL}: {spread(theirs)}", f"{ratio:.1f}")


def revising(folder: Path) -> None:
    """Arapaho, with all its sentences or every fifth unglossed, and then filled."""

    def on_a_copy(command: str, *options: str) -> Cost:
        with tempfile.TemporaryDirectory() as own:
            return measure(*IGTASSIST, command, shutil.copy(filled, own), *options)

    for share, step in (("all", 1), ("a fifth", 5)):
        records = ARAPAHO.read_text("utf-8").split("\n\n")
        records[::step] = [re.sub(r"\n\\[mg] .*", "", record) for record in records[::step]]
        (filled := folder / f"filled{step}.txt").write_text("\n\n".join(records), "utf-8")
        measure(*IGTASSIST, "suggest", filled, "--engine", "lookup", *(["--train", ARAPAHO] if step == 1 else []))
        pairs = [(on_a_copy("replace", "--label", "PAST", "PST"), on_a_copy("reject")) for _ in range(3)]
        work = f"`replace` of Arapaho's commonest label, {share} of it filled, median of 3"
        compare(work, *(sorted(own)[1] for own in zip(*pairs, strict=True)), "`reject`")
    compare("`check --quick` there", on_a_copy("check", "--quick"), on_a_copy("check"), "`check`")

    def seconds(route: str, **request: object) -> str:
        started = time.perf_counter()
        assert "error" not in running.call(route, **request)
        return f"{time.perf_counter() - started:.2f} s"

    running = App("app", filled)
    running.call("state")
    row("the app reads and indexes it for revising", seconds("run", name="revise"), "", "")
    waits = (seconds("look", what="inventory", of=of) for of in ("labels", "morphemes", "words"))
    row("its inventory of labels, morphemes and words then opens", ", ".join(waits), "", "")
    running.quit()


GROUPS = {
    group.__name__: group
    for group in (first, learning, train, busy, arapaho, convert, fill, project, app, review, revising)
}

if __name__ == "__main__":
    heading("work", "igtassist", "beside", "times faster")
    for name in sys.argv[2:] or GROUPS:
        with tempfile.TemporaryDirectory() as temporary:
            GROUPS[name](Path(temporary))
