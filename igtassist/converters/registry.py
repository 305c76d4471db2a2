"""The one table of formats. A new format is one module and one row here.

Code is named by `module:name` and imported on first use, so that the command line can list the formats at once.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from igtassist.igt.model import Text


class Start(NamedTuple):
    """What a file is recognised by."""

    suffix: str
    text: str  # its beginning
    root: str  # its root element, if it is XML


@dataclass(frozen=True)
class Format:
    name: str
    suffixes: tuple[str, ...]  # the first is given to new files; there is none for a folder of files
    recognise: Callable[[Start], bool] | None = None
    read: str = ""  # a `Document`, made from bytes or, if the format is `streamed`, from a path
    write: str = ""  # a function from texts to bytes, or to the bytes of each file in a folder
    lexicon: str = ""  # a function from bytes and options to a `Lexicon`
    patch: bool = False  # its `Document` is `Fillable`, so suggestions go into the user's own file
    holds: str = ""  # which of the things that `losses` looks for
    streamed: bool = False
    own_suffixes: bool = False  # no other kind of file has them, so one that is not recognised is damaged

    @property
    def suffix(self) -> str:
        return next(iter(self.suffixes), "")

    @property
    def reader(self) -> Any:
        return resolve_name("igtassist.converters." + self.read)

    @property
    def lexicon_reader(self) -> Any:
        return resolve_name("igtassist.converters." + self.lexicon)

    def written(self, texts: Sequence["Text"]) -> bytes | dict[str, bytes]:
        data: bytes | dict[str, bytes] = resolve_name("igtassist.converters." + self.write)(texts)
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
    """Its records start with a lexeme, and are not sentences that have a line of lexemes."""
    markers = Counter(re.findall(r"(?m)^[ \t]*\\(\w+)", start.text.lower()))
    return _has_markers(start) and markers["lx"] > 2 * max(markers["tx"], markers["t"], markers["mb"])


def _is_table(start: Start) -> bool:
    return start.suffix in _TABLES


def _has_markers(start: Start) -> bool:
    other_text = (".tex", ".sty", ".md", ".py", ".rtf", ".typ", ".lng", ".prj", ".pdf")
    is_plain = not start.root and "\0" not in start.text and start.suffix not in other_text
    return is_plain and bool(re.search(r"(?:^|[\r\n])[ \t]*\\\w+\s", start.text))


_LINES = "categories lexicon word-glosses gloss-languages"
_RICH = f"times speakers media titles translations notes inner-marks {_LINES}"
_IN_PRINT = "titles translations inner-marks texts"
_TABLES = (".csv", ".tsv", ".tab", ".xlsx")
_SFM = "sfm.document:SfmDocument"
_ROWS = (
    Format(
        "flextext",
        (".flextext",),
        _is_flextext,
        "flex.document:FlexDocument",
        "flex.writer:write_flextext",
        patch=True,
        holds=_RICH + " texts guids",
        own_suffixes=True,
    ),
    Format(
        "eaf",
        (".eaf",),
        _is_eaf,
        "eaf.document:EafDocument",
        "eaf.writer:write_eaf",
        patch=True,
        holds=_RICH,
        own_suffixes=True,
    ),
    Format(
        "fwdata",
        (".fwdata", ".fwbackup"),
        _is_project,
        "flex.project.document:ProjectDocument",
        streamed=True,
        own_suffixes=True,
    ),
    Format(
        "json",
        (".json",),
        _is_json,
        "exports.json_file:JsonDocument",
        "exports.json_file:write_json",
        holds=_RICH + " texts guids declined corrected",
    ),
    Format("lift", (), lambda start: start.root == "lift", lexicon="lexicons.lift:read_lift"),
    Format("elan-lexicon", (), lambda start: start.root == "lexicon", lexicon="lexicons.elan:read_elan_lexicon"),
    Format("word-list", (), _is_table, lexicon="lexicons.word_list:read_word_list"),
    Format("mdf", (), _is_toolbox_dictionary, lexicon="lexicons.toolbox:read_toolbox_dictionary"),
    Format("backslash", (".txt",), _has_markers, _SFM, "sfm.writer:write_backslash", patch=True, holds="categories"),
    Format(
        "toolbox",
        (".txt",),
        _has_markers,
        _SFM,
        "sfm.writer:write_toolbox",
        patch=True,
        holds=f"times speakers titles texts translations notes corrected {_LINES}",
    ),
    Format(
        "csv",
        (".csv",),
        write="exports.tables:write_csv",
        holds="times speakers titles texts categories word-glosses inner-marks",
    ),
    Format("cldf", (), write="exports.tables:write_cldf", holds="times speakers titles texts notes"),
    Format("latex", (".tex",), write="exports.printable:write_latex", holds=_IN_PRINT),
    Format("html", (".html",), write="exports.printable:write_html", holds=_IN_PRINT + " speakers notes"),
    Format("flex-notes", (".notes.flextext",), write="flex.notes:write_notes", holds=_RICH + " texts guids declined"),
    Format("flex-import", (".import.flextext",), write="flex.importing:write_import", holds=_RICH + " texts guids"),
)
FORMATS = {row.name: row for row in _ROWS}
WRITABLE = tuple(row.name for row in _ROWS if row.write)


def by_file_name(name: str) -> Format | None:
    """The format that a new file's name asks for."""
    fitting = (FORMATS[its] for its in WRITABLE if FORMATS[its].suffix and name.lower().endswith(FORMATS[its].suffix))
    return max(fitting, key=lambda row: len(row.suffix), default=None)
