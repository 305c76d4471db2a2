"""What is counted. Each relation is written once, and serves both to count an analysis and to look a candidate up."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from igtassist.models.ranking.arrays import Array, Rows, mix, scattered
from igtassist.models.ranking.counts.inventory import Inventory
from igtassist.models.ranking.counts.letters import Letters
from igtassist.models.ranking.counts.parses import EDGE, PREFIX, ROOT, SUFFIX, Links, Parses
from igtassist.models.ranking.counts.text import Text
from igtassist.models.ranking.counts.translation_words import PERSONS

NOWHERE = -1  # in the place of a position in the translation
NO_GAP = 99  # in the place of a distance to one


class Relation(NamedTuple):
    context: Array
    outcome: Array


def of_links(inventory: Inventory, links: Links) -> dict[str, Relation]:
    side, label = mix(links.view, links.side), inventory.label_of(links.outer)
    unit = mix(side, links.from_root, links.inner)
    is_silent = (inventory.units.size[links.inner] == 0) & ~links.from_root
    return {
        "label": Relation(side, label),
        "label after a root": Relation(mix(side, links.from_root), label),
        "label after a gloss": Relation(mix(side, links.from_root, inventory.units.gloss[links.inner]), label),
        "label after a unit": Relation(unit, label),
        "unit after a unit": Relation(unit, links.outer),
        "unit before a unit": Relation(mix(side, is_silent, links.outer), links.inner),
    }


def of_joints(parses: Parses) -> dict[str, Relation]:
    """For each link, since an allomorph often depends on the sounds beside it."""
    (index, links), letters = parses.links, parses.letters
    starts, ends = (bound[index] for bound in parses.bounds)
    sounds = [np.where(links.side == SUFFIX, letters.before(ends, n), letters.after(starts, n)) for n in (1, 2)]
    return {
        "unit after a letter": Relation(mix(links.view, links.side, links.from_root, sounds[0]), links.outer),
        "unit after two letters": Relation(mix(links.view, links.side, links.from_root, sounds[1]), links.outer),
    }


def of_words(parses: Parses) -> dict[str, Relation]:
    """One for each analysis."""
    letters, view, (start, end) = parses.letters, parses.view, parses.root_bounds
    word_start, word_end = letters.starts[parses.word], letters.ends[parses.word]
    first, last = outer_labels(parses)
    return {
        "frame": Relation(mix(view), parses.frame),
        "prefixes by spelling": Relation(mix(view, letters.span(word_start, start)), parses.labels(PREFIX)),
        "suffixes by spelling": Relation(mix(view, letters.span(end, word_end)), parses.labels(SUFFIX)),
        "suffixes by prefix": Relation(mix(view, parses.inner_labels[PREFIX]), parses.labels(SUFFIX)),
        "morphemes by length": Relation(mix(view, letters.sizes[parses.word] // 2), parses.sizes),
        "root length": Relation(mix(view), end - start),
        **{f"first label by {n}": Relation(mix(view, letters.after(word_start, n)), first) for n in (1, 2, 3)},
        **{f"last label by {n}": Relation(mix(view, letters.before(word_end, n)), last) for n in (1, 2, 3, 4)},
    }


def root_endings(parses: Parses) -> Array:
    return mix(parses.view, parses.letters.before(parses.root_bounds[1], 1), parses.inner_labels[SUFFIX])


def outer_labels(parses: Parses) -> tuple[Array, Array]:
    first, last = (np.where(parses.role[at] == ROOT, EDGE, parses.units[at]) for at in (parses.first, parses.last))
    return parses.inventory.label_of(first), parses.inventory.label_of(last)


def letter_contexts(letters: Letters, positions: Array, view: Array) -> dict[str, Array]:
    """What may tell whether a letter starts a morpheme, and whether it is in a root."""
    before, after = letters.before, letters.after
    contexts = {
        "next letter": after(positions, 1),
        "next two": after(positions, 2),
        "next three": after(positions, 3),
        "last two": before(positions, 2),
        "last three": before(positions, 3),
        "one each side": mix(before(positions, 1), after(positions, 1)),
        "two each side": mix(before(positions, 2), after(positions, 2)),
        "rest of the word": after(positions, 99),
        "word so far": before(positions, 99),
    }
    return {f"cut by {name}": mix(view, context) for name, context in contexts.items()}


@dataclass
class Readings(Rows):
    """What the words around an analysis can see of it."""

    line: Array  # hashes
    first: Array
    last: Array
    outline: Array  # its outermost affixes
    root: Array
    anchor: Array  # the position that translates its root

    @classmethod
    def of_parses(cls, parses: Parses, which: Array, root: Array, anchor: Array) -> "Readings":
        first, last = (
            np.where(parses.role[at] == ROOT, root, parses.atom[at]) for at in (parses.first[which], parses.last[which])
        )
        return cls(parses.line_with(which, root), first, last, mix(*outer_labels(parses))[which], root, anchor)

    def for_all(self, tokens: Array, size: int) -> "Readings":
        """A row for each token of a text, of which these are some."""
        return Readings(*(scattered(tokens, column, size, NOWHERE) for column in vars(self).values()))


def of_tokens(text: Text, token: Array, line: Array) -> dict[str, Relation]:
    """A word's glosses beside the very same words."""
    left, right = text.neighbour(text.key, -1), text.neighbour(text.key, 1)
    contexts = {
        "line by left word": mix(text.key, left),
        "line by right word": mix(text.key, right),
        "line by both words": mix(text.key, left, right),
        "line as written": mix(text.written),
    }
    return {name: Relation(context[token], line) for name, context in contexts.items()}


def of_neighbours(text: Text, around: Readings, token: Array, own: Readings) -> dict[str, Relation]:
    def beside(values: Array, offset: int) -> Array:
        return mix(text.neighbour(values, offset))[token]

    return {
        "first gloss by left": Relation(beside(around.last, -1), own.first),
        "last gloss by right": Relation(beside(around.first, 1), own.last),
        "root by left root": Relation(beside(around.root, -1), own.root),
        "root by right root": Relation(beside(around.root, 1), own.root),
        "outline by left word": Relation(beside(text.key, -1), own.outline),
        "outline by right word": Relation(beside(text.key, 1), own.outline),
        "outline by left outline": Relation(beside(around.outline, -1), own.outline),
        "outline by right outline": Relation(beside(around.outline, 1), own.outline),
        "outline by meanings": Relation(mix(text.meanings & PERSONS)[text.sentence[token]], own.outline),
        "outline by punctuation": Relation(mix(text.after, text.neighbour(text.key, 1) == 0)[token], own.outline),
    }


def of_positions(text: Text) -> dict[str, Array]:
    """What may tell whether a translation's word is some root's gloss."""
    return {
        "glossing by word": mix(text.word_atom),
        "glossing by word before": mix(text.nearby_word(-1)),
        "glossing by word after": mix(text.nearby_word(1)),
        "glossing by word class": mix(text.word_class, text.words.kind[text.word] > 0),
        "glossing by ending": mix(text.words.ending[text.word]),
    }


def of_anchors(text: Text, position: Array, inner: Array, pattern: Array, lexeme: Array) -> dict[str, Relation]:
    """A root beside its word in the translation. `to` before that word, or `-ed` on it, suggests a verb's affixes."""
    word = text.word[position]
    before, ending = mix(text.nearby_word(-1))[position], mix(text.words.ending)[word]
    is_inflected = text.words.lemma != text.words.atom
    spelling = (lexeme == text.words.atom[word]) + 2 * (lexeme == text.words.lemma[word])
    return {
        "affixes by word before": Relation(before, inner),
        "affixes by ending": Relation(ending, inner),
        "affixes by word class": Relation(text.word_class[position], inner),
        "affixes by lemma's ending": Relation(mix(text.words.lemma_ending)[word], inner),
        "pattern by word class": Relation(text.word_class[position], pattern),
        "pattern by word before": Relation(before, pattern),
        "pattern by ending": Relation(ending, pattern),
        "spelling by ending": Relation(mix(text.words.ending, is_inflected)[word], spelling),
    }


def of_order(text: Text, around: Readings, token: Array, position: Array) -> dict[str, Relation]:
    """Where a word's translation stands, beside those of its neighbours: the two languages' word orders."""
    found = {}
    for name, side in (("left", -1), ("right", 1)):
        near, far = (text.neighbour(around.anchor, side * steps, NOWHERE) for steps in (1, 2))
        anchor, is_next = np.where(near >= 0, near, far)[token], (near >= 0)[token]
        gap = np.where(anchor >= 0, np.clip(position - anchor, -5, 5), NO_GAP)
        found[f"gap to the {name}"] = Relation(mix(is_next, anchor >= 0), gap)
        found[f"gap to the {name} word"] = Relation(mix(text.neighbour(text.key, side)[token], anchor >= 0), gap)
    where = mix(4 * text.place // text.sizes[text.sentence], np.minimum(text.sizes[text.sentence] // 4, 2))
    found["offset by word class"] = Relation(
        text.word_class[position], np.round(3 * text.offset(token, position)).astype(np.int64)
    )
    found["offset"] = Relation(where[token], np.round(5 * text.offset(token, position)).astype(np.int64))
    return found
