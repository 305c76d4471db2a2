"""Numbers for the glosses, allomorphs and word types that a model knows, by which the tallies name them."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np

from igtassist.igt.labels import Labels
from igtassist.igt.model import AFFIX
from igtassist.models.examples import LexiconEntry, Token
from igtassist.models.ranking.arrays import Array, Rows, hash_of, ints, objects, starts_of
from igtassist.models.ranking.counts.glosses import Glosses
from igtassist.models.ranking.counts.letter_alignment import LetterAlignment, WordType, rough_alignment
from igtassist.models.ranking.counts.letters import Letters, hash_strings
from igtassist.models.ranking.counts.shapes import Lifted, Shape

Item = TypeVar("Item", bound=Hashable)
COPIED = "\0"  # in the place of a form: the linguist writes the letters that are copied
BLANK = 0  # the number of the empty gloss, and of the allomorph that stands for a morpheme that is not known
WORD_EDGE = -1  # in the place of an allomorph: what lies beyond a word's outermost morpheme


class View(IntEnum):
    """What a word is analysed from. Each view has its own counts."""

    SPELLING = 0
    SEGMENTATION = 1  # a person's, whose morphemes only need glosses


class Allomorph(NamedTuple):
    """One shape of a morpheme, with one gloss."""

    surface: str  # its letters in the word; in the view of the segmentation, its form
    form: str  # as the linguist writes it on the morpheme line
    gloss: str
    mark: str = AFFIX  # joins an affix to the root's side of the word
    shape: int = Shape.PLAIN

    @classmethod
    def of_entry(cls, entry: LexiconEntry, *, segmented: bool) -> "Allomorph":
        return cls(
            surface=entry.spelled or entry.form,
            form=entry.form if segmented else "",
            gloss=entry.gloss,
            mark=entry.lead or entry.trail or AFFIX,
        )


@dataclass
class Allomorphs(Rows):
    """A row is an allomorph."""

    object: Array  # the `Allomorph` itself
    surface: Array
    length: Array  # of the surface
    surface_hash: Array
    plain_surface_hash: Array
    form_hash: Array  # of the form or, where there is none, of the surface
    shape: Array
    mark_hash: Array
    affix_hash: Array  # of the mark and the gloss, so all allomorphs of `-PL` have the same
    gloss: Array  # its row in `Glosses`

    @classmethod
    def from_objects(cls, allomorphs: Sequence[Allomorph], gloss_numbers: dict[str, int]) -> "Allomorphs":
        surfaces = [allomorph.surface for allomorph in allomorphs]
        letters = Letters(surfaces)
        return cls(
            object=objects(allomorphs),
            surface=objects(surfaces),
            length=letters.sizes,
            surface_hash=letters.hashes,
            plain_surface_hash=letters.plain_hashes,
            form_hash=hash_strings([allomorph.form or allomorph.surface for allomorph in allomorphs]),
            shape=ints(allomorph.shape for allomorph in allomorphs),
            mark_hash=hash_strings([allomorph.mark for allomorph in allomorphs]),
            affix_hash=hash_of(hash_strings([allomorph.mark + allomorph.gloss for allomorph in allomorphs])),
            gloss=ints(gloss_numbers[allomorph.gloss] for allomorph in allomorphs),
        )


@dataclass(frozen=True)
class Inventory:
    """All that a model has a number for. It only grows, so a number keeps its meaning.

    It holds no counts: a word that has been taken out again is still here, but no tally has it.
    """

    segmented: bool  # whether the corpus has morpheme lines, and so counts for the view of the segmentation
    labels: Labels
    gloss_numbers: dict[str, int]
    allomorph_numbers: dict[Allomorph, int]
    word_type_numbers: dict[WordType, int]
    glosses: Glosses
    allomorphs: Allomorphs
    # For each word type:
    type_root_place: Array
    type_size: Array  # in morphemes
    type_lifted: Array  # with a column for each field of `Lifted`
    # For each morpheme of each word type, with a column for each view:
    type_allomorphs: Array

    @classmethod
    def empty(cls, labels: Labels, *, segmented: bool) -> "Inventory":
        blank = Allomorph("", "", "")
        return cls(
            segmented=segmented,
            labels=labels,
            gloss_numbers={"": BLANK},
            allomorph_numbers={blank: BLANK},
            word_type_numbers={},
            glosses=Glosses.from_strings([""], labels),
            allomorphs=Allomorphs.from_objects([blank], {"": BLANK}),
            type_root_place=ints([]),
            type_size=ints([]),
            type_lifted=np.zeros((0, len(Lifted())), np.int64),
            type_allomorphs=np.zeros((0, len(View)), np.int64),
        )

    @property
    def views(self) -> list[View]:
        """Those that the corpus has."""
        return list(View) if self.segmented else [View.SPELLING]

    @cached_property
    def word_types(self) -> list[WordType]:
        return list(self.word_type_numbers)

    def alignments(self) -> dict[WordType, LetterAlignment]:
        surfaces = self.allomorphs.surface[self.type_allomorphs[:, View.SPELLING]].tolist()
        alignments = {}
        start = 0
        columns = (self.type_size, self.type_root_place, self.type_lifted)
        for word_type, size, root_place, lifted in zip(self.word_types, *(c.tolist() for c in columns), strict=True):
            alignments[word_type] = LetterAlignment(tuple(surfaces[start : start + size]), root_place, Lifted(*lifted))
            start += size
        return alignments

    def without_lifted(self, word_type: int) -> str:
        """The letters of a word type, without its infix or its copy."""
        start = self._type_start[word_type]
        allomorphs = self.type_allomorphs[start : start + self.type_size[word_type], View.SPELLING]
        return "".join(self.allomorphs.surface[allomorphs])

    @cached_property
    def _type_start(self) -> Array:
        return starts_of(self.type_size)

    def affix_hash(self, allomorphs: Array) -> Array:
        """That of each allomorph, or 0 for `WORD_EDGE`."""
        return np.where(allomorphs == WORD_EDGE, 0, self.allomorphs.affix_hash[allomorphs])

    def with_glosses(self, glosses: Iterable[str]) -> "Inventory":
        new = _unnumbered(glosses, self.gloss_numbers)
        if not new:
            return self
        return replace(
            self,
            gloss_numbers=numbered(new, self.gloss_numbers),
            glosses=Glosses.concatenate([self.glosses, Glosses.from_strings(new, self.labels)]),
        )

    def with_allomorphs(self, allomorphs: Iterable[Allomorph]) -> "Inventory":
        new = _unnumbered(allomorphs, self.allomorph_numbers)
        if not new:
            return self
        grown = self.with_glosses(allomorph.gloss for allomorph in new)
        return replace(
            grown,
            allomorph_numbers=numbered(new, self.allomorph_numbers),
            allomorphs=Allomorphs.concatenate([self.allomorphs, Allomorphs.from_objects(new, grown.gloss_numbers)]),
        )

    def with_word_types(self, alignments: dict[WordType, LetterAlignment]) -> "Inventory":
        new = _unnumbered(alignments, self.word_type_numbers)
        if not new:
            return self
        grown = self
        columns = []
        for view in self.views:
            allomorphs = [one for word_type in new for one in _allomorphs_of(word_type, alignments[word_type], view)]
            grown = grown.with_allomorphs(allomorphs)
            columns.append(ints(grown.allomorph_numbers[allomorph] for allomorph in allomorphs))
        # A corpus with no segmentation has the spelling's allomorphs in both columns.
        new_allomorphs = np.stack([columns[0], columns[-1]], axis=1)
        return replace(
            grown,
            word_type_numbers=numbered(new, self.word_type_numbers),
            type_root_place=np.append(self.type_root_place, [alignments[word_type].root_place for word_type in new]),
            type_size=np.append(self.type_size, [len(parse) for _, parse in new]),
            type_lifted=np.concatenate([self.type_lifted, [alignments[word_type].lifted for word_type in new]]),
            type_allomorphs=np.concatenate([self.type_allomorphs, new_allomorphs]),
        )

    def with_words_of(self, tokens: Iterable[Token]) -> "Inventory":
        """For glossed words that are only to be looked at, and not counted. A rough alignment will do for those."""
        word_types = ((token.letters, token.parse) for token in tokens if token.parse)
        new = _unnumbered(word_types, self.word_type_numbers)
        return self.with_word_types({(word, parse): rough_alignment(parse, self.labels) for word, parse in new})

    def glossed_tokens(self, tokens: Sequence[Token]) -> tuple[Array, Array]:
        """The rows of the tokens that a person has glossed, and the numbers of their word types."""
        rows = ints(row for row, token in enumerate(tokens) if token.parse)
        word_types = ints(self.word_type_numbers[token.letters, token.parse] for token in tokens if token.parse)
        return rows, word_types


def _allomorphs_of(word_type: WordType, alignment: LetterAlignment, view: View) -> list[Allomorph]:
    word, parse = word_type
    uses_forms = view == View.SEGMENTATION
    allomorphs = []
    for place, part in enumerate(parse):
        if place < alignment.root_place:
            mark = parse[place + 1].lead
        elif place > alignment.root_place:
            mark = part.lead
        else:
            mark = AFFIX
        surface = part.form if uses_forms else alignment.surfaces[place]
        allomorphs.append(Allomorph(surface, part.form, part.gloss, mark))
    shape, place, _ = alignment.lifted
    if shape and not uses_forms:
        form = parse[place].form
        # All copies are one allomorph. Some projects write each as it is spelled, and some as `RED`.
        is_spelled_out = shape == Shape.COPY and form and form in word
        allomorphs[place] = allomorphs[place]._replace(form=COPIED if is_spelled_out else form, shape=shape)
    return allomorphs


def _unnumbered(items: Iterable[Item], numbers: dict[Item, int]) -> list[Item]:
    """The different items that have no number yet."""
    return [item for item in dict.fromkeys(items) if item not in numbers]


def numbered(new: Iterable[Item], numbers: dict[Item, int]) -> dict[Item, int]:
    """A copy of a numbering, which goes on with these items."""
    return numbers | {item: number for number, item in enumerate(new, len(numbers))}
