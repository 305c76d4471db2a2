"""The random walk of `walk.py` on a FLEx backup, with entries chosen at random. Its new backup is what is checked.

For many seeds: python -m tests.workflows.backup_walk FIRST LAST
"""

import os
import random
import sys
import tempfile
from collections import Counter
from pathlib import Path

import igtassist
from igtassist.igt import leipzig
from igtassist.igt.spelling import fold
from tests.flex_projects import data_of
from tests.workflows import flex_invariants
from tests.workflows.walk import EVENTS, KINDS, Walk, walk


def shown(word):
    """A word's lines, without those that follow from the lexicon."""
    return word.form, [(fold(m.form), m.gloss) for m in word.morphemes], word.gloss, word.category, word.declined


def in_flex(word, lacking):
    """A decision as FLEx can show it, while some morphemes have no entry."""
    form, morphemes, gloss, category, _ = shown(word)
    glosses = ["" if (fold(m.marked), m.gloss) in lacking else m.gloss for m in word.morphemes]
    if glosses != [m.gloss for m in word.morphemes]:
        gloss = gloss or leipzig.glosses(word.morphemes)
    pairs = [] if gloss and glosses == [""] else [(m[0], its) for m, its in zip(morphemes, glosses, strict=True)]
    return form, pairs, gloss, category, False


def words_in(path):
    sentences = [sentence for text in igtassist.read(path) for sentence in text.sentences]
    return {(n, i): word for n, sentence in enumerate(sentences) for i, word in enumerate(sentence.words)}


class BackupWalk(Walk):
    state = staticmethod(shown)

    def __init__(self, path, seed, engine):
        self.chance, self.counts, self.given = random.Random(seed), Counter(), {"engine": engine}
        if seed % 2:
            path = igtassist.suggest(path, **self.given).files[0].written
        self.path, self.output = path, path.with_suffix(".reviewed.fwbackup")
        self.original, self.versions, self.workspace = path.read_bytes(), [], None
        self.expected = {place: shown(word) for place, word in words_in(path).items()}
        self.restart()

    @staticmethod
    def spelled(morphs):
        """A morph takes the capitals and the kind of its entry."""
        return fold(morphs).strip("-=")

    def happen(self, event):
        self.counts[event] += 1
        if event == "restart":
            self.restart()
        elif event == "entries":
            morphemes = self.ask("morphemes")["morphemes"]
            choices = [its | self.chance.choice(its["options"]) for its in morphemes if self.chance.random() < 0.7]
            self.counts.update(choice["way"] for choice in choices)
            self.ask("entries", choices=choices)
        elif event == "read-only" and self.versions:
            self.output.chmod(self.output.stat().st_mode ^ 0o200)
        elif self.versions:
            self.output.chmod(0o644)
            self.output.write_bytes(self.chance.choice(self.versions))
            self.restart()

    def save(self):
        self.sitting.save(at_once=True)
        status = self.ask("status")["status"]
        assert status["saved"] and all("read-only" in trouble for trouble in status["trouble"]), status
        if self.output.exists():
            self.versions.append(self.output.read_bytes())
        return not status["trouble"]

    def current(self):
        rows = self.sitting.board.rows
        spots = [(n, i) for n, row in enumerate(rows) for i in range(len(row.source.words))]
        return {self.place_of(spot): self.sitting.board.current(spot) for spot in spots}

    def check(self, *, is_written=True):
        current = self.current()
        assert {place: shown(word) for place, word in current.items()}.items() <= self.expected.items()
        assert self.path.read_bytes() == self.original
        if not is_written or not self.output.exists():
            return
        morphemes = self.ask("morphemes")["morphemes"]
        waiting = [its for its in morphemes if its["chosen"] in (None, len(its["options"]) - 1)]
        lacking, found = {(fold(its["morph"]), its["gloss"]) for its in waiting}, words_in(self.output)
        wrong = {place: word for place, word in current.items() if in_flex(word, lacking) != shown(found[place])}
        assert not wrong, [(in_flex(word, lacking), shown(found[place])) for place, word in wrong.items()]

    def run(self, steps):
        for _ in range(steps):
            if self.chance.random() < 0.4:
                self.happen(self.chance.choice([*EVENTS, "entries", "entries"]))
            self.decide(self.chance.choice(KINDS))
            self.check(is_written=self.save())
        self.output.chmod(0o644)
        self.happen("entries")
        self.save()
        self.workspace.close()
        self.before_undoing(self.path, self.output)
        while (report := igtassist.undo(self.chance.choice([self.path, self.output]))).action == "review":
            assert not report.failed, report
        assert data_of(self.output) == data_of(self.path) and self.path.read_bytes() == self.original
        return self.counts

    @staticmethod
    def before_undoing(path, output):
        assert flex_invariants.check_confirmed(path, output)[2]


if __name__ == "__main__":
    total = Counter()
    for seed in range(int(sys.argv[1]), int(sys.argv[2]) + 1):
        for make in (flex_invariants.toy_backup, flex_invariants.apalai, flex_invariants.german):
            with tempfile.TemporaryDirectory() as folder:
                os.environ["IGTASSIST_CACHE"] = str(Path(folder, ".cache"))
                print(make.__name__, seed, flush=True)
                total += walk(make(Path(folder)), seed, kind=BackupWalk)
    print(*(f"{number:6} {name}" for name, number in sorted(total.items())), sep="\n")
