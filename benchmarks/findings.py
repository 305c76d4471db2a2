"""How many planted errors `check` has among its first 100 findings.

python benchmarks/findings.py [--seed N] [--encoding NAME] CORPUS...

A CORPUS is a file or a pattern such as 'flex/aingae-*'. A copy of it gets 50 errors, a quarter of each kind, at random
among the words that can have that kind. Nothing here asks igtassist what it is able to find.
"""

import argparse
import glob
import random
import shutil
import string
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path

from timing import heading, row

import igtassist
from igtassist.igt.labels import labels_of

ERRORS, FIRST = 50, 100


def wrong_homonym(word, corpus, chance):
    morpheme = chance.choice(word.morphemes)
    others = sorted(gloss for gloss in corpus.glosses[morpheme.form] if gloss.lower() != morpheme.gloss.lower())
    if others:
        morpheme.gloss = chance.choice(others)
    return bool(others)


def typo(word, corpus, chance):
    """A letter is dropped, doubled, changed or swapped, in a gloss or in a morph."""
    morpheme, line = chance.choice(word.morphemes), chance.choice(["gloss", "gloss", "form"])
    old = getattr(morpheme, line)
    at = chance.randrange(len(old))
    if len(old) < 3 or not old[at : at + 2].isalpha():
        return False
    other = chance.choice(string.ascii_uppercase if old[at].isupper() else string.ascii_lowercase)
    middle = chance.choice([old[at + 1 : at + 2], old[at] + old[at : at + 2], other + old[at + 1 : at + 2]])
    new = old[:at] + chance.choice([middle, middle, middle, old[at : at + 2][::-1]]) + old[at + 2 :]
    setattr(morpheme, line, new)
    return new != old


def moved_boundary(word, corpus, chance):
    if len(word.morphemes) < 2:
        return False
    at = chance.randrange(len(word.morphemes) - 1)
    left, right = word.morphemes[at : at + 2]
    letters, cut = left.form + right.form, len(left.form) + chance.choice([-1, 1])
    if not 0 < cut < len(letters) or not letters[cut].isalpha():
        return False
    left.form, right.form = letters[:cut], letters[cut:]
    return True


def label_variant(word, corpus, chance):
    """Another letter case, a stop after the person, or a longer abbreviation."""
    morpheme = chance.choice(word.morphemes)
    labels = [piece for piece, is_label in corpus.labels.runs(morpheme.gloss) if is_label and len(piece) > 1]
    if not labels:
        return False
    old = chance.choice(labels)
    vowel = "A" if old.isupper() else "a"
    new = chance.choice([old.title(), old.swapcase(), old[0] + ("." if old[0].isdigit() else vowel) + old[1:]])
    morpheme.gloss = morpheme.gloss.replace(old, new, 1)
    return new != old


KINDS = (wrong_homonym, typo, moved_boundary, label_variant)


class Corpus:
    def __init__(self, paths, encoding):
        self.texts = {path: igtassist.read(path, encoding=encoding) for path in paths}
        self.words = {}
        sentences = []
        for path, texts in self.texts.items():
            own = [sentence for text in texts for sentence in text.sentences]
            sentences += own
            for number, sentence in enumerate(own):
                for position, word in enumerate(sentence.words):
                    if word.analysed and word.is_word and not sentence.problem and all(m.form for m in word.morphemes):
                        self.words[path, number, position] = word
        self.labels = labels_of(sentences)
        self.glosses = defaultdict(set)
        for word in self.words.values():
            for morpheme in word.morphemes:
                self.glosses[morpheme.form].add(morpheme.gloss)


def plant(paths, encoding, seed):
    """The kind of error at each place. One that its file cannot hold is planted elsewhere."""
    chance, planted = random.Random(seed), {}
    while len(planted) < ERRORS:
        corpus = Corpus(paths, encoding)
        places = sorted(corpus.words.keys() - planted.keys())
        while len(planted) < ERRORS:
            counts = Counter(planted.values())
            kind, place = min(KINDS, key=counts.__getitem__), chance.choice(places)
            if place not in planted and kind(corpus.words[place], corpus, chance):
                planted[place] = kind
        for path, texts in corpus.texts.items():
            for refusal in igtassist.correct(path, texts, encoding=encoding).refused:
                del planted[(path, *refusal.edit.place)]
    return planted


def measure(pattern, encoding, seed):
    with tempfile.TemporaryDirectory() as folder:
        paths = [shutil.copyfile(path, Path(folder, Path(path).name)) for path in sorted(glob.glob(pattern))]  # noqa: PTH207
        planted = plant(paths, encoding, seed)
        shutil.rmtree(Path(folder, "igtassist-backups"))
        started = time.perf_counter()
        report = igtassist.check(paths, encoding=encoding)
        seconds = time.perf_counter() - started
    found = {(place.path, *place.place) for finding in report.findings[:FIRST] for place in finding.places}
    hits, totals = Counter(planted[place] for place in found & planted.keys()), Counter(planted.values())
    by_kind = (f"{hits[kind]} of {totals[kind]}" for kind in KINDS)
    words = sum(file.glossed for file in report.files)
    row(Path(pattern).name, f"{words:,}", hits.total(), *by_kind, len(report.findings), f"{seconds:.0f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--encoding")
    arguments = parser.parse_args()
    heading("corpus", "glossed words", "found", *(kind.__name__ for kind in KINDS), "findings", "time")
    for pattern in arguments.corpora:
        measure(pattern, arguments.encoding, arguments.seed)
