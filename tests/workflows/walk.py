"""A reviewer who decides at random, between stale saves by another program, read-only spells and restarts.

The tests take short walks. For many seeds on every real file: python -m tests.workflows.walk FIRST LAST [NAME]
"""

import difflib
import itertools
import os
import random
import re
import sys
import tempfile
import traceback
from collections import Counter
from pathlib import Path
from unittest import mock

import igtassist
from igtassist.app.review import api
from igtassist.app.workspace import Workspace
from igtassist.igt import edits, leipzig, slots
from igtassist.igt.spelling import nfc
from igtassist.models.settings import silent
from igtassist.workflows.review import reviewed_file
from igtassist.workflows.review.sitting import Sitting
from tests import helpers

KINDS = ("accept", "pick", "type", "recut", "reject", "alike", "undo")
EVENTS = ("stale save", "read-only", "restart")
GLOSSES = ("walk", "go.out", "NEW", "3SG.X", "two words", "in\\-law", "ŋé<&>", "a=b")


def state(word):
    return word.form, edits.contents(word), word.declined


def unescaped(line):
    """A backslash before a letter is part of the gloss, as in `give\\AOR`."""
    return re.sub(r"\\(?=\W)", "", line)


def lines(word):
    return leipzig.segmentation(word.morphemes), leipzig.glosses(word.morphemes) or word.gloss


def difference(old, new):
    found = difflib.unified_diff(*(data.decode("utf-8", "replace").splitlines() for data in (old, new)), n=1)
    return "\n".join(itertools.islice(found, 16))


class Walk:
    state = staticmethod(state)
    spelled = staticmethod(nfc)  # what a saved segmentation shares with the typed one

    def __init__(self, path, seed, engine="lookup"):
        self.path, self.chance, self.counts = path, random.Random(seed), Counter()
        self.original, self.given = path.read_bytes(), {"engine": engine, "train": helpers.teacher_for(path)}
        if seed % 2:
            assert not igtassist.suggest(path, **self.given).failed
        self.expected = {place: state(word) for place, word in self.read().items()}
        self.versions, self.mode = [path.read_bytes()], path.stat().st_mode
        translations = (s.translation().encode() for text in igtassist.read(path) for s in text.sentences)
        self.translation = next((its for its in translations if len(its) > 8 and self.original.count(its) == 1), None)
        self.workspace = None
        self.restart()

    def read(self):
        sentences = [sentence for text in igtassist.read(self.path) for sentence in text.sentences]
        return {(n, i): word for n, sentence in enumerate(sentences) for i, word in enumerate(sentence.words)}

    @property
    def sitting(self):
        return self.workspace.sitting

    def ask(self, name, **request):
        return api.answer(self.sitting, name, request)

    def restart(self):
        """As after a crash or after quitting. Either way undo starts afresh."""
        if self.workspace and self.chance.random() < 0.5:
            self.workspace.close()
        self.workspace, self.history = Workspace(), []
        self.workspace.choose([self.path], self.given)
        self.workspace.review(silent)

    def save(self):
        sitting = self.sitting
        sitting.save(at_once=True)
        status = self.ask("status")["status"]
        assert status["saved"] and all("read-only" in trouble for trouble in status["trouble"]), status
        if any(file.changed_on_disk for file in sitting.files):
            self.workspace.close()
            self.workspace.review(silent, after=sitting)
            self.history = []
        self.versions.append(self.path.read_bytes())

    def write(self, data):
        self.path.chmod(self.mode)
        self.path.write_bytes(data)
        os.utime(self.path, ns=(0, self.chance.randrange(10**18)))

    def happen(self, event):
        self.counts[event] += 1
        if event == "restart":
            self.restart()
        elif event == "read-only":
            self.path.chmod(0o444 if self.path.stat().st_mode == self.mode else self.mode)
        else:
            data = self.chance.choice(self.versions)
            is_changed = self.translation and self.chance.random() < 0.5 and b"Indeed " + self.translation not in data
            self.write(data.replace(self.translation, b"Indeed " + self.translation) if is_changed else data)

    def some_word(self, kind):
        """Mostly an open word, and often one near the last, since neighbours share their lines and their record."""
        rows = self.sitting.board.rows
        spots = [(n, i) for n, row in enumerate(rows) for i, word in enumerate(row.source.words) if word.is_word]
        if kind in ("accept", "pick", "reject") or self.chance.random() < 0.4:
            spots = [(n, i) for n, i in spots if i in rows[n].offers] or spots
        near = [spot for spot in spots if spot[0] == getattr(self, "row", None)]
        self.row, index = self.chance.choice(near if near and self.chance.random() < 0.4 else spots)
        return [self.row, index]

    def typing(self, detail, *, recut):
        morphs, gloss = detail["shown"]["editing"]
        parts = [(part["form"], part["gloss"] or "some") for part in detail["shown"]["table"]["morphemes"]]
        letters = "".join(c for c in detail["word"]["form"] if c.isalnum()) or "x"
        new = self.chance.choice(GLOSSES)
        if not detail["segmented"]:
            morphs, gloss = "", new.replace("\\", "")
        elif recut or not parts or "***" in gloss:
            cuts = sorted(self.chance.sample(range(1, len(letters)), min(len(letters) - 1, self.chance.randrange(3))))
            pieces, mark = (
                [letters[a:b] for a, b in zip([0, *cuts], [*cuts, None], strict=True)],
                self.chance.choice("--="),
            )
            morphs, gloss = mark.join(pieces), mark.join([new, "PL", "LOC"][: len(pieces)])
        else:
            old = self.chance.choice(parts)[1]
            gloss = gloss.replace(old, new, 1)
        cells = [
            [line["line"], None if line["whole"] else 0, self.chance.choice(["", "root"])]
            for line in detail["shown"]["table"]["lines"]
            if self.chance.random() < 0.2
        ]
        return {"morphs": morphs, "gloss": gloss, "cells": cells}

    def decide(self, kind):
        if kind == "undo":
            if self.ask("undo")["spot"]:
                self.expected |= self.history.pop()
                self.counts[kind] += 1
            return
        spot = self.some_word(kind)
        detail = self.ask("detail", spot=spot)
        shown = self.chance.choice(detail["offers"]) if kind == "pick" and detail["offers"] else detail["shown"]
        word, wanted, alike = (
            {"spot": spot, "lines": [shown["morphs"], shown["gloss"]]},
            (shown["morphs"], shown["gloss"]),
            [],
        )
        if kind in ("type", "recut", "alike") or not shown["gloss"] or "***" in shown["gloss"]:
            word = {"spot": spot, "typed": (typed := self.typing(detail, recut=kind == "recut"))}
            wanted = unescaped(typed["morphs"]), unescaped(typed["gloss"])
        if kind == "alike":
            alike = [hit["spot"] for hit in self.ask("like", word=word).get("hits", [])[:6]]
        steps = len(self.sitting.tab("").done)
        answer = self.ask("reject", spot=spot) if kind == "reject" else self.ask("accept", words=[word], alike=alike)
        if "error" in answer:
            assert f"“{detail['word']['form']}”" in answer["error"], answer["error"]
            self.counts["refused"] += 1
            self.counts["refused: " + answer["error"].partition("”")[2][:44]] += 1
            return
        self.counts[kind] += 1
        if len(self.sitting.tab("").done) > steps:
            decided = {
                self.place_of(its): self.sitting.board.current(its) for its in self.sitting.tab("").done[-1].after
            }
            self.history.append({place: self.expected[place] for place in decided})
            self.expected |= {place: self.state(its) for place, its in decided.items()}
        now = self.sitting.board.current(tuple(spot))
        if kind == "reject":
            assert now.declined or now.glossed
            return
        assert now.glossed and nfc(lines(now)[1]).strip("-=") == nfc(wanted[1]).strip("-="), (now, wanted)
        assert not (wanted[0] and now.morphemes) or self.spelled(lines(now)[0]) == self.spelled(wanted[0]), (
            now,
            wanted,
        )
        for line, at, value in word["typed"]["cells"] if "typed" in word else ():
            assert slots.values(now).get(slots.Slot(line, at), "") == value, (now, line)
        assert len(answer["refused"]) + answer["count"] == 1 + len(alike)

    def place_of(self, spot):
        return tuple(self.sitting.place_of(spot)[1])

    def check(self):
        found = {place: state(word) for place, word in self.read().items()}
        wrong = {place: (its, found.get(place)) for place, its in self.expected.items() if found.get(place) != its}
        assert not wrong and len(found) == len(self.expected), wrong

    def run(self, steps):
        for _ in range(steps):
            if self.chance.random() < 0.3:
                self.happen(self.chance.choice(EVENTS))
            self.decide(self.chance.choice(KINDS))
            self.save()
            self.check()
        self.path.chmod(self.mode)
        self.save()
        self.workspace.close()
        is_changed = self.translation and b"Indeed " + self.translation in self.path.read_bytes()
        while (report := igtassist.undo(self.path)).files:
            assert not report.failed and not report.files[0].refused, [
                *report.failed,
                *map(str, report.files[0].refused),
            ]
        assert not report.failed, report
        wanted = self.original.replace(self.translation, b"Indeed " + self.translation) if is_changed else self.original
        assert self.path.read_bytes() == wanted, difference(wanted, self.path.read_bytes())
        return self.counts


def walk(path, seed, steps=30, engine="lookup", kind=Walk):
    """Saving and ranking are done step by step here, and not by the sitting's own threads."""
    with (
        mock.patch.object(Sitting, "start"),
        mock.patch.multiple(reviewed_file, _SETTLING=0, _PATIENCE=0),
        mock.patch("igtassist.workflows.review.sitting._WORTH_WAITING", 0),
    ):
        return kind(path, seed, engine).run(steps)


def _on_a_real_file(source, seed):
    with tempfile.TemporaryDirectory() as folder:
        os.environ["IGTASSIST_CACHE"] = str(Path(folder, ".cache"))
        try:
            return walk(helpers.stripped(source, Path(folder)), seed)
        except igtassist.IgtError as error:
            print(f"{source.name} cannot be reviewed: {error}", flush=True)
            return Counter({"not walked": 1})
        except Exception:
            print(f"FAILED {source.name}, seed {seed}: {traceback.format_exc(-2)[:2500]}", flush=True)
            return Counter({"failed": 1})


if __name__ == "__main__":
    from joblib import Parallel, delayed

    sources = sorted(helpers.real_files(), key=lambda path: path.stat().st_size)
    sources = [path for path in sources if any(name in path.name for name in sys.argv[3:] or [""])]
    seeds = range(int(sys.argv[1]), int(sys.argv[2]) + 1)
    walks = Parallel(-1, batch_size=1)(delayed(_on_a_real_file)(source, seed) for seed in seeds for source in sources)
    total = sum(walks, Counter(walks=len(walks)))
    print(*(f"{number:6} {name}" for name, number in sorted(total.items())), sep="\n")
    sys.exit(bool(total["failed"]))
