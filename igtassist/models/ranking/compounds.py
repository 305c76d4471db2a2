"""Compounds of two new stems. The search gives a word one new root, so such a word is glossed again as two words."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from igtassist.igt.model import AFFIX
from igtassist.models.engine import Ranking
from igtassist.models.examples import Example, Prediction, Token
from igtassist.models.ranking.counts.corpus import Counts
from igtassist.models.ranking.counts.letters import hash_strings
from igtassist.models.ranking.counts.morphology import Morphology
from igtassist.models.ranking.ranker.doubts import DOUBTFUL

_LEAST_COMPOUNDS = 5  # word types of the corpus
_SHORTEST_STEM = 3  # letters
_LONGEST_SENTENCE = 60  # words; it is glossed again for each such word in it
_LEAST_SUPPORT = 0.5  # for a stem among the guesses at the unglossed text
_LEAST_CONFIDENCE = 0.05  # in each half


class _Halves(NamedTuple):
    sentence: int
    place: int  # of the word among its sentence's tokens
    first: Token
    second: Token


def add_compounds(
    counts: Counts,
    examples: Sequence[Example],
    rankings: list[Ranking],
    gloss: Callable[[Sequence[Example]], list[Ranking]],
) -> None:
    """Put a compound before a word's other analyses, where its halves each get a gloss and none of those is likely."""
    if not counts.inventory.segmented or Morphology(counts).compounds < _LEAST_COMPOUNDS:
        return
    found = list(_words_to_halve(counts, examples, rankings))
    questions = []
    for sentence, place, *two_words in found:
        tokens = examples[sentence].tokens
        questions.append(examples[sentence]._replace(tokens=(*tokens[:place], *two_words, *tokens[place + 1 :])))
    for halves, ranking in zip(found, gloss(questions) if found else (), strict=True):
        first, second = ranking[halves.place][0], ranking[halves.place + 1][0]
        given = examples[halves.sentence].tokens[halves.place].given
        mark = given[len(first.parse)].lead if given else AFFIX
        parse = (*first.parse, second.parse[0]._replace(lead=mark), *second.parse[1:])
        glosses = [part.gloss for part in parse]
        is_likely = min(first.confidence, second.confidence) > _LEAST_CONFIDENCE
        if is_likely and all(glosses) and first.parse[-1].gloss != second.parse[0].gloss:
            confidence = min(first.confidence * second.confidence, DOUBTFUL)
            ranked = rankings[halves.sentence][halves.place]
            ranked[:] = [Prediction(parse, confidence, "translation"), *ranked[: max(len(ranked) - 1, 0)]]


def _words_to_halve(counts: Counts, examples: Sequence[Example], rankings: list[Ranking]) -> Iterator[_Halves]:
    guessed = set(counts.guesses.root_hash[counts.guesses.root_support > _LEAST_SUPPORT].tolist())
    for sentence, (example, ranking) in enumerate(zip(examples, rankings, strict=True)):
        if not example.translation or len(example.tokens) > _LONGEST_SENTENCE:
            continue
        for place, (token, ranked) in enumerate(zip(example.tokens, ranking, strict=True)):
            if not ranked or ranked[0].source in ("attested", "latest", "lexicon"):
                continue
            halves = _at_given_cut(token, ranked[0]) if token.given else _at_guessed_cut(token, ranked[0], guessed)
            if halves:
                yield _Halves(sentence, place, *halves)


def _at_given_cut(token: Token, best: Prediction) -> tuple[Token, Token] | None:
    """Where a person has cut out a long morpheme that has got no gloss, beside another long one."""
    given = token.given or ()
    for cut in range(1, len(given)):
        pair = best.parse[cut - 1 : cut + 1]
        if not all(part.gloss for part in pair) and all(len(part.form) >= _SHORTEST_STEM for part in pair):
            halves = (given[:cut], (given[cut]._replace(lead=""), *given[cut + 1 :]))
            first, second = (
                token._replace(key="".join(part.form for part in half), given=half, categories=()) for half in halves
            )
            return first, second
    return None


def _at_guessed_cut(token: Token, best: Prediction, guessed: set[int]) -> tuple[Token, Token] | None:
    """Where a doubtful stem is two that were guessed in other words."""
    stem = max((part.form for part in best.parse), key=len)
    cuts = range(_SHORTEST_STEM, len(stem) - _SHORTEST_STEM + 1)
    if not guessed or not cuts or best.confidence > DOUBTFUL or stem not in token.key:
        return None
    hashes = hash_strings([half for cut in cuts for half in (stem[:cut], stem[cut:])]).reshape(-1, 2)
    for cut, pair in zip(cuts, hashes.tolist(), strict=True):
        if guessed.issuperset(pair):
            middle = token.key.index(stem) + cut
            return token._replace(key=token.key[:middle]), token._replace(key=token.key[middle:])
    return None
