"""The different words that are to be analysed, and the places where they can be cut."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from igtassist.models.examples import Token, forms_of
from igtassist.models.ranking.arrays import Array, Rows, first_of_each, hash_of, ints, scatter, starts_of
from igtassist.models.ranking.candidates.lifting import Liftings, find_liftings
from igtassist.models.ranking.counts.corpus import Counts
from igtassist.models.ranking.counts.events import segmentation_hashes
from igtassist.models.ranking.counts.inventory import View
from igtassist.models.ranking.counts.letters import Letters, hash_strings
from igtassist.models.ranking.counts.parses import Parses


@dataclass
class Cuts(Rows):
    """A row is a *cut*: a place where a morpheme can start or end, in order of word and from left to right.

    A word has one before each letter and one at its end. If a person has segmented it, it has only theirs.
    """

    word: Array
    view: Array
    letter: Array  # the row in `Letters` that follows it
    # What a person has said of the morpheme that starts here, or 0:
    given_gloss_hash: Array
    given_category_hash: Array


class TargetWords:
    """A row is a word to be analysed. Tokens share one if they have the same letters and the same given morphemes.

    After the words themselves come their *rests*: a row for each of `liftings`, without the lifted letters.
    """

    def __init__(self, whole: Sequence[Token], liftings: Liftings) -> None:
        self.liftings = liftings
        self.first_rest = len(whole)
        self.whole_word = np.concatenate([np.arange(len(whole)), liftings.word])
        lifted = zip(liftings.word.tolist(), liftings.offset.tolist(), liftings.letters, strict=True)
        tokens = [*whole, *(_without(whole[word], offset, letters) for word, offset, letters in lifted)]
        self.tokens = tokens  # one of each word
        self.view = ints(View.SEGMENTATION if token.given else View.SPELLING for token in tokens)
        pieces = [forms_of(token.given) if token.given else tuple(token.letters) for token in tokens]
        self.letters = Letters(["".join(word) for word in pieces])

        # The contexts under which its earlier parses are counted.
        keys = Letters([token.key for token in tokens])
        self.exact_context = hash_of(keys.hashes)
        segmentations = segmentation_hashes([token.given for token in tokens])
        self.plain_context = hash_of(self.view, np.where(self.view == View.SPELLING, keys.plain_hashes, segmentations))

        cut_counts = ints(len(word) + 1 for word in pieces)
        self.first_cut = starts_of(cut_counts)
        self.last_cut = self.first_cut + cut_counts - 1
        self.cuts = self._cuts(pieces, cut_counts)

    def __len__(self) -> int:
        return len(self.tokens)

    def _cuts(self, pieces: list[tuple[str, ...]], cut_counts: Array) -> Cuts:
        word = np.repeat(np.arange(len(self)), cut_counts)
        view = self.view[word]
        # The blank between two words is what follows a word's last cut.
        letters_after = ints(len(piece) for one_word in pieces for piece in (*one_word, " "))
        before_given = np.flatnonzero((view == View.SEGMENTATION) & (np.arange(len(word)) < self.last_cut[word]))
        glosses: list[str] = []
        categories: list[str] = []
        for token in self.tokens:
            if token.given:
                glosses += [part.gloss for part in token.given]
                categories += token.categories or [""] * len(token.given)
        return Cuts(
            word=word,
            view=view,
            letter=starts_of(letters_after),
            given_gloss_hash=scatter(before_given, hash_strings(glosses), len(word)),
            given_category_hash=scatter(before_given, hash_strings(categories), len(word)),
        )

    def given_categories(self, parses: Parses) -> Array:
        """For each morpheme of some parses of these words: a hash of the category that a person gave it, or 0."""
        return self.cuts.given_category_hash[self._given_cuts(parses)]

    def given_glosses(self, parses: Parses) -> Array:
        """The same for the gloss."""
        return self.cuts.given_gloss_hash[self._given_cuts(parses)]

    def _given_cuts(self, parses: Parses) -> Array:
        word = parses.word[parses.morphemes.parse]
        cuts: Array = np.minimum(self.first_cut[word] + parses.morphemes.place, self.last_cut[word])
        return cuts


def _without(token: Token, offset: int, letters: str) -> Token:
    rest = token.letters[:offset] + token.letters[offset + len(letters) :]
    return token._replace(key=token.key.replace(token.letters, rest, 1))


@dataclass
class Targets(Rows):
    """A row is a *target*: a token that no person has glossed, in the order of the text."""

    token: Array
    word: Array  # its row in `TargetWords`


def find_targets(counts: Counts, tokens: Sequence[Token]) -> tuple[Targets, TargetWords]:
    """The targets among the tokens of a text, and their different words."""
    rows = [row for row, token in enumerate(tokens) if not token.parse]
    numbers: dict[object, int] = {}
    word = ints(numbers.setdefault(_identity(tokens[row]), len(numbers)) for row in rows)
    one_of_each = [tokens[rows[target]] for target in first_of_each(word).tolist()]
    return Targets(token=ints(rows), word=word), TargetWords(one_of_each, find_liftings(counts, one_of_each))


def _identity(token: Token) -> object:
    return token.key, token.given, token.categories
