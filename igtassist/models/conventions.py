"""How this project writes each morpheme and word: spelling, marks, and what stands on the further lines."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from igtassist.igt import leipzig, slots
from igtassist.igt.labels import Labels
from igtassist.igt.model import AFFIX, Analysis, Line, Morpheme, Respelled, Status, Word
from igtassist.igt.sampling import sample
from igtassist.igt.slots import Slot
from igtassist.igt.spelling import fold, nfc, peel, word_key
from igtassist.models.capitals import Capitals
from igtassist.models.count_table import CountTable
from igtassist.models.examples import LexiconEntry, Parse, ParsePart, gloss_line, parse_of

_USUAL = 0.4  # a line that so many of the glossed words have is one that the project keeps
_ANY_WORD = ("", "", "")  # the key under which the words that have each line are counted


class _Variant(NamedTuple):
    form: str
    lead: str
    trail: str
    typed_gloss: str
    inside: int  # -1 unless it is an infix in angle brackets
    details: tuple[tuple[str, str], ...]

    @property
    def citation(self) -> str:
        return dict(self.details).get(Line.CITATION, "")


def _key(morpheme: Morpheme) -> tuple[str, str]:
    return fold(morpheme.form), nfc(morpheme.gloss)


def _variant(m: Morpheme) -> _Variant:
    details = tuple(item for item in m.details.items() if item[0] not in m.detail_status)
    typed_gloss = m.marked_gloss if m.typed_gloss else ""
    return _Variant(m.form, m.lead, m.trail, typed_gloss, -1 if m.inside is None else m.inside, details)


def entry_of(morpheme: Morpheme) -> LexiconEntry:
    spelled = fold(morpheme.spelled) if isinstance(morpheme, Respelled) else ""
    return LexiconEntry(*_key(morpheme), morpheme.lead, morpheme.trail, morpheme.category, spelled)


def _lines_of(word: Word) -> set[str]:
    return {slot.line for slot in slots.values(word)}


def _usual(counts: Mapping[str, int]) -> set[str]:
    most = max(counts.values(), default=0)
    return {line for line, count in counts.items() if count >= _USUAL * most}


def usual_lines(glossed: list[Word]) -> set[str]:
    """The lines that these words keep."""
    return _usual(Counter(line for word in sample(glossed, 2000) for line in _lines_of(word)))


class Conventions:
    def __init__(self) -> None:
        self.labels = Labels()  # not stored: a model finds them in its examples
        self._variants: CountTable[tuple[str, str], _Variant] = CountTable()
        # The lines of whole words, by line, word and glosses. With less known of the word, the last two are cut down.
        self._words: CountTable[tuple[str, str, str], str] = CountTable()
        self._capitals = Capitals()
        self._commonest: dict[tuple[str, str, str, str], Morpheme | None] = {}

    def copy(self) -> "Conventions":
        twin = Conventions()
        twin.labels = self.labels
        twin._variants, twin._words = self._variants.copy(), self._words.copy()
        twin._capitals.counts = self._capitals.counts.copy()
        return twin

    def add_entries(self, entries: Iterable[Morpheme]) -> None:
        self._commonest.clear()
        for entry in entries:
            self._variants.add(_key(entry), _variant(entry))

    def add_words(self, words: Iterable[Word], step: int = 1) -> None:
        self._commonest.clear()
        for word in (word for word in words if word.glossed):
            self._capitals.add(word, step)
            own = {line: value for line, value in word.details.items() if line not in word.detail_status}
            own |= {Line.WORD_GLOSS.value: word.gloss} if word.has_word_gloss else {}
            lines = set(own)
            for morpheme in word.morphemes:
                self._variants.add(_key(morpheme), variant := _variant(morpheme), step)
                lines.update((Line.GLOSS.value, *(line for line, _ in variant.details)))
            for line in lines:
                self._words.add(_ANY_WORD, line, step)
            parse = parse_of(word.morphemes) if own and word.morphemes else (ParsePart("", nfc(word.gloss)),)
            for line, value in own.items():
                for key in _word_keys(line, word.form, parse):
                    self._words.add(key, peel(value)[1] if line == Line.CORRECTED else value, step)

    def usual_lines(self) -> set[str]:
        return _usual(self._words.row(_ANY_WORD))

    def further_languages(self) -> list[str]:
        """Those of the further gloss lines that the project keeps."""
        lines = (line.partition(":") for line in self.usual_lines())
        return sorted(tag for line, _, tag in lines if line == Line.GLOSS and tag)

    def complete(self, analysis: Analysis, form: str, parse: Parse, *, made_up: bool = True) -> None:
        """Give an analysis the lines of the whole word that the corpus pairs with it.

        With `made_up`, a project that glosses most words as a whole gets such a gloss for a new word too.
        """
        word, counts = analysis.as_word(form), self._words.row(_ANY_WORD)
        for line in counts:
            if line.startswith("word-") and (analysis.morphemes or line != Line.WORD_GLOSS):
                known = (found[0] for key in _word_keys(line, form, parse) if (found := self._words.commonest(key)))
                slots.put(word, Slot(line), next(known, ""))
        if made_up and not word.gloss and 2 * counts.get(Line.WORD_GLOSS, 0) > counts.get(Line.GLOSS, 0):
            lexical = (part.gloss for part in parse if not self.labels.is_label(part.gloss))
            word.gloss = " ".join(lexical) or gloss_line(parse)
        if Line.CORRECTED in counts:
            word.corrected = self._corrected(form, parse)
        analysis.gloss, analysis.category = word.gloss, word.category
        analysis.corrected, analysis.other_glosses = word.corrected, word.other_glosses

    def _corrected(self, form: str, parse: Parse) -> str:
        """The corpus's spelling of the word, with this token's punctuation and capital. A new word stays as it is."""
        before, letters, after = peel(form)
        known = (found[0] for key in _word_keys(Line.CORRECTED, form, parse) if (found := self._words.commonest(key)))
        spelled = next(known, letters)
        if fold(spelled) == fold(letters) or not spelled:
            return form
        return before + (spelled[0].upper() if letters[:1].isupper() else spelled[0]) + spelled[1:] + after

    def morphemes(self, text: str, parse: Parse, *, may_open: bool) -> list[Morpheme]:
        """An analysis of the word `text`, written the project's way. `may_open`: a sentence can start with it."""
        morphemes, are_known = [], []
        for index, part in enumerate(parse):
            following = parse[index + 1].lead if index + 1 < len(parse) else part.trail
            known = self.known(part.form, part.gloss, part.lead, following)
            morphemes.append(known or Morpheme(part.form, part.gloss))
            are_known.append(known is not None)
        self._capitals.respell(text, morphemes, are_known, may_open=may_open)
        morphemes[0].lead, morphemes[0].inside = parse[0].lead, None
        if morphemes[-1].inside is None:
            morphemes[-1].trail = parse[-1].trail
        for left, right, part in zip(morphemes, morphemes[1:], parse[1:], strict=False):
            if right.inside is None and self._is_infixed_here(right, left, text):
                right.lead, right.trail, right.inside = AFFIX, AFFIX, 0
            if right.inside is not None:
                right.inside = _place_of_infix(right, left, text)
            elif leipzig.joint(left, right) != part.lead:
                left.trail, right.lead = (part.lead, "") if left.trail else ("", part.lead)
        return morphemes

    def _is_infixed_here(self, affix: Morpheme, host: Morpheme, text: str) -> bool:
        """Whether an affix that is usually a suffix, and sometimes an infix, stands inside its host in this word."""
        if all(variant.inside < 0 for variant in self._variants.row(_key(affix))):
            return False
        return any(fold(host.form[:at] + affix.form + host.form[at:]) in fold(text) for at in range(1, len(host.form)))

    def known(self, form: str, gloss: str, lead: str = AFFIX, trail: str = AFFIX) -> Morpheme | None:
        """The morpheme as the corpus or the lexicon has it, for choice with marks that fit between these."""
        key = (form, gloss, lead, trail)
        if key not in self._commonest:
            self._commonest[key] = self._commonest_variant(*key)
        found = self._commonest[key]
        return found and found.twin()

    def _commonest_variant(self, form: str, gloss: str, lead: str, trail: str) -> Morpheme | None:
        row = self._variants.row((fold(form), nfc(gloss)))
        if not row:
            return None
        fitting = {v: count for v, count in row.items() if v.lead in ("", lead) and v.trail in ("", trail)} or row
        best = max(fitting, key=lambda v: (bool(v.citation), row[v], v))
        inside = None if best.inside < 0 else best.inside
        morpheme = Morpheme(
            best.form, gloss, best.lead, best.trail, Status.HUMAN, typed_gloss=best.typed_gloss, inside=inside
        )
        # A citation form names an entry, and the other lines must be that entry's.
        is_affix = bool(best.lead or best.trail)
        alike = [
            v
            for v in row
            if v.citation in ("", best.citation) and (not best.citation or bool(v.lead or v.trail) == is_affix)
        ]
        votes: dict[str, Counter[str]] = {}
        for variant in alike:
            for line, value in variant.details:
                votes.setdefault(line, Counter())[value] += row[variant]
        for line, own in votes.items():
            morpheme.set_detail(line, own.most_common(1)[0][0])
        return morpheme

    def linked(self, morpheme: Morpheme) -> Morpheme:
        """A copy that names its lexicon entry, if one is known."""
        entry = None if morpheme.citation else self.known(morpheme.form, morpheme.gloss, morpheme.lead, morpheme.trail)
        if entry and entry.citation:
            category = morpheme.category or entry.category
            return replace(
                morpheme, citation=entry.citation, homograph=entry.homograph, category=category, type=entry.type
            )
        return morpheme.twin()

    def completions(self) -> list[tuple[str, str, int]]:
        """Each morpheme's form, its gloss and how often it is used, the commonest first."""
        rows = self._variants.rows.items()
        found = ((max(row, key=row.__getitem__).form, key[1], sum(row.values())) for key, row in rows)
        return sorted(found, key=lambda row: -row[2])

    def to_json(self) -> dict[str, Any]:
        tables: dict[str, CountTable[Any, Any]] = {
            "morphemes": self._variants,
            "words": self._words,
            "capitals": self._capitals.counts,
        }
        return {
            name: [[key, *item] for key, row in table.rows.items() for item in row.items()]
            for name, table in tables.items()
        }

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Conventions":
        conventions = cls()
        for (form, gloss), (*spelling, details), count in data["morphemes"]:
            conventions._variants.add((form, gloss), _Variant._make([*spelling, tuple(map(tuple, details))]), count)
        for (line, form, glosses), value, count in data["words"]:
            conventions._words.add((line, form, glosses), value, count)
        for (place, letter), agree, count in data.get("capitals", ()):  # which earlier releases did not count
            conventions._capitals.counts.add((place, letter), agree, count)
        return conventions


def _word_keys(line: str, form: str, parse: Parse) -> list[tuple[str, str, str]]:
    """What a word's line is looked up by, from the most exact key to the least."""
    word, glosses = word_key(form), gloss_line(parse)
    if line == Line.CORRECTED:
        return [(line, word, glosses), (line, word, "")]
    keys = [(line, word, glosses), (line, "", glosses)]
    if line == Line.WORD_CATEGORY:
        stem = max(parse, key=lambda part: leipzig.stem_rank(part.form, part.gloss))
        keys.append((line, "-", stem.gloss))
    return keys


def _place_of_infix(infix: Morpheme, host: Morpheme, text: str) -> int:
    """Where the word has it or, if the word does not show that, where it usually stands."""
    places = range(len(host.form))
    spelled = (at for at in places if fold(host.form[:at] + infix.form + host.form[at:]) in fold(text))
    return next(spelled, min(infix.inside or 0, len(host.form)))
