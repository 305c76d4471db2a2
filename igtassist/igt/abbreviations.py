"""What the labels in glosses stand for: by a project's own explanations, and else by the Leipzig Glossing Rules."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from igtassist.igt import leipzig
from igtassist.igt.labels import Labels, label_key, pieces_of

Explanations = Mapping[str, str]  # by `label_key`

NO_LABEL = "-"  # in the place of an explanation: the gloss only looks like a label

_PERSONS = {"1": "first person", "2": "second person", "3": "third person"}
# The appendix of the Leipzig Glossing Rules (Comrie, Haspelmath and Bickel, 2015).
_LEIPZIG = {
    "a": "agent-like argument of a transitive verb",
    "abl": "ablative",
    "abs": "absolutive",
    "acc": "accusative",
    "adj": "adjective",
    "adv": "adverb(ial)",
    "agr": "agreement",
    "all": "allative",
    "antip": "antipassive",
    "appl": "applicative",
    "art": "article",
    "aux": "auxiliary",
    "ben": "benefactive",
    "caus": "causative",
    "clf": "classifier",
    "com": "comitative",
    "comp": "complementizer",
    "compl": "completive",
    "cond": "conditional",
    "cop": "copula",
    "cvb": "converb",
    "dat": "dative",
    "decl": "declarative",
    "def": "definite",
    "dem": "demonstrative",
    "det": "determiner",
    "dist": "distal",
    "distr": "distributive",
    "du": "dual",
    "dur": "durative",
    "erg": "ergative",
    "excl": "exclusive",
    "f": "feminine",
    "foc": "focus",
    "fut": "future",
    "gen": "genitive",
    "imp": "imperative",
    "incl": "inclusive",
    "ind": "indicative",
    "indf": "indefinite",
    "inf": "infinitive",
    "ins": "instrumental",
    "intr": "intransitive",
    "ipfv": "imperfective",
    "irr": "irrealis",
    "loc": "locative",
    "m": "masculine",
    "n": "neuter",
    "neg": "negation, negative",
    "nfut": "non-future",
    "nmlz": "nominalizer, nominalization",
    "nom": "nominative",
    "npst": "non-past",
    "nsg": "non-singular",
    "obj": "object",
    "obl": "oblique",
    "p": "patient-like argument of a transitive verb",
    "pass": "passive",
    "pfv": "perfective",
    "pl": "plural",
    "poss": "possessive",
    "pred": "predicative",
    "prf": "perfect",
    "prog": "progressive",
    "proh": "prohibitive",
    "prox": "proximal, proximate",
    "prs": "present",
    "pst": "past",
    "ptcp": "participle",
    "purp": "purposive",
    "q": "question particle or marker",
    "quot": "quotative",
    "recp": "reciprocal",
    "refl": "reflexive",
    "rel": "relative",
    "res": "resultative",
    "s": "single argument of an intransitive verb",
    "sbj": "subject",
    "sbjv": "subjunctive",
    "sg": "singular",
    "top": "topic",
    "tr": "transitive",
    "voc": "vocative",
}
# `3SG`, `3MSG` and `1PLINCL` are several labels. `3S` and `1P` are left whole, since corpora differ on those.
_AGREEMENT = re.compile(r"([123])([mf]?)(sg|du|pl|nsg|)([mf]?)([a-z]{3,}|)")
_CLASS_NUMBERS = {str(number) for number in range(4, 24)}


class Abbreviation(NamedTuple):
    label: str
    explanation: str  # "" if nobody has given one


def plain_words(own: Explanations) -> frozenset[str]:
    """The keys of what is never set as a label. Some write a zero with the Danish letter."""
    return frozenset({"ø", *(key for key, explanation in own.items() if explanation == NO_LABEL)})


def standard_explanation(label: str) -> str:
    """What the Leipzig list makes of a label, such as "third person singular" of `3SG`, or ""."""
    known = _PERSONS | _LEIPZIG
    return " ".join(known.get(part, "") for part in _parts(label_key(label), known))


def _parts(key: str, known: Explanations) -> list[str]:
    match = None if key in known else _AGREEMENT.fullmatch(key)
    parts = list(filter(None, match.groups())) if match else []
    return parts if parts and all(part in known for part in parts) else [key]


def _labels_in(gloss: str, labels: Labels, own: Explanations) -> Iterable[str]:
    """A label with a sign in it, such as `1&2`, stays whole if the project explains it so."""
    for piece in pieces_of(gloss):
        found = [run for run, is_label in labels.runs(piece) if is_label]
        yield from [piece] if len(found) > 1 and label_key(piece) in own else found


def _has_numerals(part: str, gloss: str, labels: Labels) -> bool:
    """Whether numbers in one morpheme's part of a gloss only count, as in `10.years` or a bare `12`."""
    has_word = any(run.isalpha() and not is_label for run, is_label in labels.runs(part))
    return has_word or not any(map(str.isalpha, gloss))


def abbreviations_of(glosses: Iterable[tuple[str, Labels]], own: Explanations) -> list[Abbreviation]:
    """The labels of some glosses, in alphabetical order. Each gloss comes with the labels of its corpus."""
    used: set[str] = set()
    for gloss, labels in glosses:
        for _, part, _ in leipzig.cut(gloss):
            keys = set(map(label_key, _labels_in(part, labels, own)))
            if _has_numerals(part, gloss, labels):
                keys -= _CLASS_NUMBERS - own.keys()
            used |= keys
    # Where glosses number the noun classes, a bare 1 need not be a person.
    has_classes = bool(used & _CLASS_NUMBERS)
    known = {**({} if has_classes else _PERSONS), **_LEIPZIG, **own}
    found = {}
    for key in used - plain_words(own):
        for part in _parts(key, known):
            found[part] = known.get(part, "" if part.isdecimal() else standard_explanation(part))
    listed = (key for key in found if found[key] or not key.isdecimal() or key in {*_PERSONS, *_CLASS_NUMBERS})
    return [Abbreviation(key.upper(), found[key]) for key in sorted(listed, key=_order)]


def _order(key: str) -> tuple[bool, int, str]:
    """Those that begin with a number come first, by its size."""
    number = re.match(r"\d*", key)
    digits = number[0] if number else ""
    return not digits, len(digits), key
