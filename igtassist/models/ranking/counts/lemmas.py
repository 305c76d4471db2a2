"""Dictionary forms of the words in translations."""

from collections.abc import Iterable
from functools import cache, lru_cache

import simplemma
from simplemma.strategies import DefaultStrategy
from simplemma.strategies.dictionaries import LOW_MEMORY_DICTIONARY_FACTORY

# Files often declare no language for their translations, or a wrong one. These words give it away.
_COMMONEST = {
    "en": "the and he she it is was to of you they that i",
    "es": "el la los las y que de en se no un una es",
    "fr": "le la les et de il elle est que un une je pas",
    "pt": "o os as e que de não um uma ele ela do da",
    "de": "der die das und ist er sie ich nicht ein eine zu",
    "nl": "de het een en is hij ik niet van dat je zijn",
    "it": "il la e che di un una è non lui sono per",
    "ru": "и в не он она на я что с это был они",
    "id": "yang dan di itu ke dia tidak ini saya ada mereka",
}
_TELLING = 0.08  # of a text's words; in those languages they make up two or three times as much


def language_of(words: Iterable[str]) -> str:
    """The language of some translations, or "" if it is none that has a dictionary here."""
    sample = [word.lower() for word in words]
    hits = {tag: sum(map(set(common.split()).__contains__, sample)) for tag, common in _COMMONEST.items()}
    tag = max(hits, key=hits.__getitem__)
    return tag if hits[tag] > _TELLING * len(sample) else ""


@cache
def _lemmatiser() -> simplemma.Lemmatizer:
    return simplemma.Lemmatizer(0, lemmatization_strategy=DefaultStrategy(False, LOW_MEMORY_DICTIONARY_FACTORY))


@lru_cache(maxsize=2**17)
def lemma_of(word: str, language: str) -> str:
    return _lemmatiser().lemmatize(word, language).lower() if language and word else word
