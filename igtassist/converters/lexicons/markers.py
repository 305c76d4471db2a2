"""The markers of a Toolbox dictionary, and telling such a dictionary from a text."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from enum import Enum, auto
from functools import lru_cache
from itertools import takewhile
from statistics import median

from igtassist.converters.lexicons.wording import listed_forms
from igtassist.converters.patching import record as our_record
from igtassist.converters.roles import names
from igtassist.converters.roles.names import Role
from igtassist.converters.sfm.fields import REVIEW, Field, read_fields
from igtassist.igt import language_tags, leipzig


class Holds(Enum):
    """What a marker holds, going by its name."""

    HEADWORD = auto()
    SUBENTRY = auto()
    HOMOGRAPH = auto()
    CITATION = auto()
    SPELLING = auto()
    UNDERLYING = auto()
    VARIANT = auto()
    MAIN_ENTRY = auto()
    COMPLEX_FORM = auto()
    SENSE_NUMBER = auto()
    CATEGORY = auto()
    GLOSS = auto()
    PERHAPS_GLOSS = auto()  # such as `english`: it is one if the file has no plainer marker for that
    DEFINITION = auto()
    EXAMPLE = auto()
    SENTENCE = auto()
    MORPHS = auto()
    TRANSLATION = auto()
    BOOKKEEPING = auto()
    OTHER = auto()  # something that MDF defines, and glossing has no use for
    UNKNOWN = auto()


# Those of the Multi-Dictionary Formatter (MDF) and of FLEx's export, and what projects commonly use in their place.
_NAMES = {
    Holds.HEADWORD: "lx lex lexeme lem lemma hw head headword ent entry",
    Holds.SUBENTRY: "se sse sub subentry",
    Holds.HOMOGRAPH: "hm hn hom",
    Holds.CITATION: "lc",
    Holds.SPELLING: "a",
    Holds.UNDERLYING: "u",
    Holds.VARIANT: "va var variant alt allo",
    Holds.MAIN_ENTRY: "mn",
    Holds.COMPLEX_FORM: "ct",
    Holds.SENSE_NUMBER: "sn",
    Holds.CATEGORY: "ps p pos cat",
    Holds.GLOSS: "g gl gls glo gloss ge gn gr gf gs gp",
    Holds.DEFINITION: "d df def defn definition de dn dr",
    Holds.EXAMPLE: "xv ex exm example",
    Holds.MORPHS: "mb m mr",
    Holds.TRANSLATION: "x xe xn xr ft f l fe fn fr fte ftn tf",
    Holds.BOOKKEEPING: "id ref dt",
    Holds.OTHER: "an bb bw ce cf cn cr dv ec ee eg en er es et ev gv is le lf ln lr lt lv na nd ng np nq ns nt oe on "
    "or ov pc pd pde pdl pdn pdr pdv ph pl pn rd re rf rn rr sc sd sem see sg so st sy tb th ue un ur uv ve vet vn vr "
    "vt we wn wr",
}
_HOLDS = {name: holds for holds, listed in _NAMES.items() for name in listed.split()}
_BY_ROLE = {
    Role.TEXT: Holds.SENTENCE,
    Role.MORPH: Holds.MORPHS,
    Role.GLOSS: Holds.PERHAPS_GLOSS,
    Role.TRANSLATION: Holds.PERHAPS_GLOSS,
    Role.ID: Holds.BOOKKEEPING,
    Role.NOTE: Holds.OTHER,
    Role.NONE: Holds.OTHER,
}
_OWN_SUBENTRY = re.compile(r"se[a-z]?\d?")
# MDF knows English, the national language and the regional one. Projects add markers by a language's first letter.
_LANGUAGES = {"ge": "en", "gn": "und-x-gn", "gr": "und-x-gr", "gf": "fr", "gs": "es", "gp": "pt"}
_LANGUAGES |= {"de": "en", "dn": "und-x-gn", "dr": "und-x-gr"}
_DICTIONARY_TYPE = re.compile(r"mdf|dic|lex", re.IGNORECASE)  # in the name of Toolbox's database type

MEANINGS = {Holds.GLOSS, Holds.DEFINITION}
EXAMPLES = {Holds.EXAMPLE, Holds.SENTENCE}
_ONLY_IN_ENTRIES = {Holds.DEFINITION, Holds.SENSE_NUMBER, Holds.SUBENTRY, Holds.EXAMPLE}
_RARE = 5  # a marker that is this many times rarer than the glosses belongs to a header, and starts no records
_NUMBER = re.compile(r"\d{3}|^\s*\d|[._-]\d")  # as in `story.12`, and unlike a tone in `ma55`
_LONGEST_HEADWORD = 3  # words, in most entries


@lru_cache(maxsize=1024)
def holds(marker: str) -> Holds:
    """FLEx puts a field's language after its marker, as in `g_en`."""
    name = marker.partition("_")[0]
    if name in _HOLDS:
        return _HOLDS[name]
    if _OWN_SUBENTRY.fullmatch(name):
        return Holds.SUBENTRY
    role = names.suggested_role(name) if name else Role.ID
    return _BY_ROLE.get(role, Holds.UNKNOWN) if role else Holds.UNKNOWN


def language_of(typed_marker: str) -> str:
    """The language of a gloss or a definition. Older FLEx abbreviates its name, as in `g_Eng`, and gives no code."""
    name, _, suffix = typed_marker.partition("_")
    if not suffix:
        return _LANGUAGES.get(name.lower()) or language_tags.named_in([name])
    code = suffix.partition("-")[0]
    if code.islower() and len(code) in (2, 3):
        return suffix
    return language_tags.named_in([suffix]) or f"und-x-{suffix.lower()}"


def headword_marker(fields: Sequence[Field]) -> str:
    """The first marker that could hold the records' forms, passing over a header and the records' numbers."""
    counts = Counter(field.marker for field in fields if field.value.strip())
    numbers = Counter(field.marker for field in fields if _NUMBER.search(field.value))
    spaced = Counter(field.marker for field in fields if field.after_blank_line)
    headwords = _most(counts, {Holds.HEADWORD})
    meanings = _most(counts, MEANINGS)
    is_translated = _most(counts, {Holds.TRANSLATION}) > 0 and _most(counts, {Holds.EXAMPLE}) == 0
    may_be_forms = {Holds.SENTENCE, Holds.MORPHS}
    # In a text, a line of any name may stand above the lexemes.
    if not headwords or is_translated or "ref" in counts:
        may_be_forms.add(Holds.UNKNOWN)
    for marker, count in counts.items():
        kind = holds(marker)
        if kind is Holds.HEADWORD and _RARE * count > headwords:
            return marker
        # A project may start its records with a marker to which MDF gives another use.
        is_reused = kind in (Holds.OTHER, Holds.CITATION) and not headwords and 2 * spaced[marker] > count > 1
        is_common = 2 * count > headwords and _RARE * count > meanings
        if (kind in may_be_forms or is_reused) and is_common and 2 * numbers[marker] <= count:
            return marker
    return ""


def _most(counts: Counter[str], kinds: set[Holds]) -> int:
    """How often the commonest marker of some kinds occurs."""
    return max((count for marker, count in counts.items() if holds(marker) in kinds), default=0)


def records(fields: Sequence[Field], head: str) -> list[list[Field]]:
    """The fields of each entry, with its headword first. Those before the first entry are the file's header."""
    opener = _opener(fields, head)
    found: list[list[Field]] = []
    for field in fields:
        if field.marker == opener:
            found.append([])
        if found:
            found[-1].append(field)
    ordered = (sorted(record, key=lambda field: field.marker != head) for record in found)
    return [record for record in ordered if record[0].marker == head]


def _opener(fields: Sequence[Field], head: str) -> str:
    """A list that was elicited may have each meaning before its form. Empty lines show that."""
    counts = Counter(field.marker for field in fields)
    spaced = Counter(field.marker for field in fields if field.after_blank_line)
    if 2 * spaced[head] < counts[head]:
        for marker in takewhile(lambda marker: marker != head, counts):
            if holds(marker) in (*MEANINGS, Holds.PERHAPS_GLOSS) and 2 * spaced[marker] >= counts[marker]:
                return marker
    return head


def headword_length(entries: Sequence[list[Field]]) -> float:
    """How many words most headwords have."""
    forms = [form for entry in entries for form in listed_forms(entry[0].value)[:1]]
    return median(len(form.split()) for form in forms) if forms else 0


def has_headwords(entries: Sequence[list[Field]]) -> bool:
    return 0 < headword_length(entries) <= _LONGEST_HEADWORD


def is_interlinear(entries: Sequence[list[Field]]) -> bool:
    return 2 * sum(map(_is_sentence, entries)) > len(entries)


def is_dictionary(text: str, tiers: Iterable[tuple[str, str]] = ()) -> bool:
    """Whether the records of a backslash file are entries, and not sentences. `tiers` are the roles that were told."""
    fields = read_fields(text)
    if any(field.marker == REVIEW and our_record.find(field.value) for field in fields):
        return False  # igtassist has filled it
    head = headword_marker(fields)
    entries = records(fields, head)
    if holds(head) is Holds.SENTENCE or names.told_role(head, tiers) is Role.TEXT or not has_headwords(entries):
        return False
    is_declared = any(field.marker == "_sh" and _DICTIONARY_TYPE.search(field.value) for field in fields)
    if is_declared or holds(head) is Holds.HEADWORD:
        return not is_interlinear(entries)
    # Markers of a project's own say nothing, so the records have to.
    is_numbered = 2 * sum(field.marker == "ref" for field in fields) > len(entries)
    return not is_numbered and headword_length(entries) == 1 and 2 * sum(map(_is_entry, entries)) > len(entries)


def _before_examples(entry: list[Field]) -> set[Holds]:
    """What a record says of its headword."""
    found = set()
    for field in entry[1:]:
        if holds(field.marker) in EXAMPLES:
            break
        if field.value.strip():
            found.add(holds(field.marker))
    return found


def _is_sentence(entry: list[Field]) -> bool:
    """Whether a record that starts like an entry is a sentence after all."""
    own = _before_examples(entry)
    if own & _ONLY_IN_ENTRIES:
        return False
    if not own & MEANINGS and any(holds(field.marker) is Holds.SENTENCE for field in entry):
        return True
    has_several_words = any(" " in form for form in listed_forms(entry[0].value))
    return has_several_words and bool(own & {Holds.TRANSLATION, Holds.MORPHS})


def _is_entry(entry: list[Field]) -> bool:
    """Whether a record has more of an entry than a glossed word from elicitation would have."""
    own = _before_examples(entry)
    if not own & MEANINGS:
        return False
    if any(holds(field.marker) in _ONLY_IN_ENTRIES for field in entry):
        return True
    is_segmented = len(leipzig.cut(entry[0].value.strip())) > 1
    is_like_a_sentence = bool(own & {Holds.TRANSLATION, Holds.PERHAPS_GLOSS, Holds.MORPHS})
    return Holds.CATEGORY in own and not is_like_a_sentence and not is_segmented
