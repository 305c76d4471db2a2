"""Aligning each morpheme of a glossed word with its letters, and finding its root.

A linguist's segmentation may have underlying forms, or be missing, so it does not say where in the word each morpheme
is. The numbers here are not learned.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from itertools import accumulate
from math import exp, inf, log, sqrt
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from igtassist.igt.labels import Labels
from igtassist.models.count_table import CountTable
from igtassist.models.examples import Example, Parse, ParsePart, forms_of
from igtassist.models.ranking.counts.shapes import HYPHEN, Lifted, Reduplicants, infix_in

WordType = tuple[str, Parse]  # a word's letters, with one parse
Surfaces = tuple[str, ...]  # each morpheme's letters in a word; a morpheme with no sound of its own has ""

_ROUNDS = 4  # of aligning again, at most
_LONGEST_SUBSTRING = 8  # that is matched with a gloss in the first alignment
# Where there are forms.
_EDIT_COST = 3.0  # in log probability, for each letter by which a surface differs from its form
_NEAR = 1  # letter; so far a boundary can move in a round
_SILENT_EDITS = 0.1  # settles ties in the first alignment against a morpheme with no letters
# Where there are only glosses.
_SILENT_COST = 0.2  # does the same there
_LETTER_PROBABILITY = 1 / 16
_LENGTH_PROBABILITY = 0.1  # of any length, before any has been counted
_SILENT_ROOT_FACTOR = 0.05
_SILENT_AFFIX_FACTOR = 0.3
_SEEN_SURFACE_SHARE = 0.2  # of the probability, for the surfaces that other roots or other affixes have
# Finding the root.
_SILENT_LENGTH = 0.1  # lets morphemes with no letters be compared with each other
_LABEL_DIVISOR = 8  # a morpheme that is glossed by a label is seldom the root


class LetterAlignment(NamedTuple):
    """Where the morphemes of a word type are in its letters."""

    surfaces: Surfaces
    root_place: int
    lifted: Lifted = Lifted()  # which then has no surface


def rough_alignment(parse: Parse, labels: Labels) -> LetterAlignment:
    """An alignment that takes each form for its surface, and needs no other words."""
    stem_ranks = [labels.stem_rank(part.form, part.gloss) for part in parse]
    return LetterAlignment(forms_of(parse), stem_ranks.index(max(stem_ranks)))


def best_alignment(word: str, morphemes: int, score: Callable[[int, str], float], near: Surfaces = ()) -> Surfaces:
    """So many surfaces that spell the word, with the highest sum of `score(place, surface)`, by dynamic programming.

    If it is to be `near` another alignment, each boundary is only looked for beside that one's.
    """
    ends = [range(len(word) + 1)] * morphemes
    for place, end in enumerate(accumulate(map(len, near))):
        ends[place] = range(max(end - _NEAR, 0), min(end + _NEAR, len(word)) + 1)
    ends[-1] = range(len(word), len(word) + 1)
    # For each end: the score and the surfaces of the best alignment up to there, of the morphemes so far.
    best: dict[int, tuple[float, Surfaces]] = {0: (0.0, ())}
    for place in range(morphemes):
        shorter = best
        best = {}
        for end in ends[place]:
            best_score = -inf
            best_start = 0
            for start, (earlier, _) in shorter.items():
                if start <= end and (total := earlier + score(place, word[start:end])) > best_score:
                    best_score = total
                    best_start = start
            best[end] = best_score, (*shorter[best_start][1], word[best_start:end])
    return best[len(word)][1]


class LetterAligner:
    """Aligns by leave-one-out re-estimation: each word is aligned again and again, as the other words suggest."""

    def __init__(self, known: dict[WordType, LetterAlignment] | None = None, labels: Labels | None = None) -> None:
        self._labels = labels or Labels()
        self.alignments: dict[WordType, LetterAlignment] = {}
        self._surfaces_by_morpheme: CountTable[tuple[str, str], str] = CountTable()  # by form and gloss
        self._surfaces_by_role: CountTable[bool, str] = CountTable()  # by whether it is a root
        self._lengths_by_role: CountTable[bool, int] = CountTable()
        self._gloss_uses: Counter[str] = Counter()  # in word types
        self._form_uses: Counter[str] = Counter()
        self._reduplicants = Reduplicants()
        self._count_uses(list(known or {}))
        for word_type, alignment in (known or {}).items():
            _, parse = word_type
            self._reduplicants.add(parse, *alignment)
            self._keep(word_type, alignment)

    def align(self, examples: Iterable[Example]) -> dict[WordType, LetterAlignment]:
        """The alignments of the word types that it has not had before."""
        word_types = ((token.letters, token.parse) for example in examples for token in example.tokens if token.parse)
        new = [word_type for word_type in dict.fromkeys(word_types) if word_type not in self.alignments]
        self._count_uses(new)
        cooccurrences = _Cooccurrences([(word, parse) for word, parse in new if not _has_forms(parse)])
        doubtful = []
        for word, parse in new:
            surfaces = forms_of(parse) if len(parse) > 1 else (word,)
            if "".join(surfaces) != word:
                if around_infix := self._align_around_infix(word, parse):
                    self._keep((word, parse), around_infix)
                    continue
                doubtful.append((word, parse))
                surfaces = _align_by_forms(word, parse) if _has_forms(parse) else cooccurrences.align(word, parse)
            self._keep((word, parse), LetterAlignment(surfaces, self._root_place(parse, surfaces)))
        for _ in range(_ROUNDS):
            changed = [self._realign(word_type) for word_type in doubtful]
            if not any(changed):
                break
            # Forms leave so little doubt that a word which has stayed as it was is settled.
            pairs = zip(doubtful, changed, strict=True)
            doubtful = [(word, parse) for (word, parse), moved in pairs if moved or not _has_forms(parse)]
        self._lift_copies([word_type for word_type in new if len(word_type[1]) > 1])
        return {word_type: self.alignments[word_type] for word_type in new}

    def _count_uses(self, word_types: list[WordType]) -> None:
        self._gloss_uses.update(part.gloss for _, parse in word_types for part in parse)
        self._form_uses.update(part.form for _, parse in word_types for part in parse if part.form)

    def _align_around_infix(self, word: str, parse: Parse) -> LetterAlignment | None:
        root_place = self._root_place(parse, forms_of(parse))
        if not (found := infix_in(word, parse, root_place)):
            return None
        rest, lifted = found
        place = lifted.place
        others = _align_by_forms(rest, (*parse[:place], *parse[place + 1 :]))
        return LetterAlignment((*others[:place], "", *others[place:]), root_place, lifted)

    def _lift_copies(self, word_types: list[WordType]) -> None:
        for word, parse in word_types:
            self._reduplicants.add(parse, *self.alignments[word, parse])
        for word, parse in word_types:
            surfaces, root_place, lifted = self.alignments[word, parse]
            if not lifted.shape and (copy := self._reduplicants.copy_in(parse, surfaces, root_place)):
                without_copy = list(surfaces)
                without_copy[copy.place] = ""
                without_copy[root_place] = surfaces[root_place].strip(HYPHEN)
                self.alignments[word, parse] = LetterAlignment(tuple(without_copy), root_place, copy)

    def _root_place(self, parse: Parse, surfaces: Surfaces) -> int:
        """Roots are an open class, so the root is a long morpheme that is found in few words."""

        def openness(place: int) -> float:
            form, gloss, *_ = parse[place]
            length = len(surfaces[place]) + _SILENT_LENGTH
            if not self._labels.is_label(gloss):
                return length / (self._gloss_uses[gloss] + 1)
            # A new label on a common affix does not make it a root.
            return length / (max(self._gloss_uses[gloss], self._form_uses[form]) + 1) / _LABEL_DIVISOR

        return max(range(len(parse)), key=openness)

    def _keep(self, word_type: WordType, alignment: LetterAlignment) -> None:
        self.alignments[word_type] = alignment
        self._count(word_type, 1)

    def _count(self, word_type: WordType, step: int) -> None:
        _, parse = word_type
        surfaces, root_place, _ = self.alignments[word_type]
        for place, (part, surface) in enumerate(zip(parse, surfaces, strict=True)):
            self._surfaces_by_morpheme.add((part.form, part.gloss), surface, step)
            self._surfaces_by_role.add(place == root_place, surface, step)
            self._lengths_by_role.add(place == root_place, len(surface), step)

    def _realign(self, word_type: WordType) -> bool:
        """Align a word again with its own counts taken out. True if that changed its surfaces."""
        word, parse = word_type
        old = self.alignments[word_type]
        self._count(word_type, -1)
        seen = [self._surfaces_by_morpheme.row((part.form, part.gloss)) for part in parse]
        # The more surfaces a morpheme has had, the likelier a new one is.
        weights = [len(surfaces) or 1 for surfaces in seen]
        if _has_forms(parse):
            fallbacks = [_probability_by_form(part) for part in parse]
        else:
            fallbacks = [self._probability_by_role(place == old.root_place, len(word)) for place in range(len(parse))]

        def score(place: int, surface: str) -> float:
            return log(seen[place].get(surface, 0) + weights[place] * fallbacks[place](surface))

        surfaces = best_alignment(word, len(parse), score, near=old.surfaces if _has_forms(parse) else ())
        self._keep(word_type, LetterAlignment(surfaces, self._root_place(parse, surfaces)))
        return surfaces != old.surfaces

    def _probability_by_role(self, is_root: bool, longest: int) -> Callable[[str], float]:
        """How likely a surface is for any root, or for any affix."""
        by_length = [
            self._lengths_by_role.smooth(is_root, length, _LENGTH_PROBABILITY) * _LETTER_PROBABILITY**length
            for length in range(longest + 1)
        ]
        by_length[0] *= _SILENT_ROOT_FACTOR if is_root else _SILENT_AFFIX_FACTOR
        seen = self._surfaces_by_role.row(is_root)
        share_of_one = _SEEN_SURFACE_SHARE / (self._surfaces_by_role.total(is_root) + 1)

        def probability(surface: str) -> float:
            if not surface:
                return by_length[0]
            return by_length[len(surface)] + share_of_one * seen.get(surface, 0)

        return probability


def _has_forms(parse: Parse) -> bool:
    return any(part.form for part in parse)


def _probability_by_form(part: ParsePart) -> Callable[[str], float]:
    """How likely a surface is for a morpheme with this form."""
    return lambda surface: exp(-_EDIT_COST * Levenshtein.distance(surface, part.form))


def _align_by_forms(word: str, parse: Parse) -> Surfaces:
    """The first alignment where there is a segmentation: the one that is fewest edits from the forms."""

    def score(place: int, surface: str) -> float:
        return -Levenshtein.distance(surface, parse[place].form) - _SILENT_EDITS * (not surface)

    return best_alignment(word, len(parse), score)


def _substrings(word: str) -> set[str]:
    return {
        word[start:end]
        for start in range(len(word))
        for end in range(start + 1, min(len(word), start + _LONGEST_SUBSTRING) + 1)
    }


class _Cooccurrences:
    """How many word types have each substring, each gloss, and both."""

    def __init__(self, word_types: list[WordType]) -> None:
        self._substrings = Counter(substring for word, _ in word_types for substring in _substrings(word))
        self._glosses = Counter(gloss for _, parse in word_types for gloss in {part.gloss for part in parse})
        self._both: dict[str, Counter[str]] = {gloss: Counter() for gloss in self._glosses}
        # What only one word has cannot tell anything about another.
        for word, parse in word_types:
            shared = [substring for substring in _substrings(word) if self._substrings[substring] > 1]
            for gloss in {part.gloss for part in parse}:
                if self._glosses[gloss] > 1:
                    self._both[gloss].update(shared)

    def align(self, word: str, parse: Parse) -> Surfaces:
        """The first alignment where there is no segmentation: each gloss gets letters that it has elsewhere too."""

        def score(place: int, surface: str) -> float:
            gloss = parse[place].gloss
            other_words = self._both[gloss].get(surface, 0) - 1
            if other_words <= 0:
                return 0.0 if surface else -_SILENT_COST
            return sqrt(len(surface)) * other_words / sqrt(self._glosses[gloss] * self._substrings[surface])

        return best_alignment(word, len(parse), score)
