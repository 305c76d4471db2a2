"""Each feature, through each door, in each format, on a small input, a large one and one ten times larger.

python benchmarks/matrix.py TEXT [PATTERN...]

TEXT is a segmented, glossed corpus in any format; its sentences are repeated if it is too short. A pattern such
as 'suggest*eaf' picks rows. The last column is what ten times the input costs, in time and in memory.
"""

import fnmatch
import multiprocessing
import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from xml.sax.saxutils import escape

from timing import IGTASSIST, ROOT, App, Cost, heading, measure, row

SIZES = (500, 5_000, 50_000)  # words
SUFFIXES = {"flextext": ".flextext", "eaf": ".eaf", "toolbox": ".sfm", "xlsx": ".xlsx", "fwbackup": ".fwbackup"}
IN_PLACE = ("flextext", "eaf", "toolbox")
# A FlexTools module passes on the version that installed it.
PLANNER = "import sys; from igtassist.plugins.flex import planner; sys.argv.append(planner.VERSION); planner.main()"


def prepare(corpus: Path, folder: Path) -> None:
    """For each size: a text that is `glossed`, one that is `open`, and one whose last `fifth` is open."""
    sys.path.insert(0, str(ROOT))
    import igtassist
    from tests.flex_projects import Project

    source = [s for text in igtassist.read(corpus) for s in text.sentences if not s.problem]
    for size in SIZES:
        glossed, words = [], 0
        for number, sentence in enumerate(cycle(source)):
            glossed.append(replace(sentence, start=1000 * number, end=1000 * number + 900))
            if (words := words + sum(word.is_word for word in sentence.words)) >= size:
                break
        bare = [replace(s, words=[igtassist.Word(w.form, kind=w.kind) for w in s.words]) for s in glossed]
        split = 4 * len(glossed) // 5
        (here := folder / str(size)).mkdir()
        for name, sentences in (("glossed", glossed), ("open", bare), ("fifth", glossed[:split] + bare[split:])):
            for to in (*IN_PLACE, "xlsx"):
                igtassist.write([igtassist.Text("Story", sentences, "qaa", "en")], here / (name + SUFFIXES[to]), to=to)
        project = Project()
        for m in {(m.marked, m.gloss): m for s in glossed for w in s.words if w.analysed for m in w.morphemes}.values():
            project.entry(m.form, [m.gloss], "suffix" if m.lead else "prefix" if m.trail else "stem")
        for s in glossed[:split] + bare[split:]:
            tokens = [(w.form, [(m.marked, m.gloss) for m in w.morphemes]) if w.analysed else w.form for w in s.words]
            project.sentence(tokens, s.translation())
        project.save(here / "fifth.fwbackup")
        spans = (f'<span start="{n}" end="{n}.9"><v>{escape(s.text)}</v></span>' for n, s in enumerate(bare))
        (here / "tier.xml").write_text(f"<TIER>{''.join(spans)}</TIER>", "utf-8")
    [(commonest, _)] = Counter(m.gloss for s in source for w in s.words for m in w.morphemes if m.gloss).most_common(1)
    (folder / "gloss.txt").write_text(commonest, "utf-8")
    igtassist.save(igtassist.train(folder / f"{SIZES[1]}/glossed.flextext"), folder / "model")


class Case:
    """The inputs of one size in one format. Work is done on copies, in a folder of its own."""

    def __init__(self, inputs: Path, suffix: str, folder: Path) -> None:
        self.inputs, self.suffix, self.folder, self.model = inputs, suffix, folder, inputs.parent / "model"
        self.gloss = (inputs.parent / "gloss.txt").read_text("utf-8")  # the commonest

    def copy(self, name: str) -> Path:
        if name == "filled" and not (self.inputs / f"filled{self.suffix}").exists():
            self.fill()
        return Path(shutil.copy(self.inputs / (name + self.suffix), self.folder))

    def command(self, name: str, text: str, *options: object) -> Cost:
        return measure(*IGTASSIST, name, self.copy(text), *options)

    def python(self, code: str, text: str) -> Cost:
        program = f"import sys, igtassist; _, path, out, model = sys.argv; {code}"
        return measure(sys.executable, "-c", program, self.copy(text), self.folder / f"out{self.suffix}", self.model)

    def fill(self) -> Cost:
        cost = measure(*IGTASSIST, "suggest", path := self.copy("open"), "--model", self.model)
        shutil.move(path, self.inputs / f"filled{self.suffix}")
        return cost

    def app(self) -> Cost:
        app = App("app", self.copy("fifth"))
        app.call("state")
        assert app.call("run", name="review")["sitting"]
        assert "error" not in app.call("reject", spot=app.call("find", kind="open")["spot"])
        return app.quit()

    def replace(self) -> Cost:
        return self.command("replace", "glossed", "--gloss", self.gloss, "NEW")

    def undo(self) -> Cost:
        self.replace()
        return measure(*IGTASSIST, "undo", self.folder / f"glossed{self.suffix}")

    def merge(self) -> Cost:
        return self.command("merge", "glossed", "--into", shutil.copy(self.inputs / "open.eaf", self.folder))

    def publish(self, to: str, *options: str) -> Cost:
        return self.command("convert", "fifth", "--to", to, "-o", self.folder / "out", *options)

    def in_app(self, *requests: dict[str, object]) -> Cost:
        """From the start of the app to its end, with the work of some buttons."""
        app = App("app", self.copy("glossed"))
        app.call("state")
        for request in requests:
            answer = app.call("run", **request)
            assert "error" not in answer and not (answer["result"] or {}).get("error"), answer
        return app.quit()

    def recognizer(self) -> Cost:
        files = {
            "text": self.inputs / "tier.xml",
            "model": self.model / "model.json",
            "result": self.folder / "out.xml",
        }
        parameters = "".join(f'<param name="{name}">{path}</param>\n' for name, path in files.items())
        return measure(
            sys.executable, "-m", "igtassist.plugins.recognizer", stdin=f"<PARAM>\n{parameters}</PARAM>".encode()
        )


FEATURES: dict[str, tuple[tuple[str, ...], Callable[[Case], Cost]]] = {
    "`check --quick`": (tuple(SUFFIXES), lambda case: case.command("check", "fifth", "--quick")),
    "`suggest`, four fifths glossed": ((*IN_PLACE, "fwbackup"), lambda case: case.command("suggest", "fifth")),
    "`suggest --model`, all open": (IN_PLACE, Case.fill),
    "`suggest --model -o`": (
        ("xlsx",),
        lambda case: case.command("suggest", "open", "--model", case.model, "-o", case.folder / "out.xlsx"),
    ),
    "`reject`": (IN_PLACE, lambda case: case.command("reject", "filled")),
    "`accept`": (IN_PLACE, lambda case: case.command("accept", "filled", "--all")),
    "`evaluate`": (("flextext",), lambda case: case.command("evaluate", "glossed")),
    "`convert --to json`": (
        tuple(SUFFIXES),
        lambda case: case.command("convert", "fifth", "--to", "json", "-o", case.folder / "out.json"),
    ),
    "`convert --to eaf`": (
        ("flextext", "toolbox", "xlsx"),
        lambda case: case.command("convert", "fifth", "--to", "eaf", "-o", case.folder / "out.eaf"),
    ),
    "`check`": (("eaf",), lambda case: case.command("check", "glossed")),
    "`list morphemes`": (("eaf",), lambda case: measure(*IGTASSIST, "list", "morphemes", case.copy("glossed"))),
    "`replace` of the commonest gloss": (IN_PLACE, Case.replace),
    "`undo` of that": (IN_PLACE, Case.undo),
    "`lexicon`": (("eaf",), lambda case: case.command("lexicon", "glossed", "-o", case.folder / "out.lift")),
    "`merge`": (("flextext", "toolbox"), Case.merge),
    "`convert --to docx --sentences`": (("eaf",), lambda case: case.publish("docx", "--sentences", "2,5-9")),
    "`convert --to docx`": (("eaf",), lambda case: case.publish("docx")),
    "`convert --to latex`": (("eaf",), lambda case: case.publish("latex")),
    "`convert --to html --join`": (("eaf", "toolbox"), lambda case: case.publish("html", "--join")),
    "`convert --to cldf --join`": (("eaf", "toolbox"), lambda case: case.publish("cldf", "--join")),
    "Python: `replace`": (
        ("eaf",),
        lambda case: case.python(f"assert igtassist.replace(path, 'gloss', {case.gloss!r}, 'NEW').replaced", "glossed"),
    ),
    "Python: `convert` to a website": (
        ("eaf",),
        lambda case: case.python("assert igtassist.convert(path, out, to='html', join=True).converted", "fifth"),
    ),
    "Python: `read`, change, `write`": (
        (*IN_PLACE, "xlsx"),
        lambda case: case.python(
            "texts = igtassist.read(path); texts[0].title = 'New'; igtassist.write(texts, out)", "glossed"
        ),
    ),
    "Python: `model.suggest`": (
        ("flextext",),
        lambda case: case.python("igtassist.load(model).suggest(igtassist.read(path)[0].sentences)", "open"),
    ),
    "app: open, review, decide, quit": ((*IN_PLACE, "fwbackup"), Case.app),
    "app: open, revise, replace, quit": (
        ("eaf",),
        lambda case: case.in_app(
            {"name": "revise"},
            {"name": "revising", "what": "replace", "kind": "gloss", "old": case.gloss, "new": "NEW"},
        ),
    ),
    "app: open, publish a website, quit": (("eaf",), lambda case: case.in_app({"name": "publish", "to": "html"})),
    "ELAN's recognizer": (("eaf",), Case.recognizer),
    "the FlexTools plan": (
        ("fwbackup",),
        lambda case: measure(sys.executable, "-c", PLANNER, "add", case.copy("fifth")),
    ),
}


def prepare_apart(corpus: Path, folder: Path) -> None:
    """In a process of its own, since a child's peak memory counts from its parent's."""
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        pool.apply(prepare, (corpus, folder))


def main(corpus: Path, patterns: list[str], folder: Path) -> None:
    prepare_apart(corpus, folder)
    heading("work", "format", *(f"{size:,} words" for size in SIZES), "growth")
    for feature, (formats, work) in FEATURES.items():
        for name in (name for name in formats if any(fnmatch.fnmatch(f"{feature} {name}", f"*{p}") for p in patterns)):
            costs = []
            for size in SIZES:
                with tempfile.TemporaryDirectory() as own:
                    costs.append(work(Case(folder / str(size), SUFFIXES[name], Path(own))))
            row(feature, name, *costs, " / ".join(f"{big / small:.1f}" for small, big in zip(*costs[1:], strict=True)))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(sys.argv[1]).absolute(), sys.argv[2:] or ["*"], Path(temporary))
