"""Features of a candidate beside its sentence's translation."""

import numpy as np

from igtassist.models.ranking.arrays import group_max, group_min, group_sum, hash_of
from igtassist.models.ranking.candidates.search import SearchResult
from igtassist.models.ranking.counts import events
from igtassist.models.ranking.counts.tally import ANY, Events
from igtassist.models.ranking.counts.translation_words import NEGATION, PERSONS
from igtassist.models.ranking.counts.translations import NOWHERE
from igtassist.models.ranking.features import Features

_MEANINGS = {"persons": PERSONS, "negations": NEGATION, "other meanings": ~(PERSONS | NEGATION)}
_LIKELY_AFFIX = 0.5  # a cap on its probability
_LONG_WORD = 10  # letters
_FREQUENCY_SCALE = 300  # a word in one sentence of so many starts to count as common
_JUMPS = 10  # about so many different jumps or distortions are counted, each as likely as the others beforehand
_LEXEME_FORMS = 4  # and so many forms of a lexeme


def support(search: SearchResult) -> Features:
    """What the translation says for the root's gloss and for the affixes' glosses. `GlossSupport` defines each."""
    found = search.alignment.support
    root = search.alignment.roots.support
    yield "root gloss's likeness to a word", found.likeness[root]
    yield "root gloss's coverage", found.coverage[root]
    yield "root gloss's Dice coefficient", found.dice[root]
    yield "root gloss's probability by a word", found.probability[root]
    yield "root gloss's absence", found.absence[root]
    yield "root gloss's lift", found.lift[root]

    candidate = search.alignment.affixes.candidate
    affix = search.alignment.affixes.support
    size = len(search.candidates)
    yield "affixes' likeness to words", group_sum(candidate, found.likeness[affix], size)
    yield "affixes' absence", group_sum(candidate, found.absence[affix], size)
    yield "affixes' lift", group_sum(candidate, found.lift[affix], size)
    yield "affixes' least probability by a word", group_min(candidate, found.probability[affix], size, _LIKELY_AFFIX)
    yield "affixes' best Dice coefficient", group_max(candidate, found.dice[affix], size)


def grammatical_meanings(search: SearchResult) -> Features:
    """How many of the meanings that its labels name, such as 1SG or NEG, the translation has a word for, or lacks."""
    affixes = search.alignment.affixes
    affix_gloss = search.alignment.token_glosses.gloss[affixes.token_gloss]
    named = search.glosses.meanings[search.candidates.root_gloss]
    np.bitwise_or.at(named, affixes.candidate, search.glosses.meanings[affix_gloss])

    sentence = search.candidate_sentence
    translated = search.text.translations.sentence_meanings[sentence]
    can_tell = search.text.is_translated[sentence] & bool(search.counts.translation_language)
    for name, bits in _MEANINGS.items():
        yield f"{name} that the translation has", np.bitwise_count(named & bits & translated) * can_tell
    for name, bits in _MEANINGS.items():
        yield f"{name} that the translation lacks", np.bitwise_count(named & bits & ~translated) * can_tell


def aligned_word(search: SearchResult) -> Features:
    """What kind of word the root's aligned word is. All are 0 without one."""
    translations = search.text.translations
    vocabulary = translations.vocabulary
    draft = search.draft
    at_aligned_word = search.alignment.from_positions
    is_first = translations.place == 0
    is_last = translations.neighbour_hash(1) == 0
    yield "has an aligned word", search.alignment.position != NOWHERE
    yield "aligned word's novelty", at_aligned_word(draft.novelty)
    yield "aligned word's frequency", at_aligned_word(np.log1p(_FREQUENCY_SCALE * draft.word_frequency))
    yield "aligned word's length", at_aligned_word(np.minimum(vocabulary.length, _LONG_WORD)[translations.word])
    yield "aligned word is a name", at_aligned_word(translations.is_capitalised & ~is_first)
    yield "aligned word is a function word", at_aligned_word(vocabulary.is_function_word[translations.word])
    yield "aligned word is inflected", at_aligned_word(vocabulary.is_inflected[translations.word])
    yield "aligned word is last", at_aligned_word(is_last)
    yield "word after it is unclaimed", at_aligned_word(np.roll(draft.is_unclaimed, -1) & ~is_last)
    yield "word before it is unclaimed", at_aligned_word(np.roll(draft.is_unclaimed, 1) & ~is_first)
    pairs = search.alignment.pairs
    yield "rival claim on it", search.alignment.from_pairs(draft.rival_claim(pairs.position, pairs.token))


def word_order(search: SearchResult) -> Features:
    """Whether the aligned word stands where this token's translation would be expected."""
    pairs = search.alignment.pairs
    from_pairs = search.alignment.from_pairs
    distortion = search.text.distortion(pairs.token, pairs.position)
    yield "size of the distortion", from_pairs(abs(distortion))
    yield "distortion", from_pairs(distortion)
    yield "agreement in order", from_pairs(search.draft.order_agreement(pairs.position, pairs.token))

    asked = events.of_word_order(search.text, search.draft.summaries, pairs.token, pairs.position)
    for name in ("jump from the left", "jump from the right"):
        jump = asked[name].outcome
        yield f"inverse of the {name}", from_pairs(np.sign(jump) / np.maximum(abs(jump), 1))
    for name, (context, outcome) in asked.items():
        anywhere = search.counts[name].probability(ANY, outcome, 1 / _JUMPS)
        probability = search.counts[name].probability(context, outcome, anywhere)
        yield name, from_pairs(np.log(_JUMPS * probability) * (outcome != events.NO_JUMP))


def earlier_alignments(search: SearchResult) -> Features:
    """Whether words like the aligned word have been aligned before, and with roots like this one."""
    counts = search.counts
    translations = search.text.translations
    alignment = search.alignment
    for name, context in events.being_aligned_contexts(translations).items():
        yield name, alignment.from_positions(counts.lift(name, Events(context, np.ones_like(context))))

    position = alignment.position[alignment.aligned]
    gloss = search.candidates.root_gloss[alignment.aligned]
    affixes = hash_of(*search.parses.inner_affix_hashes)[search.candidates.hypothesis[alignment.aligned]]
    asked = events.of_aligned_words(translations, position, affixes, search.glosses.pattern_hash[gloss])
    for name in asked:
        yield name, alignment.from_aligned(counts.lift(name, asked[name]))

    lexeme = search.glosses.main_lexeme_hash[gloss]
    lemma = translations.vocabulary.lemma_hash[translations.word[position]]
    yield "lexeme is the aligned word's lemma", alignment.from_aligned(lexeme == lemma)
    forms = events.of_lexeme_forms(translations, position, lexeme)
    probability = counts["lexeme form by ending"].probability(*forms, fallback=1 / _LEXEME_FORMS)
    yield "lexeme form by ending", alignment.from_aligned(np.log(probability))
