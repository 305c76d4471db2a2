"""The likeliest ways to build a word from known affixes and a known or a new root."""

import unicodedata
from heapq import nlargest
from operator import itemgetter
from typing import NamedTuple

from rapidfuzz import fuzz, process

from igtassist.igt import AFFIX
from igtassist.models.examples import Parse
from igtassist.models.ranking.morphology import PREFIX, ROOT, SUFFIX, Morphology, Unit
from igtassist.spelling import plain

Chain = tuple[Unit, ...]  # affixes, outwards from the root
Letters = str | Parse  # a word to be segmented, or a given segmentation
UNKNOWN = "?"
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
        self._chains: tuple[dict[Letters, list[tuple[float, Chain]]], ...] = ({}, {})
        self._matches: dict[tuple[Letters, int], list[tuple[float, Unit]]] = {}
        self._best: dict[tuple[int, Letters, Unit | None], list[tuple[float, Chain]]] = {}

    def paths(self, word: Letters, most: int, most_new: int) -> tuple[list[Path], list[Path]]:
        """The best paths with a known root, and with a new one."""
        size, morphology = len(word), self.morphology
        starts = [i for i in range(size) if self._chains_of(PREFIX, word[:i])]
        ends = {j for j in range(1, size + 1) if self._chains_of(SUFFIX, word[j:])}
        known: list[Path] = []
        places = []
        for start in starts:
            for end in range(start + 1, size + 1 if isinstance(word, str) else start + 2):
                if end not in ends:
                    continue
                span = word[start:end]
                for penalty, root in self._match(span, ROOT):
                    known += self.around(word, start, end, root, penalty + morphology.root_score(root))
                if most_new and _may_be_new(span):
                    score = morphology.new_root_score(span if isinstance(span, str) else span[0].form)
                    best = (
                        self._attach(PREFIX, word[:start], None)[0][0]
                        + self._attach(SUFFIX, word[end:], None)[0][0]
                    )
                    places.append((score + best, score, start, end))
        new = [
            path
            for _, score, start, end in nlargest(most_new, places)
            for path in self.around(word, start, end, None, score)
        ]
        return _distinct(known, most), _distinct(new, most_new)

    def around(self, word: Letters, start: int, end: int, root: Unit | None, score: float) -> list[Path]:
        """The best affixes for a root at this place."""
        return [
            Path(score + left + right, prefixes, root, suffixes, start, end)
            for i, (left, prefixes) in enumerate(self._attach(PREFIX, word[:start], root))
            for right, suffixes in self._attach(SUFFIX, word[end:], root)[: 4 - i]
        ]

    def _attach(self, side: int, rest: Letters, root: Unit | None) -> list[tuple[float, Chain]]:
        found = self._best.get((side, rest, root))
        if found is None:
            link = self.morphology.link
            found = [(s + link(side, root, c[0] if c else None), c) for s, c in self._chains_of(side, rest)]
            found = self._best[side, rest, root] = sorted(found, key=_score, reverse=True)[:4]
        return found

    def _chains_of(self, side: int, rest: Letters) -> list[tuple[float, Chain]]:
        """Affix chains that spell `rest`. Their scores lack the link from the root."""
        found = self._chains[side].get(rest)
        if found is not None:
            return found
        link, size = self.morphology.link, len(rest)
        found = [] if rest else [(0.0, ())]
        for length in range(1, min(size, _LONGEST_AFFIX if isinstance(rest, str) else 1) + 1):
            span, outer = (
                (rest[:length], rest[length:]) if side == SUFFIX else (rest[-length:], rest[:-length])
            )
            matches = self._match(span, side)
            for score, chain in self._chains_of(side, outer) if matches else ():
                following = chain[0] if chain else None
                found += [
                    (score + cost + link(side, unit, following), (unit, *chain)) for cost, unit in matches
                ]

        def promise(item: tuple[float, Chain]) -> float:
            return item[0] + link(side, None, item[1][0] if item[1] else None)

        found = nlargest(_CHAINS, found, key=promise)
        if isinstance(rest, str):
            # Morphemes with no sound of their own, only where they have stood before.
            seen = self.morphology.neighbours.count
            found += [
                (score + link(side, unit, chain[0] if chain else None), (unit, *chain))
                for score, chain in found
                for _, unit in self._match("", side)
                if seen(unit, chain[0] if chain else None)
            ]
            found = nlargest(_CHAINS + 2, found, key=promise)
        self._chains[side][rest] = found
        return found

    def _match(self, span: Letters, role: int) -> list[tuple[float, Unit]]:
        found = self._matches.get((span, role))
        if found is None:
            found = self._spelled(span, role) if isinstance(span, str) else self._given(span, role)
            self._matches[span, role] = found
        return found

    def _spelled(self, span: str, role: int) -> list[tuple[float, Unit]]:
        morphology, bare = self.morphology, plain(span)
        found: dict[Unit, tuple[float, float]] = {}
        for unit, count in morphology.by_span.row(bare).items():
            exact = unit.span == span
            if (exact or bare) and (unit.role == role or morphology.by_form or (exact and len(span) > 2)):
                weight = count * (1 if exact else 0.1) * (1 if unit.role == role else 0.05)
                placed = morphology.in_role(unit, role)
                found[placed] = max(found.get(placed, (0.0, 0.0)), (weight, 0.0 if exact else _INEXACT))
        best = sorted(found, key=lambda unit: (-found[unit][0], unit.label, unit.form, unit.span))
        return [(found[unit][1], unit) for unit in best[: 8 if span else 16]]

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
        for bare, likeness, _ in process.extract(
            plain(part.form), spans, scorer=fuzz.ratio, score_cutoff=50, limit=3
        ):
            found += [
                (-4 - (100 - likeness) / 8, morphology.in_role(u, role))
                for u in morphology.by_span.commonest(bare, 2)
            ]
        return found or [(-6.0, morphology.unit(part.form, part.form, UNKNOWN, role, mark))]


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
