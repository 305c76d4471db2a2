"""Toolbox dictionaries, with the markers of the Multi-Dictionary Formatter (MDF)."""

import re

from igtassist.converters.document import ReadOptions
from igtassist.converters.encoding import decode
from igtassist.converters.lexicons.entries import Headword, Sense, lexicon_of
from igtassist.converters.sfm.fields import read_fields
from igtassist.igt import leipzig
from igtassist.igt.model import Lexicon
from igtassist.igt.spelling import fold

# MDF knows English, the national language and the regional one. Projects add markers by a language's first letter.
_LANGUAGES = {"e": "en", "n": "und-x-gn", "r": "und-x-gr", "f": "fr", "s": "es", "p": "pt", "l": "", "": ""}
_FORMATTING = re.compile(r"\|\w+\{|\}|\|[a-z]\b|\bf[vsnrbi]:")


def read_toolbox_dictionary(data: bytes, options: ReadOptions) -> Lexicon:
    entries: list[Headword] = []
    pointers: list[tuple[Headword, str, bool]] = []  # a form, the entry that it is a form of, and whether underlyingly
    for field in read_fields(decode(data, options.encoding)[0]):
        marker, value = field.marker, " ".join(_FORMATTING.sub("", field.value).split())
        if marker in ("lx", "se"):
            entries.append(Headword(value, senses=[Sense()]))
        if not entries or not value:
            continue
        entry = entries[-1]
        if marker == "hm":
            entry.homograph = value
        elif marker == "a":
            entry.spellings += _listed(value)
        elif marker == "va" or (marker == "lc" and not entry.form):
            entry.allomorphs += [(form, "") for form in _listed(value)]
        elif marker == "u" and entry.spellings:
            # It belongs to the alternate form above it, which is then no plain spelling of this entry.
            pointers.append((Headword(entry.spellings.pop()), value, True))
        elif marker in ("u", "mn"):
            pointers.append((entry, value, marker == "u"))
        else:
            _add_to_sense(entry.senses, marker, value)
    _follow(pointers, entries)
    return lexicon_of(entries, "", options.gloss_language)


def _listed(value: str) -> list[str]:
    return [item for part in value.split(";") if (item := part.strip())]


def _add_to_sense(senses: list[Sense], marker: str, value: str) -> None:
    last = senses[-1]
    is_begun = bool(last.glosses or last.definitions)
    if is_begun and (marker == "sn" or (marker == "ps" and last.category)):
        senses.append(last := Sense(category=last.category))
    if marker == "ps":
        last.category = value
    elif marker[0] == "g" and marker[1:] in _LANGUAGES:
        for gloss in _listed(value):
            last.add_gloss(_LANGUAGES[marker[1:]], gloss)
    elif marker[0] == "d" and marker[1:] in ("e", "n", "r"):
        last.definitions.setdefault(_LANGUAGES[marker[1:]], value)


def _follow(pointers: list[tuple[Headword, str, bool]], entries: list[Headword]) -> None:
    """A variant or an irregular form belongs to the entry that it names. One made of several morphemes is a word."""
    by_form: dict[str, list[Headword]] = {}
    for entry in entries:
        by_form.setdefault(fold(entry.form), []).append(entry)
    for variant, target, is_underlying in pointers:
        name = target.rstrip("0123456789 ")
        if any(sense.glosses for sense in variant.senses) or " " in name or len(leipzig.cut(name)) > 1:
            continue
        for main in by_form.get(fold(name), ()):
            if target[len(name) :].strip() in ("", main.homograph) and main is not variant:
                main.spellings += [variant.form] * is_underlying
                main.allomorphs += [(variant.form, "")] * (not is_underlying)
