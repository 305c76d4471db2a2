"""New dictionaries, and new entries at the end of a user's own."""

import re
import uuid
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from typing import NamedTuple

from igtassist.converters.document import ReadOptions
from igtassist.converters.encoding import decode
from igtassist.converters.lexicons import markers
from igtassist.converters.lexicons.entries import Headword, ReadLexicon, Sense
from igtassist.converters.lexicons.lift import entry_node, lift_file
from igtassist.converters.patching.splice import Splice
from igtassist.converters.tables.cells import write_separated, write_workbook
from igtassist.converters.xml_text import Element, Node, parse
from igtassist.errors import FormatError
from igtassist.igt import language_tags
from igtassist.messages.numbers import count

_MDF_HEADER = "\\_sh v3.0  400  MDF 4.0\n"
_MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split()  # noqa: SIM905 (never in the user's language)
_CORPA_TYPES = {"prefix": "pref", "proclitic": "pref", "suffix": "suff", "enclitic": "suff"}


class NewEntries(NamedTuple):
    headwords: Sequence[Headword]  # with the marks of affixes in their forms
    language: str
    gloss_language: str  # that of each sense's first gloss


def _new_lift(new: NewEntries) -> bytes:
    return lift_file([entry_node(entry, new.language) for entry in new.headwords])


def _new_mdf(new: NewEntries) -> bytes:
    return (_MDF_HEADER + _records(new, {})).replace("\n", "\r\n").encode()


def _rows(new: NewEntries) -> list[Sequence[object]]:
    """A row for each sense."""
    tags = dict.fromkeys(tag for entry in new.headwords for sense in entry.senses for tag in sense.glosses)
    glosses = [f"gloss:{tag}" if tag else "gloss" for tag in tags]
    headings = ["headword", "homograph", "type", "allomorphs", "category", *glosses, "count"]
    rows: list[Sequence[object]] = [[*headings, "example", "example translation", "source"]]
    for entry in new.headwords:
        about = [entry.form, entry.homograph, entry.type, "; ".join(form for form, _ in entry.allomorphs)]
        for sense in entry.senses:
            meanings = ("; ".join(sense.glosses.get(tag, ())) for tag in tags)
            example = (sense.example.text, sense.example.translation, sense.example.source) if sense.example else ()
            rows.append([*about, sense.category, *meanings, sense.uses, *example])
    return rows


WRITERS: dict[str, Callable[[NewEntries], bytes]] = {
    ".lift": _new_lift,
    **dict.fromkeys((".sfm", ".mdf", ".db", ".txt"), _new_mdf),
    ".xlsx": lambda new: write_workbook(_rows(new), "Dictionary"),
    ".csv": lambda new: write_separated(_rows(new)),
    ".tsv": lambda new: write_separated(_rows(new), "\t"),
}


def _marker(roles: dict[str, list[str]], role: str, language: str = "") -> str:
    """The dictionary's own marker for something, or "". One for glosses must be in their language."""
    own = [name.removeprefix("\\") for name in roles.get(role, ())]
    if role != "gloss":
        return next(iter(own), "")
    exact = (name for name in own if language_tags.same(markers.language_of(name), language))
    undeclared = (name for name in own if markers.language_of(name) in (language, "") or not language)
    return next(exact, "") or next(undeclared, "")


def _usual_gloss_marker(tag: str) -> str:
    is_english = language_tags.agree(tag, "en") and "x-" not in tag
    return "ge" if is_english else f"g_{tag.removeprefix('und-x-')}"


def _fields(entry: Headword, new: NewEntries, roles: dict[str, list[str]]) -> Iterator[tuple[str, str]]:
    yield _marker(roles, "headword") or "lx", entry.form
    yield "hm", entry.homograph
    yield from (("va", form) for form, _ in entry.allomorphs)
    for number, sense in enumerate(entry.senses, 1):
        if len(entry.senses) > 1:
            yield "sn", str(number)
        yield _marker(roles, "category") or "ps", sense.category
        for tag, glosses in sense.glosses.items():
            if marker := _marker(roles, "gloss", tag):
                yield marker, glosses[0]
            elif not roles or tag == new.gloss_language:  # a dictionary gets no further language that it lacks
                yield _usual_gloss_marker(tag), glosses[0]
        if sense.example:
            yield from (("rf", sense.example.source), ("xv", sense.example.text), ("xe", sense.example.translation))
        yield "nt", f"{count(sense.uses, 'use')} in the texts"


def _records(new: NewEntries, roles: dict[str, list[str]]) -> str:
    """Each with an empty line before it."""
    lines = []
    for entry in new.headwords:
        lines.append("")
        lines += [f"\\{marker} {' '.join(value.split())}" for marker, value in _fields(entry, new, roles) if value]
    return "".join(line + "\n" for line in lines)


def _added_to_mdf(data: bytes, options: ReadOptions, lexicon: ReadLexicon, new: NewEntries) -> bytes:
    text, codec = decode(data, options.encoding)
    newline = match[0] if (match := re.search(r"\r\n|\r|\n", text)) else "\n"
    records = _records(new, lexicon.roles)
    if not text.endswith(newline):
        records = "\n" + records
    try:
        return data + records.replace("\n", newline).encode(codec)
    except UnicodeEncodeError as error:
        detail = f"its encoding, {codec}, cannot hold “{error.object[error.start : error.end]}”."
        raise FormatError(detail, "Save it as UTF-8.") from error


def _appended(data: bytes, root: Element, nodes: Sequence[Node]) -> bytes:
    splice = Splice(data, root)
    splice.append(root, nodes)
    return splice.result()


def _added_to_lift(data: bytes, options: ReadOptions, lexicon: ReadLexicon, new: NewEntries) -> bytes:
    root = parse(data)
    taken = {entry.get("guid", "") for entry in root.iterfind("entry")}
    return _appended(
        data, root, [entry_node(entry, lexicon.language or new.language, taken) for entry in new.headwords]
    )


def _added_to_elan(data: bytes, options: ReadOptions, lexicon: ReadLexicon, new: NewEntries) -> bytes:
    """ELAN's own lexicons begin with a header, and those of ELAN-CorpA do not."""
    root = parse(data)
    if root.find("{*}lexicalEntry") is None and (root.find("{*}header"), root.find("{*}entry")) != (None, None):
        return _appended(data, root, [_elan_entry(entry, new.gloss_language) for entry in new.headwords])
    ids = (entry.get("id", "") for entry in root.iterfind("{*}lexicalEntry"))
    last = max((int(own) for own in ids if own.isdecimal()), default=0)
    senses = enumerate(((entry, sense) for entry in new.headwords for sense in entry.senses), last + 1)
    return _appended(data, root, [_corpa_entry(*pair, number, new.gloss_language) for number, pair in senses])


def _elan_entry(entry: Headword, language: str) -> Node:
    children = [Node("lexical-unit", {}, entry.form), Node("morph-type", {}, entry.type)]
    children += [Node("variant", {}, form) for form, _ in entry.allomorphs]
    for order, sense in enumerate(entry.senses):
        gloss = Node("gloss", {"lang": language or None}, sense.gloss)
        attributes = {"id": f"s_{uuid.uuid4()}", "order": str(order)}
        children.append(Node("sense", attributes, [Node("grammatical-category", {}, sense.category), gloss]))
    return Node("entry", {"id": f"e_{uuid.uuid4()}"}, children)


def _corpa_entry(entry: Headword, sense: Sense, number: int, language: str) -> Node:
    """There, each gloss has an entry of its own."""
    today = date.today()
    allomorphs = [Node("altForm", {}, [Node("WForm", {}, form)]) for form, _ in entry.allomorphs]
    children = [
        Node("Lexeme", {"typ": _CORPA_TYPES.get(entry.type, "lem")}, entry.form),
        Node("form", {}, allomorphs),
        Node("sense", {}, [Node("Gloss", {"lang": language or None, "tierX": sense.category}, sense.gloss)]),
    ]
    return Node(
        "lexicalEntry", {"id": str(number), "dt": f"{today:%d}/{_MONTHS[today.month - 1]}/{today:%Y}"}, children
    )


# By the name of the dictionary's format.
APPENDERS = {"lift": _added_to_lift, "mdf": _added_to_mdf, "elan-lexicon": _added_to_elan}
