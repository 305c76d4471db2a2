"""What the glossed words say about how words are built: a root, and affixes outwards from it."""

from collections.abc import Sequence
from functools import lru_cache
from math import log
from zlib import crc32

from rapidfuzz import fuzz, process
from rapidfuzz.distance import Prefix

from igtassist.igt.model import AFFIX
from igtassist.igt.spelling import plain
from igtassist.models.examples import Parse, Part
from igtassist.models.ranking.align import Alignment
from igtassist.models.table import Table

PREFIX, SUFFIX, ROOT = 0, 1, 2
EDGE = ""  # the label that follows the outermost affix
_BORROWED = 0.02  # a morpheme in a role that it has never had, such as a root inside a compound
_LISTED = 0.5  # what a dictionary entry counts for, beside a word type


@lru_cache(maxsize=2**18)
def atom(text: str) -> int:
    """A string as a number that is the same on every machine."""
    return crc32(text.encode("utf-8", "replace")) or 1


def _edges(word: str, size: int) -> tuple[str, str]:
    return "^" + word[:size], word[-size:] + "$"


class Unit:
    """An allomorph in one role. `mark` joins an affix to the root's side of the word."""

    __slots__ = ("atom", "count", "form", "gloss", "label", "listed", "mark", "role", "span")

    def __init__(self, span: str, form: str, gloss: str, role: int, mark: str = "") -> None:
        self.span, self.form, self.gloss, self.role, self.mark = span, form, gloss, role, mark
        self.label = mark + gloss
        self.atom = atom(f"{span} {gloss}")
        self.count = 0  # word types
        self.listed = 0  # dictionary entries


class Morphology:
    """Counts over word types. With `by_form` a morpheme's span is its form, as in segmented input."""

    def __init__(self, *, by_form: bool) -> None:
        self.by_form = by_form
        self.by_span: Table[str, Unit] = Table()  # the key is the plain spelling
        self.by_gloss: Table[str, Unit] = Table()
        self.frames: Table[None, tuple[tuple[str, ...], ...]] = Table()
        self.neighbours: Table[Unit, Unit | None] = Table()
        self.companions: Table[str, str] = Table()  # affix glosses in one word
        self.affix_strings: Table[tuple[int, str], tuple[str, ...]] = Table()
        self.rare_glosses: Table[None, str] = Table()  # of roots, once for each allomorph
        self._units: dict[tuple[str, str, str, int, str], Unit] = {}
        self._labels: Table[int, str] = Table()
        self._after_unit: Table[tuple[int, Unit], str] = Table()
        self._after_gloss: Table[tuple[int, bool, str], str] = Table()
        self._after_root: Table[int, str] = Table()
        self._takes: Table[str, tuple[int, str]] = Table()
        self._also_takes: Table[tuple[int, tuple[int, str]], str] = Table()
        self._letters: Table[str, str] = Table()
        self._endings: Table[tuple[str, str], tuple[int, str]] = Table()
        self._roots_by_edge: Table[str, str] = Table()
        self._listed_roots = 0
        self._links: dict[tuple[int, Unit | None, Unit | None], float] = {}
        self._similar: dict[str, list[tuple[Unit, float]]] = {}
        self._spellings: dict[str, float] = {}
        self._classes: dict[tuple[int, str], tuple[list[tuple[dict[str, int], float]], float]] = {}
        self._spans: dict[str, list[str]] = {}
        self._near: dict[str, list[str]] = {}
        self._stock: list[str] | None = None

    def unit(self, span: str, form: str, gloss: str, role: int, mark: str = "") -> Unit:
        key = (span, form, gloss, role, mark)
        return self._units.get(key) or self._units.setdefault(key, Unit(*key))

    def units(self, parse: Parse, alignment: Alignment) -> tuple[Unit, ...]:
        units = []
        for index, part in enumerate(parse):
            span = part.form if self.by_form else alignment.spans[index]
            role = PREFIX if index < alignment.root else SUFFIX if index > alignment.root else ROOT
            mark = "" if role == ROOT else parse[index + (role == PREFIX)].lead
            units.append(self.unit(span, part.form, part.gloss, role, mark))
        return tuple(units)

    def changed(self) -> None:
        """Call this once the counts have changed."""
        for cache in (self._links, self._similar, self._spellings, self._classes, self._near, self._spans):
            cache.clear()
        self._stock = None

    def add(self, parse: Parse, alignment: Alignment, step: int) -> None:
        units = self.units(parse, alignment)
        root = units[alignment.root]
        sides = (units[: alignment.root][::-1], units[alignment.root + 1 :])
        for unit in units:
            unit.count += step
            self._index(unit, step)
        self._labels.add(ROOT, root.label, step)
        self.frames.add(None, tuple(tuple(unit.label for unit in side) for side in sides), step)
        for side, affixes in enumerate(sides):
            self._add_side(side, root, affixes, step)
        labels = [unit.label for unit in units if unit is not root]
        for index, label in enumerate(labels):
            for other in labels[:index]:
                self.companions.add(other, label, step)
        if root.form and root.span:
            shared = Prefix.similarity(root.span, root.form)
            change = (len(root.span) - shared, root.form[shared:])
            self._endings.add((root.span[-1], sides[SUFFIX][0].label if sides[SUFFIX] else EDGE), change, step)

    def add_entry(self, entry: Part, step: int) -> None:
        role = SUFFIX if entry.lead else PREFIX if entry.trail else ROOT
        unit = self.unit(entry.form, entry.form, entry.gloss, role, entry.lead or entry.trail)
        unit.listed += step
        self._listed_roots += step * (role == ROOT)
        self._index(unit, step)

    def _index(self, unit: Unit, step: int) -> None:
        bare = plain(unit.span)
        self.by_gloss.add(unit.gloss, unit, step)
        if self.by_span.add(bare, unit, step) and unit.role == ROOT:
            self.rare_glosses.add(None, unit.gloss, step)
            padded = f"^^{unit.span}$"
            for i in range(2, len(padded)):
                for context in ("", padded[i - 1], padded[i - 2 : i]):
                    self._letters.add(context, padded[i], step)
            for edge in {*_edges(bare, 1), *_edges(bare, 2)}:
                self._roots_by_edge.add(edge, bare, step)

    def _add_side(self, side: int, root: Unit, affixes: Sequence[Unit], step: int) -> None:
        self.affix_strings.add((side, "".join(u.span for u in affixes)), tuple(u.label for u in affixes), step)
        for inner, outer in zip((root, *affixes), (*affixes, None), strict=True):
            label = outer.label if outer else EDGE
            self._labels.add(side, label, step)
            self._after_unit.add((side, inner), label, step)
            self._after_gloss.add((side, inner is root, inner.gloss), label, step)
            self.neighbours.add(inner, outer, step)
        first = affixes[0].label if affixes else EDGE
        self._after_root.add(side, first, step)
        # Roots that share one affix tend to share others: word classes, without naming them.
        if self._takes.add(root.gloss, (side, first), step):
            for other in self._takes.row(root.gloss):
                if other != (side, first):
                    self._also_takes.add((side, other), first, step)
                    self._also_takes.add((other[0], (side, first)), other[1], step)

    def link(self, side: int, inner: Unit | None, outer: Unit | None) -> float:
        """The log probability of an affix, or of the word's edge, after a morpheme or after any root."""
        key = (side, inner, outer)
        found = self._links.get(key)
        if found is None:
            found = self._links[key] = log(self._link(side, inner, outer))
        return found

    def _link(self, side: int, inner: Unit | None, outer: Unit | None) -> float:
        label = outer.label if outer else EDGE
        count, total = self._labels.count(side, label), self._labels.total(side)
        if outer and not count:
            fallback = _LISTED / (total + 10) if outer.listed else _BORROWED * self._share(outer)
        else:
            fallback = (count + 2 * (not outer)) / (total + 4)
        if inner is None or inner.role == ROOT:
            fallback = self._after_root.smooth(side, label, fallback)
            if inner:
                fallback = self._by_class(side, inner.gloss, label, fallback)
        if inner:
            fallback = self._after_gloss.smooth((side, inner.role == ROOT, inner.gloss), label, fallback)
            fallback = self._after_unit.smooth((side, inner), label, fallback)
        if outer and count:
            allomorph = (outer.count or (_LISTED if outer.listed else 0.1)) / (count + 0.5)
            following = self._after_unit.count((side, inner), label) if inner else 0
            if inner and following:
                allomorph = (self.neighbours.count(inner, outer) + allomorph) / (following + 1)
            fallback *= allomorph
        return fallback

    def _by_class(self, side: int, root: str, label: str, fallback: float) -> float:
        """How likely a label is beside the roots that share this root's commonest affixes."""
        found = self._classes.get((side, root))
        if found is None:
            taken, table = self._takes.commonest(root, 4), self._also_takes
            rows, unseen = [], 1.0
            for other in taken:
                if row := table.row((side, other)):
                    rows.append((row, 1 / (table.total((side, other)) + len(row)) / (1 + len(taken))))
                    unseen -= rows[-1][1] * table.total((side, other))
            found = self._classes[side, root] = (rows, unseen)
        total = found[1] * fallback
        for row, weight in found[0]:
            total += weight * row.get(label, 0)
        return total

    def _share(self, unit: Unit) -> float:
        """The share of word types that hold this morpheme in any role."""
        same = sum(n for other, n in self.by_gloss.row(unit.gloss).items() if other.span == unit.span)
        return (same + 0.1) / (self._labels.total(ROOT) + self._listed_roots + 5)

    def root_score(self, root: Unit) -> float:
        if not root.count and not root.listed:
            return log(5 * _BORROWED * self._share(root))
        total = self._labels.total(ROOT) + _LISTED * self._listed_roots + 1
        return log((root.count + _LISTED * bool(root.listed)) / total)

    def new_root_score(self, span: str) -> float:
        """The log probability that a word's root is a new one, spelled like this."""
        padded, total = f"^^{span}$", -1.5 - 3.0 * (len(span) == 1)
        for i in range(len(span) + 1):
            total += self._spellings.get(trigram := padded[i : i + 3]) or self._letter_score(trigram)
        return total

    def _letter_score(self, trigram: str) -> float:
        odds = self._letters.smooth("", trigram[2], 0.02)
        for context in (trigram[1], trigram[:2]):
            odds = 0.3 * odds + 0.7 * self._letters.smooth(context, trigram[2], odds)
        return self._spellings.setdefault(trigram, log(odds))

    def in_role(self, unit: Unit, role: int) -> Unit:
        return unit if unit.role == role else self.unit(unit.span, unit.form, unit.gloss, role, AFFIX * (role != ROOT))

    def similar_roots(self, span: str) -> list[tuple[Unit, float]]:
        """Known roots that are spelled nearly like this, with their likeness from 0 to 1."""
        found = self._similar.get(span)
        if found is None:
            bare = plain(span)
            matches: dict[str, float] = {}
            for edges in zip(_edges(bare, 1), _edges(bare, 2), strict=True):
                # In a large corpus, roots that share one letter are too many to compare with, and too alike.
                edge = edges[len(self._roots_by_edge.row(edges[0])) > 300]
                choices = self._near.get(edge) or self._near.setdefault(edge, sorted(self._roots_by_edge.row(edge)))
                matches |= {
                    other: score
                    for other, score, _ in process.extract(bare, choices, scorer=fuzz.ratio, score_cutoff=60, limit=4)
                }
            found = self._similar[span] = [
                (unit, matches[other] / 100)
                for other in sorted(matches, key=matches.__getitem__, reverse=True)[:4]
                for unit in self.by_span.commonest(other, 2)
                if unit.role == ROOT and unit.span != span
            ]
        return found

    def spans_of(self, gloss: str) -> list[str]:
        """The ways in which a gloss has been spelled."""
        return self._spans.get(gloss) or self._spans.setdefault(gloss, [unit.span for unit in self.by_gloss.row(gloss)])

    def stock_glosses(self) -> list[str]:
        """The glosses that the most different roots share."""
        if self._stock is None:
            self._stock = [g for g in self.rare_glosses.commonest(None, 3) if self.rare_glosses.count(None, g) > 3]
        return self._stock

    def underlying(self, span: str, next_label: str) -> str:
        """A new root's form: its span, with the change that most roots like it undergo before this affix."""
        row = self._endings.row((span[-1:], next_label))
        for (cut, ending), count in row.items():
            if count >= 3 and count > 0.6 * sum(row.values()) and cut < len(span):
                return span[: len(span) - cut] + ending
        return span
