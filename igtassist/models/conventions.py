"""How this project writes each morpheme: its spelling, its marks, and what FLEx knows about it."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple

from igtassist.igt import leipzig
from igtassist.igt.model import AFFIX, Morpheme, Status, Word
from igtassist.igt.spelling import fold, nfc, peel
from igtassist.models.examples import Parse, Part, gloss_line, parse_of
from igtassist.models.table import Table


class _Variant(NamedTuple):
    form: str
    lead: str
    trail: str
    citation: str
    homograph: str
    category: str
    type: str
    typed_gloss: str


def _key(morpheme: Morpheme) -> tuple[str, str]:
    return fold(morpheme.form), nfc(morpheme.gloss)


def _variant(m: Morpheme) -> _Variant:
    return _Variant(m.form, m.lead, m.trail, m.citation, m.homograph, m.category, m.type, m.typed_gloss)


def entry_part(entry: Morpheme) -> Part:
    return Part(*_key(entry), entry.lead, entry.trail)


class Conventions:
    def __init__(self) -> None:
        self._variants: Table[tuple[str, str], _Variant] = Table()
        # Glosses of whole words: by word and morpheme glosses, by those glosses alone, and by one of them.
        self._word_glosses: Table[tuple[str, str], str] = Table()

    def add_entries(self, entries: Iterable[Morpheme]) -> None:
        for entry in entries:
            self._variants.add(_key(entry), _variant(entry))

    def add_words(self, words: Iterable[Word], step: int = 1) -> None:
        for word in words:
            if word.analysed:
                for morpheme in word.morphemes:
                    self._variants.add(_key(morpheme), _variant(morpheme), step)
                self._word_glosses.add(("", ""), "yes" if word.has_word_gloss else "no", step)
                if word.has_word_gloss:
                    for key in self._word_keys(word.form, parse_of(word.morphemes)):
                        self._word_glosses.add(key, word.gloss, step)

    @staticmethod
    def _word_keys(form: str, parse: Parse) -> list[tuple[str, str]]:
        return [(fold(peel(form)[1]), gloss_line(parse)), ("", gloss_line(parse))]

    def word_gloss(self, form: str, parse: Parse) -> str:
        """A gloss of the whole word, in a project that has both kinds. Otherwise ""."""
        for key in self._word_keys(form, parse):
            if found := self._word_glosses.commonest(key):
                return found[0]
        habit = self._word_glosses.row(("", ""))
        if habit.get("yes", 0) <= habit.get("no", 0):
            return ""
        return " ".join(part.gloss for part in parse if not leipzig.is_label(part.gloss)) or gloss_line(parse)

    def morphemes(self, text: str, parse: Parse) -> list[Morpheme]:
        """An analysis of the word `text`, written the project's way."""
        morphemes = []
        for index, part in enumerate(parse):
            following = parse[index + 1].lead if index + 1 < len(parse) else part.trail
            morphemes.append(
                self.known(part.form, part.gloss, part.lead, following) or Morpheme(_as_written(part, text), part.gloss)
            )
        morphemes[0].lead, morphemes[-1].trail = parse[0].lead, parse[-1].trail
        for left, right, part in zip(morphemes, morphemes[1:], parse[1:], strict=False):
            if leipzig.joint(left, right) != part.lead:
                left.trail, right.lead = (part.lead, "") if left.trail else ("", part.lead)
        return morphemes

    def known(self, form: str, gloss: str, lead: str = AFFIX, trail: str = AFFIX) -> Morpheme | None:
        """The morpheme as the corpus or the lexicon has it, for choice with marks that fit between these."""
        row = self._variants.row((fold(form), nfc(gloss)))
        if not row:
            return None
        v = max(row, key=lambda v: (v.lead in ("", lead) and v.trail in ("", trail), bool(v.citation), row[v], v))
        return Morpheme(v.form, gloss, v.lead, v.trail, Status.HUMAN, *v[3:])

    def linked(self, morpheme: Morpheme) -> Morpheme:
        """A copy that names its lexicon entry, if one is known."""
        entry = None if morpheme.citation else self.known(morpheme.form, morpheme.gloss, morpheme.lead, morpheme.trail)
        if entry and entry.citation:
            return replace(
                morpheme,
                citation=entry.citation,
                homograph=entry.homograph,
                category=morpheme.category or entry.category,
                type=entry.type,
            )
        return replace(morpheme)

    def completions(self) -> list[tuple[str, str, int]]:
        """Each morpheme's form, its gloss and how often it is used, the commonest first."""
        rows = self._variants.rows.items()
        return sorted(
            ((max(row, key=row.__getitem__).form, key[1], sum(row.values())) for key, row in rows),
            key=lambda row: -row[2],
        )

    def to_json(self) -> dict[str, Any]:
        tables: dict[str, Table[Any, Any]] = {"morphemes": self._variants, "word_glosses": self._word_glosses}
        return {
            name: [[key, *item] for key, row in table.rows.items() for item in row.items()]
            for name, table in tables.items()
        }

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Conventions":
        conventions = cls()
        for (form, gloss), variant, count in data["morphemes"]:
            conventions._variants.add((form, gloss), _Variant(*variant), count)
        for (form, line), gloss, count in data["word_glosses"]:
            conventions._word_glosses.add((form, line), gloss, count)
        return conventions


def _as_written(part: Part, text: str) -> str:
    """A new form with the word's own apostrophes and, if it is a name, its capital."""
    start = fold(text).find(part.form)
    if start < 0 or len(fold(text)) != len(text):
        return part.form
    written = text[start : start + len(part.form)]
    return written if part.gloss.istitle() else written.lower()
