"""The one table of formats. A new format is one module and one row here.

Code is named by `module:name` and imported on first use, so that the command line can list the formats at once.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, NamedTuple

from igtassist.converters import advice
from igtassist.converters.advice import Advice
from igtassist.errors import IgtError

if TYPE_CHECKING:
    from igtassist.converters.printing.publication import Publication
    from igtassist.igt.model import Text


class Start(NamedTuple):
    """What a file is recognised by."""

    suffix: str
    text: str  # its beginning
    root: str  # its root element, if it is XML
    end: str = ""  # the last of what follows its beginning, since a header can be long
    tiers: tuple[tuple[str, str], ...] = ()  # the roles that the user has given to markers


@dataclass(frozen=True)
class Format:
    name: str
    suffixes: tuple[str, ...]  # the first is given to new files; there is none for a folder of files
    recognise: Callable[[Start], bool] | None = None
    read: str = ""  # a `Document`, made from bytes or, if the format is `streamed`, from a path
    write: str = ""  # a function from texts to bytes, or to the bytes of each file in a folder
    lexicon: str = ""  # a function from the same, and options, to a `ReadLexicon` for each language
    patch: bool = False  # its `Document` is `Fillable`, so suggestions go into the user's own file
    shown: str = ""  # for a format that cannot be read back: a function from its bytes to the text that it shows
    printed: bool = False  # it is for readers, and is written from a `Publication` and not from texts
    offsets: bool = False  # it can say where in a recording time 0 is, and have two links to one
    named_only: bool = False  # a file that lies in a folder is not taken for one
    is_sheet: bool = False  # which may hold a text, a dictionary or anything else
    streamed: bool = False
    own_suffixes: bool = False  # no other kind of file has them, so one that is not recognised is damaged
    copied: bool = False  # a file that stays in this format need not be understood
    holds_all: bool = False  # nothing is ever lost in it
    holds_only_suggestions: bool = False
    names_entries: bool = False  # its morphemes are linked to a lexicon by the entries that they name
    imported: bool = False  # by FLEx, which cannot make all of a project's links again
    side_files: bool = False  # its program takes suggestions and decisions from files beside it
    advice: Advice = Advice()  # noqa: RUF009 (it never changes)

    @property
    def suffix(self) -> str:
        return next(iter(self.suffixes), "")

    @property
    def reader(self) -> Any:
        return resolve_name("igtassist.converters." + self.read)

    @property
    def lexicon_reader(self) -> Any:
        return resolve_name("igtassist.converters." + self.lexicon)

    def shown_by(self, data: bytes) -> str:
        return str(resolve_name("igtassist.converters." + self.shown)(data))

    def written(self, content: "Sequence[Text] | Publication") -> bytes | dict[str, bytes]:
        data: bytes | dict[str, bytes] = resolve_name("igtassist.converters." + self.write)(content)
        return data


def _is_flextext(start: Start) -> bool:
    return start.root == "document" and (start.suffix == ".flextext" or "<interlinear-text" in start.text)


def _is_eaf(start: Start) -> bool:
    return start.root == "ANNOTATION_DOCUMENT"


def _is_project(start: Start) -> bool:
    return start.root == "languageproject" or start.suffix == ".fwbackup"


def _is_json(start: Start) -> bool:
    return start.text.lstrip()[:1] == "{" and bool(re.search(r'"format":\s*"igtassist"', start.text))


def _is_toolbox_dictionary(start: Start) -> bool:
    from igtassist.converters.lexicons.markers import is_dictionary

    return _has_markers(start) and is_dictionary(start.text + start.end, start.tiers)


def _is_cldf(start: Start) -> bool:
    return start.suffix == ".json" and "cldf.clld.org" in start.text


def _is_cldf_lexicon(start: Start) -> bool:
    return _is_cldf(start) and bool(re.search(r"#(Dictionary|Wordlist|EntryTable|FormTable)\b", start.text + start.end))


def _is_cldf_text(start: Start) -> bool:
    """A dictionary's examples are a text."""
    return _is_cldf(start) and ("#ExampleTable" in start.text + start.end or not _is_cldf_lexicon(start))


def _is_plain(start: Start) -> bool:
    return start.suffix in (".txt", ".text") and bool(start.text.strip()) and not start.root and "\0" not in start.text


def _is_table_as_text(start: Start) -> bool:
    from igtassist.converters.tables.separated import is_table

    return _is_plain(start) and is_table(start.text)


def _table(name: str, suffixes: tuple[str, ...], write: str) -> Format:
    read, lexicon = "tables.document:TableDocument", "lexicons.word_list:read_word_list"
    return Format(
        name, suffixes, lambda start: start.suffix in suffixes, read, "tables.writer:" + write, lexicon, is_sheet=True
    )


def _has_markers(start: Start) -> bool:
    other_text = (".tex", ".sty", ".md", ".py", ".rtf", ".typ", ".lng", ".prj", ".pdf")
    is_plain = not start.root and "\0" not in start.text and start.suffix not in other_text
    return is_plain and bool(re.search(r"(?:^|[\r\n])[ \t]*\\\w+\s", start.text + start.end))


_SFM = "sfm.document:SfmDocument"
_FLEX = "flex.document:FlexDocument"
_EAF = "eaf.document:EafDocument"
_PROJECT = "flex.project.document:ProjectDocument"
_JSON = "exports.json_file:"
_ROWS = (
    Format(
        "flextext",
        (".flextext",),
        _is_flextext,
        _FLEX,
        "flex.writer:write_flextext",
        patch=True,
        own_suffixes=True,
        names_entries=True,
        side_files=True,
        advice=advice.FLEX_TEXT,
    ),
    Format(
        "eaf",
        (".eaf",),
        _is_eaf,
        _EAF,
        "eaf.writer:write_eaf",
        patch=True,
        own_suffixes=True,
        offsets=True,
        copied=True,
        advice=advice.ELAN,
    ),
    Format(
        "fwdata",
        (".fwdata", ".fwbackup"),
        _is_project,
        _PROJECT,
        streamed=True,
        own_suffixes=True,
        advice=advice.FLEX_BACKUP,
    ),
    Format("json", (".json",), _is_json, _JSON + "JsonDocument", _JSON + "write_json", offsets=True, holds_all=True),
    Format("lift", (), lambda start: start.root == "lift", lexicon="lexicons.lift:read_lift"),
    Format("elan-lexicon", (), lambda start: start.root == "lexicon", lexicon="lexicons.elan:read_elan_lexicon"),
    _table("csv", (".csv",), "write_csv"),
    _table("tsv", (".tsv", ".tab"), "write_tsv"),
    _table("xlsx", (".xlsx",), "write_xlsx"),
    Format("mdf", (), _is_toolbox_dictionary, lexicon="lexicons.toolbox:read_toolbox_dictionary"),
    Format("backslash", (".txt",), _has_markers, _SFM, "sfm.writer:write_backslash", patch=True, advice=advice.TOOLBOX),
    Format(
        "toolbox",
        (".txt", ".sfm", ".tbt"),
        _has_markers,
        _SFM,
        "sfm.writer:write_toolbox",
        patch=True,
        advice=advice.TOOLBOX,
    ),
    Format(
        "cldf",
        (),
        _is_cldf_text,
        "tables.cldf:read_cldf",
        "tables.own_cldf.writer:write_cldf",
        streamed=True,
        named_only=True,
    ),
    Format("cldf-lexicon", (), _is_cldf_lexicon, lexicon="lexicons.cldf:read_cldf_lexicon", streamed=True),
    Format("tab-delimited", (), _is_table_as_text, "tables.document:TableDocument", named_only=True),
    Format("plain", (), _is_plain, "tables.plain_text:PlainDocument", named_only=True),
    Format("docx", (".docx",), write="printing.word_document:write_docx", printed=True),
    Format("latex", (".tex",), write="printing.latex:write_gb4e", printed=True),
    Format("expex", (".tex",), write="printing.latex:write_expex", printed=True),
    Format("html", (".html",), write="printing.web_page:write_html", printed=True),
    Format(
        "flex-notes",
        (".notes.flextext",),
        write="flex.notes:write_notes",
        shown="flex.notes:shown_by_notes",
        holds_only_suggestions=True,
    ),
    Format("flex-import", (".import.flextext",), read=_FLEX, write="flex.importing:write_import", imported=True),
)
FORMATS = {row.name: row for row in _ROWS}
WRITABLE = tuple(row.name for row in _ROWS if row.write)
JOINABLE = (*(row.name for row in _ROWS if row.printed), "cldf")


def writable(name: str) -> Format:
    if name not in WRITABLE:
        raise IgtError(f"There is no format called {name!r}. Choose one of: {', '.join(WRITABLE)}.")
    return FORMATS[name]


def by_file_name(name: str) -> Format | None:
    """The format that a new file's name asks for."""
    fitting = ((suffix, FORMATS[its]) for its in WRITABLE for suffix in FORMATS[its].suffixes)
    found = [(len(suffix), row) for suffix, row in fitting if name.lower().endswith(suffix)]
    return max(found, key=lambda pair: pair[0])[1] if found else None
