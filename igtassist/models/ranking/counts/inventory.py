"""Numbers for the glosses, allomorphs and analyses that a model knows, by which the tallies name them."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np

from igtassist.igt.labels import Labels
from igtassist.igt.model import AFFIX
from igtassist.models.examples import Entry, Token
from igtassist.models.ranking.arrays import Array, Rows, ints, mix, objects
from igtassist.models.ranking.counts.alignment import Alignment, WordType, rough_alignment
from igtassist.models.ranking.counts.glosses import Glosses
from igtassist.models.ranking.counts.letters import Letters, hashes

Item = TypeVar("Item", bound=Hashable)
BLANK = 0  # the number of the empty gloss, and of the unit that stands for a morpheme that is not known
# A word is analysed from its spelling, or from a person's segmentation. Each view has its own counts.
SPELLED, GIVEN = 0, 1


class Unit(NamedTuple):
    """An allomorph with one gloss."""

    span: str  # its letters in the word; in the GIVEN view, its form
    form: str
    gloss: str
    mark: str = AFFIX  # joins an affix to the root's side of the word


@dataclass
class Units(Rows):
    unit: Array  # the `Unit` itself
    span_text: Array
    size: Array
    span: Array  # hashes, as are the next three
    plain_span: Array
    mark: Array
    label: Array  # of the mark and the gloss
    gloss: Array  # its number

    @classmethod
    def from_units(cls, units: Sequence[Unit], gloss_numbers: dict[str, int]) -> "Units":
        spans = [unit.span for unit in units]
        letters = Letters(spans)
        return cls(
            objects(units),
            objects(spans),
            letters.sizes,
            letters.whole,
            letters.plain_whole,
            hashes([unit.mark for unit in units]),
            mix(hashes([unit.mark + unit.gloss for unit in units])),
            ints(gloss_numbers[unit.gloss] for unit in units),
        )


def units_of(word_type: WordType, alignment: Alignment, view: int) -> list[Unit]:
    parse, units = word_type[1], []
    for index, part in enumerate(parse):
        mark = AFFIX if index == alignment.root else parse[index + (index < alignment.root)].lead
        units.append(Unit(part.form if view == GIVEN else alignment.spans[index], part.form, part.gloss, mark))
    return units


def entry_unit(entry: Entry, *, segmented: bool) -> Unit:
    return Unit(entry.spelled or entry.form, entry.form * segmented, entry.gloss, entry.lead or entry.trail or AFFIX)


def numbered(numbers: dict[Item, int], items: Iterable[Item]) -> tuple[dict[Item, int], list[Item]]:
    """A copy of a numbering that has these items too, and those of them that are new."""
    new = [item for item in dict.fromkeys(items) if item not in numbers]
    return (numbers | {item: number for number, item in enumerate(new, len(numbers))} if new else numbers), new


@dataclass(frozen=True)
class Inventory:
    """It only grows, so a number keeps its meaning. The tallies say which of its items count."""

    views: int
    gloss_numbers: dict[str, int] = field(default_factory=lambda: {"": BLANK})
    unit_numbers: dict[Unit, int] = field(default_factory=lambda: {Unit("", "", ""): BLANK})
    type_numbers: dict[WordType, int] = field(default_factory=dict)
    glosses: Glosses = field(default_factory=lambda: Glosses.from_strings([""], Labels()))
    units: Units = field(default_factory=lambda: Units.from_units([Unit("", "", "")], {"": BLANK}))
    # For each word type, the place of its root and its number of morphemes.
    roots: Array = field(default_factory=lambda: ints([]))
    sizes: Array = field(default_factory=lambda: ints([]))
    type_units: Array = field(default_factory=lambda: np.zeros((0, 2), np.int64))  # all their morphemes × the views
    labels: Labels = field(default_factory=Labels)

    @cached_property
    def word_types(self) -> list[WordType]:
        return list(self.type_numbers)

    def alignments(self) -> dict[WordType, Alignment]:
        spans, ends = self.units.span_text[self.type_units[:, SPELLED]].tolist(), np.cumsum(self.sizes).tolist()
        rows = zip(self.word_types, ends, self.roots.tolist(), strict=True)
        return {t: Alignment(tuple(spans[end - len(t[1]) : end]), root) for t, end, root in rows}

    def label_of(self, units: Array) -> Array:
        """0 where there is no unit."""
        return np.where(units < 0, 0, self.units.label[units])

    def with_glosses(self, glosses: Iterable[str]) -> "Inventory":
        numbers, new = numbered(self.gloss_numbers, glosses)
        if not new:
            return self
        columns = Glosses.joined([self.glosses, Glosses.from_strings(new, self.labels)])
        return replace(self, gloss_numbers=numbers, glosses=columns)

    def with_units(self, units: Iterable[Unit]) -> "Inventory":
        numbers, new = numbered(self.unit_numbers, units)
        if not new:
            return self
        grown = self.with_glosses(unit.gloss for unit in new)
        columns = Units.joined([self.units, Units.from_units(new, grown.gloss_numbers)])
        return replace(grown, unit_numbers=numbers, units=columns)

    def with_types(self, alignments: dict[WordType, Alignment]) -> "Inventory":
        numbers, new = numbered(self.type_numbers, alignments)
        if not new:
            return self
        by_view = [[unit for t in new for unit in units_of(t, alignments[t], view)] for view in range(self.views)]
        grown = self.with_units(unit for units in by_view for unit in units)
        columns = [ints(map(grown.unit_numbers.__getitem__, by_view[view])) for view in (0, -1)]
        return replace(
            grown,
            type_numbers=numbers,
            roots=np.append(self.roots, [alignments[word_type].root for word_type in new]),
            sizes=np.append(self.sizes, [len(parse) for _, parse in new]),
            type_units=np.concatenate([self.type_units, np.stack(columns, 1)]),
        )

    def with_words_of(self, tokens: Iterable[Token]) -> "Inventory":
        """For glossed words that are only to be looked at, and not counted. A rough alignment will do for those."""
        types = dict.fromkeys((token.letters, token.parse) for token in tokens if token.parse)
        return self.with_types({t: rough_alignment(t[1], self.labels) for t in types if t not in self.type_numbers})
