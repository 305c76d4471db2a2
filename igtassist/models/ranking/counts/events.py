"""The events that are looked up just as they are counted, each under the name of its tally.

Each is written once, and serves to count a linguist's analysis and to ask how usual a candidate is. A name is that of
the outcome and then, after "by" or "after", that of the context. Nothing here is counted unless
`observations.py` calls it.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from igtassist.models.examples import Parse, forms_of
from igtassist.models.ranking.arrays import Array, Rows, first_of_each, hash_of, scatter
from igtassist.models.ranking.counts.inventory import Inventory
from igtassist.models.ranking.counts.letters import Letters, hash_strings
from igtassist.models.ranking.counts.parses import MorphemeRole, Parses, Transitions
from igtassist.models.ranking.counts.tally import Events
from igtassist.models.ranking.counts.text import TextTables, TokenTable
from igtassist.models.ranking.counts.translation_words import PERSONS
from igtassist.models.ranking.counts.translations import NOWHERE, Translations

NamedEvents = dict[str, Events]
NO_JUMP = 99  # in the place of a jump, where no neighbour has an aligned word
_LONGEST_JUMP = 5  # positions; longer ones are counted with it
# Distortions and places are rounded, so that each context is seen often enough.
_DISTORTION_STEPS = 5
_DISTORTION_STEPS_BY_CLASS = 3
_SENTENCE_PARTS = 4
_SENTENCE_SIZE_STEP = 4  # tokens
_LONG_SENTENCE = 2  # such steps
_WORD_LENGTH_STEP = 2  # letters
_WHOLE_WORD = 99  # letters, which is more than a word has in practice


@dataclass
class ParseSummaries(Rows):
    """A row is what the other words of a sentence can see of a parse."""

    gloss_line_hash: Array
    first_gloss_hash: Array
    last_gloss_hash: Array
    root_gloss_hash: Array
    outer_affixes_hash: Array
    position: Array  # of its root's aligned word, or `NOWHERE`

    @classmethod
    def of_parses(cls, parses: Parses, rows: Array, root_gloss_hash: Array, position: Array) -> "ParseSummaries":
        """Of some parses, with these glosses for their roots."""

        def gloss_hash_at(morpheme: Array) -> Array:
            is_root = morpheme == parses.root_morpheme[rows]
            return np.where(is_root, root_gloss_hash, parses.morphemes.gloss_hash[morpheme])

        return cls(
            gloss_line_hash=parses.gloss_line_hash_with(rows, root_gloss_hash),
            first_gloss_hash=gloss_hash_at(parses.first_morpheme[rows]),
            last_gloss_hash=gloss_hash_at(parses.last_morpheme[rows]),
            root_gloss_hash=root_gloss_hash,
            outer_affixes_hash=hash_of(*parses.outer_affix_hashes)[rows],
            position=position,
        )

    def for_every_token(self, token: Array, size: int) -> "ParseSummaries":
        """A row for each token of a text, from those of some tokens. The others have `NOWHERE` in every column."""
        return ParseSummaries(**{name: scatter(token, column, size, NOWHERE) for name, column in vars(self).items()})


# Inside a word.


def segmentation_hashes(parses: Sequence[Parse | None]) -> Array:
    """A hash of the forms of each parse, which stands for the word in the view of the segmentation."""
    return hash_strings([" ".join(forms_of(parse or ())) for parse in parses])


def of_transitions(inventory: Inventory, transitions: Transitions) -> NamedEvents:
    """For each transition: what follows a morpheme, going outwards."""
    side = hash_of(transitions.view, transitions.side)
    affix = inventory.affix_hash(transitions.outer)
    from_root = transitions.from_root
    inner_allomorph = hash_of(side, from_root, transitions.inner)
    inner_gloss = hash_of(side, from_root, inventory.allomorphs.gloss[transitions.inner])
    return {
        "affix": Events(side, affix),
        "affix after a root or an affix": Events(hash_of(side, from_root), affix),
        "affix after a gloss": Events(inner_gloss, affix),
        "affix after an allomorph": Events(inner_allomorph, affix),
        "allomorph after an allomorph": Events(inner_allomorph, transitions.outer),
    }


def outer_allomorph_context(view: Array | int, side: Array, outer: Array) -> Array:
    """The context of the tally "silent affix by outer allomorph"."""
    return hash_of(view, side, outer)


def of_boundary_letters(parses: Parses) -> NamedEvents:
    """For each transition: the allomorph beside the inner morpheme's nearest letters, on which it often depends."""
    transitions = parses.transitions
    start = parses.morphemes.start[parses.transition_morpheme]
    end = parses.morphemes.end[parses.transition_morpheme]
    is_suffix = transitions.side == MorphemeRole.SUFFIX

    def by_letters(size: int) -> Events:
        nearest = np.where(is_suffix, parses.letters.hash_before(end, size), parses.letters.hash_from(start, size))
        return Events(hash_of(transitions.view, transitions.side, transitions.from_root, nearest), transitions.outer)

    return {"allomorph after one letter": by_letters(1), "allomorph after two letters": by_letters(2)}


def of_parses(parses: Parses) -> NamedEvents:
    """For each parse: its affixes and its build, beside the word's spelling."""
    letters = parses.letters
    view = parses.view
    prefixes = parses.side_hash(MorphemeRole.PREFIX)
    suffixes = parses.side_hash(MorphemeRole.SUFFIX)
    before_root = letters.hash_between(parses.word_start, parses.root.start)
    after_root = letters.hash_between(parses.root.end, parses.word_end)
    word_length = parses.word_length // _WORD_LENGTH_STEP
    events = {
        "affixes": Events(hash_of(view), parses.affixes_hash),
        "prefixes by their letters": Events(hash_of(view, before_root), prefixes),
        "suffixes by their letters": Events(hash_of(view, after_root), suffixes),
        "suffixes by inner prefix": Events(hash_of(view, parses.inner_affix_hashes[MorphemeRole.PREFIX]), suffixes),
        "morphemes by word length": Events(hash_of(view, word_length), parses.size),
        "root length": Events(hash_of(view), parses.root.end - parses.root.start),
    }
    first_affix, last_affix = parses.outer_affix_hashes
    for size in (1, 2, 3):
        first_letters = letters.hash_from(parses.word_start, size)
        events[f"first affix by {size} letters"] = Events(hash_of(view, first_letters), first_affix)
    for size in (1, 2, 3, 4):
        last_letters = letters.hash_before(parses.word_end, size)
        events[f"last affix by {size} letters"] = Events(hash_of(view, last_letters), last_affix)
    return events


def root_ending_context(parses: Parses) -> Array:
    """For each parse, the context of the tally "root by ending": its root's last letter, and the suffix after it."""
    last_letter = parses.letters.hash_before(parses.root.end, 1)
    return hash_of(parses.view, last_letter, parses.inner_affix_hashes[MorphemeRole.SUFFIX])


def letter_state_contexts(letters: Letters, letter: Array, view: Array) -> dict[str, Array]:
    """For some letters: what may tell whether each starts a morpheme, and whether it is in a root."""
    before = letters.hash_before
    onwards = letters.hash_from
    contexts = {
        "this letter": onwards(letter, 1),
        "two letters from here": onwards(letter, 2),
        "three letters from here": onwards(letter, 3),
        "two letters before": before(letter, 2),
        "three letters before": before(letter, 3),
        "one letter on each side": hash_of(before(letter, 1), onwards(letter, 1)),
        "two letters on each side": hash_of(before(letter, 2), onwards(letter, 2)),
        "the rest of the word": onwards(letter, _WHOLE_WORD),
        "the word so far": before(letter, _WHOLE_WORD),
    }
    return {f"letter state by {name}": hash_of(view, context) for name, context in contexts.items()}


def of_root_letters(letters: Letters) -> NamedEvents:
    """For each row of `letters`: a letter of a root, or its end, after no letter, one, and two."""
    every_letter = np.arange(len(letters))
    return {
        f"root letter after {size}": Events(hash_of(letters.hash_before(every_letter, size)), letters.codes)
        for size in (0, 1, 2)
    }


# In a sentence.


def of_same_words(tokens: TokenTable, token: Array, gloss_line_hash: Array) -> NamedEvents:
    """For some tokens: the glosses of this very word, beside these very words."""
    word = tokens.word_hash
    left = tokens.neighbour(word, -1)
    right = tokens.neighbour(word, 1)
    contexts = {
        "gloss line by left word": hash_of(word, left),
        "gloss line by right word": hash_of(word, right),
        "gloss line by both words": hash_of(word, left, right),
        "gloss line by case and punctuation": hash_of(tokens.written_hash),
    }
    return {name: Events(context[token], gloss_line_hash) for name, context in contexts.items()}


def of_neighbours(text: TextTables, around: ParseSummaries, token: Array, parse: ParseSummaries) -> NamedEvents:
    """For a parse of each of some tokens: its parts, beside its neighbours. `around` has a row for every token."""
    tokens = text.tokens

    def left(values: Array) -> Array:
        return hash_of(tokens.neighbour(values, -1))[token]

    def right(values: Array) -> Array:
        return hash_of(tokens.neighbour(values, 1))[token]

    affixes = parse.outer_affixes_hash
    persons = hash_of(text.translations.sentence_meanings & PERSONS)[tokens.sentence[token]]
    is_last = tokens.neighbour(tokens.word_hash, 1) == 0
    punctuation = hash_of(tokens.punctuation_after, is_last)[token]
    return {
        "first gloss by left gloss": Events(left(around.last_gloss_hash), parse.first_gloss_hash),
        "last gloss by right gloss": Events(right(around.first_gloss_hash), parse.last_gloss_hash),
        "root by left root": Events(left(around.root_gloss_hash), parse.root_gloss_hash),
        "root by right root": Events(right(around.root_gloss_hash), parse.root_gloss_hash),
        "outer affixes by left word": Events(left(tokens.word_hash), affixes),
        "outer affixes by right word": Events(right(tokens.word_hash), affixes),
        "outer affixes by left affixes": Events(left(around.outer_affixes_hash), affixes),
        "outer affixes by right affixes": Events(right(around.outer_affixes_hash), affixes),
        "outer affixes by persons in the translation": Events(persons, affixes),
        "outer affixes by punctuation": Events(punctuation, affixes),
        "root by capital": Events(hash_of(tokens.is_capitalised, tokens.place > 0)[token], parse.root_gloss_hash),
    }


# Between a sentence and its translation.


def being_aligned_contexts(translations: Translations) -> dict[str, Array]:
    """For each position: what may tell whether it is some root's aligned word. The outcome is 1 if so, else 0."""
    is_function_word = translations.vocabulary.is_function_word[translations.word]
    return {
        "being aligned by word": hash_of(translations.word_hash),
        "being aligned by word before": hash_of(translations.neighbour_hash(-1)),
        "being aligned by word after": hash_of(translations.neighbour_hash(1)),
        "being aligned by word class": hash_of(translations.word_class_hash, is_function_word),
        "being aligned by ending": hash_of(translations.ending_hash),
    }


def of_aligned_words(translations: Translations, position: Array, affixes: Array, pattern_hash: Array) -> NamedEvents:
    """For some roots: their inner affixes and their glosses' patterns, beside their aligned words.

    `to` before that word, or `-ed` on it, suggests a verb's affixes.
    """
    word_before = hash_of(translations.neighbour_hash(-1))[position]
    ending = hash_of(translations.ending_hash)[position]
    lemma_ending = hash_of(translations.vocabulary.lemma_ending_hash)[translations.word[position]]
    word_class = translations.word_class_hash[position]
    pattern = hash_of(pattern_hash)
    return {
        "inner affixes by word before": Events(word_before, affixes),
        "inner affixes by ending": Events(ending, affixes),
        "pattern by word before": Events(word_before, pattern),
        "pattern by ending": Events(ending, pattern),
        "inner affixes by word class": Events(word_class, affixes),
        "inner affixes by lemma's ending": Events(lemma_ending, affixes),
        "pattern by word class": Events(word_class, pattern),
    }


def of_lexeme_forms(translations: Translations, position: Array, lexeme_hash: Array) -> Events:
    """For the tally "lexeme form by ending": whether a gloss has its aligned word as it stands, its lemma, or both."""
    vocabulary = translations.vocabulary
    word = translations.word[position]
    is_the_word = lexeme_hash == vocabulary.hash[word]
    is_its_lemma = lexeme_hash == vocabulary.lemma_hash[word]
    context = hash_of(vocabulary.ending_hash, vocabulary.is_inflected)[word]
    return Events(context, hash_of(is_the_word, is_its_lemma))


def of_word_order(text: TextTables, around: ParseSummaries, token: Array, position: Array) -> NamedEvents:
    """For some tokens: where their aligned words stand, which shows how the two languages order their words.

    A *jump* is the number of positions from a neighbour's aligned word to the token's.
    """
    tokens = text.tokens
    jumps = {}
    jumps_by_word = {}
    for name, direction in (("left", -1), ("right", 1)):
        nearest = tokens.neighbour(around.position, direction, NOWHERE)[token]
        next_but_one = tokens.neighbour(around.position, 2 * direction, NOWHERE)[token]
        origin = np.where(nearest != NOWHERE, nearest, next_but_one)
        has_origin = origin != NOWHERE
        jump = np.where(has_origin, np.clip(position - origin, -_LONGEST_JUMP, _LONGEST_JUMP), NO_JUMP)
        neighbour_word = tokens.neighbour(tokens.word_hash, direction)[token]
        jumps[f"jump from the {name}"] = Events(hash_of(nearest != NOWHERE, has_origin), jump)
        jumps_by_word[f"jump by {name} word"] = Events(hash_of(neighbour_word, has_origin), jump)

    sentence_size = tokens.sizes[tokens.sentence[token]]
    part_of_sentence = _SENTENCE_PARTS * tokens.place[token] // sentence_size
    size_class = np.minimum(sentence_size // _SENTENCE_SIZE_STEP, _LONG_SENTENCE)
    distortion = text.distortion(token, position)
    fine = np.round(_DISTORTION_STEPS * distortion).astype(np.int64)
    coarse = np.round(_DISTORTION_STEPS_BY_CLASS * distortion).astype(np.int64)
    distortions = {
        "distortion by place": Events(hash_of(part_of_sentence, size_class), fine),
        "distortion by word class": Events(text.translations.word_class_hash[position], coarse),
    }
    return jumps | jumps_by_word | distortions


# In a corpus.


def passage_clues(text: TextTables) -> tuple[Array, Array]:
    """Each different word of each sentence and of its translation: the sentence, and a context of "passage by clue"."""
    sentence = np.concatenate([text.tokens.sentence, text.translations.sentence])
    # The 0 keeps a word of the translation apart from a word of the language that is spelled the same.
    clue = np.concatenate([hash_of(text.tokens.word_hash), hash_of(0, text.translations.word_hash)])
    once = first_of_each(hash_of(sentence, clue))
    return sentence[once], clue[once]
