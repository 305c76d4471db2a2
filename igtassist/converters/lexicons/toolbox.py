"""Toolbox dictionaries, and those that FLEx exports as SFM."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from igtassist.converters.document import ReadOptions
from igtassist.converters.encoding import decode
from igtassist.converters.lexicons import markers
from igtassist.converters.lexicons.entries import Headword, ReadLexicon, Sense, lexicon_of
from igtassist.converters.lexicons.markers import EXAMPLES, MEANINGS, Holds
from igtassist.converters.lexicons.wording import listed_forms, listed_glosses
from igtassist.converters.sfm.fields import Field, read_fields
from igtassist.errors import FormatError, TextAsDictionaryError
from igtassist.igt import leipzig
from igtassist.igt.spelling import fold

_FORMATTING = re.compile(r"\|\w+\{|\}|\|[a-z]\b|\bf[vsnrbi]:")
_RECORDING = re.compile(r"\.(wav|mp3|ogg|m4a)$", re.IGNORECASE)  # FLEx keeps these in a writing system
_MORPH = re.compile(r"[^\s=-]+")
_MOSTLY = 0.75  # the share of a marker's fields that must start an entry anew, if it is to be a subentry's
_LONGEST_SUBENTRY = 4  # words
_SHOWN_ROLES = {
    Holds.SUBENTRY: "subentry",
    Holds.GLOSS: "gloss",
    Holds.DEFINITION: "definition",
    Holds.CATEGORY: "category",
}


class _Pointer(NamedTuple):
    """A form that is no entry of its own, with the entry that it names."""

    variant: Headword
    target: str
    is_underlying: bool


def read_toolbox_dictionary(data: bytes, options: ReadOptions) -> list[ReadLexicon]:
    fields = read_fields(decode(data, options.encoding)[0])
    head = markers.headword_marker(fields)
    records = markers.records(fields, head)
    if not records:
        raise FormatError("none of its markers holds headwords.", "Start each entry with \\lx.")
    if not markers.has_headwords(records) or markers.is_interlinear(records):
        raise TextAsDictionaryError
    kinds = _kinds(records)
    if not MEANINGS & set(kinds.values()):
        raise FormatError("none of its markers is known to hold glosses or definitions.", "Mark the glosses with \\ge.")
    reader = _Reader(kinds)
    for record in records:
        reader.read(record)
    _follow(reader.pointers, reader.entries)
    lexicon = lexicon_of(reader.entries, "", options.gloss_language)
    lexicon.roles["headword"] = ["\\" + records[0][0].typed_marker]
    typed = {field.marker: field.typed_marker for field in fields}
    for marker, kind in kinds.items():
        if kind in _SHOWN_ROLES:
            lexicon.roles.setdefault(_SHOWN_ROLES[kind], []).append("\\" + typed[marker])
    return [lexicon]


def _kinds(records: Sequence[list[Field]]) -> dict[str, Holds]:
    """What each marker holds in this file, the commonest first."""
    counts = Counter(field.marker for record in records for field in record[1:] if field.value.strip())
    kinds = {marker: markers.holds(marker) for marker, _ in counts.most_common()}
    if not MEANINGS & set(kinds.values()):
        kinds |= {marker: Holds.GLOSS for marker, kind in kinds.items() if kind is Holds.PERHAPS_GLOSS}
    # FLEx repeats the category in each language.
    categories = [marker for marker, kind in kinds.items() if kind is Holds.CATEGORY]
    kinds |= dict.fromkeys(categories[1:], Holds.OTHER)
    for marker, count in _restarts(records, kinds).items():
        if count >= _MOSTLY * counts[marker]:
            kinds[marker] = Holds.SUBENTRY
    return kinds


def _restarts(records: Sequence[list[Field]], kinds: dict[str, Holds]) -> Counter[str]:
    """How often each unknown marker holds a form, after which a category or a meaning is given all over again."""
    described = {Holds.CATEGORY, *MEANINGS}
    found: Counter[str] = Counter()
    for record in records:
        filled = [field for field in record[1:] if field.value.strip()]
        telling = [field for field in filled if kinds[field.marker] is not Holds.OTHER]
        seen: set[str] = set()
        for field, following in pairwise(telling):
            kind = kinds[field.marker]
            if kind in described:
                seen.add(field.marker)
            elif kind in (Holds.SENSE_NUMBER, Holds.SUBENTRY):
                seen.clear()
            elif kind is Holds.UNKNOWN and following.marker in seen and _could_be_a_form(field.value):
                found[field.marker] += 1
    return found


def _could_be_a_form(value: str) -> bool:
    return len(value.split()) <= _LONGEST_SUBENTRY and value.strip()[:1].isalpha()


class _Reader:
    """Gathers the entries of records. The glosses under an example or a breakdown are no senses."""

    def __init__(self, kinds: dict[str, Holds]) -> None:
        self.entries: list[Headword] = []
        self.pointers: list[_Pointer] = []
        self._kinds = kinds
        self._start(Headword(""))

    def read(self, record: list[Field]) -> None:
        main = Headword("")
        main.add_forms(_cleaned(record[0].value))
        self._start(main)
        subentries = []
        for field in record[1:]:
            value = _cleaned(field.value)
            if not value:
                continue
            if self._kinds[field.marker] is Holds.SUBENTRY:
                subentries.append(Headword(""))
                subentries[-1].add_forms(value)
                self._start(subentries[-1])
            else:
                self._add(field, value)
        # A subentry with no meaning only refers to an entry elsewhere.
        self.entries += [main, *(entry for entry in subentries if entry.has_meaning or entry.parts)]

    def _start(self, entry: Headword) -> None:
        entry.senses.append(Sense())
        self._entry = entry
        self._is_complex = False
        self._end_example()

    def _end_example(self) -> None:
        self._above = ""  # the example or the morphemes that a line of glosses could stand under
        self._in_example = False
        self._in_bundle = False  # the example has a line of morphemes
        self._lines: set[str] = set()  # the markers that have stood under it

    def _add(self, field: Field, value: str) -> None:
        kind = self._kinds[field.marker]
        if kind in EXAMPLES:
            self._end_example()
            self._above = value
            self._in_example = True
        elif kind is Holds.MORPHS:
            self._above = value
            self._in_bundle = self._in_example
            self._lines = set()
        elif kind is Holds.TRANSLATION:
            self._above = ""
            self._in_bundle = False
        elif kind in (Holds.GLOSS, Holds.CATEGORY) and self._stands_under(field.marker, value):
            if kind is Holds.GLOSS and not self._in_example:
                self._add_parts(markers.language_of(field.typed_marker), value)
            self._lines.add(field.marker)
        elif kind in (Holds.SENSE_NUMBER, Holds.CATEGORY, *MEANINGS):
            self._end_example()
            self._add_to_sense(kind, field.typed_marker, value)
        else:
            self._add_to_entry(kind, value)

    def _stands_under(self, marker: str, value: str) -> bool:
        if marker in self._lines:
            return False
        if self._in_bundle:
            return True
        morphs = _MORPH.findall(self._above)
        glosses = _MORPH.findall(value)
        if len(morphs) < 2 or len(morphs) != len(glosses):
            return False
        # Two words under two morphemes may be chance, unless they have the marks or a label too.
        has_marks = "-" in value or "=" in value
        return self._in_example or has_marks or any(map(leipzig.is_label, glosses))

    def _add_parts(self, language: str, glosses: str) -> None:
        forms = self._above.split()
        morphemes = leipzig.pair(self._above, "-".join(_MORPH.findall(glosses))) if len(forms) == 1 else None
        if morphemes:
            forms = [morpheme.marked for morpheme in morphemes]
        labels = _MORPH.findall(glosses)
        if len(forms) == len(labels):
            for form, label in zip(forms, labels, strict=True):
                self._entry.parts.append(Headword(form, senses=[Sense({language: [label]})], is_cited=False))

    def _add_to_sense(self, kind: Holds, typed_marker: str, value: str) -> None:
        sense = self._entry.senses[-1]
        starts_another = kind is Holds.SENSE_NUMBER or (kind is Holds.CATEGORY and bool(sense.category))
        if sense.has_meaning and starts_another:
            sense = Sense(category=sense.category)
            self._entry.senses.append(sense)
        if kind is Holds.CATEGORY:
            sense.category = value
        elif kind is Holds.DEFINITION:
            sense.add_definition(markers.language_of(typed_marker), value)
        elif kind is Holds.GLOSS:
            for gloss in listed_glosses(value):
                sense.add_gloss(markers.language_of(typed_marker), gloss)

    def _add_to_entry(self, kind: Holds, value: str) -> None:
        entry = self._entry
        if kind is Holds.HOMOGRAPH:
            entry.homograph = value
        elif kind is Holds.HEADWORD and not _RECORDING.search(value):
            # FLEx gives the form again in each writing system, without the marks of an affix.
            lead, _, trail = leipzig.unmark(entry.form)
            for form in listed_forms(value):
                entry.add_forms(lead + leipzig.unmark(form)[1] + trail if entry.form else form)
        elif kind is Holds.VARIANT or (kind is Holds.CITATION and not entry.form):
            entry.add_forms(value)
        elif kind is Holds.SPELLING:
            entry.spellings += listed_forms(value)
        elif kind is Holds.UNDERLYING:
            # It belongs to the alternate form above it, which is then no plain spelling of this entry.
            variant = Headword(entry.spellings.pop()) if entry.spellings else entry
            self.pointers.append(_Pointer(variant, value, is_underlying=True))
        elif kind is Holds.COMPLEX_FORM:
            self._is_complex = True  # so the entries that it names are its parts
        elif kind is Holds.MAIN_ENTRY and not self._is_complex:
            self.pointers.append(_Pointer(entry, value, is_underlying=False))


def _cleaned(value: str) -> str:
    return " ".join(_FORMATTING.sub("", value).split())


def _follow(pointers: list[_Pointer], entries: list[Headword]) -> None:
    """A variant or an irregular form belongs to the entry that it names. One made of several morphemes is a word."""
    by_form: dict[str, list[Headword]] = {}
    for entry in entries:
        by_form.setdefault(fold(entry.form), []).append(entry)
    for variant, target, is_underlying in pointers:
        name = target.rstrip("0123456789 ")
        homograph = target[len(name) :].strip()
        if variant.has_meaning or (is_underlying and len(_MORPH.findall(name)) > 1):
            continue
        for main in by_form.get(fold(name), ()):
            if main is variant or homograph not in ("", main.homograph):
                continue
            if is_underlying:
                main.spellings.append(variant.form)
            else:
                main.allomorphs.append((variant.form, ""))
