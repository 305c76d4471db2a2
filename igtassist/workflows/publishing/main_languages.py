"""The language that each file of a corpus is mostly in. A few sentences alone do not show which glosses are labels."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from igtassist.igt.labels import Labels, labels_of
from igtassist.project.corpus import Source
from igtassist.project.languages import Language, sort_by_language


class MainLanguage(NamedTuple):
    name: str  # its tag or, where the files declare none, which of them have it
    labels: Labels
    private_tag: str = ""  # which keeps it apart from the others, if its files declare no language


def main_languages(sources: Sequence[Source]) -> dict[Source, MainLanguage]:
    spoken: dict[Source, list[tuple[int, int, Language]]] = defaultdict(list)
    for language in sort_by_language(sources):
        for voice in language.voices:
            spoken[voice.source].append((voice.glossed, len(voice.forms), language))
    holders: dict[Language, list[Source]] = defaultdict(list)
    for source in filter(spoken.__contains__, sources):
        *_, language = max(spoken[source], key=lambda own: own[:2])
        holders[language].append(source)
    found = {source: MainLanguage(source.path.stem, Labels()) for source in sources}
    for number, (language, (first, *others)) in enumerate(holders.items(), 1):
        name = language.tag or first.path.stem + " and others" * bool(others)
        labels = labels_of([sentence for voice in language.voices for sentence in voice.sentences])
        private_tag = f"qaa-x-lang{number}" if len(holders) > 1 and not language.tag else ""
        found |= dict.fromkeys((first, *others), MainLanguage(name, labels, private_tag))
    return found
