"""A corpus's texts under the titles by which they are cited, and parts of those texts."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from igtassist.converters import extras
from igtassist.igt.model import Extra, Text
from igtassist.project import search
from igtassist.project.corpus import Source
from igtassist.project.references import References


@dataclass(eq=False)
class Passage:
    """A text, or some of its sentences."""

    source: Source
    text: Text
    title: str  # which no other text of the corpus has

    @property
    def called(self) -> list[str]:
        """All that its text can be asked for by."""
        path = self.source.path
        return [self.title, self.text.title, path.name, path.stem, str(path)]

    @cached_property
    def names(self) -> list[str]:
        """What its sentences are called."""
        return [sentence.id or str(number) for number, sentence in enumerate(self.text.sentences, 1)]

    @cached_property
    def references(self) -> References:
        return References(self.names)

    @cached_property
    def searchable(self) -> list[str]:
        return [search.searchable_sentence(sentence, "") for sentence in self.text.sentences]

    @cached_property
    def _extras(self) -> tuple[list[Extra], list[list[Extra]]]:
        return extras.by_sentence(self.text)

    def with_sentences(self, places: Sequence[int]) -> "Passage":
        """Each keeps its name. Other tiers stay only where they go with these sentences and their speakers."""
        if list(places) == list(range(len(self.names))):
            return self
        sentences = [replace(self.text.sentences[place], id=self.names[place]) for place in places]
        general, by_sentence = self._extras
        timed: list[Extra] = []
        for place, sentence in zip(places, sentences, strict=True):
            timed += by_sentence[place][len(sentence.extras) :]  # its own come first
        speakers = {"", *(sentence.speaker for sentence in sentences)}
        kept = tuple(extra for extra in (*general, *timed) if extra.speaker in speakers)
        return replace(self, text=replace(self.text, sentences=sentences, extras=kept, original=None))


def passages_of(texts: Mapping[Source, Sequence[Text]]) -> list[Passage]:
    """A text with no title goes by its file's name. Namesakes get numbers, since their folders may be private."""
    passages = []
    taken: set[str] = set()
    last_numbers = Counter[str]()
    for source, of_file in texts.items():
        for text in of_file:
            title = wanted = text.title or source.path.stem
            while title in taken:
                last_numbers[wanted] += 1
                title = f"{wanted} ({last_numbers[wanted] + 1})"
            taken.add(title)
            passages.append(Passage(source, text, title))
    return passages
