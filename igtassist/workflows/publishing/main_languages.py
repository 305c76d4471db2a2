"""The language that each file of a corpus is mostly in. A few sentences alone do not show which glosses are labels."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from igtassist.igt.labels import Labels, labels_of
from igtassist.project.corpus import Source
from igtassist.project.languages import Language, sort_by_language


class MainLanguage(NamedTuple):
    number: int  # which tells it from the others
    tag: str  # "" if its files declare none
    labels: Labels


def main_languages(sources: Sequence[Source]) -> dict[Source, MainLanguage]:
    """A file with no words has the number 0."""
    amounts: dict[Source, dict[Language, tuple[int, int]]] = defaultdict(dict)
    for language in sort_by_language(sources):
        for voice in language.voices:
            glossed, words = amounts[voice.source].get(language, (0, 0))
            amounts[voice.source][language] = (glossed + voice.glossed, words + len(voice.forms))
    described: dict[Language, MainLanguage] = {}
    found = dict.fromkeys(sources, MainLanguage(0, "", Labels()))
    for source in (source for source in sources if source in amounts):
        language = max(amounts[source], key=amounts[source].__getitem__)
        if language not in described:
            labels = labels_of([sentence for voice in language.voices for sentence in voice.sentences])
            described[language] = MainLanguage(len(described) + 1, language.tag, labels)
        found[source] = described[language]
    return found
