"""The words that a project leaves empty on purpose, such as those of another language, or false starts.

A gap in a glossed sentence may just be unfinished work. It is taken for a habit only if the words in the gaps can be
told from the glossed ones by their letters.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise
from math import inf, log, sqrt

from igtassist.igt.sampling import sample
from igtassist.models.examples import Example, LexiconEntry, Prediction, Token

_LEAST_GLOSSED_SHARE = 0.5  # of a sentence's words, for its gaps to count
_COMPARED_WORDS = 3000  # of each kind
_LONGEST_RUN = 3  # letters
_EXTRA_WORDS = 2  # imagined, so that a run that only a word or two have says little
_SIGN_SCORE = 3  # for a run that only left words have, such as the hyphen after a false start
# A habit is shown if some bar on the score lets through so many of the left words, and so few others.
_LEAST_WORDS = 5
_LEAST_RECALL = 0.3
_LEAST_PRECISION = 0.75
_LEAST_SCORE = 1.2  # a word that is only unlike all others scores about 0
_REPEATED = 2  # times; given a habit, a word that was left so often and never glossed is left again


def _spelling(token: Token) -> str:
    """A false start may show only in the sign after it."""
    return token.key + token.after.strip(".,;:!?")


def _runs(spelling: str) -> set[str]:
    padded = f" {spelling} "
    sizes = range(1, _LONGEST_RUN + 1)
    return {padded[start : start + size] for size in sizes for start in range(len(padded) - size + 1)} - {" "}


def _gaps(examples: Iterable[Example]) -> Iterable[Token]:
    for example in examples:
        empty = [token for token in example.tokens if not token.parse]
        if len(empty) <= (1 - _LEAST_GLOSSED_SHARE) * len(example.tokens):
            yield from (token for token in empty if not any(part.gloss for part in token.given or ()))


class Omissions:
    """Which words a project would leave empty. Nothing is worked out until that is first asked."""

    def __init__(self, examples: Sequence[Example], lexicon: Sequence[LexiconEntry]) -> None:
        self._examples = examples
        self._lexicon = lexicon

    def leaves(self, token: Token, predictions: Sequence[Prediction]) -> bool:
        """For a word that it has never glossed, with its analyses. One with a stem from the dictionary is not left."""
        if not self._classifier.is_like_left(token):
            return False
        return not any((part.form, part.gloss) in self._stems for best in predictions[:1] for part in best.parse)

    @cached_property
    def _classifier(self) -> "_Classifier":
        return _Classifier(self._examples)

    @cached_property
    def _stems(self) -> set[tuple[str, str]]:
        """By form and gloss. In a corpus with no morpheme line, a parse has no forms."""
        stems = [entry for entry in self._lexicon if not entry.lead and not entry.trail]
        return {(form, entry.gloss) for entry in stems for form in (entry.form, "")}


class _Classifier:
    """A naive Bayes classifier over the runs of letters in different words."""

    def __init__(self, examples: Sequence[Example]) -> None:
        self._bar = inf  # that a word's score must reach; none does unless there is a habit
        gaps = list(_gaps(examples))
        if len(gaps) < _LEAST_WORDS:
            return
        glossed = dict.fromkeys(_spelling(token) for example in examples for token in example.tokens if token.parse)
        self._left = Counter(spelling for spelling in map(_spelling, gaps) if spelling not in glossed)
        left_words = sample(list(self._left), _COMPARED_WORDS)
        glossed_words = sample(list(glossed), _COMPARED_WORDS)
        self._compared = set(left_words)
        self._share_left = len(left_words) / (len(left_words) + len(glossed_words))
        self._in_left = Counter(run for word in left_words for run in _runs(word))
        self._in_glossed = Counter(run for word in glossed_words for run in _runs(word))
        if len(left_words) >= _LEAST_WORDS:
            self._bar = self._lowest_safe_bar(left_words, glossed_words)

    def is_like_left(self, token: Token) -> bool:
        if self._bar == inf:
            return False
        spelling = _spelling(token)
        return (
            self._left[spelling] >= _REPEATED or self._score(spelling, is_left=spelling in self._compared) >= self._bar
        )

    def _score(self, spelling: str, *, is_left: bool = False, is_glossed: bool = False) -> float:
        """How much more its runs are like those of left words. A word that was counted is taken out first."""
        runs = _runs(spelling)
        total = 0.0
        has_sign = False
        for run in sorted(runs):
            left = self._in_left[run] - is_left
            glossed = self._in_glossed[run] - is_glossed
            total += log(left / self._share_left + _EXTRA_WORDS) - log(glossed / (1 - self._share_left) + _EXTRA_WORDS)
            has_sign |= left >= _LEAST_WORDS and not glossed
        return total / sqrt(len(runs)) + _SIGN_SCORE * has_sign

    def _lowest_safe_bar(self, left_words: Sequence[str], glossed_words: Sequence[str]) -> float:
        scored = [(self._score(word, is_left=True), True) for word in left_words]
        scored += [(self._score(word, is_glossed=True), False) for word in glossed_words]
        scored.sort(reverse=True)
        bar = inf
        found = 0
        best_gain = 0.0
        for passed, ((score, is_left), (next_score, _)) in enumerate(pairwise(scored), 1):
            found += is_left
            gain = found - _LEAST_PRECISION * passed
            is_enough = found >= max(_LEAST_WORDS, _LEAST_RECALL * len(left_words))
            if gain > best_gain and is_enough and score > _LEAST_SCORE:
                bar = max((score + next_score) / 2, _LEAST_SCORE)
                best_gain = gain
        return bar
