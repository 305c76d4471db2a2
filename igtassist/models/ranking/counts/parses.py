"""Analyses of words as arrays. A linguist's analyses are counted in this form, and candidates are looked up in it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from igtassist.models.ranking.arrays import Array, Rows, mix, places, spread, starts_of
from igtassist.models.ranking.counts.inventory import Inventory
from igtassist.models.ranking.counts.letters import Letters

PREFIX, SUFFIX, ROOT = 0, 1, 2
EDGE = -1  # in the place of a unit: what follows the outermost affix


@dataclass
class Links(Rows):
    """Steps outwards from a root: to an affix, from that to the next, and at last to the word's edge."""

    view: Array
    side: Array
    from_root: Array
    inner: Array  # a unit
    outer: Array


def summed(starts: Array, values: Array) -> Array:
    """The sums of runs of hashes, none of them empty."""
    sums: Array = np.add.reduceat(values, starts) if len(starts) else values[:0]
    return sums


@dataclass
class Parses:
    inventory: Inventory
    letters: Letters
    # For each analysis:
    word: Array  # among the letters
    view: Array
    root: Array  # its place among the morphemes
    sizes: Array
    # For each of their morphemes:
    units: Array
    lengths: Array

    @classmethod
    def of_types(cls, inventory: Inventory, types: Array, letters: Letters, word: Array, view: Array) -> "Parses":
        """Known analyses, laid over some words."""
        owners, index = spread(starts_of(inventory.sizes)[types], inventory.sizes[types])
        units = inventory.type_units[index, view[owners]]
        lengths = inventory.units.size[units]
        return cls(inventory, letters, word, view, inventory.roots[types], inventory.sizes[types], units, lengths)

    @classmethod
    def joined(cls, tables: Sequence["Parses"]) -> "Parses":
        names = ("word", "view", "root", "sizes", "units", "lengths")
        columns = (np.concatenate([getattr(table, name) for table in tables]) for name in names)
        return cls(tables[0].inventory, tables[0].letters, *columns)

    def __len__(self) -> int:
        return len(self.word)

    def __getitem__(self, which: Array) -> "Parses":
        _, index = self.morphemes_of(which)
        columns = self.word[which], self.view[which], self.root[which], self.sizes[which]
        return Parses(self.inventory, self.letters, *columns, self.units[index], self.lengths[index])

    def morphemes_of(self, which: Array) -> tuple[Array, Array]:
        return spread(self.first[which], self.sizes[which])

    def affixes_of(self, which: Array) -> tuple[Array, Array]:
        owners, index = self.morphemes_of(which)
        is_affix = self.role[index] != ROOT
        return owners[is_affix], index[is_affix]

    @cached_property
    def first(self) -> Array:
        return starts_of(self.sizes)

    @cached_property
    def last(self) -> Array:
        found: Array = np.add(self.first, self.sizes - 1)
        return found

    @cached_property
    def at_root(self) -> Array:
        return np.add(self.first, self.root)

    @cached_property
    def owner(self) -> Array:
        return np.repeat(np.arange(len(self)), self.sizes)

    @cached_property
    def place(self) -> Array:
        return places(self.owner)

    @cached_property
    def role(self) -> Array:
        root = self.root[self.owner]
        return np.where(self.place < root, PREFIX, np.where(self.place > root, SUFFIX, ROOT))

    @cached_property
    def gloss(self) -> Array:
        return self.inventory.units.gloss[self.units]

    @cached_property
    def atom(self) -> Array:
        return self.inventory.glosses.atom[self.gloss]

    @cached_property
    def bounds(self) -> tuple[Array, Array]:
        """Each morpheme's start and end among the letters."""
        before, word = starts_of(self.lengths), self.word[self.owner]
        starts = self.letters.starts[word] + before - before[self.first][self.owner]
        # The analysis of a word in another spelling may have more letters than this one.
        return np.minimum(starts, self.letters.ends[word]), np.minimum(starts + self.lengths, self.letters.ends[word])

    @cached_property
    def root_bounds(self) -> tuple[Array, Array]:
        return self.bounds[0][self.at_root], self.bounds[1][self.at_root]

    @cached_property
    def span(self) -> Array:
        return self.letters.span(*self.bounds)

    @cached_property
    def line(self) -> Array:
        """A hash of the glosses in order."""
        return summed(self.first, mix(self.place, self.atom))

    def line_with(self, which: Array, root_atoms: Array) -> Array:
        """The lines that some analyses would have with other glosses for their roots."""
        root = self.root[which]
        lines: Array = self.line[which] - mix(root, self.atom[self.at_root[which]]) + mix(root, root_atoms)
        return lines

    @cached_property
    def marks(self) -> Array:
        """A hash of what joins the glosses. In the GIVEN view that is not ours to choose."""
        marks = self.inventory.units.mark[self.units]
        joints = mix(self.place + (self.role == PREFIX), marks) * (self.role != ROOT)
        hashed: Array = summed(self.first, joints) * (1 - self.view)
        return hashed

    def labels(self, side: int) -> Array:
        """A hash of the affixes on one side of the root; 0 if there are none."""
        from_root = self.place - self.root[self.owner]
        return summed(self.first, mix(from_root, self.inventory.units.label[self.units]) * (self.role == side))

    @cached_property
    def frame(self) -> Array:
        return mix(self.labels(PREFIX), self.labels(SUFFIX))

    def beside_root(self, side: int) -> Array:
        """The unit next to each root."""
        index = self.at_root + (1 if side == SUFFIX else -1)
        is_there = (index >= self.first) & (index <= self.last)
        return np.where(is_there, self.units[index * is_there], EDGE)

    @cached_property
    def inner_labels(self) -> tuple[Array, Array]:
        before, after = (mix(side, self.inventory.label_of(self.beside_root(side))) for side in (PREFIX, SUFFIX))
        return before, after

    @cached_property
    def links(self) -> tuple[Array, Links]:
        """Every link, with the morpheme that it starts from."""
        index = np.concatenate([np.flatnonzero(self.role != SUFFIX), np.flatnonzero(self.role != PREFIX)])
        side = np.where(np.arange(len(index)) < (self.role != SUFFIX).sum(), PREFIX, SUFFIX)
        owner, following = self.owner[index], index + 2 * side - 1
        is_there = (following >= self.first[owner]) & (following <= self.last[owner])
        outer = np.where(is_there, self.units[following * is_there], EDGE)
        return index, Links(self.view[owner], side, self.role[index] == ROOT, self.units[index], outer)

    @cached_property
    def affix_pairs(self) -> tuple[Array, Array]:
        """Each affix with each earlier affix of its word."""
        affixes = np.flatnonzero(self.role != ROOT)
        earlier = places(self.owner[affixes])
        later, index = spread(np.arange(len(affixes)) - earlier, earlier)
        return affixes[index], affixes[later]

    @cached_property
    def letter_roles(self) -> tuple[Array, Array, Array]:
        """Each letter: its morpheme, its position, and a state: 2 if it is in the root, plus 1 if it comes first."""
        starts, ends = self.bounds
        morpheme, position = spread(starts, ends - starts)
        return morpheme, position, 2 * (self.role[morpheme] == ROOT) + (position == starts[morpheme])
