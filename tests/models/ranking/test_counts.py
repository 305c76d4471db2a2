"""The tallies, the hashes of letters and the cutting of words, against plain Python."""

from collections import Counter
from itertools import combinations_with_replacement, pairwise, product
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from igtassist.igt.spelling import plain
from igtassist.models.ranking.arrays import hash_of, ints
from igtassist.models.ranking.counts.corpus import count_corpus
from igtassist.models.ranking.counts.letter_alignment import best_alignment
from igtassist.models.ranking.counts.letters import Letters, hash_strings
from igtassist.models.ranking.counts.tally import ANY, Events, Tally
from tests.models.ranking.invented import EXAMPLES

CONTEXTS, OUTCOMES = range(4), [0, 1, 2, 2**24 - 1]
observed = st.lists(st.tuples(st.sampled_from(CONTEXTS[:-1]), st.sampled_from(OUTCOMES)), max_size=25)


def events(pairs):
    return Events(hash_of(ints(context for context, _ in pairs)), ints(outcome for _, outcome in pairs))


@settings(max_examples=60)
@given(observed, observed, observed)
def test_a_tally_counts_as_a_counter_does(first, taken_out_again, last):
    before = Tally.of(events(first))
    tally = before.plus(events(taken_out_again)).plus(events(last)).plus(events(taken_out_again), -1)
    counter = Counter(first + last)
    asked = list(product(CONTEXTS, OUTCOMES))
    assert tally.count(*events(asked)).tolist() == [counter[pair] for pair in asked]
    assert before.count(*events(asked)).tolist() == [first.count(pair) for pair in asked]

    rows = [{outcome: counter[context, outcome] for outcome in OUTCOMES} for context in CONTEXTS]
    totals = [sum(row.values()) for row in rows]
    varieties = [sum(map(bool, row.values())) for row in rows]
    contexts = hash_of(ints(CONTEXTS))
    assert (tally.total(contexts).tolist(), tally.variety(contexts).tolist()) == (totals, varieties)
    assert (tally.grand_total, tally.different_contexts) == (sum(totals), sum(map(bool, totals)))
    listed = list(zip(*(column.tolist() for column in tally.outcomes(contexts)), strict=True))
    assert listed == [(*pair, counter[pair]) for pair in asked if counter[pair]]

    weights = [variety or 1 for variety in varieties]
    expected = [(counter[c, outcome] + weights[c] / 4) / (totals[c] + weights[c]) for c, outcome in asked]
    probabilities = tally.probability(*events(asked), fallback=1 / 4)
    assert probabilities.tolist() == pytest.approx(expected)
    assert probabilities.reshape(-1, len(OUTCOMES)).sum(axis=1) == pytest.approx(1)


@given(st.lists(st.text("ab'á\N{COMBINING ACUTE ACCENT}𐌰", max_size=5), min_size=1, max_size=4))
def test_two_substrings_have_one_hash_exactly_if_they_are_the_same(strings):
    letters = Letters(strings)
    spans = [
        (first + start, first + end, string[start:end])
        for first, string in zip(letters.starts.tolist(), strings, strict=True)
        for start, end in combinations_with_replacement(range(len(string) + 1), 2)
    ]
    starts, ends, substrings = map(list, zip(*spans, strict=True))
    starts, ends = ints(starts), ints(ends)
    assert letters.substrings(starts, ends) == substrings
    assert letters.hash_between(starts, ends).tolist() == hash_strings(substrings).tolist()
    for hashes, values in (
        (letters.hash_between(starts, ends), substrings),
        (letters.plain_hash_between(starts, ends), list(map(plain, substrings))),
    ):
        assert len(set(hashes.tolist())) == len(set(values)) == len(set(zip(hashes.tolist(), values, strict=True)))


def test_the_letters_beside_a_place_stay_within_their_string():
    letters = Letters(["ab", "cde"])
    assert letters.hash_before(ints([1, 4, 6]), 2).tolist() == hash_strings(["a", "c", "de"]).tolist()
    assert letters.hash_from(ints([1, 2, 3]), 2).tolist() == hash_strings(["b", "", "cd"]).tolist()


@pytest.mark.parametrize(("word", "morphemes"), [("abcde", 1), ("abcde", 2), ("abcdef", 4), ("a", 3), ("", 2)])
def test_the_best_cut_is_the_best_of_all_cuts(word, morphemes):
    def score(place, surface):
        return Random(f"{place} {surface}").random()

    inner_cuts = combinations_with_replacement(range(len(word) + 1), morphemes - 1)
    cuts = [tuple(word[start:end] for start, end in pairwise([0, *inner, len(word)])) for inner in inner_cuts]
    assert best_alignment(word, morphemes, score) == max(cuts, key=lambda cut: sum(map(score, range(morphemes), cut)))


def test_a_corpus_is_counted_as_a_loop_over_its_words_would():
    counts = count_corpus(EXAMPLES, [], segmented=True)
    inventory = counts.inventory
    tokens = [token for example in EXAMPLES for token in example.tokens]

    glosses = Counter(part.gloss for token in tokens for part in token.parse)
    assert counts["gloss"].count(ANY, ints(map(inventory.gloss_numbers.get, glosses))).tolist() == [*glosses.values()]

    parses = Counter((token.key, inventory.word_type_numbers[token.letters, token.parse]) for token in tokens)
    words = hash_of(hash_strings([word for word, _ in parses]))
    assert counts["word type by word"].count(words, ints(number for _, number in parses)).tolist() == [*parses.values()]

    together = Counter(
        (word, gloss)
        for example in EXAMPLES
        for word in {word.lower() for word in example.translation}
        for gloss in {part.gloss for token in example.tokens for part in token.parse}
    )
    tally = counts["gloss by word in the translation"]
    words = hash_of(hash_strings([word for word, _ in together]))
    assert tally.count(words, ints(inventory.gloss_numbers[gloss] for _, gloss in together)).tolist() == [
        *together.values()
    ]
    assert tally.grand_total == together.total()


def test_taking_sentences_out_leaves_every_tally_as_if_they_had_never_been_counted():
    everything = count_corpus(EXAMPLES, [], segmented=True)
    taken_out = everything.plus(EXAMPLES[50:], -1, first_sentence=50)
    nothing = type(everything)(everything.inventory, everything.translation_language)
    never_counted = nothing.plus(EXAMPLES[:50], first_sentence=0).with_entries([])
    assert taken_out.tallies.keys() == never_counted.tallies.keys()
    for name, tally in taken_out.tallies.items():
        assert np.array_equal(tally.keys, never_counted[name].keys), name
        assert np.array_equal(tally.counts, never_counted[name].counts), name


def test_a_tally_that_is_counted_or_asked_in_the_wrong_way_says_so():
    with pytest.raises(ValueError, match="hash_of"):
        Tally.of(Events(ints([0, 1, 2]), ints([5, 5, 6])))
    counts = count_corpus(EXAMPLES[:10], [], segmented=True)
    with pytest.raises(ValueError, match="_also_in_any_context"):
        counts.lift("word type by word", events([(1, 1)]))
