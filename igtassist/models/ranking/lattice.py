"""The likeliest ways to build a word from known affixes and a known or a new root."""

import unicodedata
from functools import cache
from heapq import nlargest
from operator import itemgetter
from typing import Any, NamedTuple, TypeVar

from rapidfuzz import fuzz, process

from igtassist.igt.model import AFFIX
from igtassist.igt.spelling import plain
from igtassist.models.examples import Parse
from igtassist.models.ranking.morphology import PREFIX, ROOT, SUFFIX, Morphology, Unit

Chain = tuple[Unit, ...]  # affixes, outwards from the root
Letters = str | Parse  # a word to be segmented, or a given segmentation
Scored = tuple[float, float, Chain]  # its score after any root, its score without that link, and the chain
Ranked = TypeVar("Ranked", bound=tuple[Any, ...])
UNKNOWN = "?"
_BEAM = 11.0  # how far behind the best, in log probability, anything is still pursued
_LETTER = 2.2  # roughly what each letter of a new root costs
_CHAINS = 8
_LONGEST_AFFIX = 12
_INEXACT = -3.0  # a span that matches only without diacritics and apostrophes
_score = itemgetter(0)


class Path(NamedTuple):
    score: float
    prefixes: Chain
    root: Unit | None  # None stands for a new root
    suffixes: Chain
    start: int  # of the root, in letters or in given morphemes
    end: int


class Lattice:
    """Valid until the morphology changes. Words share their beginnings and ends, so chains are kept."""

    def __init__(self, morphology: Morphology) -> None:
        self.morphology = morphology
        self._chains: tuple[dict[Letters, list[Scored]], ...] = ({}, {})
        self._matches: dict[tuple[Letters, int], list[tuple[float, Unit]]] = {}
        self._silent = cache(self._silent_before)

    def paths(self, word: Letters, most: int, most_new: int) -> tuple[list[Path], list[Path]]:
        """The best paths with a known root, and with a new one."""
        size, morphology, spelled = len(word), self.morphology, isinstance(word, str)
        # Every place for a root is first scored with the affixes that suit any root. Only the best are worked out.
        starts = [(i, chains[0][0]) for i in range(size) if (chains := self._chains_of(PREFIX, word[:i]))]
        ends = [(j, chains[0][0]) for j in range(1, size + 1) if (chains := self._chains_of(SUFFIX, word[j:]))]
        roots: list[tuple[float, float, int, int, Unit]] = []
        places = []
        for start, left in starts:
            for end, right in ends:
                if end > start and (spelled or end == start + 1):
                    for score, root in self._match(word[start:end], ROOT):
                        roots.append((score + left + right, score, start, end, root))
                    places.append((left + right - _LETTER * (end - start), left + right, start, end))
        known = [
            path
            for _, score, start, end, root in _leading(roots, most)
            for path in self.around(word, start, end, root, score)
        ]
        spelled_out = [
            (affixes + score, score, start, end)
            for _, affixes, start, end in (nlargest(3 * most_new, places) if most_new else ())
            if _may_be_new(span := word[start:end])
            for score in [morphology.new_root_score(span if isinstance(span, str) else span[0].form)]
        ]
        new = [
            path
            for _, score, start, end in _leading(spelled_out, most_new)
            for path in self.around(word, start, end, None, score)
        ]
        return _distinct(known, most), _distinct(new, most_new)

    def around(self, word: Letters, start: int, end: int, root: Unit | None, score: float) -> list[Path]:
        """The best affixes for a root at this place."""
        suffixings = self._attach(SUFFIX, word[end:], root)
        return [
            Path(score + left + right, prefixes, root, suffixes, start, end)
            for i, (left, prefixes) in enumerate(self._attach(PREFIX, word[:start], root))
            for right, suffixes in suffixings[: 4 - i]
        ]

    def _attach(self, side: int, rest: Letters, root: Unit | None) -> list[tuple[float, Chain]]:
        link = self.morphology.link
        found = [(own + link(side, root, c[0] if c else None), c) for _, own, c in self._chains_of(side, rest)]
        found.sort(key=_score, reverse=True)
        return found[:4]

    def _chains_of(self, side: int, rest: Letters) -> list[Scored]:
        """The best affix chains that spell `rest`."""
        found = self._chains[side].get(rest)
        if found is not None:
            return found
        link, size = self.morphology.link, len(rest)
        found = [] if rest else [(link(side, None, None), 0.0, ())]
        for length in range(1, min(size, _LONGEST_AFFIX if isinstance(rest, str) else 1) + 1):
            span, outer = (rest[:length], rest[length:]) if side == SUFFIX else (rest[-length:], rest[:-length])
            for rank, (cost, unit) in enumerate(self._match(span, side)):
                entry = link(side, None, unit)
                for _, score, chain in self._chains_of(side, outer)[: max(_CHAINS - 2 * rank, 2)]:
                    own = score + cost + link(side, unit, chain[0] if chain else None)
                    found.append((own + entry, own, (unit, *chain)))
        found = _leading(found, _CHAINS)
        if isinstance(rest, str) and found:
            # Morphemes with no sound of their own, only where they have stood before.
            for _, score, chain in list(found):
                for unit in self._silent(side, following := chain[0] if chain else None):
                    own = score + link(side, unit, following)
                    found.append((own + link(side, None, unit), own, (unit, *chain)))
            found = _leading(found, _CHAINS + 2)
        self._chains[side][rest] = found
        return found

    def _silent_before(self, side: int, following: Unit | None) -> list[Unit]:
        return [unit for _, unit in self._match("", side) if self.morphology.neighbours.count(unit, following)][:5]

    def _match(self, span: Letters, role: int) -> list[tuple[float, Unit]]:
        found = self._matches.get((span, role))
        if found is None:
            found = self._spelled(span, role) if isinstance(span, str) else self._given(span, role)
            if role == ROOT:
                found = [(cost + self.morphology.root_score(root), root) for cost, root in found]
            self._matches[span, role] = found
        return found

    def _spelled(self, span: str, role: int) -> list[tuple[float, Unit]]:
        morphology, bare = self.morphology, plain(span)
        if bare not in morphology.by_span.rows:
            return []
        found: dict[Unit, tuple[float, float]] = {}
        for unit, count in morphology.by_span.row(bare).items():
            exact = unit.span == span
            if (exact or bare) and (unit.role == role or morphology.by_form or (exact and len(span) > 2)):
                weight = count * (1 if exact else 0.1) * (1 if unit.role == role else 0.05)
                placed = morphology.in_role(unit, role)
                found[placed] = max(found.get(placed, (0.0, 0.0)), (weight, 0.0 if exact else _INEXACT))
        best = sorted(found, key=lambda unit: (-found[unit][0], unit.label, unit.form, unit.span))
        usual = (unit for unit in best[: 8 if span else 16] if not span or found[unit][0] * 300 > found[best[0]][0])
        return [(found[unit][1], unit) for unit in usual]

    def _given(self, span: Parse, role: int) -> list[tuple[float, Unit]]:
        morphology, (part,) = self.morphology, span
        found = self._spelled(part.form, role)
        mark = AFFIX * (role != ROOT)
        if part.gloss:
            found = [match for match in found if match[1].gloss == part.gloss]
            return found or [(0.0, morphology.unit(part.form, part.form, part.gloss, role, mark))]
        if found or role == ROOT:
            return found
        # A new affix still needs a gloss: that of the affixes most like it.
        spans = sorted(bare for bare in morphology.by_span.rows if bare[:1] == plain(part.form)[:1])
        for bare, likeness, _ in process.extract(plain(part.form), spans, scorer=fuzz.ratio, score_cutoff=50, limit=3):
            found += [
                (-4 - (100 - likeness) / 8, morphology.in_role(u, role)) for u in morphology.by_span.commonest(bare, 2)
            ]
        return found or [(-6.0, morphology.unit(part.form, part.form, UNKNOWN, role, mark))]


def _leading(items: list[Ranked], most: int) -> list[Ranked]:
    """The best few, by their first field."""
    items.sort(key=_score, reverse=True)
    return [item for item in items[:most] if item[0] > items[0][0] - _BEAM]


def _may_be_new(span: Letters) -> bool:
    return not unicodedata.combining(span[0]) if isinstance(span, str) else not span[0].gloss


def _distinct(paths: list[Path], most: int) -> list[Path]:
    """The best paths that differ in their glosses, or in what they leave to a new root."""
    found: dict[object, Path] = {}
    for path in sorted(paths, key=_score, reverse=True):
        if len(found) == most:
            break
        root = path.root.gloss if path.root else (path.start, path.end)
        found.setdefault((*[u.label for u in path.prefixes], root, *[u.label for u in path.suffixes]), path)
    return list(found.values())
