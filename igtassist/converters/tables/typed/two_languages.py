"""Telling the language that a file documents from the one that it is explained in, by their spelling."""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import log

from igtassist.igt import language_tags
from igtassist.igt.sampling import sample
from igtassist.igt.spelling import fold, peel

_SAMPLE = 400  # lines of each language; more add only time
_ENOUGH_TO_COMPARE = 8  # lines of each
_WELL_APART = 0.85  # the share of lines that spelling assigns to their own side, where the sides are two languages


def _triples(text: str) -> list[str]:
    """Each three letters in a row. The edges of a word count as letters."""
    words = (peel(token)[1].replace("-", "").replace("=", "") for token in fold(text).split())
    padded = [f"  {word} " for word in words if word]
    return [word[start : start + 3] for word in padded for start in range(len(word) - 2)]


def _sample(lines: Sequence[str]) -> Sequence[str]:
    return sample(lines, _SAMPLE)


def _counts(lines: Iterable[str]) -> Counter[str]:
    return Counter(triple for line in lines for triple in _triples(line))


class TwoLanguages:
    """Learns from lines that are known to be speech, and from those known to be translations or glosses."""

    def __init__(self, speech: Sequence[str], explanations: Sequence[str]) -> None:
        self._speech = _counts(_sample(speech))
        self._explanations = _counts(_sample(explanations))
        self._sizes = (self._speech.total() + 1, self._explanations.total() + 1)
        self._spoken = language_tags.recognise(_sample(speech))

    def leaning(self, text: str) -> float:
        """Above 0 for what is spelled like the speech, and below for what is spelled like its explanations."""
        triples = _triples(text)
        unseen = 1 / sum(self._sizes)
        total = 0.0
        for triple in triples:
            in_speech = self._speech[triple] / self._sizes[0]
            in_explanations = self._explanations[triple] / self._sizes[1]
            total += log((in_speech + unseen) / (in_explanations + unseen))
        return total / max(len(triples), 1)

    def is_in_a_big_language(self, text: str) -> bool:
        """Whether it is recognisably in a language such as English, which the speech is not in."""
        return language_tags.recognise([text]) not in ("", self._spoken)


def are_two_languages(speech: Sequence[str], explanations: Sequence[str]) -> bool | None:
    """Whether the second lines are in another language than the first. None if there are too few to tell."""
    spoken, explained = (language_tags.recognise(_sample(lines)) for lines in (speech, explanations))
    if min(len(speech), len(explanations)) < _ENOUGH_TO_COMPARE:
        return explained != spoken if explained else None
    if explained and explained == spoken:
        return False
    # A line that is repeated would vouch for itself.
    speech, explanations = (list(dict.fromkeys(_sample(lines))) for lines in (speech, explanations))
    languages = TwoLanguages(speech[::2], explanations[::2])
    verdicts = [languages.leaning(line) > 0 for line in speech[1::2]]
    verdicts += [languages.leaning(line) < 0 for line in explanations[1::2]]
    is_well_apart = bool(verdicts) and sum(verdicts) >= _WELL_APART * len(verdicts)
    only_explanations_are_recognised = bool(explained and not spoken)
    return is_well_apart or only_explanations_are_recognised
