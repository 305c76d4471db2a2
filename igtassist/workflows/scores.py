"""The measures of the SIGMORPHON 2023 shared task and of the papers on it."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from math import exp, log
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

Tokens = Sequence[str]


class Line(NamedTuple):
    """One sentence's gloss line, with what else is known of its words."""

    glosses: str
    segmentations: Tokens = ()
    forms: Tokens = ()
    seen: Sequence[bool] | None = None  # for each form of a gold line: whether it was in the training data


def _morphemes(line: str) -> list[str]:
    """As the official scorer cuts: at each space and hyphen, across the whole sentence."""
    return re.split(r"\s|-", line.strip())


def _ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


def _right(gold: Tokens, predicted: Tokens) -> list[bool]:
    return [i < len(predicted) and predicted[i] == token != "[UNK]" for i, token in enumerate(gold)]


def _accuracies(name: str, rows: Sequence[list[bool]]) -> dict[str, float]:
    return {
        name: _ratio(sum(map(sum, rows)), sum(map(len, rows))),
        f"{name}_per_sentence": _ratio(sum(_ratio(sum(row), len(row)) for row in rows), len(rows)),
    }


def _f1(name: str, hits: int, predicted: int, gold: int) -> dict[str, float]:
    return {
        f"{name}_precision": _ratio(hits, predicted),
        f"{name}_recall": _ratio(hits, gold),
        f"{name}_f1": _ratio(2 * hits, predicted + gold),
    }


def _by_class(name: str, belongs: Callable[[str], bool], pairs: Iterable[tuple[Tokens, Tokens]]) -> dict[str, float]:
    hits = guessed = wanted = 0
    for gold, predicted in pairs:
        wanted += sum(map(belongs, gold))
        guessed += sum(map(belongs, predicted[: len(gold)]))
        hits += sum(belongs(one) and one == other for one, other in zip(gold, predicted, strict=False))
    return _f1(name, hits, guessed, wanted)


def _bleu(pairs: Sequence[tuple[Tokens, Tokens]]) -> float:
    def grams(tokens: Tokens, size: int) -> Counter[tuple[str, ...]]:
        return Counter(tuple(tokens[i : i + size]) for i in range(len(tokens) - size + 1))

    total = 0.0
    for size in range(1, 5):
        hits = sum((grams(gold, size) & grams(predicted, size)).total() for gold, predicted in pairs)
        if not hits:
            return 0.0
        total += log(hits / sum(grams(predicted, size).total() for _, predicted in pairs)) / 4
    wanted, given = (sum(map(len, side)) for side in zip(*pairs, strict=True))
    return exp(total + min(1 - wanted / given, 0.0))


def score(gold: Sequence[Line], predicted: Sequence[Line]) -> dict[str, float]:
    """Sentences with no gold glosses are left out."""
    lines = [(one, other) for one, other in zip(gold, predicted, strict=True) if one.glosses.strip()]
    words = [(one.glosses.split(), other.glosses.split()) for one, other in lines]
    morphemes = [(_morphemes(one.glosses), _morphemes(other.glosses)) for one, other in lines]
    right = [_right(*pair) for pair in words]
    paired = [[(word, guess[i] if i < len(guess) else "") for i, word in enumerate(wanted)] for wanted, guess in words]
    padded = [[hit for word, guess in row for hit in _right(word.split("-"), guess.split("-"))] for row in paired]
    distances = [Levenshtein.distance(*pair) for row in paired for pair in row]
    scores = {"sentences": len(lines), "words": len(distances), **_accuracies("word_accuracy", right)}
    scores |= _accuracies("morpheme_accuracy", [_right(*pair) for pair in morphemes]) | _accuracies(
        "padded_morpheme_accuracy", padded
    )
    scores |= _by_class("stem", lambda gloss: not gloss.isupper(), morphemes) | _by_class(
        "gram", str.isupper, morphemes
    )
    scores |= {"bleu": _bleu(morphemes), "edit_distance": _ratio(sum(distances), len(distances))}
    if any(any(one.segmentations) for one, _ in lines) and any(any(other.segmentations) for _, other in lines):
        scores |= _segmentation(lines)
    if any(line.seen is not None for line in gold):
        known = [
            (is_seen, hit)
            for (line, _), row in zip(lines, right, strict=True)
            if len(line.forms) == len(row)
            for form, is_seen, hit in zip(line.forms, line.seen or (), row, strict=True)
            if any(map(str.isalnum, form))
        ]
        for name, wanted in (("seen", True), ("unseen", False)):
            hits = [hit for is_seen, hit in known if is_seen == wanted]
            scores |= {f"{name}_words": len(hits), f"{name}_word_accuracy": _ratio(sum(hits), len(hits))}
    return scores


def _segmentation(lines: Sequence[tuple[Line, Line]]) -> dict[str, float]:
    """Over the morphemes that a word's two segmentations share, in any letter case."""
    hits = guessed = wanted = 0
    for gold, predicted in lines:
        for index, word in enumerate(gold.segmentations):
            guess = predicted.segmentations[index] if index < len(predicted.segmentations) else ""
            one, other = (Counter(re.findall(r"[^-=~]+", text.lower())) for text in (word, guess if word else ""))
            hits, guessed, wanted = (hits + (one & other).total(), guessed + other.total(), wanted + one.total())
    return _f1("segmentation", hits, guessed, wanted)
