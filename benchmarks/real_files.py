"""Accuracy on real FLEx and ELAN files, and what a lexicon is worth.

python benchmarks/real_files.py CORPORA

CORPORA holds the folders `flex/` and `elan/` that docs/accuracy.md describes.
"""

import os
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path

from lxml import etree

import igtassist
from igtassist.igt.spelling import fold

sys.path.insert(0, str(Path(__file__).parent.parent))
from tests.helpers import last_part, strip_eaf, strip_flextext, words, write_xml


def glosses(word: igtassist.Word) -> tuple[str, ...]:
    return tuple(morpheme.gloss for morpheme in word.morphemes)


def held_out(label: str, gold: Path, stripped: Path, **options: object) -> None:
    """Of the words that had been fully glossed, the share with all their glosses right."""
    known: dict[str, Counter[tuple[str, ...]]] = {}
    for word in words(stripped):
        if word.analysed:
            known.setdefault(fold(word.form), Counter())[glosses(word)] += 1
    filled = stripped.with_stem("filled")
    assert not igtassist.suggest(stripped, output=filled, overwrite=True, **options).failed
    pairs = [
        (right, ours)
        for right, ours in zip(words(gold), words(filled), strict=True)
        if right.analysed and not ours.analysed
    ]
    model = sum(glosses(right) == glosses(ours) for right, ours in pairs)
    lookup = sum(glosses(w) == known[fold(w.form)].most_common(1)[0][0] for w, _ in pairs if fold(w.form) in known)
    print(f"| {label} | {len(pairs)} | {100 * model / len(pairs):.1f} | {100 * lookup / len(pairs):.1f} |")


def main(corpora: Path, folder: Path) -> None:
    print("| file | words | igtassist | commonest analysis |\n| --- | --- | --- | --- |")
    aingae, beja = corpora / "flex/aingae-charapa.flextext", corpora / "elan/corpa-beja-conv.eaf"
    held_out("A'ingae, FLEx", aingae, strip_flextext(aingae, folder / "a.flextext", last_part))
    held_out("Beja, ELAN", beja, strip_eaf(beja, folder / "b.eaf", last_part))

    apalai, lift = corpora / "flex/apalai.flextext", corpora / "flex/apalai.lift"
    stripped = strip_flextext(apalai, folder / "c.flextext", lambda number, _: number >= 20)
    lexicon = etree.parse(lift).getroot()
    for entry in lexicon.xpath(
        "entry[trait[@name='morph-type'][contains(@value, 'stem') or contains(@value, 'root')]]"
    )[::2]:
        lexicon.remove(entry)
    held_out("Apalaí, no lexicon", apalai, stripped)
    held_out("Apalaí, half the lexicon's stems", apalai, stripped, lexicon=write_xml(lexicon, folder / "half.lift"))
    held_out("Apalaí, whole lexicon (best case)", apalai, stripped, lexicon=lift)

    dialogue = shutil.copyfile(corpora / "elan/lingview-aingae-dialogue-unglossed.eaf", folder / "d.eaf")
    teachers = sorted(corpora.glob("flex/aingae-*.flextext"))
    assert not igtassist.suggest(dialogue, train=teachers).failed
    attested = {(tuple(fold(m.form) for m in w.morphemes), glosses(w)) for w in words(teachers) if w.analysed}
    found = [(tuple(fold(m.form) for m in w.morphemes), glosses(w)) in attested for w in words(dialogue)]
    print(f"\nA'ingae dialogue: {100 * sum(found) / len(found):.1f}% of {len(found)} words got an attested analysis.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        os.environ["IGTASSIST_CACHE"] = temporary
        main(Path(sys.argv[1]), Path(temporary))
