"""Sorting a corpus's sentences by language, so that unrelated languages are never pooled."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property

from igtassist.igt import language_tags
from igtassist.igt.language_names import Scheme, scheme_of, tag_from_user
from igtassist.igt.model import Sentence
from igtassist.igt.spelling import plain
from igtassist.project.corpus import Source

ENOUGH_WORDS = 8  # to tell one language from another
_RECOGNISED_BY = 2000  # words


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
    codes: dict[Scheme, str] = field(default_factory=dict)  # what its files call it

    def __post_init__(self) -> None:
        self._note(self.tag)

    @property
    def sources(self) -> list[Source]:
        return list(dict.fromkeys(voice.source for voice in self.voices))

    def declared_as(self, tag: str) -> bool | None:
        """Whether a tag names this language. None if that cannot be told, as between a Glottocode and an ISO code."""
        scheme, code = _code_of(tag)
        if code and code in self.codes.values():
            return True
        return False if code and scheme in self.codes else None

    def add(self, voice: Voice) -> None:
        self._note(voice.tag)
        self.spelling.add(voice.forms)
        self.voices.append(voice)

    def _note(self, tag: str) -> None:
        scheme, code = _code_of(tag)
        if code:
            self.codes.setdefault(scheme, code)
        if tag and (not self.tag or (scheme is Scheme.CODE and scheme_of(self.tag) is not Scheme.CODE)):
            self.tag = tag


@cache
def _code_of(tag: str) -> tuple[Scheme, str]:
    """What a tag can be compared by from one file to another."""
    scheme = scheme_of(tag)
    if scheme is Scheme.UNLISTED:
        return scheme, tag
    return scheme, "" if scheme is Scheme.ID else language_tags.primary(tag)


def voices_of(source: Source, default_tag: str) -> list[Voice]:
    """`default_tag` is what the user has said of files that declare no language."""
    document = source.document
    default_tag = tag_from_user(default_tag)
    voices: dict[tuple[str, str], Voice] = {}
    for number, text, sentence in document.numbered():
        tag = sentence.language or text.language
        if not language_tags.primary(tag):
            tag = default_tag
        key = (document.voice_of(number), language_tags.primary(tag))
        voices.setdefault(key, Voice(source, sentence.speaker, tag)).numbers.append(number)
    if not voices and document.lexicon.entries:  # a FLEx project may have words and a lexicon, and no text yet
        return [Voice(source, "", document.lexicon.language)]
    return list(voices.values())


def sort_by_language(
    sources: Sequence[Source], default_tag: str = "", known: Sequence[Language] = ()
) -> list[Language]:
    """`known` are languages that exist already, such as a saved model's. They come first."""
    languages = list(known)
    files = [sorted(voices_of(source, default_tag), key=lambda voice: _weight([voice])) for source in sources]
    if default_tag:
        _rename_lone_name([voice for voices in files for voice in voices], tag_from_user(default_tag))
    # Files that tell several languages apart go first, so that any other text can join the one that it is most like.
    for voices in sorted(files, key=lambda voices: (len(_declared(voices)) < 2, _weight(voices))):
        _add_file(voices, languages, known)
    return languages


def _weight(voices: Sequence[Voice]) -> tuple[int, int]:
    """For putting those first that show most of their language."""
    return -sum(voice.glossed for voice in voices), -sum(len(voice.forms) for voice in voices)


def _declared(voices: Iterable[Voice]) -> set[str]:
    return {language_tags.primary(voice.tag) for voice in voices} - {""}


def _rename_lone_name(voices: Sequence[Voice], default_tag: str) -> None:
    """If tables name just one language, and by no standard code, the user's code is meant for it too."""
    named = [voice for voice in voices if scheme_of(voice.tag) in (Scheme.GLOTTOCODE, Scheme.NAME, Scheme.ID)]
    if len(_declared(named)) == 1 and _declared(voices) <= _declared(named) | {language_tags.primary(default_tag)}:
        for voice in named:
            voice.tag = default_tag


def _add_file(voices: Sequence[Voice], languages: list[Language], known: Sequence[Language]) -> None:
    """Add each voice of one file to its language, or to a new one."""
    has_several = len(_declared(voices)) > 1
    in_file: dict[Language, str] = {}  # with what this file calls each
    for voice in voices:
        code = language_tags.primary(voice.tag)
        spelling = Spelling(voice.forms)
        recognised = language_tags.recognise(voice.forms[:_RECOGNISED_BY])
        beside = [x for x, its in in_file.items() if not code or its in ("", code)]
        beside = [x for x in beside if x.declared_as(voice.tag) is not False]
        others = [x for x in languages if x not in in_file]
        if has_several and code:
            # Close relatives are spelled alike, and a collection of examples has many of those.
            others = [x for x in others if x.declared_as(voice.tag) or x in known]
        elif has_several:
            beside.sort(key=lambda x: -x.spelling.likeness(spelling))
        language = next((x for x in beside if not _is_foreign(voice, spelling, recognised, x)), None)
        language = language or best_match(others, voice.tag, spelling)
        if language is None:
            language = Language(recognised=recognised)
            languages.append(language)
        language.add(voice)
        in_file[language] = in_file.get(language) or code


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
