"""All the events in some glossed sentences, word types and dictionary entries, each under the name of its tally.

`Counts` calls the five `in_` functions, and counts all that they return. Some events are written here, and some come
from `events.py`. In the parses of glossed sentences, `word` is the row of a token.
"""

import re
from collections.abc import Sequence

import numpy as np

from igtassist.igt.model import CLITIC
from igtassist.models.examples import LexiconEntry, forms_of
from igtassist.models.ranking.arrays import Array, first_of_each, hash_of, ints, join, objects, scatter, top_k
from igtassist.models.ranking.counts import events
from igtassist.models.ranking.counts.events import NamedEvents, ParseSummaries
from igtassist.models.ranking.counts.inventory import Inventory, View
from igtassist.models.ranking.counts.letters import Letters, hash_strings
from igtassist.models.ranking.counts.parses import MorphemeRole, Parses
from igtassist.models.ranking.counts.shapes import Shape
from igtassist.models.ranking.counts.spelling_changes import SpellingChanges
from igtassist.models.ranking.counts.tally import ANY, Events, as_outcome
from igtassist.models.ranking.counts.text import DISTORTION_COST, TextTables
from igtassist.models.ranking.counts.translations import NOWHERE

_LEAST_ALIGNED_LIKENESS = 0.4  # a word that is more like a root's gloss than this is taken to translate it
_PASSAGE_SENTENCES = 12
_BEFORE_SLOT = re.compile(r".+?(?=\s*[:>])")


def in_sentences(text: TextTables, parses: Parses, word_types: Array) -> NamedEvents:
    """What is counted once for each glossed token. `parses` and `word_types` have a row for each of those."""
    position = _aligned_positions(text, parses)
    summaries = ParseSummaries.of_parses(parses, np.arange(len(parses)), parses.root.gloss_hash, position)
    around = summaries.for_every_token(parses.word, len(text.tokens))
    # The features ask for the lifts of these.
    in_context = events.of_neighbours(text, around, parses.word, summaries)
    in_context |= _of_alignments(text, parses, around)
    in_context |= _of_being_aligned(text, parses, position)
    return (
        _of_words(text, parses, word_types)
        | _of_each_view(text, parses, word_types)
        | _of_cooccurrences(text, parses, position)
        | _also_in_any_context(in_context)
    )


def in_passages(text: TextTables, parses: Parses, first_sentence: int) -> NamedEvents:
    """Where in the corpus each word and gloss is. `first_sentence` is the text's place in the corpus."""
    passage_of_sentence = (first_sentence + np.arange(len(text.examples))) // _PASSAGE_SENTENCES
    passage = passage_of_sentence[text.tokens.sentence[parses.word]]
    word = text.tokens.word_hash[parses.word]
    clue_sentence, clue = events.passage_clues(text)
    return {
        "passage": Events(ANY, passage_of_sentence),
        "passage by clue": Events(clue, passage_of_sentence[clue_sentence]),
        "passage by word": Events(hash_of(word), passage),
        "passage by word and gloss line": Events(hash_of(word, parses.gloss_line_hash), passage),
        "passage by gloss": Events(hash_of(parses.morphemes.gloss), passage[parses.morphemes.parse]),
    }


def in_word_types(inventory: Inventory, word_types: Array) -> NamedEvents:
    """How words are built. This is counted once for each word type, so that common words do not drown the rest."""
    parses = _in_each_view(inventory, word_types)
    morphemes = parses.morphemes
    view = parses.view[morphemes.parse]
    plain_surface = inventory.allomorphs.plain_surface_hash[morphemes.allomorph]
    affix = inventory.allomorphs.affix_hash[morphemes.allomorph]
    earlier, later = parses.affix_pairs
    found = {
        "allomorph by role": Events(hash_of(view, morphemes.role), morphemes.allomorph),
        "allomorph by plain surface": Events(hash_of(view, plain_surface), morphemes.allomorph),
        "allomorph by gloss": Events(hash_of(view, morphemes.gloss), morphemes.allomorph),
        "root by ending": Events(events.root_ending_context(parses), parses.root.allomorph),
        "affix by earlier affix": Events(hash_of(affix[earlier]), affix[later]),
    }
    found |= _of_transitions(parses)
    found |= _of_lifted(inventory, word_types, parses)
    found |= _of_inner_affixes(parses)
    found |= _of_sound_changes(parses)
    found |= _also_in_any_context(events.of_boundary_letters(parses) | events.of_parses(parses))
    letters = parses.letter_states()
    for name, context in events.letter_state_contexts(parses.letters, letters.letter, view[letters.morpheme]).items():
        found[name] = Events(context, letters.state)
    return found


def in_roots(inventory: Inventory, roots: Array) -> NamedEvents:
    """How roots are spelled and glossed. This is counted once for each of these allomorphs."""
    gloss = inventory.allomorphs.gloss[roots]
    root, lexeme = inventory.glosses.lexemes_of(gloss)
    lexeme_hash = inventory.glosses.lexeme_hash[gloss[root], lexeme]
    found = {
        "root gloss": Events(ANY, gloss),
        "root by gloss": Events(hash_of(gloss), roots),
        "root gloss by lexeme": Events(hash_of(lexeme_hash), gloss[root]),
    }
    return found | events.of_root_letters(Letters(inventory.allomorphs.surface[roots].tolist()))


def in_dictionary(inventory: Inventory, entries: Sequence[LexiconEntry], allomorph: Array) -> NamedEvents:
    """What a dictionary says. `allomorph` has the number of each entry."""
    role = ints(map(_role_of, entries))
    is_root = role == MorphemeRole.ROOT
    category = hash_strings([entry.category for entry in entries])
    has_category = is_root & (category != 0)
    gloss = inventory.allomorphs.gloss[allomorph]
    plain_surface = inventory.allomorphs.plain_surface_hash[allomorph]
    # FLEx writes `v:Tense` or `n>v` for an affix, which starts with the category of the stems that it goes on.
    # A bare `n` may just as well be what the affix makes of them.
    matches = (_BEFORE_SLOT.match(entry.category) for entry in entries)
    stem_category = hash_strings([match[0] if match else "" for match in matches])
    names_stem = ~is_root & (stem_category != 0) & np.array([CLITIC not in e.lead + e.trail for e in entries], bool)
    affix = hash_of(as_outcome(hash_of(role, inventory.allomorphs.affix_hash[allomorph])))
    in_each_view = [Events(hash_of(view, plain_surface), allomorph) for view in inventory.views]
    found = {
        "dictionary entry by role": Events(hash_of(role), allomorph),
        "dictionary category by gloss": Events(hash_of(gloss[has_category]), hash_of(category[has_category])),
        "stem category by listed affix": Events(affix[names_stem], hash_of(stem_category[names_stem])),
        "dictionary gloss by form": Events(hash_of(inventory.allomorphs.form_hash[allomorph], role), gloss),
        "allomorph by plain surface": Events.concatenate(in_each_view),
    }
    return found | in_roots(inventory, allomorph[is_root])


def _role_of(entry: LexiconEntry) -> MorphemeRole:
    if entry.lead:
        return MorphemeRole.SUFFIX
    return MorphemeRole.PREFIX if entry.trail else MorphemeRole.ROOT


def _also_in_any_context(named: NamedEvents) -> NamedEvents:
    """The same events, and each once more in the context `ANY`, which `Counts.lift` compares with."""
    return {
        name: Events.concatenate([found, Events(np.repeat(ANY, len(found.outcome)), found.outcome)])
        for name, found in named.items()
    }


# Of glossed tokens.


def _of_words(text: TextTables, parses: Parses, word_types: Array) -> NamedEvents:
    """The analyses that each word has had."""
    token = parses.word
    found = {
        "word type": Events(ANY, word_types),
        "word type by word": Events(hash_of(text.tokens.word_hash[token]), word_types),
        "gloss line": Events.without_outcome(hash_of(parses.gloss_line_hash)),
        "gloss": Events(ANY, parses.morphemes.gloss),
    }
    return found | events.of_same_words(text.tokens, token, parses.gloss_line_hash)


def _of_each_view(text: TextTables, parses: Parses, word_types: Array) -> NamedEvents:
    """What a word and its morphemes meant, by their letters in each view; and the categories of glosses."""
    inventory = parses.inventory
    tokens = [text.tokens.objects[row] for row in parses.word.tolist()]
    by_word = []
    by_surface = []
    for view in inventory.views:
        if view == View.SPELLING:
            plain_word = text.tokens.letters.plain_hashes[parses.word]
            allomorphs = parses.allomorphs
        else:
            plain_word = events.segmentation_hashes([token.parse for token in tokens])
            allomorphs = Parses.of_word_types(inventory, word_types, parses.letters, parses.word, view).allomorphs
        by_word.append(Events(hash_of(view, plain_word), word_types))
        by_surface.append(Events(hash_of(view, inventory.allomorphs.surface_hash[allomorphs]), parses.morphemes.gloss))
    _, morpheme = parses.morphemes_of(np.flatnonzero([bool(token.categories) for token in tokens]))
    category = hash_strings([category for token in tokens for category in token.categories])
    return {
        "word type by plain word": Events.concatenate(by_word),
        "gloss by surface": Events.concatenate(by_surface),
        "category by gloss": Events(hash_of(parses.morphemes.gloss[morpheme]), hash_of(category)),
    }


def _aligned_positions(text: TextTables, parses: Parses) -> Array:
    """For each parse, the word of the translation that is most like its root's gloss, or `NOWHERE`."""
    token = parses.word
    found = text.translations.lookalikes(parses.inventory.glosses, parses.root.gloss, text.tokens.sentence[token])
    score = found.likeness - DISTORTION_COST * abs(text.distortion(token[found.asked], found.position))
    found = found[top_k(found.asked, score, 1)]
    found = found[found.likeness > _LEAST_ALIGNED_LIKENESS]
    return scatter(found.asked, found.position, len(parses), NOWHERE)


def _of_alignments(text: TextTables, parses: Parses, around: ParseSummaries) -> NamedEvents:
    """Each root that has an aligned word, beside that word."""
    aligned = np.flatnonzero(around.position[parses.word] != NOWHERE)
    token = parses.word[aligned]
    position = around.position[token]
    glosses = parses.inventory.glosses
    gloss = parses.root.gloss[aligned]
    affixes = hash_of(*parses.inner_affix_hashes)[aligned]
    translations = text.translations
    found = events.of_aligned_words(translations, position, affixes, glosses.pattern_hash[gloss])
    found["lexeme form by ending"] = events.of_lexeme_forms(translations, position, glosses.main_lexeme_hash[gloss])
    return found | events.of_word_order(text, around, token, position)


def _of_being_aligned(text: TextTables, parses: Parses, position: Array) -> NamedEvents:
    """Which words of the translations are the aligned word of some root, and which are not."""
    translations = text.translations
    word_in_sentence = translations.word_in_sentence_hash
    is_aligned = np.isin(word_in_sentence, word_in_sentence[position[position != NOWHERE]])
    # A sentence that is only partly glossed says nothing of the words that no gloss matches.
    glossed_tokens = np.bincount(text.tokens.sentence[parses.word], minlength=len(text.examples))
    is_fully_glossed = glossed_tokens == text.tokens.sizes
    counted = is_aligned | is_fully_glossed[translations.sentence]
    outcome = is_aligned[counted].astype(np.int64)
    contexts = events.being_aligned_contexts(translations)
    return {name: Events(context[counted], outcome) for name, context in contexts.items()}


def _of_cooccurrences(text: TextTables, parses: Parses, position: Array) -> NamedEvents:
    """How many translated sentences have each gloss, each word in their translation, and both."""
    translations = text.translations
    sentence = text.tokens.sentence[parses.word]
    morpheme_sentence = sentence[parses.morphemes.parse]
    once = first_of_each(hash_of(morpheme_sentence, parses.morphemes.gloss))
    once = once[text.is_translated[morpheme_sentence[once]]]
    gloss = parses.morphemes.gloss[once]
    gloss_sentence = morpheme_sentence[once]

    positions = translations.first_positions
    positions = positions[np.isin(translations.sentence[positions], sentence)]
    word = hash_of(translations.word_hash[positions])
    gloss_row, word_row = join(gloss_sentence, translations.sentence[positions])

    aligned_gloss = parses.root.gloss[position != NOWHERE]
    aligned_once = first_of_each(hash_of(sentence[position != NOWHERE], aligned_gloss))
    return {
        "translated sentence": Events(ANY, np.zeros_like(np.unique(gloss_sentence))),
        "gloss in a sentence": Events(ANY, gloss),
        "gloss aligned in a sentence": Events(ANY, aligned_gloss[aligned_once]),
        "word in a translation": Events.without_outcome(word),
        "gloss by word in the translation": Events(word[word_row], gloss[gloss_row]),
    }


# Of word types.


def _in_each_view(inventory: Inventory, word_types: Array) -> Parses:
    """The parses of some word types, laid over their spellings and then over their forms."""
    pairs = [inventory.word_types[number] for number in word_types.tolist()]
    strings = [word for word, _ in pairs]
    for row in np.flatnonzero(inventory.type_lifted[word_types, 0]).tolist():
        strings[row] = inventory.without_lifted(word_types[row])
    if inventory.segmented:
        strings += ["".join(forms_of(parse)) for _, parse in pairs]
    view = np.repeat(inventory.views, len(word_types))
    in_each = np.tile(word_types, len(inventory.views))
    return Parses.of_word_types(inventory, in_each, Letters(strings), np.arange(len(strings)), view)


def _of_transitions(parses: Parses) -> NamedEvents:
    transitions = parses.transitions
    found = events.of_transitions(parses.inventory, transitions)
    allomorphs = parses.inventory.allomorphs
    is_silent = ((allomorphs.length == 0) & (allomorphs.shape == Shape.PLAIN))[transitions.inner]
    silent = transitions[is_silent & ~transitions.from_root]
    context = events.outer_allomorph_context(silent.view, silent.side, silent.outer)
    found["silent affix by outer allomorph"] = Events(context, silent.inner)
    return found


def _of_sound_changes(parses: Parses) -> NamedEvents:
    """How roots differ from the underlying forms that the linguist writes for them, and beside which affixes."""
    allomorphs = parses.inventory.allomorphs
    rows = np.flatnonzero((allomorphs.form_hash != allomorphs.surface_hash)[parses.root.allomorph])
    roots = allomorphs[parses.root.allomorph[rows]]
    changes = SpellingChanges.between(roots.surface, objects(root.form for root in roots.object))
    affixes = parses.inner_affix_hashes[:, rows]
    return {"inner affix by change of root": Events(np.tile(changes.hash, len(affixes)), affixes.ravel())}


def _of_lifted(inventory: Inventory, word_types: Array, parses: Parses) -> NamedEvents:
    """The infixes and copies. `parses` starts with those of the word types, in the view of the spelling."""
    shape, place, extent = inventory.type_lifted[word_types].T
    rows = np.flatnonzero(shape)
    lifted = parses.morphemes[parses.first_morpheme[rows] + place[rows]]
    return {
        "lifted allomorph": Events(hash_of(shape[rows], lifted.role), lifted.allomorph),
        "extent by lifted allomorph": Events(hash_of(lifted.allomorph, lifted.role), extent[rows]),
    }


def _of_inner_affixes(parses: Parses) -> NamedEvents:
    """Which affixes stand next to which roots, of the roots whose gloss has a lexeme."""
    is_lexical = parses.inventory.glosses.lexeme_count[parses.root.gloss] > 0
    counted = is_lexical & (parses.view == View.SPELLING)
    affix = parses.inner_affix_hashes[:, counted].ravel()
    gloss = np.tile(parses.root.gloss[counted], len(parses.inner_affix_hashes))
    return {
        "inner affix by root gloss": Events(hash_of(gloss), affix),
        "root gloss by inner affix": Events(hash_of(affix), gloss),
    }
