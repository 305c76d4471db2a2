"""Entries as any dictionary has them, and the morphemes that they list."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, fields
from typing import NamedTuple

from igtassist.converters.flex.items import MORPH_TYPES
from igtassist.converters.lexicons import wording
from igtassist.igt import language_tags, leipzig
from igtassist.igt.model import Lexicon, Morpheme, Respelled
from igtassist.igt.spelling import nfc

_GLOSS_WEIGHT = 3  # in choosing the main language, a gloss counts as much as this many definitions


class ExampleSentence(NamedTuple):
    text: str
    translation: str
    language: str  # of the translation
    source: str


@dataclass
class Sense:
    """One meaning of an entry."""

    glosses: dict[str, list[str]] = field(default_factory=dict)  # by language
    definitions: dict[str, str] = field(default_factory=dict)
    category: str = ""
    uses: int = 0  # these two are only of a sense that is made from texts
    example: ExampleSentence | None = None

    @property
    def has_meaning(self) -> bool:
        return bool(self.glosses or self.definitions)

    @property
    def gloss(self) -> str:
        """Its first."""
        return next((glosses[0] for glosses in self.glosses.values()), "")

    def add_gloss(self, language: str, text: str) -> None:
        if wording.is_filled_in(text):
            self.glosses.setdefault(language, []).append(nfc(" ".join(text.split())))

    def add_definition(self, language: str, text: str) -> None:
        if wording.is_filled_in(text):
            self.definitions.setdefault(language, text)

    def add_meaning(self, language: str, text: str) -> None:
        """For a field that may hold either glosses or a definition."""
        self.add_definition(language, text)
        for gloss in wording.short_glosses(text):
            self.add_gloss(language, gloss)

    def definition_in(self, language: str) -> str:
        tags = [tag for tag in self.definitions if _serves(tag, language)]
        return self.definitions.get(language) or next((self.definitions[tag] for tag in tags), "")

    def glosses_in(self, language: str) -> list[str]:
        """Its glosses or, failing those, a definition that is short enough to be one."""
        tags = [tag for tag in self.glosses if _serves(tag, language)]
        if tags:
            return self.glosses.get(language) or self.glosses[tags[0]]
        return wording.short_glosses(self.definition_in(language))[:1]


@dataclass
class Headword:
    """An entry or a subentry."""

    form: str
    type: str = ""
    homograph: str = ""
    senses: list[Sense] = field(default_factory=list)
    allomorphs: list[tuple[str, str]] = field(default_factory=list)  # each with its morph type
    spellings: list[str] = field(default_factory=list)  # in words; the morph line has the headword for these
    is_cited: bool = True  # a row of a plain word list is no entry that a text could name
    parts: list["Headword"] = field(default_factory=list)  # the glossed morphemes that it is broken into

    @property
    def has_meaning(self) -> bool:
        return any(sense.has_meaning for sense in self.senses)

    def add_forms(self, text: str) -> None:
        """The first form that it is given is its headword, and the rest are variants."""
        for form in wording.listed_forms(text):
            if not self.form:
                self.form = form
            elif form != self.form:
                self.allomorphs.append((form, ""))


@dataclass
class ReadLexicon(Lexicon):
    """What a dictionary file gave in one language, with an account of its entries."""

    used: int = 0  # entries that gave a gloss, or are a variant of one that did
    unused: list[str] = field(default_factory=list)  # the headwords of the others
    roles: dict[str, list[str]] = field(default_factory=dict)  # the markers or columns of its forms and glosses
    language_name: str = ""  # as the file has it, which may hold several languages
    is_declared: bool = True  # else only its shape suggests that it is a dictionary
    problems: list[str] = field(default_factory=list)


def _serves(tag: str, wanted: str) -> bool:
    return tag == wanted or language_tags.same(tag, wanted) or not tag


def entry_morpheme(form: str, morph_type: str, gloss: str) -> Morpheme:
    """Dictionaries keep the marks in the morph type, and not in the form."""
    morpheme = leipzig.morpheme(form.lstrip("*"), gloss)
    if morph_type in MORPH_TYPES:
        morpheme.type = morph_type
        _, morpheme.lead, morpheme.trail = MORPH_TYPES[morph_type]
    return morpheme


def headword(morpheme: Morpheme) -> str:
    """A form as FLEx's importer compares it."""
    return "*" * morpheme.type.startswith("bound") + morpheme.marked


def lexicon_of(
    headwords: Sequence[Headword], language: str, gloss_language: str, variants: Sequence[Headword] = ()
) -> ReadLexicon:
    """The main glosses are in `gloss_language` or, if that is not given, in the commonest one.

    `variants` repeat some of the entries with further forms, and are not counted again.
    """
    weights = _weights(headwords)
    main = gloss_language or max(weights, key=weights.__getitem__, default="")
    morphemes: list[Morpheme] = []
    variant_forms: set[str] = set()
    glossless = []
    for number, entry in enumerate((*headwords, *variants)):
        own = [morpheme for each in (entry, *entry.parts) for morpheme in _morphemes(each, main)]
        morphemes += own
        if own:
            variant_forms.update(entry.spellings, (form for form, _ in entry.allomorphs))
        elif number < len(headwords):
            glossless.append(entry.form)
    unused = [form for form in glossless if not form or form not in variant_forms]
    distinct = {
        (m.marked, m.gloss, m.citation, m.homograph, m.category, getattr(m, "spelled", "")): m for m in morphemes
    }
    names_languages = any(weights)
    return ReadLexicon(
        entries=list(distinct.values()),
        language=language,
        gloss_language=main if names_languages else "",
        used=len(headwords) - len(unused),
        unused=unused,
    )


def _weights(headwords: Sequence[Headword]) -> Counter[str]:
    """How much the entries say in each language."""
    weights: Counter[str] = Counter()
    for entry in headwords:
        for sense in entry.senses:
            weights.update(dict.fromkeys(sense.definitions, 1) | dict.fromkeys(sense.glosses, _GLOSS_WEIGHT))
    return weights


def _glossed_senses(entry: Headword, language: str) -> list[tuple[Sense, str]]:
    """Each gloss with its sense. Only an entry that would else give nothing is glossed by a long definition."""
    found = [(sense, gloss) for sense in entry.senses for gloss in sense.glosses_in(language)]
    return found or [(sense, wording.long_gloss(sense.definition_in(language))) for sense in entry.senses]


def _morphemes(entry: Headword, language: str) -> Iterator[Morpheme]:
    citation = headword(entry_morpheme(nfc(entry.form), entry.type, "")) if entry.form and entry.is_cited else ""
    for sense, gloss in _glossed_senses(entry, language):
        others = {tag: leipzig.bare(texts[0]) for tag, texts in sense.glosses.items() if not _serves(tag, language)}
        for form, morph_type in dict.fromkeys([(entry.form, entry.type), *entry.allomorphs]):
            morpheme = entry_morpheme(nfc(form), morph_type or entry.type, gloss)
            if not morpheme.form or not morpheme.gloss:
                continue
            morpheme.citation = citation
            morpheme.homograph = entry.homograph
            morpheme.category = sense.category
            morpheme.other_glosses = others
            yield morpheme
            for spelling in entry.spellings if form == entry.form else ():
                lines = {own.name: getattr(morpheme, own.name) for own in fields(morpheme)}
                yield Respelled(**lines, spelled=leipzig.unmark(nfc(spelling))[1])
