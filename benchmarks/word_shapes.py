"""How often unseen words with an infix or a reduplication are right, beside other unseen words of several morphemes.

    python benchmarks/word_shapes.py FILE... [--prior FILE]

Each quarter of each glossed file is held out in turn. For a language that the shipped prior was trained on, name a
prior that `scripts/train_prior.py --leave-out` has trained without it. igtassist 0.2.0 can run this too.
"""

import argparse
import re
import tempfile
from collections import Counter
from pathlib import Path

from in_use import bare, glosses, sentences_in

import igtassist

PARTS = 4
_SHAPED = re.compile(r"[<~]|\b(RED|RDP|REDUP)\b", re.IGNORECASE)
KINDS = ("the shape is a morpheme", "it is only named in another's gloss", "others")


def kind_of(word: igtassist.Word) -> str:
    """A linguist may gloss a whole stem `look:REDUP`, and then there is no copy to find."""
    for morpheme in word.morphemes:
        if morpheme.inside is not None or "~" in morpheme.marked or _SHAPED.fullmatch(morpheme.gloss):
            return KINDS[0]
    return KINDS[1] if _SHAPED.search(glosses(word)) else KINDS[2]


def count_right(path: Path) -> Counter[tuple[str, bool]]:
    """By the kind of word, and whether its glosses were right."""
    sentences = [sentence for sentence in sentences_in(path) if not sentence.problem]
    counts = Counter[tuple[str, bool]]()
    for part in range(PARTS):
        start, end = (len(sentences) * number // PARTS for number in (part, part + 1))
        kept, held_out = sentences[:start] + sentences[end:], sentences[start:end]
        with tempfile.TemporaryDirectory() as folder:
            igtassist.write([igtassist.Text(sentences=kept)], Path(folder, "kept.txt"))
            model = igtassist.train(Path(folder, "kept.txt"))
        seen = {word.form.lower() for sentence in kept for word in sentence.words}
        for sentence, by_word in zip(held_out, model.suggest(list(map(bare, held_out))), strict=True):
            for word, ranked in zip(sentence.words, by_word, strict=True):
                if word.glossed and len(word.morphemes) > 1 and word.form.lower() not in seen:
                    is_right = bool(ranked) and glosses(ranked[0]) == glosses(word)
                    counts[kind_of(word), is_right] += 1
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--prior", type=Path)
    options = parser.parse_args()
    if options.prior:
        from igtassist.models.ranking.ranker import prior

        prior.PATH = options.prior
    rows = {path.stem: count_right(path) for path in options.files}
    rows["all"] = sum(rows.values(), Counter())
    print(f"| language | {' | '.join(KINDS)} |\n| --- | --- | --- | --- |")
    for name, counts in rows.items():
        cells = (f"{counts[kind, True]} of {counts[kind, True] + counts[kind, False]}" for kind in KINDS)
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
