"""Entries as any dictionary has them, and the morphemes that they list."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields

from igtassist.converters.flex.items import MORPH_TYPES
from igtassist.igt import language_tags, leipzig
from igtassist.igt.model import Lexicon, Morpheme, Respelled
from igtassist.igt.spelling import nfc

_LONGEST_DEFINITION = 3  # words; a longer one is no gloss


@dataclass
class Sense:
    glosses: dict[str, list[str]] = field(default_factory=dict)  # by language
    definitions: dict[str, str] = field(default_factory=dict)
    category: str = ""

    def add_gloss(self, language: str, text: str) -> None:
        if text := " ".join(text.split()):
            self.glosses.setdefault(language, []).append(nfc(text))

    def in_language(self, language: str) -> list[str]:
        """Its glosses or, failing those, a definition that is short enough to be one."""
        own = sorted(
            (tag for tag in {**self.glosses, **self.definitions} if _serves(tag, language)), key=language.__ne__
        )
        glosses = next(filter(None, map(self.glosses.get, own)), [])
        definition = re.split(r"[;,(\[]", next(filter(None, map(self.definitions.get, own)), ""))[0]
        words = nfc(definition).strip(" .").removeprefix("to ").removeprefix("a ").split()
        return glosses or ([" ".join(words)] if 0 < len(words) <= _LONGEST_DEFINITION else [])


@dataclass
class Headword:
    form: str
    type: str = ""
    homograph: str = ""
    senses: list[Sense] = field(default_factory=list)
    allomorphs: list[tuple[str, str]] = field(default_factory=list)  # each with its morph type
    spellings: list[str] = field(default_factory=list)  # in words; the morph line has the headword for these
    is_cited: bool = True  # a row of a plain word list is no entry that a text could name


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


def lexicon_of(headwords: Sequence[Headword], language: str, gloss_language: str) -> Lexicon:
    """The main glosses are in `gloss_language` or, if that is not given, in the commonest one."""
    senses = [sense for entry in headwords for sense in entry.senses]
    used = Counter(tag for sense in senses for tag in sense.glosses) or Counter(
        t for s in senses for t in s.definitions
    )
    main = gloss_language or next((tag for tag, _ in used.most_common()), "")
    morphemes = (morpheme for entry in headwords for morpheme in _morphemes(entry, main))
    entries = {
        (m.marked, m.gloss, m.citation, m.homograph, m.category, getattr(m, "spelled", "")): m for m in morphemes
    }
    return Lexicon(list(entries.values()), language, main if used.keys() - {""} else "")


def _morphemes(entry: Headword, language: str) -> Iterable[Morpheme]:
    citation = headword(entry_morpheme(nfc(entry.form), entry.type, "")) if entry.form and entry.is_cited else ""
    for sense in entry.senses:
        others = {tag: leipzig.bare(texts[0]) for tag, texts in sense.glosses.items() if not _serves(tag, language)}
        for gloss in dict.fromkeys(sense.in_language(language)):
            for form, morph_type in dict.fromkeys([(entry.form, entry.type), *entry.allomorphs]):
                morpheme = entry_morpheme(nfc(form), morph_type or entry.type, gloss)
                morpheme.citation, morpheme.homograph, morpheme.category = citation, entry.homograph, sense.category
                morpheme.other_glosses = others
                if morpheme.form and morpheme.gloss:
                    yield morpheme
                    lines = {own.name: getattr(morpheme, own.name) for own in fields(morpheme)}
                    spellings = entry.spellings if form == entry.form else ()
                    yield from (Respelled(**lines, spelled=leipzig.unmark(nfc(each))[1]) for each in spellings)
