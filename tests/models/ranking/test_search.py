"""The search for hypotheses, against a list of every parse that a word could have."""

from itertools import pairwise, product
from random import Random

import pytest
from rapidfuzz.distance import Indel

from igtassist.models.examples import Example, ParsePart, Token
from igtassist.models.ranking.arrays import ints
from igtassist.models.ranking.candidates.kinds import ParseKind, limits_for
from igtassist.models.ranking.candidates.search import find_candidates
from igtassist.models.ranking.candidates.similar_spellings import similar_spellings
from igtassist.models.ranking.counts.corpus import count_corpus
from igtassist.models.ranking.counts.inventory import BLANK, WORD_EDGE, View
from igtassist.models.ranking.counts.parses import MorphemeRole, Transitions
from igtassist.models.ranking.ranker.folds import label_candidates
from tests.models.ranking.invented import EXAMPLES, LABELS_CHANGE

# So few letters make most words ambiguous. Morphemes so short are never tried in another role than their own.
PREFIXES = {"a": "1", "ta": "2", "t": "3"}
ROOTS = {"ka": "dog", "ak": "see", "ti": "run", "at": "sun", "ki": "eat", "ik": "owl"}
SUFFIXES = {"a": "PL", "ka": "LOC", "i": "PST", "ki": "NEG", "k": "DAT"}


def random_token(random):
    morphemes = [
        *random.choices([*PREFIXES.items()], k=random.randrange(3)),
        random.choice([*ROOTS.items()]),
        *random.choices([*SUFFIXES.items()], k=random.randrange(3)),
    ]
    word = "".join(form for form, _ in morphemes)
    parse = tuple(ParsePart(form, gloss, "-" if place else "") for place, (form, gloss) in enumerate(morphemes))
    return Token(0, word, word, parse=parse)


class BruteForce:
    """Every parse of a word, each scored one morpheme at a time."""

    def __init__(self, search):
        self.search = search
        self.allomorphs = search.counts.inventory.allomorphs.object.tolist()

    def spelled(self, letters, role):
        uses = self.search.morphology.uses[View.SPELLING, role]
        return [number for number, one in enumerate(self.allomorphs) if one.surface == letters and uses[number]]

    def chains(self, letters, role):
        if not letters:
            return [()]
        return [
            (first, *rest)
            for size in range(1, len(letters) + 1)
            for first in self.spelled(letters[:size], role)
            for rest in self.chains(letters[size:], role)
        ]

    def outwards(self, side, allomorphs):
        inner, outer = zip(*pairwise([*allomorphs, WORD_EDGE]), strict=True)
        from_root = ints(range(len(inner))) == 0
        steps = Transitions.of(view=View.SPELLING, side=side, from_root=from_root, inner=ints(inner), outer=ints(outer))
        return self.search.morphology.transition_score(steps).sum()

    def roots(self, word, start, end, kind):
        if kind == ParseKind.NEW_ROOT:
            first_letter = self.search.words.letters.starts[[word]]
            return {BLANK: self.search.new_root_model.score(first_letter + start, first_letter + end)[0]}
        known = self.spelled(self.search.words.tokens[word].key[start:end], MorphemeRole.ROOT)
        return {root: self.search.morphology.root_score(View.SPELLING, ints([root]))[0] for root in known}

    def scores(self, word, kind):
        """By the place of the root and the allomorphs."""
        letters = self.search.words.tokens[word].key
        scores = {}
        for start in range(len(letters)):
            for end in range(start + 1, len(letters) + 1):
                for prefixes, (root, score), suffixes in product(
                    self.chains(letters[:start], MorphemeRole.PREFIX),
                    self.roots(word, start, end, kind).items(),
                    self.chains(letters[end:], MorphemeRole.SUFFIX),
                ):
                    score += self.outwards(MorphemeRole.PREFIX, [root, *reversed(prefixes)])
                    score += self.outwards(MorphemeRole.SUFFIX, [root, *suffixes])
                    scores[len(prefixes), (*prefixes, root, *suffixes)] = score
        return scores


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kind", [ParseKind.KNOWN_ROOT, ParseKind.NEW_ROOT], ids=lambda kind: kind.name)
def test_the_search_finds_the_best_parses_and_scores_each_as_brute_force_does(seed, kind):
    random = Random(seed)
    glossed = [random_token(random) for _ in range(60)]
    counts = count_corpus([Example((token,), ()) for token in glossed], [], segmented=True)
    new = [token for token in map(random_token, [random] * 16) if token.key not in {t.key for t in glossed}]
    search = find_candidates(counts, [Example(tuple(token._replace(parse=None) for token in new), ())])
    hypotheses, parses, brute_force = search.hypotheses, search.parses, BruteForce(search)
    ambiguous_words = 0
    for word in range(len(search.words)):
        every_score = brute_force.scores(word, kind)
        found = {}
        for row in range(len(hypotheses)):
            if hypotheses.word[row] == word and hypotheses.kind[row] == kind:
                allomorphs = parses.morphemes.allomorph[parses.morphemes.parse == row]
                found[parses.root_place[row], tuple(allomorphs)] = hypotheses.score[row]
        assert found == pytest.approx({parse: every_score[parse] for parse in found})
        # A beam search may miss a parse that is far behind, but none of the best few.
        best = sorted(every_score, key=every_score.get, reverse=True)[:3]
        assert {parse for parse in best if every_score[parse] > every_score[best[0]] - 5} <= found.keys()
        ambiguous_words += len(every_score) > 1
    assert ambiguous_words > 3


def test_every_target_has_candidates_within_the_limits_and_most_have_exactly_one_that_is_right():
    counts = count_corpus(EXAMPLES[:40], [], segmented=True)
    new = EXAMPLES[40:LABELS_CHANGE]
    labelled = label_candidates(counts, new, [number % 2 == 0 for number in range(len(new))])
    search, hypotheses = labelled.search, labelled.search.hypotheses
    targets = search.candidate_target.tolist()
    assert targets == sorted(targets) and set(targets) == set(range(len(search.targets)))
    right = [target for target, is_right in zip(targets, labelled.is_right, strict=True) if is_right]
    assert len(right) == len(set(right)) > 0.8 * len(search.targets)

    limits = limits_for(hypotheses.word_uses)
    for row in range(len(hypotheses)):
        rivals = (hypotheses.word == hypotheses.word[row]) & (hypotheses.kind == hypotheses.kind[row])
        assert (rivals & ~hypotheses.is_bare_new_word).sum() <= limits[row, hypotheses.kind[row]]


def test_similar_spellings_are_all_found_among_few_and_by_either_end_among_many():
    random = Random(0)
    known = sorted({"".join(random.choices("aeiklmnopstu", k=7)) for _ in range(3000)})
    new = ["x" + word[1:] for word in known[::150]] + [word[:-1] + "x" for word in known[::150]]

    def found(known):
        pairs = similar_spellings(new, known)
        return {(one, other): likeness for one, other, likeness in zip(*vars(pairs).values(), strict=True)}

    def every_pair(known):
        pairs = product(range(len(new)), range(len(known)))
        likeness = {(one, other): Indel.normalized_similarity(new[one], known[other]) for one, other in pairs}
        return {pair: value for pair, value in likeness.items() if value >= 0.6}

    assert found(known[::5]) == pytest.approx(every_pair(known[::5]))
    among_many, expected = found(known), every_pair(known)
    assert among_many == pytest.approx({pair: expected[pair] for pair in among_many})
    assert all((one, one % (len(new) // 2) * 150) in among_many for one in range(len(new)))
