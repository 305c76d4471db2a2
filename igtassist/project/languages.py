"""Sorting a corpus's sentences by language, so that unrelated languages are never pooled."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from igtassist.igt import language_tags
from igtassist.igt.model import Sentence
from igtassist.igt.spelling import plain
from igtassist.project.corpus import Source

ENOUGH_WORDS = 8  # to tell one language from another


def _trigrams(word: str) -> list[str]:
    return [f" {word} "[i : i + 3] for i in range(len(word[:40]))]


class Spelling:
    """The words of a language and their letter sequences, without case, diacritics and apostrophes."""

    def __init__(self, forms: Iterable[str] = ()) -> None:
        self.words: Counter[str] = Counter()
        self.trigrams: Counter[str] = Counter()
        self.add(forms)

    def add(self, forms: Iterable[str]) -> None:
        counts = Counter(word for form in forms if (word := plain(form)))
        self.trigrams.update(trigram for word in counts if word not in self.words for trigram in _trigrams(word))
        self.words.update(counts)

    def likeness(self, other: "Spelling") -> float:
        """About 1 for more text of this language, and under 0.5 for another language."""
        long = {word: count for word, count in other.words.items() if len(word) > 3} or other.words
        vocabulary = sum(count for word, count in long.items() if word in self.words) / (sum(long.values()) + 2)
        # Two texts of one language use its letter sequences about as often as each other.
        mine, theirs = self.trigrams.total() or 1, other.trigrams.total() or 1
        shared = sum(count * self.trigrams[trigram] for trigram, count in other.trigrams.items()) / mine / theirs
        own = [
            sum(n * (n - 1) for n in s.trigrams.values()) / max(total * (total - 1), 1)
            for s, total in ((self, mine), (other, theirs))
        ]
        usual = max(own[0] if mine > 150 else 0.0, own[1] if theirs > 150 else 0.0) or max(*own, 1 / max(mine, theirs))
        return min(shared / usual, 1.0) * 0.7 + min(3 * vocabulary, 0.9)


@dataclass(eq=False)
class Voice:
    """What one speaker says in one language in one file."""

    source: Source
    speaker: str
    tag: str
    numbers: list[int] = field(default_factory=list)  # of its sentences

    @property
    def sentences(self) -> list[Sentence]:
        return [self.source.document.sentences[number] for number in self.numbers]

    @cached_property
    def forms(self) -> list[str]:
        return [word.form for sentence in self.sentences for word in sentence.words if word.is_word]

    @property
    def glossed(self) -> int:
        return sum(word.glossed for sentence in self.sentences for word in sentence.words)


@dataclass(eq=False)
class Language:
    tag: str = ""
    spelling: Spelling = field(default_factory=Spelling)
    voices: list[Voice] = field(default_factory=list)
    recognised: str = ""  # if it looks like one of the big languages

    @property
    def sources(self) -> list[Source]:
        return list(dict.fromkeys(voice.source for voice in self.voices))

    def declared_as(self, tag: str) -> bool | None:
        """Whether a tag names this language. None if either side declares nothing to go by."""
        mine, theirs = language_tags.primary(self.tag), language_tags.primary(tag)
        # `ka` and `kat` may be one language under two standards.
        return (
            None
            if not mine or not theirs or ((len(mine) == 2) != (len(theirs) == 2) and mine[0] == theirs[0])
            else mine == theirs
        )


def voices_of(source: Source, default_tag: str) -> list[Voice]:
    voices: dict[tuple[str, str], Voice] = {}
    for number, text, sentence in source.document.numbered():
        tag = next((tag for tag in (sentence.language or text.language, default_tag) if language_tags.primary(tag)), "")
        key = (source.document.voice_of(number), language_tags.primary(tag))
        voices.setdefault(key, Voice(source, sentence.speaker, tag)).numbers.append(number)
    # A FLEx project may have words and a lexicon, and no text yet.
    return list(voices.values()) or [Voice(source, "", source.document.lexicon.language)] * bool(
        source.document.lexicon.entries
    )


def sort_by_language(
    sources: Sequence[Source], default_tag: str = "", known: Sequence[Language] = ()
) -> list[Language]:
    """`known` are languages that exist already, such as a saved model's. They come first."""
    languages = list(known)
    by_source = [
        sorted(voices_of(source, default_tag), key=lambda v: (-v.glossed, -len(v.forms))) for source in sources
    ]
    for voices in sorted(
        by_source, key=lambda voices: (-sum(v.glossed for v in voices), -sum(len(v.forms) for v in voices))
    ):
        in_file: list[Language] = []
        for voice in voices:
            spelling, recognised = Spelling(voice.forms), language_tags.recognise(voice.forms[:2000])
            beside = (
                x
                for x in in_file
                if x.declared_as(voice.tag) is not False and not _is_foreign(voice, spelling, recognised, x)
            )
            language = next(beside, None) or best_match([x for x in languages if x not in in_file], voice.tag, spelling)
            if language is None:
                languages.append(language := Language(recognised=recognised))
            language.tag = language.tag or voice.tag
            language.spelling.add(voice.forms)
            language.voices.append(voice)
            in_file += [language] * (language not in in_file)
    return languages


def _is_foreign(voice: Voice, spelling: Spelling, recognised: str, language: Language) -> bool:
    """Speakers in one file share a language, unless their words clearly say otherwise."""
    if len(voice.forms) < ENOUGH_WORDS:
        return False
    return language.spelling.likeness(spelling) < (
        0.7 if recognised and recognised != language.recognised else min(0.3 + len(voice.forms) / 600, 0.48)
    )


def best_match(languages: Sequence[Language], tag: str, spelling: Spelling) -> Language | None:
    declared = [language for language in languages if language.declared_as(tag)]
    scores = {x: x.spelling.likeness(spelling) for x in declared or languages if x.declared_as(tag) is not False}
    best = max(scores, key=scores.__getitem__, default=None)
    # The fewer the words, the more a likeness can be chance.
    return best if best and (declared or scores[best] > 0.48 + 0.5 / (len(spelling.words) or 1) ** 0.5) else None
