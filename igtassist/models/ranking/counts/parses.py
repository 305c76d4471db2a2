"""Parses of words as tables. A linguist's analyses are counted in this form, and hypotheses are looked up in it."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum, IntFlag
from functools import cached_property

import numpy as np

from igtassist.models.ranking.arrays import Array, Rows, expand_ranges, hash_of, places_in_runs, starts_of, sum_runs
from igtassist.models.ranking.counts.inventory import WORD_EDGE, Inventory, View
from igtassist.models.ranking.counts.letters import Letters


class MorphemeRole(IntEnum):
    """A parse has one root. All before it are prefixes and all after it suffixes, clitics and other roots too."""

    PREFIX = 0
    SUFFIX = 1
    ROOT = 2


SIDES = (MorphemeRole.PREFIX, MorphemeRole.SUFFIX)  # of the root


class LetterState(IntFlag):
    """What a parse says of one letter."""

    STARTS_MORPHEME = 1
    IN_ROOT = 2


LETTER_STATES = 2 ** len(LetterState)


@dataclass
class ParseMorphemes(Rows):
    """A row is a morpheme of a parse, in order of parse and then from left to right."""

    parse: Array
    place: Array  # in its parse
    role: Array
    allomorph: Array
    gloss: Array
    gloss_hash: Array
    start: Array  # among the letters
    end: Array

    @property
    def is_affix(self) -> Array:
        return np.not_equal(self.role, MorphemeRole.ROOT)


@dataclass
class ParseLetters(Rows):
    """A row is a letter of a morpheme of a parse."""

    morpheme: Array
    letter: Array  # its row in `Letters`, which the parses of a word share
    state: Array


@dataclass
class Transitions(Rows):
    """A row is a step outwards from a root: to an affix, from that to the next, and at last to the word's edge."""

    view: Array
    side: Array
    from_root: Array
    inner: Array  # an allomorph; `BLANK` stands for any root
    outer: Array  # an allomorph, or `WORD_EDGE`


@dataclass
class Parses:
    """A row is a parse of a word: its morphemes in order, each with its letters and its gloss."""

    inventory: Inventory
    letters: Letters
    word: Array  # its string in `letters`
    view: Array
    root_place: Array
    size: Array  # in morphemes
    # For each morpheme, as in `morphemes`:
    allomorphs: Array
    glosses: Array  # those of the allomorphs, unless the parse has been given newer labels
    lengths: Array  # in this word's letters

    @classmethod
    def of_word_types(
        cls, inventory: Inventory, word_types: Array, letters: Letters, word: Array, view: Array | View
    ) -> "Parses":
        """The parses of known word types, laid over some words."""
        views = np.broadcast_to(view, len(word_types))
        size = inventory.type_size[word_types]
        parse, morpheme = expand_ranges(starts_of(inventory.type_size)[word_types], size)
        allomorphs = inventory.type_allomorphs[morpheme, views[parse]]
        return cls(
            inventory=inventory,
            letters=letters,
            word=word,
            view=views,
            root_place=inventory.type_root_place[word_types],
            size=size,
            allomorphs=allomorphs,
            glosses=inventory.allomorphs.gloss[allomorphs],
            lengths=inventory.allomorphs.length[allomorphs],
        )

    @classmethod
    def concatenate(cls, tables: Sequence["Parses"]) -> "Parses":
        """The rows of several tables, with the inventory and the letters of the first."""
        names = ("word", "view", "root_place", "size", "allomorphs", "glosses", "lengths")
        columns = {name: np.concatenate([getattr(table, name) for table in tables]) for name in names}
        return cls(inventory=tables[0].inventory, letters=tables[0].letters, **columns)

    def __len__(self) -> int:
        return len(self.word)

    def __getitem__(self, rows: Array) -> "Parses":
        _, morpheme = self.morphemes_of(rows)
        return Parses(
            inventory=self.inventory,
            letters=self.letters,
            word=self.word[rows],
            view=self.view[rows],
            root_place=self.root_place[rows],
            size=self.size[rows],
            allomorphs=self.allomorphs[morpheme],
            glosses=self.glosses[morpheme],
            lengths=self.lengths[morpheme],
        )

    # The morphemes.

    @cached_property
    def morphemes(self) -> ParseMorphemes:
        parse = np.repeat(np.arange(len(self)), self.size)
        place = places_in_runs(parse)
        role = np.full(len(parse), MorphemeRole.ROOT)
        role[place < self.root_place[parse]] = MorphemeRole.PREFIX
        role[place > self.root_place[parse]] = MorphemeRole.SUFFIX
        letters_before = starts_of(self.lengths)
        start = self.word_start[parse] + letters_before - letters_before[self.first_morpheme][parse]
        # The parse of a word in another spelling may have more letters than this word.
        word_end = self.word_end[parse]
        return ParseMorphemes(
            parse=parse,
            place=place,
            role=role,
            allomorph=self.allomorphs,
            gloss=self.glosses,
            gloss_hash=self.inventory.glosses.hash[self.glosses],
            start=np.minimum(start, word_end),
            end=np.minimum(start + self.lengths, word_end),
        )

    def morphemes_of(self, rows: Array) -> tuple[Array, Array]:
        """Each morpheme of some parses, as the index of its parse among those, and its row in `morphemes`."""
        return expand_ranges(self.first_morpheme[rows], self.size[rows])

    @cached_property
    def surface_hashes(self) -> Array:
        """For each morpheme, a hash of its letters in this word."""
        return self.letters.hash_between(self.morphemes.start, self.morphemes.end)

    # Further columns, with a value for each parse.

    @property
    def word_start(self) -> Array:
        return self.letters.starts[self.word]

    @property
    def word_end(self) -> Array:
        return self.letters.ends[self.word]

    @property
    def word_length(self) -> Array:
        return self.letters.sizes[self.word]

    @cached_property
    def first_morpheme(self) -> Array:
        return starts_of(self.size)

    @cached_property
    def last_morpheme(self) -> Array:
        last: Array = self.first_morpheme + self.size - 1
        return last

    @cached_property
    def root_morpheme(self) -> Array:
        return np.add(self.first_morpheme, self.root_place)

    @cached_property
    def root(self) -> ParseMorphemes:
        """The root of each parse."""
        return self.morphemes[self.root_morpheme]

    @cached_property
    def root_surface_hash(self) -> Array:
        return self.letters.hash_between(self.root.start, self.root.end)

    @cached_property
    def gloss_line_hash(self) -> Array:
        """A hash of the glosses in order. It is a sum, so that one gloss can be swapped for another."""
        return sum_runs(self.first_morpheme, hash_of(self.morphemes.place, self.morphemes.gloss_hash))

    def gloss_line_hash_with(self, rows: Array, root_gloss_hash: Array) -> Array:
        """That which some parses would have with other glosses for their roots."""
        place = self.root_place[rows]
        without_root = self.gloss_line_hash[rows] - hash_of(place, self.root.gloss_hash[rows])
        with_other_root: Array = without_root + hash_of(place, root_gloss_hash)
        return with_other_root

    @cached_property
    def marks_hash(self) -> Array:
        """A hash of the marks between the glosses. It is 0 where a person has given them."""
        morphemes = self.morphemes
        # A mark is numbered by the morpheme after it, so that it does not matter which morpheme is the root.
        joint = morphemes.place + (morphemes.role == MorphemeRole.PREFIX)
        marks = hash_of(joint, self.inventory.allomorphs.mark_hash[self.allomorphs]) * morphemes.is_affix
        return np.where(self.view == View.SPELLING, sum_runs(self.first_morpheme, marks), 0)

    def side_hash(self, side: MorphemeRole) -> Array:
        """A hash of the affixes on one side of the root, or 0 if there are none."""
        morphemes = self.morphemes
        steps_from_root = morphemes.place - self.root_place[morphemes.parse]
        affixes = hash_of(steps_from_root, self.inventory.allomorphs.affix_hash[self.allomorphs])
        return sum_runs(self.first_morpheme, affixes * (morphemes.role == side))

    @cached_property
    def affixes_hash(self) -> Array:
        """A hash of the affixes on both sides, whatever their allomorphs and the root."""
        return hash_of(self.side_hash(MorphemeRole.PREFIX), self.side_hash(MorphemeRole.SUFFIX))

    @cached_property
    def inner_affix_hashes(self) -> Array:
        """Sides × parses: a hash of the side and of the affix next to the root there, or of its having none."""
        every_parse = np.arange(len(self))
        neighbours = [self._next_outwards(every_parse, self.root_morpheme, side) for side in SIDES]
        return np.stack([hash_of(side, self.inventory.affix_hash(neighbours[side])) for side in SIDES])

    @cached_property
    def outer_affix_hashes(self) -> Array:
        """Sides × parses: the hash of the word's first or last affix, or 0 if the root stands there."""
        ends = np.stack([self.first_morpheme, self.last_morpheme])
        allomorphs = np.where(ends == self.root_morpheme, WORD_EDGE, self.allomorphs[ends])
        return self.inventory.affix_hash(allomorphs)

    # Tables of other parts of the parses.

    @cached_property
    def transitions(self) -> Transitions:
        """Those of all parses to the left, and then those to the right."""
        morpheme = self.transition_morpheme
        leftwards = np.count_nonzero(self.morphemes.role != MorphemeRole.SUFFIX)
        side = np.repeat(SIDES, [leftwards, len(morpheme) - leftwards])
        return Transitions(
            view=self.view[self.transition_parse],
            side=side,
            from_root=~self.morphemes.is_affix[morpheme],
            inner=self.allomorphs[morpheme],
            outer=self._next_outwards(self.transition_parse, morpheme, side),
        )

    @cached_property
    def transition_morpheme(self) -> Array:
        """For each transition, the morpheme that it starts from. A root starts one to each side."""
        leftwards = np.flatnonzero(self.morphemes.role != MorphemeRole.SUFFIX)
        rightwards = np.flatnonzero(self.morphemes.role != MorphemeRole.PREFIX)
        return np.concatenate([leftwards, rightwards])

    @cached_property
    def transition_parse(self) -> Array:
        return self.morphemes.parse[self.transition_morpheme]

    @cached_property
    def affix_pairs(self) -> tuple[Array, Array]:
        """Every two affixes of one parse, as the earlier morpheme and the later one."""
        affixes = np.flatnonzero(self.morphemes.is_affix)
        affixes_before = places_in_runs(self.morphemes.parse[affixes])
        later, earlier = expand_ranges(np.arange(len(affixes)) - affixes_before, affixes_before)
        return affixes[earlier], affixes[later]

    def letter_states(self) -> ParseLetters:
        morphemes = self.morphemes
        morpheme, letter = expand_ranges(morphemes.start, morphemes.end - morphemes.start)
        state = np.where(letter == morphemes.start[morpheme], LetterState.STARTS_MORPHEME, 0)
        state |= np.where(morphemes.is_affix[morpheme], 0, LetterState.IN_ROOT)
        return ParseLetters(morpheme, letter, state)

    def _next_outwards(self, parse: Array, morpheme: Array, side: Array | MorphemeRole) -> Array:
        """The allomorph beside each morpheme on that side, or `WORD_EDGE`."""
        neighbour = morpheme + np.where(side == MorphemeRole.PREFIX, -1, 1)
        is_in_word = (neighbour >= self.first_morpheme[parse]) & (neighbour <= self.last_morpheme[parse])
        return np.where(is_in_word, self.allomorphs.take(neighbour, mode="clip"), WORD_EDGE)
