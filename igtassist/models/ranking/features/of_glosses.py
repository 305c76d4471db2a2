"""Features of the gloss that a candidate gives its root."""

import numpy as np

from igtassist.models.ranking.arrays import Array, deduplicate, first_of_each, hash_of, join, scatter
from igtassist.models.ranking.candidates.kinds import GlossSource
from igtassist.models.ranking.candidates.search import SearchResult
from igtassist.models.ranking.counts.tally import ANY, Events, Tally
from igtassist.models.ranking.counts.translations import NOWHERE
from igtassist.models.ranking.features import Features

_CHANCE_LIKENESS = 0.55  # any two words may be so alike
_ROOT_START_LETTERS = 4  # stand for a new root, since where it ends is often in doubt
_EXTRA_SENTENCES = 0.5  # imagined, so that one sentence out of one is not certainty
_EXTRA_ROOTS = 30  # imagined, of which one is a name
_RAREST_WORD = 4.0  # a cap on a word's surprisal
_TINY = 1e-9  # keeps a logarithm finite


def source(search: SearchResult) -> Features:
    """Where the gloss is from."""
    candidates = search.candidates
    for gloss_source in GlossSource:
        yield f"source is {gloss_source.name}", candidates.source == gloss_source
    yield "fit to its source", candidates.fit
    yield "likeness to its source", candidates.likeness
    yield "likeness to its source beyond chance", np.maximum(candidates.likeness - _CHANCE_LIKENESS, 0)


def root_gloss(search: SearchResult) -> Features:
    """How well the gloss is known, and whether it is written as this project writes glosses."""
    counts = search.counts
    glosses = search.glosses
    gloss = search.candidates.root_gloss
    every_gloss = np.arange(len(glosses))
    yield "gloss's uses", np.log1p(counts["gloss"].count(ANY, every_gloss))[gloss]
    yield "gloss's roots", np.log1p(counts["root gloss"].count(ANY, every_gloss))[gloss]
    is_lexeme_known = counts["root gloss by lexeme"].total(hash_of(glosses.main_lexeme_hash)) > 0
    yield "gloss's lexeme is known", is_lexeme_known[gloss]
    yield "gloss's lexemes", glosses.lexeme_count[gloss]
    yield "gloss has a capital", glosses.is_capitalised[gloss]
    # Some projects gloss a name by itself, and some never do.
    names = (counts["root gloss"].count(ANY, every_gloss) * glosses.is_capitalised).sum()
    is_name = glosses.is_capitalised[gloss] & (search.candidates.source != GlossSource.HYPOTHESIS)
    yield (
        "corpus's names, if the gloss is a new one",
        is_name * np.log((names + 1) / (counts["root gloss"].grand_total + _EXTRA_ROOTS)),
    )

    inner_affixes = search.parses.inner_affix_hashes
    hypothesis = search.candidates.hypothesis
    pattern = glosses.pattern_hash[gloss]
    first, numbers = deduplicate(hash_of(hash_of(*inner_affixes)[hypothesis], pattern))
    yield "gloss's pattern", search.patterns.score(pattern[first], inner_affixes[:, hypothesis[first]])[numbers]


def recurrence(search: SearchResult) -> Features:
    """For a gloss from the translation: whether its word comes again wherever this new root could."""
    parses = search.parses
    yield from _recurrence(search, "root", parses.root_surface_hash)
    yield from _recurrence(search, "root's start", parses.letters.hash_from(parses.root.start, _ROOT_START_LETTERS))


def _recurrence(search: SearchResult, name: str, root_hash: Array) -> Features:
    """`root_hash` has a value for each hypothesis."""
    text = search.text
    translations = text.translations
    context = hash_of(root_hash)
    lemma = hash_of(translations.vocabulary.lemma_hash)[translations.word]

    # The translated sentences that could have each new root, and the lemmas in their translations.
    root = context[search.open_roots.hypothesis]
    sentence = text.tokens.sentence[search.open_roots.token]
    once = first_of_each(hash_of(root, sentence))
    once = once[text.is_translated[sentence[once]]]
    positions = first_of_each(hash_of(translations.sentence, lemma))
    root_row, position_row = join(sentence[once], translations.sentence[positions])
    sentences = Tally.of(Events.without_outcome(root[once]))
    lemmas = Tally.of(Events(root[once[root_row]], lemma[positions[position_row]]))

    # The candidate's own sentence has both its root and its word, so each count is one too high.
    rows = np.flatnonzero(search.candidates.position != NOWHERE)
    hypothesis = search.candidates.hypothesis[rows]
    position = search.candidates.position[rows]
    other_sentences = sentences.total(context)[hypothesis] - 1
    with_word = lemmas.count(context[hypothesis], lemma[position]) - 1
    surprisal = np.minimum(-np.log(search.draft.word_frequency[position] + _TINY), _RAREST_WORD)
    surprise = with_word / (other_sentences + _EXTRA_SENTENCES) * surprisal
    size = len(search.candidates)
    yield f"{name} recurs with its word", scatter(rows, np.log1p(with_word), size)
    yield f"{name} recurs without its word", scatter(rows, np.log1p(other_sentences - with_word), size)
    yield f"{name} recurs surprisingly with its word", scatter(rows, surprise, size)
