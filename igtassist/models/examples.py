"""Sentences as engines see them: words without punctuation, and only what people have said of them."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from sys import intern
from typing import NamedTuple, TypeVar, cast

from igtassist import limits
from igtassist.igt import labels, language_tags, leipzig, spelling
from igtassist.igt.model import CLITIC, Morpheme, Sentence, Status, Word
from igtassist.igt.orthography import Orthography
from igtassist.igt.sampling import sample
from igtassist.igt.spelling import fold, nfc

_TRANSLATION_WORDS = 120
_PLAIN = Orthography()


class ParsePart(NamedTuple):
    """A morpheme, case-folded. `lead` joins it to the one before; only the last part can have a `trail`."""

    form: str  # "" in a corpus that has no segmentation
    gloss: str
    lead: str = ""
    trail: str = ""


Parse = tuple[ParsePart, ...]


class LexiconEntry(NamedTuple):
    """A sense in a dictionary, case-folded, with marks as in a dictionary: a prefix has a `trail`."""

    form: str
    gloss: str
    lead: str = ""
    trail: str = ""
    category: str = ""
    spelled: str = ""  # in words, if not as its form


class Token(NamedTuple):
    position: int  # among the sentence's words and punctuation
    text: str  # as written, without outer punctuation
    key: str  # case-folded, with a clitic's `=`
    before: str = ""  # punctuation
    after: str = ""
    parse: Parse | None = None  # a person's full analysis
    given: Parse | None = None  # a person's segmentation, with any glosses that it has so far
    categories: tuple[str, ...] = ()  # of the given morphemes

    @property
    def letters(self) -> str:
        return self.key.strip(CLITIC)


Shared = TypeVar("Shared", Parse, Token)


class Example(NamedTuple):
    tokens: tuple[Token, ...]
    translation: tuple[str, ...]  # its words
    other_translations: tuple[tuple[str, tuple[str, ...]], ...] = ()  # by the language of each further gloss line

    @property
    def content(self) -> Hashable:
        """What tells two examples apart. Models of earlier releases lack the other translations."""
        return self.tokens, self.translation


@dataclass(slots=True)
class Prediction:
    parse: Parse
    confidence: float
    source: str = "model"
    attention: tuple[float, ...] = ()


def gloss_line(parse: Parse) -> str:
    return "".join(part.lead + part.gloss + part.trail for part in parse)


def labels_in(examples: Sequence[Example]) -> labels.Labels:
    return labels.learned(
        labels.Glossed([[part.gloss for part in token.parse] for token in tokens if token.parse], translation)
        for tokens, translation, _ in sample(examples, labels.SENTENCES)
    )


def forms_of(parse: Parse) -> tuple[str, ...]:
    return tuple(part.form for part in parse)


def fits(parse: Parse, given: Parse) -> bool:
    """Whether an analysis keeps a person's segmentation and glosses."""
    return len(parse) == len(given) and all(
        part.form == fixed.form and fixed.gloss in ("", part.gloss) for part, fixed in zip(parse, given, strict=True)
    )


def parse_of(morphemes: Sequence[Morpheme]) -> Parse:
    leads = [morphemes[0].lead, *map(leipzig.joint, morphemes, morphemes[1:])]
    last = morphemes[-1]
    parts = (
        ParsePart(fold(m.form), nfc(m.gloss) if m.status is Status.HUMAN else "", lead, m.trail if m is last else "")
        for m, lead in zip(morphemes, leads, strict=True)
    )
    return _shared(tuple(parts))


def _shared(value: Shared) -> Shared:
    """A large corpus repeats its words and analyses, and need hold each only once."""
    return cast(Shared, _first_seen(value))


_first_seen = lru_cache(maxsize=2**17)(lambda value: value)


def too_long(word: Word) -> bool:
    return (
        max(len(word.form), sum(len(m.form) for m in word.morphemes)) > limits.WORD_CHARACTERS
        or max(len(word.morphemes), word.gloss.count("-")) > limits.WORD_MORPHEMES
    )


def wants_morphemes(sentences: Sequence[Sentence]) -> bool:
    """Morphemes are worth more than glosses of whole words, unless a corpus has hardly any."""
    words = [word for sentence in sentences if not sentence.problem for word in sentence.words if word.glossed]
    analysed = sum(word.analysed for word in words)
    return 5 * analysed >= len(words) - analysed


def translation_words(translation: str) -> tuple[str, ...]:
    words = spelling.translation_words(translation[: 30 * _TRANSLATION_WORDS])[:_TRANSLATION_WORDS]
    return tuple(intern(word[:-2] if word.endswith(("'s", "’s")) else word) for word in words)


def example_of(
    sentence: Sentence, *, segmented: bool, language: str = "", orthography: Orthography = _PLAIN
) -> Example:
    """`segmented` says whether the model works with morphemes, or with glosses of whole words."""
    tokens: list[Token] = []
    usable = not sentence.problem and len(sentence.words) <= limits.SENTENCE_WORDS
    punctuation = ""
    for position, word in enumerate(sentence.words if usable else []):
        # A `Word` that was made in Python is of the kind `WORD` whatever it holds.
        if word.is_word and any(map(str.isalnum, word.form)) and not too_long(word):
            tokens.append(_token(position, word, punctuation, segmented, orthography))
            punctuation = ""
        else:
            punctuation = word.form[-1:]
            if tokens and not tokens[-1].after:
                tokens[-1] = tokens[-1]._replace(after=word.form[:1])
    wanted = (tag for tag in sentence.translations if language_tags.primary(tag) == language_tags.primary(language))
    translation = translation_words(sentence.translation(next(wanted, "")))
    further = sorted({tag for word in sentence.words for m in word.morphemes for tag in m.other_glosses})
    others = tuple((tag, words) for tag in further if (words := translation_in(sentence, tag)))
    return Example(tuple(tokens), translation, others)


def translation_in(sentence: Sentence, language: str) -> tuple[str, ...]:
    """The words of its translation into just that language."""
    for tag, translation in sentence.translations.items():
        if language_tags.primary(tag) == language_tags.primary(language):
            return translation_words(translation)
    return ()


def _token(position: int, word: Word, punctuation: str, segmented: bool, orthography: Orthography) -> Token:
    before, text, after = orthography.peel(nfc(word.form))
    key = CLITIC * before.endswith(CLITIC) + fold(text) + CLITIC * after.startswith(CLITIC)
    parse = given = None
    categories: tuple[str, ...] = ()
    if word.misaligned:
        pass
    elif not segmented:
        gloss = word.gloss if word.has_word_gloss else leipzig.glosses(word.morphemes) * word.analysed
        if gloss and leipzig.EMPTY not in gloss:
            parse = tuple(ParsePart("", label, lead, trail) for lead, label, trail in leipzig.cut(nfc(gloss)))
    elif word.morphemes and word.segmentation_status is Status.HUMAN:
        given = parse_of(word.morphemes)
        parse = given if word.analysed and any(forms_of(given)) else None
        if any(m.category for m in word.morphemes):
            categories = tuple(m.category for m in word.morphemes)
    return _shared(Token(position, text, key, before[-1:] or punctuation, after[:1], parse, given, categories))


def as_question(example: Example, *, keep_segmentation: bool, keep_categories: bool = True) -> Example:
    """The example as it would have been before anyone glossed it."""
    tokens = []
    for token in example.tokens:
        given = token.given if keep_segmentation else None
        given = given and tuple(part._replace(gloss="") for part in given)
        categories = token.categories if given and keep_categories else ()
        tokens.append(token._replace(parse=None, given=given, categories=categories))
    return Example(tuple(tokens), example.translation)


def unglossed(word: Word, *, keep_segmentation: bool = False) -> Word:
    """A word as it was before anyone glossed it."""
    morphemes = [Morpheme(m.form, "", m.lead, m.trail, inside=m.inside) for m in word.morphemes if keep_segmentation]
    return Word(word.form, morphemes, kind=word.kind)
