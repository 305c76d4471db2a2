"""Cutting each glossed word into one span of letters for each morpheme, and finding its root."""

from collections import Counter
from collections.abc import Callable, Iterable
from math import exp, inf, log, sqrt
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from igtassist.igt.labels import Labels
from igtassist.models.examples import Example, Parse, Part, forms_of
from igtassist.models.table import Table

WordType = tuple[str, Parse]
_ROUNDS = 4
_LONGEST_CUE = 8


class Alignment(NamedTuple):
    spans: tuple[str, ...]  # they join up to the word; a morpheme with no sound of its own has ""
    root: int


def rough_alignment(parse: Parse, labels: Labels) -> Alignment:
    root = max(range(len(parse)), key=lambda index: labels.stem_rank(parse[index].form, parse[index].gloss))
    return Alignment(forms_of(parse), root)


def best_cut(word: str, parts: int, score: Callable[[int, str], float]) -> tuple[str, ...]:
    """The cut into `parts` spans with the highest sum of `score(index, span)`."""
    size = len(word)
    best: list[tuple[float, tuple[str, ...]]] = [(score(0, word[:end]), (word[:end],)) for end in range(size + 1)]
    for index in range(1, parts):
        previous, best = best, []
        for end in [size] if index == parts - 1 else range(size + 1):
            top, where = -inf, 0
            for start in range(end + 1):
                total = previous[start][0] + score(index, word[start:end])
                if total > top:
                    top, where = total, start
            best.append((top, (*previous[where][1], word[where:end])))
    return best[-1][1]


class Aligner:
    """Aligns by leave-one-out re-estimation: a word is cut as the other words suggest."""

    def __init__(self, known: dict[WordType, Alignment] | None = None, labels: Labels | None = None) -> None:
        self._labels = labels or Labels()
        self.alignments: dict[WordType, Alignment] = {}
        self._spans: Table[tuple[str, str], str] = Table()
        self._by_role: Table[bool, str] = Table()
        self._lengths: Table[bool, int] = Table()
        self._glosses: Counter[str] = Counter()
        self._letter = 1 / 16
        for word_type, alignment in (known or {}).items():
            self._glosses.update(part.gloss for part in word_type[1])
            self._keep(word_type, alignment)

    def align(self, examples: Iterable[Example]) -> dict[WordType, Alignment]:
        """The alignments of the word types that it has not had before."""
        word_types = ((token.letters, token.parse) for example in examples for token in example.tokens if token.parse)
        new = [word_type for word_type in dict.fromkeys(word_types) if word_type not in self.alignments]
        self._glosses.update(part.gloss for _, parse in new for part in parse)
        first_cut = _cooccurrence_cut([t for t in new if not _has_forms(t[1])])
        doubtful = []
        for word, parse in new:
            spans = tuple(part.form for part in parse) if len(parse) > 1 else (word,)
            if "".join(spans) != word:
                doubtful.append((word, parse))
                spans = _spelling_cut(word, parse) if _has_forms(parse) else first_cut(word, parse)
            self._keep((word, parse), Alignment(spans, self._root(parse, spans)))
        for _ in range(_ROUNDS):
            if not sum(self._realign(word_type) for word_type in doubtful):
                break
        return {word_type: self.alignments[word_type] for word_type in new}

    def _root(self, parse: Parse, spans: tuple[str, ...]) -> int:
        """Roots are an open class, so the root is the morpheme that is found in the fewest words."""

        def openness(index: int) -> float:
            gloss = parse[index].gloss
            return (len(spans[index]) + 0.1) / (self._glosses[gloss] + 1) / (8 if self._labels.is_label(gloss) else 1)

        return max(range(len(parse)), key=openness)

    def _keep(self, word_type: WordType, alignment: Alignment) -> None:
        self.alignments[word_type] = alignment
        self._count(word_type[1], alignment, 1)

    def _count(self, parse: Parse, alignment: Alignment, step: int) -> None:
        for index, (part, span) in enumerate(zip(parse, alignment.spans, strict=True)):
            self._spans.add(part[:2], span, step)
            self._by_role.add(index == alignment.root, span, step)
            self._lengths.add(index == alignment.root, len(span), step)

    def _realign(self, word_type: WordType) -> bool:
        word, parse = word_type
        old = self.alignments[word_type]
        self._count(parse, old, -1)
        rows = [self._spans.row(part[:2]) for part in parse]
        fallbacks = [
            _spelling_odds(part) if _has_forms(parse) else self._role_odds(index == old.root, len(word))
            for index, part in enumerate(parse)
        ]
        weights = [len(row) or 1 for row in rows]
        spans = best_cut(word, len(parse), lambda i, span: log(rows[i].get(span, 0) + weights[i] * fallbacks[i](span)))
        self._keep(word_type, Alignment(spans, self._root(parse, spans)))
        return spans != old.spans

    def _role_odds(self, root: bool, longest: int) -> Callable[[str], float]:
        """How likely a span is for any root, or for any affix."""
        by_length = [self._lengths.smooth(root, n, 0.1) * self._letter**n for n in range(longest + 1)]
        by_length[0] *= 0.05 if root else 0.3
        known, share = self._by_role.row(root), 0.2 / (self._by_role.total(root) + 1)
        return lambda span: by_length[len(span)] + (share * known.get(span, 0) if span else 0.0)


def _has_forms(parse: Parse) -> bool:
    return any(part.form for part in parse)


def _spelling_odds(part: Part) -> Callable[[str], float]:
    return lambda span: exp(-3.0 * Levenshtein.distance(span, part.form))


def _spelling_cut(word: str, parse: Parse) -> tuple[str, ...]:
    return best_cut(word, len(parse), lambda i, span: -Levenshtein.distance(span, parse[i].form) - 0.1 * (not span))


def _cooccurrence_cut(word_types: list[WordType]) -> Callable[[str, Parse], tuple[str, ...]]:
    """A first cut where there is no segmentation: by how often a string and a gloss share a word."""

    def strings(word: str) -> set[str]:
        size = len(word)
        return {word[i:j] for i in range(size) for j in range(i + 1, min(size, i + _LONGEST_CUE) + 1)}

    in_words = Counter(string for word, _ in word_types for string in strings(word))
    glosses = Counter(gloss for _, parse in word_types for gloss in {part.gloss for part in parse})
    together: dict[str, Counter[str]] = {gloss: Counter() for gloss in glosses}
    for word, parse in word_types:
        shared = [string for string in strings(word) if in_words[string] > 1]
        for gloss in {part.gloss for part in parse}:
            if glosses[gloss] > 1:
                together[gloss].update(shared)

    def cut(word: str, parse: Parse) -> tuple[str, ...]:
        def score(index: int, span: str) -> float:
            gloss = parse[index].gloss
            others = together[gloss].get(span, 0) - 1
            if others <= 0:
                return 0.0 if span else -0.2
            return sqrt(len(span)) * others / sqrt(glosses[gloss] * in_words[span])

        return best_cut(word, len(parse), score)

    return cut
